"""The three parts of the editor: what a duty does, when, and on what conditions."""

from __future__ import annotations

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from app.ui.controls import Button, IconButton, Label, Switch, column, framed, row
from app.ui.dialogs.chooser import Chooser
from app.ui.duties.form import UNITS, ActionFields, ActionKind, ConditionFields, TriggerFields, TriggerKind
from app.ui.duties.parts import Line, WordedChoice
from app.ui.fields import NumberField, Segments, TextField, form
from app.ui.look.appearance import Appearance
from scheduler.conditions import Presence, WindowMode

KEY = "duties.editor"
MOST_MINUTES = 366 * 24 * 60
_ANYWHERE = "any"
_TYPED_KINDS = (TriggerKind.WORDS, TriggerKind.ONCE, TriggerKind.CRON, TriggerKind.FILE, TriggerKind.PROCESS)


def _text_field(appearance: Appearance, name: str) -> TextField:
    return TextField(appearance, f"{KEY}.{name}", f"{KEY}.{name}_example")


class ActionPart(QWidget):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.kind = Segments(appearance, f"{KEY}.actions", tuple(map(str, ActionKind)), ActionKind.REMIND)
        self.text = TextField(appearance, f"{KEY}.text", f"{KEY}.remind_example")
        self.kind.chosen.connect(lambda kind: self.text.set_placeholder(f"{KEY}.{kind}_example"))
        self.setLayout(column(self.kind, self.text, spacing=6))

    @property
    def fields(self) -> ActionFields:
        kind = next(kind for kind in ActionKind if self.kind.buttons[kind].isChecked())
        return ActionFields(self.text.text(), kind)

    def fill(self, fields: ActionFields) -> None:
        self.kind.buttons[fields.kind].setChecked(True)
        self.text.setText(fields.text)
        self.text.setCursorPosition(0)


class TriggerPart(QWidget):
    """Each kind has a field of its own, so that looking at another kind loses nothing."""

    edited = Signal()

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._appearance = appearance
        self.kind = WordedChoice(appearance, f"{KEY}.trigger", f"{KEY}.triggers.{{}}", tuple(TriggerKind))
        self.texts = {kind: _text_field(appearance, kind) for kind in _TYPED_KINDS}
        self.count = NumberField(appearance, f"{KEY}.every", (0, MOST_MINUTES * 60), decimals=2)
        self.unit = WordedChoice(appearance, f"{KEY}.unit", f"{KEY}.units.{{}}", tuple(UNITS))
        self.choose_button = IconButton(appearance, f"{KEY}.choose_file", "folder", "square")
        self.chooser = Chooser(appearance, self, QFileDialog.FileMode.ExistingFile)
        self.read_back = Line("smallPrint")
        self._period = framed(row(self.count, self.unit, spacing=6))
        inputs = row(*self.texts.values(), self.choose_button, self._period, spacing=6)
        self.setLayout(column(self.kind, inputs, self.read_back, spacing=6))

        self.kind.chosen.connect(self._show_kind)
        self.choose_button.clicked.connect(self._choose_file)
        self.chooser.fileSelected.connect(self.texts[TriggerKind.FILE].setText)
        changes = (field.textChanged for field in self.texts.values())
        for signal in (*changes, self.kind.chosen, self.unit.chosen, self.count.valueChanged):
            signal.connect(self.edited)

    @property
    def fields(self) -> TriggerFields:
        kind = TriggerKind(self.kind.value)
        if kind is TriggerKind.EVERY:
            return TriggerFields(kind, count=self.count.value(), unit=self.unit.value)
        return TriggerFields(kind, self.texts[kind].text() if kind in self.texts else "")

    def fill(self, fields: TriggerFields) -> None:
        self.kind.set_value(fields.kind)
        for kind, field in self.texts.items():
            field.setText(fields.text if kind is fields.kind else "")
        self.count.setValue(fields.count)
        self.unit.set_value(fields.unit)
        self._show_kind()

    def _show_kind(self) -> None:
        for kind, field in self.texts.items():
            field.setVisible(kind == self.kind.value)
        self.choose_button.setVisible(self.kind.value == TriggerKind.FILE)
        self._period.setVisible(self.kind.value == TriggerKind.EVERY)

    def _choose_file(self) -> None:
        self.chooser.setWindowTitle(self._appearance.text(f"{KEY}.choose_file"))
        self.chooser.show()


class ConditionsPart(QWidget):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.active_hours = _text_field(appearance, "active_hours")
        self.quiet_hours = _text_field(appearance, "quiet_hours")
        self.user = WordedChoice(appearance, f"{KEY}.user", f"{KEY}.users.{{}}", (_ANYWHERE, *Presence))
        self.idle_minutes = NumberField(appearance, f"{KEY}.idle_minutes", (0.1, MOST_MINUTES), decimals=2)
        self.outside_conversation = Switch(
            appearance, f"{KEY}.outside_conversation", f"{KEY}.outside_conversation_hint"
        )
        self.modes = {mode: Button(appearance, f"{KEY}.mode.{mode}", "compact") for mode in WindowMode}
        for button in self.modes.values():
            button.setCheckable(True)
        self.user.chosen.connect(self._offer_idle_minutes)

        rows = {
            f"{KEY}.active_hours": self.active_hours,
            f"{KEY}.quiet_hours": self.quiet_hours,
            f"{KEY}.user": self.user,
            f"{KEY}.idle_minutes": self.idle_minutes,
        }
        modes = (Label(appearance, f"{KEY}.modes", "hint", wrap=True), row(*self.modes.values(), spacing=4))
        self.setLayout(column(form(appearance, {**rows}), self.outside_conversation, *modes, spacing=6))

    @property
    def fields(self) -> ConditionFields:
        return ConditionFields(
            modes=tuple(mode for mode, button in self.modes.items() if button.isChecked()),
            active_hours=self.active_hours.text(),
            quiet_hours=self.quiet_hours.text(),
            user=None if self.user.value == _ANYWHERE else Presence(self.user.value),
            idle_minutes=self.idle_minutes.value(),
            outside_conversation=self.outside_conversation.isChecked(),
        )

    def fill(self, fields: ConditionFields) -> None:
        for mode, button in self.modes.items():
            button.setChecked(mode in fields.modes)
        self.active_hours.setText(fields.active_hours)
        self.quiet_hours.setText(fields.quiet_hours)
        self.user.set_value(fields.user or _ANYWHERE)
        self.idle_minutes.setValue(fields.idle_minutes)
        self.outside_conversation.setChecked(fields.outside_conversation)
        self._offer_idle_minutes()

    def _offer_idle_minutes(self) -> None:
        self.idle_minutes.setEnabled(self.user.value != _ANYWHERE)
