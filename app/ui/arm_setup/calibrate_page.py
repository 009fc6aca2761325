"""The stages of a calibration."""

from __future__ import annotations

from PySide6.QtWidgets import QGridLayout, QProgressBar, QWidget

from app.core.arm_setup.wizard import ArmWizard
from app.core.clock import Clock
from app.core.wording import Wording
from app.ui.arm_setup.arm_view import Callout
from app.ui.arm_setup.page import Page, Pose
from app.ui.arm_setup.parts import KEY, Note
from app.ui.controls import Glyph, PlainLabel, Switch, column, framed
from app.ui.fields import TextField
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from robot.arm.hardware.calibrating import Stage, Sweep
from robot.arm.hardware.calibration import WRIST_ROLL
from robot.arm.hardware.findings import JOINTS, joint_phrase

# Metres in the reference pose, and pixels.
_REFERENCE_CALLOUTS: dict[str, Callout] = {
    f"{KEY}.callout.moving_jaw": ((0.35, 0.0, 0.255), -34),
    f"{KEY}.callout.fixed_finger": ((0.36, 0.0, 0.215), 70),
    f"{KEY}.callout.forearm": ((0.17, 0.0, 0.245), -40),
}


class Sweeps(QWidget):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._appearance = appearance
        self.rows = {
            name: (servo_id, Glyph(appearance, "step-pending"), PlainLabel(), PlainLabel(), QProgressBar())
            for servo_id, name in list(JOINTS.items())[:WRIST_ROLL]
        }
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setColumnStretch(1, 1)
        for servo_id, mark, joint, span, bar in self.rows.values():
            bar.setTextVisible(False)
            for index, widget in enumerate((mark, joint, span)):
                grid.addWidget(widget, 2 * servo_id - 2, index)
            grid.addWidget(bar, 2 * servo_id - 1, 1, 1, 2)

    def show_sweep(self, sweep: Sweep) -> None:
        servo_id, mark, joint, span, bar = self.rows[sweep.joint]
        mark.set_icon(*(("step-done", Tone.SUCCESS) if sweep.is_complete else ("step-pending", Tone.MUTED)))
        joint.setText(Wording(self._appearance.language).say(joint_phrase(servo_id)))
        span.setText(f"{sweep.span}°")
        bar.setValue(int(100 * sweep.progress))
        bar.setAccessibleName(joint.text())


class CalibratePage(Page):
    """Releasing the motors and writing to the servos each wait for a switch."""

    def __init__(self, appearance: Appearance, clock: Clock) -> None:
        super().__init__(appearance, "calibrate", f"{Stage.SUPPORT}.")
        self._clock = clock
        self._stage: Stage | None = None
        self.sweeps = Sweeps(appearance)
        self.gates = {
            stage: Switch(appearance, f"{self._key}.{stage}.gate", f"{self._key}.{stage}.gate_hint")
            for stage in (Stage.SUPPORT, Stage.CONFIRM)
        }
        self.name = TextField(appearance, f"{self._key}.name")
        self._naming = framed(column(self._label("name", "caption"), self.name, spacing=4))
        self._count, self._warning = PlainLabel(style="caption"), Note(appearance, "notice")
        self._lay_out(self._warning, self.sweeps, *self.gates.values(), self._naming, self._count)

    @property
    def is_answered(self) -> bool:
        return self._stage not in self.gates or self.gates[self._stage].isChecked()

    @property
    def first(self) -> QWidget | None:
        return self.gates.get(self._stage) if self._stage else None

    def forget(self) -> None:
        """So that no switch is found on at the next calibration."""
        self._stage = None

    def show_wizard(self, wizard: ArmWizard) -> None:
        if (round_ := wizard.round) is None:
            return
        stage, key = round_.stage, f"{self._key}.{round_.stage}"
        if stage is not self._stage:
            self._stage = stage
            self.name.setText(round_.name)
            for each, gate in self.gates.items():
                gate.setChecked(False)
                gate.setVisible(each is stage)
        self.heading.set_key(f"{key}.heading")
        number, count = round_.stages.index(stage) + 1, len(round_.stages)
        self._count.setText(self._appearance.text(f"{self._key}.count", number=number, count=count))
        self.text.set_key(f"{key}.text")
        self._warning.show_phrases([stage.instruction] if stage is Stage.SUPPORT else [])
        self.next_key = f"{key}.next"
        self.sweeps.setVisible(stage is Stage.SWEEP)
        for sweep in round_.sample.sweeps:
            self.sweeps.show_sweep(sweep)
        self._naming.setVisible(stage is Stage.CONFIRM)
        callouts = _REFERENCE_CALLOUTS if stage is Stage.REFERENCE else {}
        posture = round_.posture_at(self._clock.monotonic())
        self.pose = None if stage is Stage.CONFIRM else Pose(posture, f"{key}.caption", callouts)
