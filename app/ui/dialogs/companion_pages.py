"""The settings pages for what Deskhand does unprompted: the gate, the heartbeat and duties."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QWidget

from app.providers.profiles import chat_model
from app.ui.controls import STRETCH, PhraseLabel, column, row
from app.ui.dialogs.settings_fields import Setting, SettingNotes, SettingNumber, SettingSwitch, SettingText
from app.ui.dialogs.settings_pages import named_fields, setting
from app.ui.look.appearance import Appearance
from app.ui.preferences import Preferences
from robot.phrase import Phrase
from scheduler.conditions import Hours
from scheduler.triggers import DutyError


def _read_hours(text: str) -> str | Phrase:
    try:
        hours = Hours.read(text)
    except DutyError:
        return Phrase("ui.settings.bad_hours", text=text)
    return str(hours) if hours else ""


class QuietPage(QWidget):
    def __init__(self, appearance: Appearance, preferences: Preferences) -> None:
        super().__init__()
        quiet = partial(Setting, preferences, "quiet")

        def switch(table: str, name: str) -> SettingSwitch:
            key = f"settings.{table}.{name}"
            return SettingSwitch(appearance, key, f"{key}_hint", quiet(name))

        self.do_not_disturb = switch("hold", "do_not_disturb")
        self.pause_watching = switch("hold", "pause_watching")
        keys = ("settings.quiet_hours.name", "settings.quiet_hours.placeholder")
        self.hours = SettingText(appearance, *keys, quiet("hours"), _read_hours)
        self.appointments = switch("quiet_hours", "keep_appointments")
        rate_key, budget_key = "settings.limits.most_per_hour", "settings.limits.model_calls_per_day"
        self.most_per_hour = SettingNumber(appearance, rate_key, quiet("most_per_hour"))
        self.model_calls = SettingNumber(appearance, budget_key, quiet("model_calls_per_day"))

        holds = (row(self.do_not_disturb, STRETCH), row(self.pause_watching, STRETCH))
        limits = named_fields(appearance, {rate_key: self.most_per_hour, budget_key: self.model_calls})
        self.setLayout(
            column(
                setting(appearance, "settings.hold", *holds),
                setting(
                    appearance, "settings.quiet_hours", column(self.hours, row(self.appointments, STRETCH))
                ),
                setting(appearance, "settings.limits", limits),
                spacing=22,
            )
        )


class HeartbeatPage(QWidget):
    def __init__(self, appearance: Appearance, preferences: Preferences) -> None:
        super().__init__()
        self._preferences = preferences
        heartbeat = partial(Setting, preferences, "heartbeat")
        delay_key, hours_key = "settings.review.delay_minutes", "settings.review.active_hours"
        self.delay = SettingNumber(appearance, delay_key, heartbeat("delay_minutes"))
        self.hours = SettingText(
            appearance, hours_key, "settings.review.placeholder", heartbeat("active_hours"), _read_hours
        )
        keys = ("settings.review_model.switch", "settings.review_model.switch_hint")
        self.use_model = SettingSwitch(appearance, *keys, heartbeat("use_model"))
        self.destination = PhraseLabel(appearance, "hint")
        keys = ("settings.review_prompt.name", "settings.review_prompt.placeholder")
        self.prompt = SettingNotes(appearance, *keys, heartbeat("prompt"))
        silence_key = "settings.review_silence.ack_max_chars"
        self.silence = SettingNumber(appearance, silence_key, heartbeat("ack_max_chars"))

        times = named_fields(appearance, {delay_key: self.delay, hours_key: self.hours})
        self.setLayout(
            column(
                setting(appearance, "settings.review", times),
                setting(appearance, "settings.review_model", row(self.use_model, STRETCH), self.destination),
                setting(appearance, "settings.review_prompt", self.prompt),
                setting(
                    appearance,
                    "settings.review_silence",
                    named_fields(appearance, {silence_key: self.silence}),
                ),
                spacing=22,
            )
        )
        self._show_destination()
        preferences.changed.connect(self._show_destination)

    def _show_destination(self) -> None:
        """The server that would really be used: the environment may override the settings."""
        model = chat_model(self._preferences.settings)
        if model is None:
            self.destination.show_phrase(Phrase("ui.settings.review_model.no_model"))
        else:
            address = model.describe()["base_url"] or model.name
            self.destination.show_phrase(Phrase("ui.settings.review_model.destination", address=address))


class DutiesPage(QWidget):
    def __init__(self, appearance: Appearance, preferences: Preferences) -> None:
        super().__init__()
        keys = ("settings.duty_approval.switch", "settings.duty_approval.switch_hint")
        self.ask = SettingSwitch(appearance, *keys, Setting(preferences, "duties", "ask_in_simulation"))
        self.setLayout(setting(appearance, "settings.duty_approval", row(self.ask, STRETCH)))
