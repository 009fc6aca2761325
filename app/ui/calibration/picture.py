"""The camera's picture in the wizard, with what was found in it, and a mark that the user can place."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QTransform
from PySide6.QtWidgets import QSizePolicy, QWidget

from app.ui.look.appearance import Appearance
from vision.desk.camera import Array
from vision.frames import Frame

Pixel = tuple[float, float]

# They lie on a photograph, so they do not follow the theme.
_FOUND, _GRID, _ASKED, _OUTLINE = (
    QColor("#19e06b"),
    QColor("#18b6ff"),
    QColor("#ff6a00"),
    QColor(0, 0, 0, 150),
)
_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_STEP, _STRIDE = 0.5, 10.0  # pixels for an arrow key, and with Shift
_MAGNIFIED = 0.07  # of the picture's width


@dataclass(frozen=True, eq=False)
class Overlay:
    """In the picture's pixels."""

    dots: Array | None = None
    grid: Sequence[Array] = ()
    marks: Sequence[Array] = ()


class Picture(QWidget):
    """As a magnifier, it shows only what is around the mark."""

    marked = Signal(object)  # a Pixel

    def __init__(self, appearance: Appearance, key: str, *, magnifies: bool = False) -> None:
        super().__init__()
        self._appearance, self._key, self._magnifies = appearance, key, magnifies
        self._frame: Frame | None = None
        self._image, self._overlay = QImage(), Overlay()
        self._mark: Pixel | None = None
        self._takes_marks = False
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._translate()
        appearance.language_changed.connect(self._translate)

    def show_frame(self, frame: Frame | None, overlay: Overlay) -> None:
        if frame is not None and frame is not self._frame:
            pixels = np.ascontiguousarray(frame)
            height, width, _ = pixels.shape
            image = QImage(pixels.data, width, height, 3 * width, QImage.Format.Format_RGB888)
            self._image = image.convertToFormat(QImage.Format.Format_RGB32)
        self._frame, self._overlay = frame, overlay
        self.update()

    def show_mark(self, mark: Pixel | None, *, takes_marks: bool) -> None:
        self._mark, self._takes_marks = mark, takes_marks
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if takes_marks else Qt.FocusPolicy.NoFocus)
        self.setCursor(Qt.CursorShape.CrossCursor if takes_marks else Qt.CursorShape.ArrowCursor)
        self.update()

    def place_of(self, pixel: Pixel) -> QPointF:
        """Where in the widget a pixel's middle is shown."""
        return self._transform().map(QPointF(*pixel))

    def paintEvent(self, event: QPaintEvent) -> None:
        palette = self._appearance.palette
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(palette.inset))
            if self._frame is None or (self._magnifies and self._mark is None):
                words = self._appearance.text(self._key if self._magnifies else "calibration.waiting")
                painter.setPen(QColor(palette.muted))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, words)
                return
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            painter.setTransform(self._transform())
            painter.drawImage(QPointF(-0.5, -0.5), self._image)
            painter.resetTransform()
            self._paint_overlay(painter)
            if self._mark is not None:
                self._paint_mark(painter, self.place_of(self._mark))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() is Qt.MouseButton.LeftButton and (self._mark or not self._magnifies):
            pixel = self._transform().inverted()[0].map(event.position())
            self._put_mark(pixel.x(), pixel.y())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton and not self._magnifies:
            pixel = self._transform().inverted()[0].map(event.position())
            self._put_mark(pixel.x(), pixel.y())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (way := _ARROWS.get(Qt.Key(event.key()))) is None:
            super().keyPressEvent(event)
            return
        x, y = self._mark or (self._image.width() / 2, self._image.height() / 2)
        step = _STRIDE if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else _STEP
        self._put_mark(x + step * way[0], y + step * way[1])

    def _put_mark(self, x: float, y: float) -> None:
        if self._takes_marks and 0 <= x < self._image.width() and 0 <= y < self._image.height():
            self.marked.emit((x, y))

    def _transform(self) -> QTransform:
        shown = QRectF(self._image.rect()).translated(-0.5, -0.5)
        scale = min(self.width() / max(shown.width(), 1), self.height() / max(shown.height(), 1))
        centre = shown.center()
        if self._magnifies and self._mark is not None:
            scale, centre = self.width() / (_MAGNIFIED * shown.width()), QPointF(*self._mark)
        transform = QTransform.fromTranslate(self.width() / 2, self.height() / 2).scale(scale, scale)
        return transform.translate(-centre.x(), -centre.y())

    def _paint_overlay(self, painter: QPainter) -> None:
        overlay, transform = self._overlay, self._transform()
        painter.setClipRect(transform.mapRect(QRectF(self._image.rect())))
        for lines, pen in ((overlay.grid, QPen(_GRID, 1.2)), (overlay.marks, QPen(_ASKED, 3))):
            painter.setPen(pen)
            for line in lines:
                painter.drawPolyline([transform.map(QPointF(x, y)) for x, y in line.tolist()])
        painter.setPen(QPen(_OUTLINE, 1))
        painter.setBrush(_FOUND)
        for x, y in () if overlay.dots is None else overlay.dots.tolist():
            painter.drawEllipse(transform.map(QPointF(x, y)), 3, 3)

    def _paint_mark(self, painter: QPainter, at: QPointF) -> None:
        arms = [QLineF(at + QPointF(*way) * 3, at + QPointF(*way) * 16) for way in _ARROWS.values()]
        for pen in (QPen(_OUTLINE, 3.5), QPen(_FOUND, 1.5)):
            painter.setPen(pen)
            painter.drawLines(arms)

    def _translate(self) -> None:
        self.setAccessibleName(self._appearance.text(self._key))
