"""The ball: a face that can be clicked and dragged, with Stop, pause-watching, Reset and talk on it."""

from __future__ import annotations

import random
from dataclasses import replace

from PySide6.QtCore import QEasingCurve, QPoint, QPointF, QRectF, Qt, QTimer, QVariantAnimation, Signal
from PySide6.QtGui import QColor, QHideEvent, QMouseEvent, QPainter, QPaintEvent, QRegion, QShowEvent
from PySide6.QtWidgets import QApplication, QWidget

from app.core.events import Activity
from app.ui.arm.banner import banner_key
from app.ui.controls import IconButton, restyle
from app.ui.header import StopKeys
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from app.ui.modes import desktop, face
from app.ui.modes.face import Pose
from app.ui.modes.geometry import BALL
from app.ui.modes.mood import Mood, Signs
from app.ui.modes.surface import disc, region_of
from app.ui.voice.controls import TalkButton

TRANSITION_MS = 160
_FRAME_MS = 50
_FRAMES_PER_LOOP = 28
_BLINK = (0.5, 0.0, 0.0, 0.5, 1.0)  # how far the eyes are open, frame by frame
_BETWEEN_BLINKS_MS = (4000, 9000)
_ANIMATED = (Mood.THINKING, Mood.MOVING)  # the others may last for hours, so they only blink


