"""The page on which a rule is made, tried and changed."""

from __future__ import annotations

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from app.ui.controls import Button, IconButton, Label, column, framed, row
from app.ui.duties.editor import Editor
from app.ui.duties.form import Form
from app.ui.duties.parts import Line, WordedChoice, section
from app.ui.fields import NumberField, Segments, TextField, form
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from app.ui.watching.preview import Preview
from app.ui.watching.rule_fields import DeskFields, RuleFields, SightFields
from scheduler.triggers import LONGEST_WAIT, Change, Eye

KEY = "watching.editor"
DESK = "desk"
_LONGEST_WORDS = 2000  # characters


def _text_field(appearance: Appearance, name: str) -> TextField:
    field = TextField(appearance, f"{KEY}.{name}", f"{KEY}.{name}_example")
    field.setMaxLength(_LONGEST_WORDS)
    return field


def _choice(appearance: Appearance, name: str, *values: str) -> WordedChoice:
    return WordedChoice(appearance, f"{KEY}.{name}", f"{KEY}.{name}_{{}}", values)


class RulePart(QWidget):
    """What a rule looks out for. Looking at the desk's fields loses nothing typed in the others.

    The editor places its `refinements`, below what every rule needs.
    """

    edited = Signal()
    eye_changed = Signal()

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.eye = Eye.SCREEN  # the last one chosen
        self.source = Segments(appearance, f"{KEY}.sources", (*map(str, Eye), DESK), Eye.SCREEN)
        self.preview = Preview(appearance)
        self.keywords, self.vetoes = _text_field(appearance, "keywords"), _text_field(appearance, "vetoes")
        self.description = _text_field(appearance, "description")
        self.needs = _choice(appearance, "needs", "any", "all")
        self.moment = _choice(appearance, "moment", "appears", "disappears")
        self.test_button = Button(appearance, f"{KEY}.test", "compact", icon="check", tone=Tone.ACCENT)
        self.verdict, self.reading = Line("smallPrint"), Line("hint")
        self.reading.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.description_hint = Line("hint")
        self.change = _choice(appearance, "change", *Change)
        self.things = _text_field(appearance, "things")
        self.read_back = Line("smallPrint")
        self._lay_out(appearance)

        self.source.chosen.connect(self._show_source)
        self.change.chosen.connect(self._show_change)
        texts = (each.textChanged for each in (self.keywords, self.vetoes, self.description, self.things))
        choices = (each.chosen for each in (self.source, self.needs, self.moment, self.change))
        for signal in (*texts, *choices, self.preview.area_fields.edited):
            signal.connect(self.edited)

    @property
    def fields(self) -> RuleFields:
        if self.source.buttons[DESK].isChecked():
            return DeskFields(Change(self.change.value), self.things.text())
        return self.sight_fields

    @property
    def sight_fields(self) -> SightFields:
        return SightFields(
            self.eye,
            self.keywords.text(),
            self.needs.value == "all",
            self.vetoes.text(),
            self.description.text(),
            self.preview.area_fields.area,
            self.moment.value == "disappears",
        )

    def fill(self, fields: RuleFields) -> None:
        sight = fields if isinstance(fields, SightFields) else SightFields()
        desk = fields if isinstance(fields, DeskFields) else DeskFields()
        self.source.buttons[sight.eye if fields is sight else DESK].setChecked(True)
        texts = {
            self.keywords: sight.keywords,
            self.vetoes: sight.vetoes,
            self.description: sight.description,
            self.things: desk.words,
        }
        for field, text in texts.items():
            field.setText(text)
            field.setCursorPosition(0)
        self.needs.set_value("all" if sight.needs_all else "any")
        self.moment.set_value("disappears" if sight.on_disappear else "appears")
        self.preview.area_fields.set_area(sight.area)
        self.change.set_value(desk.change)
        self._show_change(desk.change)

    def _lay_out(self, appearance: Appearance) -> None:
        words = (row(self.keywords, self.test_button, spacing=4), row(self.needs, self.moment, spacing=4))
        keywords = section(appearance, f"{KEY}.keywords", *words, self.verdict, self.reading)
        self._sight = framed(column(self.preview, keywords))
        self.refinements = framed(
            column(
                section(appearance, f"{KEY}.vetoes", self.vetoes),
                section(appearance, f"{KEY}.description", self.description, self.description_hint),
                section(appearance, f"{KEY}.area", self.preview.area_fields),
            )
        )
        self._desk = framed(
            column(self.change, self.things, Label(appearance, f"{KEY}.desk_hint", "hint", wrap=True))
        )
        self.setLayout(column(self.source, self._sight, self._desk, self.read_back))
        self._desk.hide()

    def _show_source(self, source: str) -> None:
        if source not in (DESK, self.eye):
            self.eye = Eye(source)
            self.preview.area_fields.set_area(None)  # it was in the other eye's pixels
            self.eye_changed.emit()
        self._sight.setVisible(source != DESK)
        self.refinements.setVisible(source != DESK)
        self._desk.setVisible(source == DESK)

    def _show_change(self, change: str) -> None:
        self.things.set_placeholder(f"{KEY}.{'statement' if change == Change.HOLDS else 'things'}_example")


class RuleEditor(Editor):
    trigger: RulePart

    def __init__(self, appearance: Appearance) -> None:
        super().__init__(appearance, KEY, RulePart(appearance))
        self.cooldown = NumberField(appearance, f"{KEY}.cooldown", (0, LONGEST_WAIT), decimals=1)
        self.details_button = Button(appearance, "duties.details", "quiet", icon="duties")
        self.delete_button = IconButton(appearance, "duties.delete", "trash")
        cooldown = form(appearance, {f"{KEY}.cooldown": self.cooldown})
        sections = (
            self.trigger,
            section(appearance, f"{KEY}.then", self.action),
            self.trigger.refinements,
            cooldown,
            section(appearance, "duties.editor.conditions", self.conditions),
        )
        self._lay_out(sections, tools=(self.details_button, self.delete_button))

    @property
    def form(self) -> Form:
        return Form(self.action.fields, self.trigger.fields, self.conditions.fields, self.cooldown.value())

    def fill(self, form: Form, *, is_new: bool, is_approved: bool = False) -> None:
        assert isinstance(form.trigger, RuleFields)
        self.trigger.fill(form.trigger)
        self.cooldown.setValue(form.cooldown)
        self.details_button.setVisible(not is_new)
        self.delete_button.setVisible(not is_new)
        super().fill(form, is_new=is_new, is_approved=is_approved)
