"""Shows what an eye sees, with outlines on it, and lets an area be dragged on it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QApplication, QSizePolicy, QWidget

from app.ui.look.appearance import Appearance
from app.ui.look.palette import DARK, LIGHT, Tone
from vision.frames import Region

_SHADE = QColor(0, 60, 90, 90)  # outside the chosen area; not grey, which means blanked


@dataclass(frozen=True)
class Picture:
    image: QImage  # it may have been shrunk
    region: Region  # what it shows, in the real pixels of the monitor or the camera


@dataclass(frozen=True)
class Mark:
    region: Region
    tone: Tone


class Canvas(QWidget):
    """Every region is in real pixels, whatever the size of the widget and the scale of its screen."""

    dragged = Signal(object)  # a Region

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._appearance = appearance
        self.picture: Picture | None = None
        self.area: Region | None = None
        self.marks: Sequence[Mark] = ()
        self._fitted = QImage()
        self._grip: QPointF | None = None
        self._dragged: Region | None = None
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._translate()
        appearance.language_changed.connect(self._translate)

    def show_picture(self, picture: Picture | None) -> None:
        self.picture, self._fitted = picture, QImage()
        self.update()

    def show_outlines(self, area: Region | None, marks: Sequence[Mark]) -> None:
        self.area, self.marks = area, marks
        self.update()

    def place_of(self, region: Region) -> QRectF:
        """In the widget."""
        assert self.picture is not None
        whole, room = self.picture.region, QRectF(self.rect())
        scale = min(room.width() / whole.width, room.height() / whole.height)
        corner = room.center() + (QPointF(region.left, region.top) - QPointF(*whole.centre)) * scale
        return QRectF(corner, QSizeF(region.width, region.height) * scale)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._grip = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._dragged = self._region_to(event.position())
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        region = self._region_to(event.position())
        self._grip = self._dragged = None
        self.update()
        if region is not None:
            self.dragged.emit(region)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self._appearance.palette.inset))
            if self.picture is None:
                return
            place = self.place_of(self.picture.region)
            painter.setClipRect(place)
            painter.drawImage(place, self._fit(self.picture.image, place))
            if (area := self._dragged or self.area) is not None:
                outside = QPainterPath()
                outside.addRect(place)
                outside.addRect(self.place_of(area))
                painter.fillPath(outside, _SHADE)
                self._outline(painter, Mark(area, Tone.ACCENT))
            for mark in self.marks:
                self._outline(painter, mark)

    def _fit(self, image: QImage, place: QRectF) -> QImage:
        """A painter would skip pixels as it shrinks, and text would fall apart."""
        size = (place.size() * self.devicePixelRatio()).toSize()
        if self._fitted.size() != size:
            self._fitted = image.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
        return self._fitted

    def _outline(self, painter: QPainter, mark: Mark) -> None:
        """In a dark and a light shade, since anything may lie beneath."""
        rect = self.place_of(mark.region).adjusted(-1, -1, 1, 1)
        for palette, width in ((LIGHT, 1 if mark.tone is Tone.MUTED else 3), (DARK, 1)):
            painter.setPen(QPen(QColor(palette.color_of(mark.tone)), width))
            painter.drawRect(rect)

    def _region_to(self, point: QPointF) -> Region | None:
        """None for a mere click, and for a drag beside the picture."""
        if self._grip is None or self.picture is None:
            return None
        if (point - self._grip).manhattanLength() < QApplication.startDragDistance():
            return None
        whole, place = self.picture.region, self.place_of(self.picture.region)
        drag = QRectF(self._grip, point).normalized().translated(-place.topLeft())
        edges = (drag.left(), drag.top(), drag.right(), drag.bottom())
        region = Region.between(*(edge * whole.width / place.width() for edge in edges))
        inside = region.moved(whole.left, whole.top).within(whole)
        return inside if inside.area else None

    def _translate(self) -> None:
        self.setAccessibleName(self._appearance.text("watching.preview.name"))