class Ball(QWidget):
    clicked = Signal()
    dragged = Signal(QPoint)  # where its top left is wanted, on the desktop
    dropped = Signal()
    blinked = Signal()
    reshaped = Signal()  # its outline may have changed

    def __init__(self, appearance: Appearance, parent: QWidget) -> None:
        super().__init__(parent)
        self._appearance = appearance
        self.signs = Signs()
        self.has_shadow = False
        self._pose = Pose(glance=1)
        self._blink: list[float] = []
        self._grip: QPoint | None = None  # where it was pressed
        self._is_dragged = False
        self.setFixedSize(BALL)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

        self.watch_button = IconButton(appearance, "modes.pause_watching", "eye", "orb", tone=Tone.TEXT)
        self.stop_button = IconButton(appearance, "stop.label", "stop", "orbStop", tone=Tone.ON_STOP)
        # Apart from Stop, so that a second click on Stop cannot undo the first.
        self.reset_button = IconButton(appearance, "halted.action", "reset", "orbReset", tone=Tone.ON_ACCENT)
        self.talk_button = TalkButton(appearance, "orb", tone=Tone.TEXT)
        self._buttons = {
            self.watch_button: (3, 67),
            self.stop_button: (67, 67),
            self.reset_button: (67, 2),
            self.talk_button: (35, 0),
        }
        for button, (x, y) in self._buttons.items():
            button.setParent(self)
            button.setGeometry(x, y, 30, 30)
        self.talk_button.hide()
        self._stop_keys = StopKeys(self.stop_button)

        self._frames = QTimer(self, singleShot=True)
        self._frames.timeout.connect(self._next_frame)
        self._growth = QVariantAnimation(self, startValue=0.6, endValue=1.0, duration=TRANSITION_MS)
        self._growth.setEasingCurve(QEasingCurve.Type.OutBack)
        self._growth.valueChanged.connect(self._grow)
        self.show_signs(self.signs)
        appearance.language_changed.connect(self._translate)

    def show_signs(self, signs: Signs) -> None:
        is_new_mood, self.signs = signs.mood is not self.signs.mood, signs
        self._show_watching(signs)
        self.reset_button.set_key("lost.action" if signs.activity is Activity.LOST else "halted.action")
        self.reset_button.setVisible(signs.mood is Mood.HALTED)
        self._stop_keys.set_busy(signs.can_be_stopped)
        self._translate()
        if is_new_mood:
            self._blink, self._pose = [], replace(self._pose, openness=1.0, phase=0.0)
            self._await_frame()
        self.update()
        self.reshaped.emit()

    def offer_talking(self, is_offered: bool) -> None:
        self.talk_button.setVisible(is_offered)
        self.reshaped.emit()

    def pop_up(self) -> None:
        self._growth.start()

    def outline(self) -> QRegion:
        """Its shape without the shadow."""
        corner = QPointF(face.RADIUS, face.RADIUS) * self._pose.size
        parts = [QRectF(face.CENTRE - corner, face.CENTRE + corner).toRect()]
        parts += [button.geometry() for button in self._buttons if not button.isHidden()]
        if self.signs.mood in face.BADGED:
            parts.append(face.BADGE.toRect())
        if self.signs.is_quiet:
            parts.append(face.MOON.toRect())
        region = region_of(face.tag_shape())
        for part in parts:
            region += disc(part.width()).translated(part.topLeft())
        return region

    def paintEvent(self, event: QPaintEvent) -> None:
        signs, palette = self.signs, self._appearance.palette
        paper, ink = (palette.real, palette.on_real) if signs.torque else (palette.border, palette.text)
        tag = self._appearance.text("arm.banner.real_tag" if signs.torque else "arm.banner.simulation_tag")
        with QPainter(self) as painter:
            face.paint_face(
                painter, signs.mood, self._pose, is_quiet=signs.is_quiet, has_shadow=self.has_shadow
            )
            face.paint_tag(painter, tag, QColor(paper), QColor(ink))

    def showEvent(self, event: QShowEvent) -> None:
        self._await_frame()

    def hideEvent(self, event: QHideEvent) -> None:
        self._frames.stop()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._grip, self._is_dragged = event.position().toPoint(), False

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Counts as one click; two would open it and close it again."""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is None:
            return
        distance = (event.position().toPoint() - self._grip).manhattanLength()
        self._is_dragged = self._is_dragged or distance >= QApplication.startDragDistance()
        if self._is_dragged and desktop.can_place_windows():
            self.dragged.emit(event.globalPosition().toPoint() - self._grip)
        elif self._is_dragged:
            self._grip = None  # the system takes the pointer, and keeps the release to itself
            self.window().windowHandle().startSystemMove()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._grip is not None:
            self._grip = None
            (self.dropped if self._is_dragged else self.clicked).emit()

    def _show_watching(self, signs: Signs) -> None:
        button = self.watch_button
        if signs.is_watching_paused:
            button.set_key("modes.resume_watching")
            button.set_icon("eye-off", Tone.TEXT)
        elif signs.sees_screen:
            button.set_key("modes.pause_seeing_screen")
            button.set_icon("watching", Tone.ON_STOP)
        else:
            button.set_key("modes.pause_watching")
            button.set_icon("eye", Tone.TEXT)
        restyle(button, "capturing", signs.sees_screen and not signs.is_watching_paused)

    def _await_frame(self) -> None:
        if not self.isVisible() or self.signs.mood in (Mood.HALTED, Mood.LIMP):
            self._frames.stop()
        elif self._blink or self.signs.mood in _ANIMATED:
            self._frames.start(_FRAME_MS)
        else:
            self._frames.start(random.randint(*_BETWEEN_BLINKS_MS))

    def _next_frame(self) -> None:
        pose = self._pose
        if self.signs.mood in _ANIMATED:
            self._pose = replace(pose, phase=(pose.phase + 1 / _FRAMES_PER_LOOP) % 1)
        else:
            self._blink = self._blink or list(_BLINK)
            openness = self._blink.pop(0)
            glance = -pose.glance if openness == pose.openness == 0 else pose.glance
            self._pose = replace(pose, openness=openness, glance=glance)
            if not self._blink:
                self.blinked.emit()
        self.update()
        self._await_frame()

    def _grow(self, size: float) -> None:
        self._pose = replace(self._pose, size=size)
        self.update()
        self.reshaped.emit()

    def _translate(self) -> None:
        words = self._appearance.text("modes.ball_name", state=self._appearance.text(self.signs.words_key))
        arm = self._appearance.text(banner_key(self.signs.torque))
        self.setAccessibleName(words)
        self.setAccessibleDescription(arm)
        self.setToolTip(f"{words} · {arm}")
        self.update()
