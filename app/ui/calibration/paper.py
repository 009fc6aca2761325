"""The marker sheet as a PDF that prints true to scale."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QBuffer, QLineF, QMarginsF, QRectF, Qt
from PySide6.QtGui import QFont, QPageLayout, QPageSize, QPainter, QPainterPath, QPdfWriter, QPen

from app.core.wording import Wording
from robot.arm.kinematics import Toes
from vision.calibration.sheet import BAR, Box

PAPERS = {"a4": QPageSize.PageSizeId.A4, "letter": QPageSize.PageSizeId.Letter}
FOLD = 16.0  # mm from the top of the page
_DOTS = 50  # per millimetre; fonts come only in whole units
_TOE_MARK, _BAR_AT, _TEXT_WIDTH = 6.0, 174.0, 250.0  # mm


def sheet_pdf(paper: str, ink: Sequence[Box], toes: Toes, wording: Wording) -> bytes:
    """It keeps 9 mm from every edge of either paper, where printers cannot print."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(wording.text("ui.calibration.paper.title"))
    writer.setResolution(round(_DOTS * 25.4))
    writer.setPageLayout(
        QPageLayout(QPageSize(PAPERS[paper]), QPageLayout.Orientation.Landscape, QMarginsF())
    )
    with QPainter(writer) as painter:
        painter.translate(writer.width() / 2, FOLD * _DOTS)
        _draw(painter, ink, toes, wording)
    return bytes(buffer.data().data())


def _draw(painter: QPainter, ink: Sequence[Box], toes: Toes, wording: Wording) -> None:
    def line(*ends: float, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> None:
        painter.setPen(QPen(Qt.GlobalColor.black, 0.25 * _DOTS, style, Qt.PenCapStyle.FlatCap))
        painter.drawLine(QLineF(*(each * _DOTS for each in ends)))

    def write(text: str, x: float, y: float) -> None:
        painter.drawText(
            _rectangle((x - _TEXT_WIDTH / 2, y, _TEXT_WIDTH, 5)), Qt.AlignmentFlag.AlignCenter, text
        )

    font = QFont(painter.font())
    font.setPixelSize(round(3.2 * _DOTS))
    painter.setFont(font)
    inner, outer = 1000 * toes.inner, 1000 * toes.outer
    black = QPainterPath()  # one path, or a viewer leaves hairlines between the cells
    black.setFillRule(Qt.FillRule.WindingFill)
    for box in (*ink, *((left, 0, outer - inner, _TOE_MARK) for left in (-outer, inner))):
        black.addRect(_rectangle(box))
    painter.fillPath(black, Qt.GlobalColor.black)

    line(-_TEXT_WIDTH / 2, 0, _TEXT_WIDTH / 2, 0, style=Qt.PenStyle.DashLine)
    write(wording.text("ui.calibration.paper.fold"), 0, -6.5)
    write(f"{wording.text('ui.calibration.paper.toe')} ↑", -outer - 8, 1)
    write(f"↑ {wording.text('ui.calibration.paper.toe')}", outer + 8, 1)
    line(-BAR / 2, _BAR_AT, BAR / 2, _BAR_AT)
    for length in range(0, int(BAR) + 1, 10):
        line(length - BAR / 2, _BAR_AT, length - BAR / 2, _BAR_AT - (3 if length % 50 == 0 else 1.5))
    write("0", -BAR / 2 - 4, _BAR_AT - 4)
    write(f"{BAR:g} mm", BAR / 2 + 9, _BAR_AT - 4)
    write(wording.text("ui.calibration.paper.bar"), 0, _BAR_AT + 2)


def _rectangle(box: Box) -> QRectF:
    return QRectF(*(each * _DOTS for each in box))
