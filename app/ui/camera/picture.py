"""A camera's live picture, in which a thing can be chosen by pointer or by keyboard."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QMarginsF, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QTransform,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from app.core.wording import Wording
from app.ui.camera.marks import Mark, area_of, free_place
from app.ui.controls import ENTER_KEYS, shortened
from app.ui.look.appearance import Appearance
from app.ui.look.palette import DARK
from robot.phrase import Phrase
from vision.frames import Frame

_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1}
_REACH = 8  # px around a thing in which a click still means it
_LONGEST_LABEL = 48  # characters
_ROOM_FOR_LABELS = 480  # px; in a narrower picture, only the chosen thing and intruders have words
_WIDEST_MESSAGE = 440  # px
_SHADE = QColor(0, 0, 0, 165)


class Picture(QWidget):
    """A message takes the picture's place, so that an old picture is never taken for a live one."""

    chosen = Signal(object)  # a thing's id, or None
    entered = Signal()

    def __init__(self, appearance: Appearance, key: str) -> None:
        super().__init__()
        self.image = QImage()
        self.marks: Sequence[Mark] = ()
        self.selected: str | None = None
        self._appearance, self._key = appearance, key
        self._frame: Frame | None = None
        self._message: Phrase | None = None
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMouseTracking(True)
        self._translate()
        appearance.language_changed.connect(self._translate)

    @property
    def message(self) -> str:
        return Wording(self._appearance.language).say(self._message) if self._message else ""

    def show_frame(self, frame: Frame) -> None:
        if frame is not self._frame:
            height, width = frame.shape[:2]
            self.image = QImage(frame.data, width, height, 3 * width, QImage.Format.Format_RGB888)
            self._frame = frame  # the image has no pixels of its own
            self._set_message(None)
            self.update()

    def show_message(self, message: Phrase) -> None:
        self.image, self._frame = QImage(), None
        self._set_message(message)

    def show_marks(self, marks: Sequence[Mark], selected: str | None) -> None:
        if (marks, selected) != (self.marks, self.selected):
            self.marks, self.selected = marks, selected
            self.update()

    def box_of(self, mark: Mark) -> QRectF:
        return self._placing().mapRect(mark.outline.boundingRect())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            painter.fillRect(self.rect(), QColor(self._appearance.palette.inset))
            if self.image.isNull():
                self._paint_message(painter)
            else:
                painter.drawImage(self._placing().mapRect(QRectF(self.image.rect())), self.image)
                self._paint_marks(painter)
            if self.hasFocus():
                painter.setPen(QPen(QColor(self._appearance.palette.accent), 2))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(self.rect().adjusted(1, 1, -1, -1), 7, 7)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() is Qt.MouseButton.LeftButton and not self.image.isNull():
            thing_id = self._thing_at(event.position())
            self.chosen.emit(thing_id)
            if thing_id is not None:
                self.entered.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_over_thing = self._thing_at(event.position()) is not None
        self.setCursor(Qt.CursorShape.PointingHandCursor if is_over_thing else Qt.CursorShape.ArrowCursor)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        things, step = self._things(), _STEPS.get(Qt.Key(event.key()))
        if step and things:
            ids = [mark.thing_id for mark in things]
            index = ids.index(self.selected) + step if self.selected in ids else min(step, 0)
            mark = things[index % len(things)]
            self.chosen.emit(mark.thing_id)
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, mark.words))
        elif event.key() in ENTER_KEYS and self.selected is not None:
            self.entered.emit()
        else:
            super().keyPressEvent(event)

    def _things(self) -> list[Mark]:
        return [] if self.image.isNull() else [mark for mark in self.marks if mark.thing_id is not None]

    def _thing_at(self, point: QPointF) -> str | None:
        """The smallest, since a thing may lie in a box. A near miss counts if nothing is hit."""
        hit = [mark for mark in self._things() if self.box_of(mark).contains(point)]
        reach = QMarginsF(_REACH, _REACH, _REACH, _REACH)
        near = hit or [mark for mark in self._things() if (self.box_of(mark) + reach).contains(point)]
        return min(near, key=lambda mark: area_of(self.box_of(mark))).thing_id if near else None

    def _placing(self) -> QTransform:
        """From the frame's pixels to the widget's."""
        scale = min(self.width() / self.image.width(), self.height() / self.image.height())
        spare = QSizeF(self.size()) - QSizeF(self.image.size()) * scale
        return QTransform(scale, 0, 0, scale, spare.width() / 2, spare.height() / 2)

    def _paint_message(self, painter: QPainter) -> None:
        side = max((self.width() - _WIDEST_MESSAGE) // 2, 8)
        painter.setPen(QColor(self._appearance.palette.muted))
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        painter.drawText(self.rect().adjusted(side, 0, -side, 0), flags, self.message)

    def _paint_marks(self, painter: QPainter) -> None:
        for mark in self.marks:
            outline, width = self._placing().map(mark.outline), 3.0 if self._is_urgent(mark) else 1.4
            for pen in (QPen(_SHADE, width + 1.4), QPen(self._color_of(mark), width)):  # on any desk's colour
                painter.setPen(pen)
                painter.drawPolygon(outline)
        font = painter.font()
        font.setPointSizeF(8.5)
        painter.setFont(font)
        taken = [self.box_of(mark) for mark in self.marks]
        has_room = self._placing().mapRect(self.image.rect()).width() >= _ROOM_FOR_LABELS
        for mark in self.marks:
            if has_room or self._is_urgent(mark):
                taken.append(self._paint_label(painter, mark, taken))

    def _paint_label(self, painter: QPainter, mark: Mark, taken: Sequence[QRectF]) -> QRectF:
        words, metrics = shortened(mark.words, _LONGEST_LABEL), painter.fontMetrics()
        size = QSizeF(metrics.horizontalAdvance(words) + 10, metrics.height() + 2)
        place = free_place(size, self.box_of(mark), taken, QRectF(self.rect()))
        is_urgent = self._is_urgent(mark)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(self._color_of(mark) if is_urgent else _SHADE)
        painter.drawRoundedRect(place, 4, 4)
        painter.setPen(QColor(DARK.on_accent) if is_urgent else self._color_of(mark))
        painter.drawText(place, Qt.AlignmentFlag.AlignCenter, words)
        return place

    def _is_urgent(self, mark: Mark) -> bool:
        return mark.thing_id in (None, self.selected)

    def _color_of(self, mark: Mark) -> QColor:
        """The same in both themes, since the picture is."""
        if self._is_urgent(mark):
            return QColor(DARK.danger if mark.thing_id is None else DARK.accent)
        return QColor(DARK.warning if mark.needs_care else DARK.on_stop)

    def _set_message(self, message: Phrase | None) -> None:
        if message != self._message:
            self._message = message
            self._translate()

    def _translate(self) -> None:
        self.setAccessibleName(self._appearance.text(self._key))
        self.setAccessibleDescription(self.message or self._appearance.text("camera.picture_hint"))
        self.update()
