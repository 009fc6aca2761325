"""What the check found, and the servos one by one."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from app.core.arm_setup.line import Reading
from app.core.arm_setup.wizard import ArmWizard
from app.core.wording import Wording
from app.ui.arm_setup.page import Page
from app.ui.arm_setup.parts import KEY, selectable
from app.ui.controls import STRETCH, Glyph, Label, PlainLabel, column, discard, framed, restyle, row
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from robot.arm.hardware.diagnosis import Diagnosis
from robot.arm.hardware.findings import JOINTS, Finding, ServoReport, Severity, joint_phrase

_COLUMNS = ("joint", "volts", "allowed", "celsius", "firmware", "torque")
_NOTHING = "–"


class ServoTable(QFrame):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.setObjectName("task")
        self._appearance = appearance
        self.cells = {servo_id: {name: PlainLabel() for name in _COLUMNS} for servo_id in JOINTS}
        self._marks = {servo_id: Glyph(appearance, "step-pending") for servo_id in JOINTS}
        grid = QGridLayout(self)
        grid.setContentsMargins(14, 10, 14, 12)
        grid.setHorizontalSpacing(14)
        grid.setVerticalSpacing(8)
        for index, name in enumerate(_COLUMNS, start=1):
            grid.addWidget(Label(appearance, f"{KEY}.table.{name}", "caption"), 0, index)
            grid.setColumnStretch(index, 2 if name == "joint" else 1)
            for servo_id, cells in self.cells.items():
                grid.addWidget(cells[name], servo_id, index)
        for servo_id, mark in self._marks.items():
            grid.addWidget(mark, servo_id, 0)

    def show_servos(self, diagnosis: Diagnosis, reading: Reading) -> None:
        reports, text = {servo.id: servo for servo in diagnosis.servos}, self._appearance.text
        for servo_id, cells in self.cells.items():
            servo = reports.get(servo_id)
            torque = {True: "on", False: "off", None: "unknown"}[reading.has_torque.get(servo_id)]
            joint = Wording(self._appearance.language).say(joint_phrase(servo_id))
            words = (joint, *_figures(servo), text(f"{KEY}.table.{torque}"))
            for (name, cell), each in zip(cells.items(), words, strict=True):
                cell.setText(each)
                cell.setAccessibleName(f"{text(f'{KEY}.table.{name}')}: {each}")
            is_supplied = servo is None or servo.least_volts <= servo.volts <= servo.most_volts
            restyle(cells["volts"], "tone", Tone.TEXT if is_supplied else Tone.DANGER)
            severities = {each.severity for each in diagnosis.findings if servo_id in each.servo_ids}
            if servo is None or Severity.PROBLEM in severities:
                self._marks[servo_id].set_icon("step-failed", Tone.DANGER)
            elif severities:
                self._marks[servo_id].set_icon("warning", Tone.WARNING)
            else:
                self._marks[servo_id].set_icon("step-done", Tone.SUCCESS)


def _figures(servo: ServoReport | None) -> tuple[str, ...]:
    if servo is None:
        return (_NOTHING,) * 4
    allowed = f"{servo.least_volts:.1f}–{servo.most_volts:.1f} V"
    return f"{servo.volts:.1f} V", allowed, f"{servo.celsius} °C", servo.version


class Findings(QWidget):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.cards: list[QFrame] = []
        self._appearance, self._shown, self._list = appearance, object(), column()
        self.setLayout(self._list)

    def show_findings(self, findings: Sequence[Finding]) -> None:
        if (wanted := (findings, self._appearance.language)) == self._shown:
            return
        self._shown = wanted
        while self.cards:
            discard(self.cards.pop())
        for finding in findings:
            self.cards.append(self._card(finding))
            self._list.addWidget(self.cards[-1])
        self.setVisible(bool(findings))

    def _card(self, finding: Finding) -> QFrame:
        say, is_fault = Wording(self._appearance.language).say, finding.severity is Severity.PROBLEM
        icon, tone = ("step-failed", Tone.DANGER) if is_fault else ("warning", Tone.WARNING)
        words = column(selectable(say(finding.what), "strong"), selectable(say(finding.fix)), spacing=3)
        mark = column(Glyph(self._appearance, icon, tone), STRETCH)
        return framed(
            row(mark, words, spacing=10, margins=(14, 10, 14, 10)), "fault" if is_fault else "notice"
        )


class CheckPage(Page):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__(appearance, "check")
        self.findings, self.table = Findings(appearance), ServoTable(appearance)
        self.again, self.number = self._button("again", icon="reset"), self._button("number")
        self._calibration, self._port = self._label("has_calibration", ""), selectable(style="caption")
        self._lay_out(self._calibration, 4, self.again, self.number, self._label("number_hint"))
        self._lay_out_main(self._port, self.findings, self.table)
        self._first: QWidget | None = None

    @property
    def first(self) -> QWidget | None:
        return self._first

    def show_wizard(self, wizard: ArmWizard) -> None:
        examination = wizard.examination
        diagnosis = examination.diagnosis if examination else Diagnosis(None, ())
        if examination is None:
            state = "" if wizard.is_busy else "faulty_"
        elif not examination.is_passed:
            state = "faulty_"
        else:
            state = "warned_" if diagnosis.findings else "sound_"
        self.heading.set_key(f"{self._key}.{state}heading")
        self.text.set_key(f"{self._key}.{state}text")
        self._port.setText(wizard.ports.port)
        self.findings.show_findings(diagnosis.findings)
        self.table.setVisible(bool(diagnosis.servos))
        self.table.show_servos(diagnosis, wizard.reading)

        self._calibration.setVisible(examination is not None and examination.is_passed)
        is_calibrated = examination is not None and examination.usable is not None
        self._calibration.set_key(f"{self._key}.{'has' if is_calibrated else 'needs'}_calibration")
        is_new = examination is not None and examination.needs_numbering
        if self.number.objectName() != (style := "primary" if is_new else ""):
            self.number.setObjectName(style)
            restyle(self.number, "look", style)  # a new name alone does not bring its rules
        for button in (self.again, self.number):
            button.setEnabled(not wizard.is_busy)
        self._first = self.number if is_new else self.again if state == "faulty_" else None
