"""A frameless window of any shape, with or without a compositor."""

from __future__ import annotations

import math
from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QRegion
from PySide6.QtWidgets import QWidget

from app.ui.look.appearance import Appearance
from app.ui.modes import desktop


class Surface(QWidget):
    """With a compositor its edges are smooth and translucent. Without one it is cut to shape."""

    def __init__(self, appearance: Appearance, kind: Qt.WindowType, parent: QWidget | None = None) -> None:
        bare = Qt.WindowType.FramelessWindowHint | Qt.WindowType.NoDropShadowWindowHint
        super().__init__(parent, kind | bare | Qt.WindowType.WindowStaysOnTopHint)
        self._appearance = appearance
        self.is_translucent = desktop.has_compositor()
        self.setAttribute(Qt.WidgetAttribute.WA_TranslucentBackground)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setAttribute(Qt.WidgetAttribute.WA_AlwaysShowToolTips)
        self.setAttribute(Qt.WidgetAttribute.WA_MacAlwaysShowToolWindow)
        appearance.theme_changed.connect(self.update)

    def _paint_card(self, painter: QPainter, shape: QPainterPath, color: str) -> None:
        edge = QColor(self._appearance.palette.outline)
        if not self.is_translucent:
            painter.fillRect(self.rect(), edge)  # whatever the mask lets through must be opaque
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(edge, 1))
        painter.setBrush(QColor(color))
        painter.drawPath(shape)


@cache
def disc(diameter: int) -> QRegion:
    """Rounder than Qt's own elliptic region, which is lumpy when small."""
    radius, region = diameter / 2, QRegion()
    for y in range(diameter):
        inset = round(radius - math.sqrt(radius**2 - (y + 0.5 - radius) ** 2))
        region += QRegion(inset, y, diameter - 2 * inset, 1)
    return region


def region_of(shape: QPainterPath) -> QRegion:
    """The pixels of a shape and of a thin line around it."""
    inside = QRegion(shape.toFillPolygon().toPolygon())
    return inside + inside.translated(-1, 0) + inside.translated(0, -1) + inside.translated(-1, -1)
