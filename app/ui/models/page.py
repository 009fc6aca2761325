"""The Models page: what leaves the machine, the profiles, and what each is used for."""

from __future__ import annotations

from PySide6.QtWidgets import QGridLayout, QLayout, QWidget

from app.ui.controls import (
    STRETCH,
    Button,
    Glyph,
    IconButton,
    Label,
    PhraseLabel,
    Switch,
    column,
    framed,
    row,
)
from app.ui.fields import Choice
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from app.ui.models.profile_form import ProfileForm
from app.ui.models.profiles import USES, Profiles, overriding_variables, what_leaves
from app.ui.preferences import Preferences


class ModelsPage(QWidget):
    def __init__(self, appearance: Appearance, preferences: Preferences) -> None:
        super().__init__()
        self._appearance, self._preferences = appearance, preferences
        self.profiles = Profiles(preferences)
        self.privacy = PhraseLabel(appearance)
        self.override = Label(appearance, "models.none", wrap=True)
        self._override_box = framed(row(self.override, margins=(12, 8, 12, 10)), "reason")
        self.profile = Choice(appearance, "models.profile")
        self.add_button = Button(appearance, "models.add", icon="plus")
        self.remove_button = IconButton(appearance, "models.remove", "trash", "square")
        self._question = Label(appearance, "models.none", wrap=True)
        self.really_remove_button = Button(appearance, "models.really_remove", "compact")
        self._keep_button = Button(appearance, "models.keep", "compact")
        self._question_box = framed(
            row(self._question, self.really_remove_button, self._keep_button, margins=(12, 6, 6, 6)), "reason"
        )
        self._none = Label(appearance, "models.none", "muted", wrap=True)
        self.form = ProfileForm(appearance, self.profiles)
        self.uses = {use: Choice(appearance, f"models.use.{use}") for use in USES}
        self.strict = Switch(appearance, "models.strict", "models.strict_hint")
        self._lay_out()
        self._connect()
        self._question_box.hide()
        self._show_settings()
        self._choose(self.profiles.settings.chat or self.profile.value)

    def _lay_out(self) -> None:
        appearance = self._appearance
        shield = Glyph(appearance, "shield", Tone.ACCENT, 22)
        privacy = framed(row(shield, self.privacy, spacing=10, margins=(12, 8, 12, 10)), "well")
        chooser = row(self._none, self.profile, self.remove_button, self.add_button, spacing=6)
        profiles = column(
            Label(appearance, "models.profiles", "strong"), chooser, self._question_box, self.form
        )
        strict = column(
            row(self.strict, STRETCH), Label(appearance, "models.strict_hint", "hint", wrap=True), spacing=0
        )
        self.setLayout(column(privacy, self._override_box, profiles, self._uses(), strict, spacing=14))

    def _uses(self) -> QLayout:
        grid = QGridLayout()
        grid.setVerticalSpacing(2)
        for index, (use, choice) in enumerate(self.uses.items()):
            grid.addWidget(Label(self._appearance, f"models.use.{use}", "muted"), 0, index)
            grid.addWidget(choice, 1, index)
            grid.setColumnStretch(index, 1)
        hint = Label(self._appearance, "models.uses_hint", "hint", wrap=True)
        return column(Label(self._appearance, "models.uses", "strong"), grid, hint, spacing=4)

    def _connect(self) -> None:
        change = self._preferences.change
        self.profile.chosen.connect(self._choose)
        self.add_button.clicked.connect(self._add)
        self.remove_button.clicked.connect(self._ask_about_removing)
        self.really_remove_button.clicked.connect(self._remove)
        self._keep_button.clicked.connect(self._question_box.hide)
        self.form.use_button.clicked.connect(lambda: change("models", chat=self.form.name))
        for use, choice in self.uses.items():
            choice.chosen.connect(lambda name, use=use: change("models", **{use: name}))
        self.strict.toggled.connect(lambda is_on: change("models", strict=is_on))
        self._preferences.changed.connect(self._show_settings)
        self._appearance.language_changed.connect(self._show_settings)

    def _choose(self, name: str) -> None:
        self.form.show_profile(name)
        self.profile.set_value(name)
        self._question_box.hide()

    def _add(self) -> None:
        self._choose(self.profiles.add(self._appearance.text("models.new_name")))
        self.form.name_field.setFocus()
        self.form.name_field.selectAll()

    def _ask_about_removing(self) -> None:
        self.form.commit()
        self._question.set_key("models.remove_question", name=self.form.name)
        self._question_box.show()

    def _remove(self) -> None:
        self.profiles.remove(self.form.name)
        self._choose(self.profile.value)

    def _show_settings(self) -> None:
        settings, models = self._preferences.settings, self.profiles.settings
        self.privacy.show_phrase(what_leaves(settings))
        variables = overriding_variables(settings)
        self.override.set_key("models.override", variables=variables)
        self._override_box.setVisible(bool(variables))
        names = [(name, name) for name in models.profiles]
        self.profile.offer(names)
        if self.form.name in models.profiles:
            self.profile.set_value(self.form.name)
        for widget in (self.profile, self.remove_button, self.form):
            widget.setVisible(bool(names))
        self._none.setVisible(not names)
        for use, choice in self.uses.items():
            choice.offer([("", self._appearance.text("models.unused")), *names])
            choice.set_value(getattr(models, use))
        self.strict.setChecked(models.strict)
        self.form.show_use()
