import io
import struct
import zlib

import numpy as np
import pytest
from PIL import ExifTags, Image

from vision import pictures
from vision.pictures import Flaw, PictureError, as_jpeg, load_picture

NOISE = Image.fromarray(np.random.default_rng(0).integers(0, 256, (40, 60, 3), dtype=np.uint8))


def encoded(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def png_that_claims(side):
    content = encoded(NOISE)
    header = b"IHDR" + struct.pack(">II", side, side) + content[24:29]
    return content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:]


@pytest.mark.parametrize(
    ("image", "kind", "expected"),
    [
        (Image.new("RGB", (4, 2), (10, 20, 30)), "BMP", (10, 20, 30)),
        (Image.new("L", (4, 2), 90), "PNG", (90, 90, 90)),
        (Image.new("1", (4, 2), 1), "PNG", (255, 255, 255)),
        (Image.new("RGB", (4, 2), (255, 0, 0)).convert("P"), "GIF", (255, 0, 0)),
        (Image.new("I;16", (4, 2), 128 * 257), "PNG", (128, 128, 128)),
        (Image.new("F", (4, 2), 0.2), "TIFF", (51, 51, 51)),
        (Image.new("CMYK", (4, 2), (255, 0, 0, 0)), "TIFF", (0, 255, 255)),
        (Image.new("RGBA", (4, 2), (0, 0, 0, 0)), "PNG", (255, 255, 255)),
        (Image.new("RGBA", (4, 2), (255, 255, 255, 51)), "PNG", (51, 51, 51)),
    ],
)
def test_every_mode_becomes_eight_bit_colour(image, kind, expected):
    frame = load_picture(encoded(image, kind))
    assert (frame.shape, frame.dtype, tuple(frame[0, 0])) == ((2, 4, 3), np.uint8, expected)


def test_a_photo_is_turned_upright(tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    NOISE.save(tmp_path / "照片.jpg", exif=exif)
    assert load_picture(tmp_path / "照片.jpg").shape == (60, 40, 3)


@pytest.mark.parametrize(
    ("content", "flaw"),
    [
        pytest.param(b"", Flaw.NOT_A_PICTURE, id="empty"),
        pytest.param(b"Dear diary", Flaw.NOT_A_PICTURE, id="text"),
        pytest.param(encoded(NOISE)[:20], Flaw.DAMAGED, id="cut header"),
        pytest.param(encoded(NOISE)[:2000], Flaw.DAMAGED, id="cut PNG"),
        pytest.param(encoded(NOISE, "JPEG")[:1200], Flaw.DAMAGED, id="cut JPEG"),
        pytest.param(png_that_claims(9_000), Flaw.TOO_MANY_PIXELS, id="over our limit"),
        pytest.param(png_that_claims(90_000), Flaw.TOO_MANY_PIXELS, id="over Pillow's"),
    ],
)
def test_a_bad_file_is_refused_by_name(tmp_path, content, flaw):
    (tmp_path / "shot.png").write_bytes(content)
    with pytest.raises(PictureError, match=r"^shot\.png is ") as caught:
        load_picture(tmp_path / "shot.png")
    assert (caught.value.reason, caught.value.values["name"]) == (flaw, "shot.png")


def test_a_missing_file_a_folder_and_too_many_bytes_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(pictures, "MAX_MEGABYTES", 1)
    sources = {tmp_path / "gone": Flaw.UNREADABLE, tmp_path: Flaw.NOT_A_PICTURE}
    for source, flaw in {**sources, bytes(1_000_001): Flaw.TOO_MANY_BYTES}.items():
        with pytest.raises(PictureError) as caught:
            load_picture(source)
        assert caught.value.reason == flaw


@pytest.mark.parametrize(("longest_side", "shape"), [(30, (20, 30, 3)), (600, (40, 60, 3))])
def test_a_jpeg_is_shrunk_but_never_enlarged(longest_side, shape):
    assert load_picture(as_jpeg(np.array(NOISE), longest_side)).shape == shape
