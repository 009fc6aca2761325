"""The page on which a duty is made or changed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from PySide6.QtCore import SignalInstance
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from app.ui.controls import ENTER_KEYS, STRETCH, Button, Label, Part, column, row
from app.ui.duties.editor_parts import KEY, MOST_MINUTES, ActionPart, ConditionsPart, TriggerPart
from app.ui.duties.form import Form, TriggerFields
from app.ui.duties.parts import PAGE_MARGINS, Line, Problem, section
from app.ui.fields import NumberField, form, scrolling
from app.ui.look.appearance import Appearance


class WhenPart(Protocol):
    read_back: Line

    @property
    def edited(self) -> SignalInstance: ...


class Editor(QWidget):
    """What the editors of a duty and of a watching rule share. `key` is the table of its headings."""

    def __init__(self, appearance: Appearance, key: str, trigger: WhenPart) -> None:
        super().__init__()
        self.setObjectName("dutyForm")
        self._key = key
        self.opened = Form()  # as the fields held it before the user touched them
        self.heading = Label(appearance, f"{key}.new", "strong")
        self.action = ActionPart(appearance)
        self.trigger = trigger
        self.conditions = ConditionsPart(appearance)
        self.approval_note = Label(appearance, f"{KEY}.loses_approval", "hint", wrap=True)
        self.problem = Problem(appearance)
        self.cancel_button = Button(appearance, f"{KEY}.cancel")
        self.save_button = Button(appearance, f"{KEY}.save", "primary")

    @property
    def form(self) -> Form:
        raise NotImplementedError

    def fill(self, form: Form, *, is_new: bool, is_approved: bool = False) -> None:
        """A subclass fills its own fields first."""
        self.heading.set_key(f"{self._key}.new" if is_new else f"{self._key}.edit")
        self.approval_note.setVisible(is_approved)
        self.action.fill(form.action)
        self.conditions.fill(form.conditions)
        self.opened = self.form
        self.problem.hide()
        self._area.verticalScrollBar().setValue(0)

    def point_to_missing_text(self) -> None:
        """It may have been scrolled out of sight."""
        if not self.action.text.text().strip():
            self.action.text.setFocus()
            self._area.ensureWidgetVisible(self.action)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS:
            self.save_button.click()
        else:
            super().keyPressEvent(event)

    def _lay_out(self, sections: Sequence[Part], tools: Sequence[Part] = ()) -> None:
        top = (row(self.heading, STRETCH, *tools, spacing=0), self.approval_note)
        self._area = scrolling(column(*top, *sections, STRETCH, spacing=12, margins=PAGE_MARGINS))
        buttons = row(STRETCH, self.cancel_button, self.save_button)
        self.setLayout(column(self._area, column(self.problem, buttons, margins=(12, 0, 12, 2)), spacing=6))


class DutyEditor(Editor):
    trigger: TriggerPart

    def __init__(self, appearance: Appearance) -> None:
        super().__init__(appearance, KEY, TriggerPart(appearance))
        self.cooldown = NumberField(appearance, f"{KEY}.cooldown", (0, MOST_MINUTES), decimals=2)
        self.timeout = NumberField(appearance, f"{KEY}.timeout", (0.1, 24 * 60), decimals=2)
        limits = form(appearance, {f"{KEY}.cooldown": self.cooldown, f"{KEY}.timeout": self.timeout})
        sections = (
            section(appearance, f"{KEY}.what", self.action),
            section(appearance, f"{KEY}.when", self.trigger),
            section(appearance, f"{KEY}.conditions", self.conditions),
            section(appearance, f"{KEY}.limits", limits),
        )
        self._lay_out(sections)

    @property
    def form(self) -> Form:
        parts = (self.action.fields, self.trigger.fields, self.conditions.fields)
        return Form(*parts, self.cooldown.value() * 60, self.timeout.value() * 60)

    def fill(self, form: Form, *, is_new: bool, is_approved: bool = False) -> None:
        assert isinstance(form.trigger, TriggerFields)
        self.trigger.fill(form.trigger)
        self.cooldown.setValue(form.cooldown / 60)
        self.timeout.setValue(form.timeout / 60)
        super().fill(form, is_new=is_new, is_approved=is_approved)
