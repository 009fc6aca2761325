"""The page on which a duty is made or changed."""

from __future__ import annotations

from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from app.ui.controls import ENTER_KEYS, STRETCH, Button, Label, column, row
from app.ui.duties.editor_parts import KEY, MOST_MINUTES, ActionPart, ConditionsPart, TriggerPart
from app.ui.duties.form import Form
from app.ui.duties.parts import PAGE_MARGINS, Problem, section
from app.ui.fields import NumberField, form, scrolling
from app.ui.look.appearance import Appearance


class DutyEditor(QWidget):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.setObjectName("dutyForm")
        self.opened = Form()  # as the fields held it before the user touched them
        self.heading = Label(appearance, f"{KEY}.new", "strong")
        self.action = ActionPart(appearance)
        self.trigger = TriggerPart(appearance)
        self.conditions = ConditionsPart(appearance)
        self.cooldown = NumberField(appearance, f"{KEY}.cooldown", (0, MOST_MINUTES), decimals=2)
        self.timeout = NumberField(appearance, f"{KEY}.timeout", (0.1, 24 * 60), decimals=2)
        self.approval_note = Label(appearance, f"{KEY}.loses_approval", "hint", wrap=True)
        self.problem = Problem(appearance)
        self.cancel_button = Button(appearance, f"{KEY}.cancel")
        self.save_button = Button(appearance, f"{KEY}.save", "primary")

        limits = form(appearance, {f"{KEY}.cooldown": self.cooldown, f"{KEY}.timeout": self.timeout})
        sections = (
            self.heading,
            self.approval_note,
            section(appearance, f"{KEY}.what", self.action),
            section(appearance, f"{KEY}.when", self.trigger),
            section(appearance, f"{KEY}.conditions", self.conditions),
            section(appearance, f"{KEY}.limits", limits),
        )
        self._area = scrolling(column(*sections, STRETCH, spacing=12, margins=PAGE_MARGINS))
        buttons = row(STRETCH, self.cancel_button, self.save_button)
        self.setLayout(column(self._area, column(self.problem, buttons, margins=(12, 0, 12, 2)), spacing=6))

    @property
    def form(self) -> Form:
        parts = (self.action.fields, self.trigger.fields, self.conditions.fields)
        return Form(*parts, self.cooldown.value(), self.timeout.value())

    def fill(self, form: Form, *, is_new: bool, is_approved: bool = False) -> None:
        self.heading.set_key(f"{KEY}.new" if is_new else f"{KEY}.edit")
        self.approval_note.setVisible(is_approved)
        self.action.fill(form.action)
        self.trigger.fill(form.trigger)
        self.conditions.fill(form.conditions)
        self.cooldown.setValue(form.cooldown_minutes)
        self.timeout.setValue(form.timeout_minutes)
        self.opened = self.form
        self.problem.hide()
        self._area.verticalScrollBar().setValue(0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS:
            self.save_button.click()
        else:
            super().keyPressEvent(event)
