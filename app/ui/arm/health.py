"""The page that shows what each servo reports, and how well the link carries it."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from app.core.wording import Wording
from app.ui.arm.parts import Callout, degrees, joint_label, percent
from app.ui.controls import Label, PhraseLabel, PlainLabel, column, framed, restyle
from app.ui.duties.parts import Line
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from robot.arm.hardware.status import ArmStatus, ServoHealth
from robot.phrase import Phrase

_READINGS = ("angle", "load", "volts", "celsius", "torque")
_UNKNOWN = "–"
_NOISY = 0.05  # the share of bad replies above which the cables deserve a look


def troubles_of(status: ArmStatus) -> list[Phrase]:
    """What is wrong and what to do about it, once for all the servos that share it."""
    if not status.is_linked:
        return [Phrase("ui.arm.torque.silent")]
    joints: dict[str, list[Phrase]] = {}
    for servo in status.servos:
        for trouble in servo.alarms if servo.answers else ("silent",):
            joints.setdefault(trouble, []).append(joint_label(servo.joint))
    troubles = [Phrase(f"ui.arm.trouble.{name}", joints=tuple(each)) for name, each in joints.items()]
    if status.error_rate > _NOISY and "silent" not in joints:
        troubles.append(Phrase("ui.arm.trouble.noisy"))
    return troubles


class HealthPage(QWidget):
    def __init__(self, appearance: Appearance, joints: Sequence[str]) -> None:
        super().__init__()
        self._appearance = appearance
        self.names = {joint: PlainLabel(style="smallPrint") for joint in joints}
        self.cells = {joint: [PlainLabel(style="smallPrint") for _ in _READINGS] for joint in joints}
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(8)
        grid.setVerticalSpacing(10)
        for place, reading in enumerate(_READINGS, start=1):
            heading = Label(appearance, f"arm.health.{reading}", "caption")
            grid.addWidget(heading, 0, place, Qt.AlignmentFlag.AlignRight)
            grid.setColumnStretch(place, 1)
        for line, joint in enumerate(joints, start=1):
            grid.addWidget(self.names[joint], line, 0)
            for place, cell in enumerate(self.cells[joint], start=1):
                cell.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
                grid.addWidget(cell, line, place)

        self.verdict = Line("smallPrint")
        self.link = PhraseLabel(appearance, "hint")
        self._report = framed(column(grid, framed(column(), "rule"), self.verdict, self.link, spacing=10))
        self.empty = Callout(appearance, "well")
        self.setLayout(column(self.empty, self._report))

    def show_status(self, status: ArmStatus | None) -> None:
        self.empty.show_phrase(None if status else Phrase("ui.arm.health.simulated"))
        self._report.setVisible(status is not None)
        if status is None:
            return
        for servo in status.servos:
            self._show_servo(servo)
        if troubles := troubles_of(status):
            words = map(Wording(self._appearance.language).say, troubles)
            self.verdict.show_text("\n\n".join(words), Tone.DANGER)
        else:
            self.verdict.show_text(self._appearance.text("arm.health.well"), Tone.SUCCESS)
        self.link.show_phrase(Phrase("ui.arm.health.link", rate=percent(status.error_rate)))

    def _show_servo(self, servo: ServoHealth) -> None:
        text, is_well = self._appearance.text, servo.answers and not servo.alarms
        name = Wording(self._appearance.language).say(joint_label(servo.joint))
        self.names[servo.joint].setText(name if is_well else f"! {name}")
        restyle(self.names[servo.joint], "tone", Tone.TEXT if is_well else Tone.DANGER)
        readings = (
            degrees(servo.angle),
            f"{abs(servo.load):.0%}",
            f"{servo.volts:.1f}",
            str(servo.celsius),
            text("arm.health.on" if servo.has_torque else "arm.health.off"),
        )
        for cell, kind, reading in zip(self.cells[servo.joint], _READINGS, readings, strict=True):
            cell.setText(
                reading if servo.answers else _UNKNOWN
            )  # its last numbers would pass for present ones
            cell.setAccessibleName(f"{name}, {text(f'arm.health.{kind}')}: {cell.text()}")
