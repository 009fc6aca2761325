"""The page for moving one joint, or the fingertips, a step at a time."""

from __future__ import annotations

import math
from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from app.core.wording import Wording
from app.ui.arm.parts import Callout, degrees, joint_label, object_to
from app.ui.controls import STRETCH, Button, Label, PlainLabel, column, framed, row
from app.ui.fields import Segments, form
from app.ui.look.appearance import Appearance
from robot.phrase import Phrase

STEPS = {"fine": (1, 1), "medium": (5, 5), "coarse": (15, 20)}  # degrees, millimetres
_AXES = {"y": (0, 1, 0), "x": (1, 0, 0), "z": (0, 0, 1)}
_REPEAT_DELAY_MS, _REPEAT_MS = 350, 40
_BUTTON_WIDTH = 68  # px
_SIGNS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Minus: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Plus: 1}


class _JogButton(Button):
    def __init__(self, appearance: Appearance, key: str) -> None:
        super().__init__(appearance, key, "compact")
        self.setFixedWidth(_BUTTON_WIDTH)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)  # so that the arrow keys go on from a click
        self.setAutoRepeat(True)
        self.setAutoRepeatDelay(_REPEAT_DELAY_MS)
        self.setAutoRepeatInterval(_REPEAT_MS)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (*_SIGNS, Qt.Key.Key_Up, Qt.Key.Key_Down):
            event.ignore()  # they are the row's and the page's
        else:
            super().keyPressEvent(event)


class JogRow(QWidget):
    """`ends` names a table with words for "less" and "more"."""

    jogged = Signal(int)  # -1 or 1

    def __init__(self, appearance: Appearance, name: Phrase, ends: str) -> None:
        super().__init__()
        self._appearance, self._name = appearance, name
        self._label, self.reading = PlainLabel(), PlainLabel(style="muted")
        self.less, self.more = _JogButton(appearance, f"{ends}.less"), _JogButton(appearance, f"{ends}.more")
        self.less.pressed.connect(lambda: self.jogged.emit(-1))
        self.more.pressed.connect(lambda: self.jogged.emit(1))
        self.setFocusProxy(self.less)
        self.setLayout(row(self._label, STRETCH, self.reading, 2, self.less, self.more, spacing=6))
        self._translate()
        appearance.language_changed.connect(self._translate)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _SIGNS:
            self.jogged.emit(_SIGNS[Qt.Key(event.key())])
        else:
            event.ignore()

    def _translate(self) -> None:
        name = Wording(self._appearance.language).say(self._name)
        self._label.setText(name)
        for button in (self.less, self.more):
            button.setAccessibleName(f"{name}: {button.text()}")


class JogPage(QWidget):
    joint_jogged = Signal(str, float)  # rad
    tip_jogged = Signal(object)  # a Point, in metres

    def __init__(self, appearance: Appearance, joints: Sequence[str]) -> None:
        super().__init__()
        self._appearance, self._step = appearance, "medium"
        self.mode = Segments(appearance, "arm.jog.mode", ("joints", "tip"), "joints")
        self.step = Segments(appearance, "arm.jog.step", tuple(STEPS), self._step)
        self.hint = Label(appearance, "arm.jog.keys", "hint", wrap=True)
        self.objection = Callout(appearance, "reason")
        *limbs, gripper = joints
        ends = dict.fromkeys(limbs, "arm.jog.turn") | {gripper: "arm.jog.grip"}
        self.joints = {joint: JogRow(appearance, joint_label(joint), key) for joint, key in ends.items()}
        self.axes = {
            axis: JogRow(appearance, Phrase(f"ui.arm.jog.{axis}.name"), f"arm.jog.{axis}") for axis in _AXES
        }
        self._limbs = [self.joints[joint] for joint in limbs]
        self._rows = [*self.axes.values(), *self.joints.values()]
        self.pad = framed(column(*self._rows, spacing=6))
        choices = form(appearance, {"arm.jog.mode.name": self.mode, "arm.jog.step.name": self.step})
        keys = Label(appearance, "arm.jog.keys", "hint", wrap=True)
        self.setLayout(column(choices, self.pad, self.objection, self.hint, keys, spacing=10))

        for joint, each in self.joints.items():
            each.jogged.connect(lambda sign, joint=joint: self._jog_joint(joint, sign))
        for axis, each in self.axes.items():
            each.jogged.connect(lambda sign, axis=axis: self._jog_tip(axis, sign))
        self.mode.chosen.connect(self._show_mode)
        self.step.chosen.connect(self._choose_step)
        self._show_mode("joints")
        self._choose_step(self._step)

    def show_arm(self, angles: Sequence[float], objection: Phrase | None) -> None:
        for each, angle in zip(self.joints.values(), angles, strict=True):
            each.reading.setText(degrees(angle))
        object_to(self.pad, objection, self._appearance)
        self.objection.show_phrase(objection)

    def let_go(self) -> None:
        for each in self._rows:
            each.less.setDown(False)
            each.more.setDown(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        rows = [each for each in self._rows if each.isVisible()]
        place = next(
            (index for index, each in enumerate(rows) if each.isAncestorOf(self.focusWidget())), None
        )
        if place is None or event.key() not in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            event.ignore()
        else:
            rows[(place + (1 if event.key() == Qt.Key.Key_Down else -1)) % len(rows)].setFocus()

    def _show_mode(self, mode: str) -> None:
        for each in self._limbs:
            each.setVisible(mode == "joints")
        for each in self.axes.values():
            each.setVisible(mode == "tip")

    def _choose_step(self, step: str) -> None:
        self._step = step
        angle, distance = STEPS[step]
        self.hint.set_key("arm.jog.hint", degrees=angle, millimetres=distance)

    def _jog_joint(self, joint: str, sign: int) -> None:
        self.joint_jogged.emit(joint, sign * math.radians(STEPS[self._step][0]))

    def _jog_tip(self, axis: str, sign: int) -> None:
        metres = sign * STEPS[self._step][1] / 1000
        self.tip_jogged.emit(tuple(metres * part for part in _AXES[axis]))
