"""The page of options: how often to look, how to recognise, and whether a model may see."""

from __future__ import annotations

from app.ui.controls import Label
from app.ui.dialogs.settings_fields import Setting, SettingSwitch
from app.ui.duties.parts import Line, WordedChoice, section
from app.ui.fields import NumberField, form
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from app.ui.preferences import Preferences
from app.ui.watching.page import Page
from scheduler.gate import Usage
from scheduler.triggers import Eye

_KEY = "watching.options"
_HASHES = ("phash", "dhash", "ahash")


class OptionsPage(Page):
    def __init__(self, appearance: Appearance, preferences: Preferences) -> None:
        super().__init__(appearance, "options")
        self._appearance, self._preferences = appearance, preferences
        self.intervals = {eye: self._interval(eye) for eye in Eye}
        self.use_model = {eye: self._model_switch(eye) for eye in Eye}
        hashing = Setting(preferences, "screen", "hash")
        self.hash = WordedChoice(appearance, f"{_KEY}.hash", f"{_KEY}.{{}}", _HASHES)
        self.hash.set_value(hashing.value)
        self.hash.chosen.connect(hashing.change)
        self.model, self.budget = Line("smallPrint"), Line("smallPrint")

        def hint(name: str) -> Label:
            return Label(appearance, f"{_KEY}.{name}_hint", "hint", wrap=True)

        intervals = form(appearance, {f"{_KEY}.interval_{eye}": self.intervals[eye] for eye in Eye})
        model = (hint("model"), *self.use_model.values(), self.model, self.budget)
        self._set_sections(
            section(appearance, f"{_KEY}.interval", intervals, hint("interval")),
            section(appearance, f"{_KEY}.model", *model),
            section(appearance, f"{_KEY}.hash", self.hash, hint("hash")),
        )

    def show_model(self, destination: str | None, use: Usage) -> None:
        text = self._appearance.text
        if destination is None:
            self.model.show_text(text(f"{_KEY}.no_model"), Tone.WARNING)
        else:
            self.model.show_text(text(f"{_KEY}.destination", model=destination))
        used, most = use.model_calls, use.model_calls_per_day
        tone = Tone.WARNING if used >= most else Tone.TEXT
        self.budget.show_text(text(f"{_KEY}.budget", used=used, most=most), tone)

    def _interval(self, eye: Eye) -> NumberField:
        setting = Setting(self._preferences, eye, "interval")
        field = NumberField(self._appearance, f"{_KEY}.interval_{eye}", setting.limits, decimals=1)
        field.setKeyboardTracking(False)  # on the way to 30, 3 must not take effect
        field.setValue(setting.value)
        field.valueChanged.connect(setting.change)
        return field

    def _model_switch(self, eye: Eye) -> SettingSwitch:
        setting = Setting(self._preferences, eye, "use_model")
        return SettingSwitch(self._appearance, f"{_KEY}.model_{eye}", f"{_KEY}.model_hint", setting)
