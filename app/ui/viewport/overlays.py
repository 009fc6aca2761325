"""Text painted over the picture. It is always plain text, whatever a thing is called."""

from __future__ import annotations

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from app.ui.look.palette import Palette

MARGIN = 10  # pixels
PADDING_X, PADDING_Y = 9, 4
MESSAGE_WIDTH = 440
HINT_OPACITY = 0.85


def paint_message(painter: QPainter, area: QRect, text: str, colors: Palette) -> None:
    """Fill the view with a message in place of a picture."""
    painter.fillRect(area, QColor(colors.inset))
    painter.setPen(QColor(colors.muted))
    side = max(2 * MARGIN, (area.width() - MESSAGE_WIDTH) // 2)
    centred = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
    painter.drawText(area.adjusted(side, 0, -side, 0), centred, text)


def paint_hint(painter: QPainter, area: QRect, text: str, colors: Palette) -> None:
    painter.save()
    font = painter.font()
    font.setPixelSize(round(painter.fontInfo().pixelSize() * 0.9))
    painter.setFont(font)
    painter.setOpacity(HINT_OPACITY)
    paint_label(painter, area, QPointF(area.center().x(), area.bottom()), text, colors.text, colors.surface)
    painter.restore()


def paint_label(painter: QPainter, area: QRect, foot: QPointF, text: str, ink: str, paper: str) -> None:
    """A rounded label that stands on `foot`, moved and shortened as need be to stay within `area`."""
    room = QRectF(area).adjusted(MARGIN, MARGIN, -MARGIN, -MARGIN)
    metrics, one_line = painter.fontMetrics(), " ".join(text.split())
    line = metrics.elidedText(one_line, Qt.TextElideMode.ElideRight, int(room.width()) - 2 * PADDING_X)
    width, height = metrics.horizontalAdvance(line) + 2 * PADDING_X, metrics.height() + 2 * PADDING_Y
    left = min(max(foot.x() - width / 2, room.left()), room.right() - width)
    top = min(max(foot.y() - height, room.top()), room.bottom() - height)
    box = QRectF(round(left), round(top), width, height)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(paper))
    painter.drawRoundedRect(box, height / 2, height / 2)
    painter.setPen(QColor(ink))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, line)


def paint_focus(painter: QPainter, area: QRect, colors: Palette) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(QColor(colors.accent), 2))
    painter.drawRoundedRect(QRectF(area).adjusted(1, 1, -1, -1), 8, 8)


def button_style(colors: Palette) -> str:
    return (
        f"QToolButton {{ background: {colors.surface}; color: {colors.text}; padding: 3px 8px;"
        f" border: 1px solid {colors.border}; border-radius: 8px; }}"
        f"QToolButton:hover, QToolButton:focus {{ border-color: {colors.accent}; }}"
    )
