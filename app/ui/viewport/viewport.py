"""The live view of the desk, as the mouse and the keyboard work it."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto

from PySide6.QtCore import QEvent, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QWidget

from app.ui.viewport.desk_view import DeskView
from app.ui.viewport.picking import set_down, thing_at
from robot.phrase import Language
from robot.world.desk import Desk
from robot.world.things import Thing

DEGREES_PER_PIXEL = 0.35
ZOOM_STEP = 1.15  # per key press or notch of the wheel
KEY_PIXELS = 20  # an arrow key does what a drag of this length does
NUDGE = 0.01  # m
DROP_PATIENCE_MS = 1000  # a dropped thing goes back if no desk has come by then

_ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_ZOOMS: dict[int, float] = {
    Qt.Key.Key_Plus: ZOOM_STEP,
    Qt.Key.Key_Equal: ZOOM_STEP,
    Qt.Key.Key_Minus: 1 / ZOOM_STEP,
}


class Gesture(Enum):
    ORBIT = auto()
    PAN = auto()
    CARRY = auto()


@dataclass
class Press:
    """A mouse button that is down."""

    button: Qt.MouseButton
    gesture: Gesture
    thing: Thing | None  # as it was when pressed
    start: QPointF
    last: QPointF
    is_drag: bool = False


class Viewport(DeskView):
    thing_clicked = Signal(object)  # the id, or None for empty space
    thing_dropped = Signal(str, float, float)  # the id, and x and y in metres

    def __init__(self, language: Language, parent: QWidget | None = None) -> None:
        self._press: Press | None = None
        self._pointer = QPointF()
        super().__init__(language, parent)
        self._drop_timer = QTimer(self, singleShot=True, interval=DROP_PATIENCE_MS)
        self._drop_timer.timeout.connect(self._put_back)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)

    def show_desk(self, desk: Desk) -> None:
        carried = self._press.thing if self._press else None
        if carried is None:
            self._moved = None
        elif carried.id not in desk:
            self._press = self._moved = None
        super().show_desk(desk)
        if self._press is None and self._hovered is not None:  # it may have left the resting pointer
            self._hover(self._thing_at(self._pointer))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._press is not None:
            return
        at, thing, gesture = event.position(), None, Gesture.PAN
        is_shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if event.button() == Qt.MouseButton.LeftButton and not is_shifted:
            thing = self._thing_at(at)
            gesture = Gesture.CARRY if thing else Gesture.ORBIT
        self._press = Press(event.button(), gesture, thing, start=at, last=at)
        self._shows_keys = False
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        press, at = self._press, event.position()
        self._pointer = at
        if press is None:
            self._hover(self._thing_at(at))
            return
        if not press.is_drag and (at - press.start).manhattanLength() < QApplication.startDragDistance():
            return
        step, press.last, press.is_drag = at - press.last, at, True
        self.setCursor(Qt.CursorShape.ClosedHandCursor)
        if press.thing is not None:
            self._carry(press.thing, press.start, at)
        else:
            self._steer(press.gesture, step.x(), step.y())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        press = self._press
        if press is None or event.button() != press.button:
            return
        self._press = None
        self._hover(press.thing)
        if press.is_drag and press.gesture is Gesture.CARRY:
            self._drop()
        elif not press.is_drag and press.gesture is not Gesture.PAN:
            self._choose(press.thing)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._thing_at(event.position()) is None:
            self.reset_view()
        else:
            self.mousePressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._press is None:
            self._look_from(self.orbit.zoomed(ZOOM_STEP ** (event.angleDelta().y() / 120)))

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._shows_keys = event.reason() in (
            Qt.FocusReason.TabFocusReason,
            Qt.FocusReason.BacktabFocusReason,
        )
        self.update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._shows_keys = False
        self._abandon_drag()  # a dialog that takes the focus takes the button's release too
        self.update()

    def event(self, event: QEvent) -> bool:
        # Escape is noticed here and never consumed, so that it still works as a shortcut for Stop.
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            self._abandon_drag()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, is_shifted = event.key(), bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if key in _ARROWS and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._nudge(*_ARROWS[key])
        elif key in _ARROWS:
            right, down = _ARROWS[key]
            self._steer(Gesture.PAN if is_shifted else Gesture.ORBIT, right * KEY_PIXELS, down * KEY_PIXELS)
        elif key in _ZOOMS:
            self._look_from(self.orbit.zoomed(_ZOOMS[key]))
        elif key == Qt.Key.Key_Home:
            self.reset_view()
        elif key == Qt.Key.Key_Space:
            self._step_selection(-1 if is_shifted else 1)
        else:
            super().keyPressEvent(event)
            return
        self._shows_keys = True
        self.update()

    def _thing_at(self, at: QPointF) -> Thing | None:
        if self._desk is None or self.has_failed:
            return None
        return thing_at(self._desk, self._lens, at.x(), at.y())

    def _hover(self, thing: Thing | None) -> None:
        self.setCursor(Qt.CursorShape.OpenHandCursor if thing else Qt.CursorShape.ArrowCursor)
        thing_id = thing.id if thing else None
        if thing_id != self._hovered:
            self._hovered = thing_id
            self.update()

    def _choose(self, thing: Thing | None) -> None:
        thing_id = thing.id if thing else None
        self.set_selected(thing_id)
        self.thing_clicked.emit(thing_id)

    def _step_selection(self, step: int) -> None:
        """Go through the things, and then to none of them."""
        choices = [None, *(self._desk.things if self._desk else ())]
        ids = [thing.id if thing else None for thing in choices]
        current = ids.index(self._selected) if self._selected in ids else 0
        self._choose(choices[(current + step) % len(choices)])

    def _steer(self, gesture: Gesture, right: float, down: float) -> None:
        """Move the camera so that the desk follows a drag of so many pixels."""
        if gesture is Gesture.PAN:
            self._look_from(self.orbit.panned(-right / self.height(), down / self.height()))
        else:
            self._look_from(self.orbit.turned(-right * DEGREES_PER_PIXEL, -down * DEGREES_PER_PIXEL))

    def _carry(self, thing: Thing, start: QPointF, at: QPointF) -> None:
        grabbed, reached = (self._lens.point_at_height(p.x(), p.y(), thing.position[2]) for p in (start, at))
        if grabbed is not None and reached is not None:
            self._shift(thing, reached[0] - grabbed[0], reached[1] - grabbed[1])

    def _nudge(self, right: int, down: int) -> None:
        """Move the selected thing along the desk's axis that is nearest to the arrow's direction."""
        thing = self._shown_thing(self._selected)
        if thing is not None and self._press is None:
            ahead = 1j ** round(self.orbit.azimuth / 90)
            step = NUDGE * ahead * complex(-down, -right)
            self._shift(thing, step.real, step.imag)
            self._drop()

    def _shift(self, thing: Thing, dx: float, dy: float) -> None:
        if self._desk is not None:
            self._drop_timer.stop()
            self._moved = set_down(self._desk, thing, thing.position[0] + dx, thing.position[1] + dy)
            self._refresh()

    def _drop(self) -> None:
        if self._moved is not None:
            self._drop_timer.start()
            self.thing_dropped.emit(self._moved.id, *self._moved.xy)

    def _abandon_drag(self) -> None:
        if self._press is not None:
            self._press = None
            self._hover(None)
            self._put_back()

    def _put_back(self) -> None:
        self._moved = None
        self._refresh()
