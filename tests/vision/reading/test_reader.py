import asyncio
from pathlib import Path

import numpy as np
import pytest
from PIL import ImageDraw, ImageFont

from tests.vision.screens import DARK, Screen
from vision.frames import Region
from vision.reading import engine
from vision.reading.lines import Line, as_text, joined
from vision.reading.reader import LocalReader

CHINESE_FONTS = [*Path("/usr/share/fonts").rglob("NotoSansCJK*"), *Path("/usr/share/fonts").rglob("wqy-*")]


@pytest.fixture(scope="module")
def read():
    reader = LocalReader()
    yield lambda frame: asyncio.run(reader.read(frame))
    reader.close()


def test_small_tightly_set_text_is_read_in_order_with_its_place(read):
    texts = ["BUILD FAILED", "error: cannot open 'config' (code 2)", "Downloading 97%"]
    screen = Screen(300, 60, theme=DARK)
    for row, text in enumerate(texts):
        screen.text(4, 4 + 14 * row, text, color="#e74856")
    lines = read(screen.frame)
    assert [line.text for line in lines] == texts
    assert all(line.box.holds(30, 12 + 14 * row) for row, line in enumerate(lines))


@pytest.mark.skipif(not CHINESE_FONTS, reason="needs a Chinese font")
def test_chinese_is_read(read):
    screen = Screen(200, 40)
    ImageDraw.Draw(screen.image).text((8, 8), "构建失败", "black", ImageFont.truetype(CHINESE_FONTS[0], 13))
    assert as_text(read(screen.frame)) == "构建失败"


def test_a_tall_picture_loses_and_repeats_no_line_where_its_bands_meet(read):
    seam = engine._BAND_PIXELS // 1000
    texts = ["above the seam", "on the seam", "below the seam"]
    assert as_text(read(Screen(1000, seam + 80).text(500, seam - 26, *texts).frame)) == "\n".join(texts)


@pytest.mark.parametrize("shape", [(0, 0), (1, 1), (1, 900), (900, 2)])
def test_a_picture_of_any_shape_may_hold_no_text(read, shape):
    assert read(np.zeros((*shape, 3), dtype=np.uint8)) == []


def test_words_side_by_side_make_a_line_and_columns_do_not():
    pieces = [
        Line(text, Region(x, y, 50, 16)) for text, x, y in (("far", 300, 0), ("two", 60, 2), ("one", 0, 1))
    ]
    assert as_text(joined(pieces)) == "one two\nfar"
