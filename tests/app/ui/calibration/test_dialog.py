import re
import zlib
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from app.core.calibration.wizard import Step
from app.core.clock import VirtualClock
from app.core.companion import Companion
from app.core.wording import Wording
from app.ui.calibration.dialog import CalibrationDialog
from app.ui.calibration.paper import sheet_pdf
from robot.arm.local import LocalArm
from robot.arm.so101 import So101
from robot.phrase import Language
from tests.app.ui.helpers import click, until
from vision.calibration.markers import ink
from vision.calibration.sheet import SQUARE
from vision.desk.camera import STANDARD

POINT = 25.4 / 72  # mm


@pytest.mark.parametrize(("paper", "size"), [("a4", (297, 210)), ("letter", (279.4, 215.9))])
def test_the_pdf_is_true_to_scale(application, paper, size):
    pdf = sheet_pdf(paper, ink(), So101.toes, Wording(Language.ENGLISH))
    page = np.array(re.search(rb"/MediaBox \[0 0 (\S+) (\S+)\]", pdf).groups(), float)
    drawing = zlib.decompress(re.search(rb"/FlateDecode\s*>>\s*stream\n(.*?)endstream", pdf, re.S)[1])
    unit = float(re.search(rb"(\S+) 0 0 -\S+ 0 \S+ cm", drawing)[1])
    left, right = map(float, re.search(rb"(\S+) \S+ m\n(\S+) \S+ l", drawing).groups())
    assert page * POINT == pytest.approx(size, abs=0.2)
    assert (right - left) * unit * POINT == pytest.approx(SQUARE, abs=0.001)


async def test_the_sheet_is_saved_and_a_fingertip_marked_by_mouse_and_keys(appearance, shown, tmp_path):
    companion = Companion(LocalArm(()), VirtualClock(), is_private=True)
    companion.eyes.simulated.mount = replace(STANDARD, lens=STANDARD.lens.resized(640, 360))
    dialog = CalibrationDialog(appearance, companion, shown(QWidget()))
    wizard, path = dialog.wizard, tmp_path / "sheet.pdf"
    dialog.begin()

    path.write_text("mine")
    click(dialog.start.sheet)
    click(dialog.print.papers["letter"])
    dialog.printing.chooser.selectFile(str(path))
    dialog.printing.chooser.accept()
    await until(dialog.print.replace.isVisible)
    assert path.read_text() == "mine"
    click(dialog.print.replace)
    await until(lambda: "Saved" in dialog.print.news.text())
    assert path.read_bytes().startswith(b"%PDF")

    click(dialog.back_button)
    click(dialog.start.touch)
    click(dialog.clear.next)
    await until(lambda: wizard.step is Step.CLICK)
    QTest.keyClick(dialog.picture, Qt.Key.Key_Return)  # nothing is marked yet
    click(dialog.picture, dialog.picture.place_of((300, 200)).toPoint())
    click(dialog.touch.magnifier, dialog.touch.magnifier.place_of((304, 197)).toPoint())
    QTest.keyClick(dialog.picture, Qt.Key.Key_Right, Qt.KeyboardModifier.ShiftModifier)
    QTest.keyClick(dialog.picture, Qt.Key.Key_Return)
    await until(lambda: wizard.touch.touches)
    assert [touch.pixel for touch in wizard.touch.touches] == [pytest.approx((314, 197), abs=0.2)]

    click(dialog.close_button)  # while the arm is on its way
    await until(lambda: len(companion.traces()) == 2)
    assert companion.traces()[0].status == "cancelled" and companion.calibration.record is None
    await companion.close(park_arm=False)
