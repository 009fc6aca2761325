"""Text painted over the picture. It is always plain text, whatever a thing is called."""

from __future__ import annotations

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

MARGIN = 10  # pixels
PADDING = (9, 4)


@dataclass(frozen=True)
class Colors:
    paper: str
    ink: str


SELECTED = Colors("#2563eb", "#ffffff")
HOVERED = Colors("#e6202530", "#ffffff")


def quiet_colors(dark: bool) -> Colors:
    return Colors("#cc1c2027", "#c3c9d4") if dark else Colors("#ccffffff", "#434b59")


def paint_message(painter: QPainter, area: QRect, text: str, dark: bool) -> None:
    """Fill the view with a message in place of a picture."""
    painter.fillRect(area, QColor("#20242c" if dark else "#e9edf2"))
    painter.setPen(QColor(quiet_colors(dark).ink))
    side = max(2 * MARGIN, (area.width() - 440) // 2)
    painter.drawText(
        area.adjusted(side, 0, -side, 0), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, text
    )


def paint_hint(painter: QPainter, area: QRect, text: str, dark: bool) -> None:
    painter.save()
    font = painter.font()
    font.setPixelSize(round(painter.fontInfo().pixelSize() * 0.9))
    painter.setFont(font)
    paint_label(painter, area, QPointF(area.center().x(), area.bottom()), text, quiet_colors(dark))
    painter.restore()


def paint_label(painter: QPainter, area: QRect, foot: QPointF, text: str, colors: Colors) -> None:
    """A rounded label that stands on `foot`, moved and shortened as need be to stay within `area`."""
    room = QRectF(area).adjusted(MARGIN, MARGIN, -MARGIN, -MARGIN)
    metrics = painter.fontMetrics()
    line = metrics.elidedText(
        " ".join(text.split()), Qt.TextElideMode.ElideRight, int(room.width()) - 2 * PADDING[0]
    )
    width, height = metrics.horizontalAdvance(line) + 2 * PADDING[0], metrics.height() + 2 * PADDING[1]
    left = min(max(foot.x() - width / 2, room.left()), room.right() - width)
    top = min(max(foot.y() - height, room.top()), room.bottom() - height)
    box = QRectF(round(left), round(top), width, height)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colors.paper))
    painter.drawRoundedRect(box, height / 2, height / 2)
    painter.setPen(QColor(colors.ink))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, line)


def button_style(dark: bool) -> str:
    colors = quiet_colors(dark)
    return (
        f"QToolButton {{ background: {colors.paper}; color: {colors.ink}; padding: 4px 10px;"
        " border: 1px solid transparent; border-radius: 10px; }"
        f"QToolButton:hover, QToolButton:focus {{ border-color: {SELECTED.paper}; }}"
    )


def paint_focus(painter: QPainter, area: QRect) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QColor(SELECTED.paper))
    for inset in (0.5, 1.5):
        painter.drawRect(QRectF(area).adjusted(inset, inset, -inset, -inset))
