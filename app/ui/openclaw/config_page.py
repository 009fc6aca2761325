"""The few of OpenClaw's own settings that Deskhand may edit."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from app.core.origin import Origin
from app.gateways.openclaw.config import EDITABLE, PORTS, Option, Value
from app.ui.controls import STRETCH, Button, Label, Switch, column, framed, row
from app.ui.dialogs.settings_pages import named_fields
from app.ui.fields import Choice, NumberField, scrolling
from app.ui.openclaw.page import Context, Page

Field = Switch | Choice | NumberField


def _value_of(field: Field) -> Value:
    if isinstance(field, Switch):
        return field.isChecked()
    return field.value if isinstance(field, Choice) else round(field.value())


class ConfigPage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        appearance = self.appearance
        self._saved: dict[str, Value] = {}
        self.fields = {path: self._make_field(option) for path, option in EDITABLE.items()}
        self.apply = Button(appearance, "openclaw.config.apply", "primary")
        self.apply.clicked.connect(lambda: self.attempt(self._apply(), self._show))
        switches = [field for field in self.fields.values() if isinstance(field, Switch)]
        others: dict[str, QWidget] = {
            f"openclaw.config.{EDITABLE[path].name}": field
            for path, field in self.fields.items()
            if not isinstance(field, Switch)
        }
        shell_hint = Label(appearance, "openclaw.config.shell_hint", "hint", wrap=True)
        others["openclaw.config.shell"] = framed(
            column(self.fields["tools.exec.mode"], shell_hint, spacing=2)
        )
        body = column(named_fields(appearance, others), 4, *switches, STRETCH, margins=(0, 0, 6, 0))
        footer = row(Label(appearance, "openclaw.config.hint", "hint", wrap=True), self.apply)
        self.setLayout(column(scrolling(body), footer))
        appearance.language_changed.connect(self._word_choices)

    @property
    def changes(self) -> dict[str, Value]:
        values = {path: _value_of(self.fields[path]) for path in self._saved}
        return {path: value for path, value in values.items() if value != self._saved[path]}

    def enter(self) -> None:
        if not self.is_waiting:
            self.attempt(self.openclaw.options(), self._show)

    def refresh(self) -> None:
        self.apply.setEnabled(self.is_free and bool(self.changes))

    def _make_field(self, option: Option) -> Field:
        key = f"openclaw.config.{option.name}"
        if option.choices:
            choice = Choice(self.appearance, key)
            choice.chosen.connect(self.refresh)
            return choice
        if isinstance(option.unset, bool):
            switch = Switch(self.appearance, key, key)
            switch.clicked.connect(self.refresh)
            return switch
        number = NumberField(self.appearance, key, (PORTS[0], PORTS[-1]), decimals=0)
        number.valueChanged.connect(self.refresh)
        return number

    async def _apply(self) -> dict[str, Value]:
        await self.openclaw.edit(self.changes, Origin.PERSON)
        return await self.openclaw.options()

    def _show(self, values: dict[str, Value]) -> None:
        self._saved = values
        self._word_choices()
        for path, value in values.items():
            match self.fields[path]:
                case Switch() as switch:
                    switch.setChecked(bool(value))
                case Choice() as choice:
                    choice.set_value(str(value))
                case NumberField() as number:
                    number.setValue(int(value))

    def _word_choices(self) -> None:
        """A value that was set in OpenClaw itself is shown too, though it could not be chosen here."""
        text = self.appearance.text
        for path, saved in self._saved.items():
            option, field = EDITABLE[path], self.fields[path]
            if isinstance(field, Choice):
                own = [(each, text(f"openclaw.choice.{option.name}.{each}")) for each in option.choices]
                other = (str(saved), text("openclaw.choice.other", value=saved))
                field.offer(own if saved in option.choices else [*own, other])
