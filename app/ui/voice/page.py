"""The settings page for voice."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from app.extras.catalogue import VOICE
from app.extras.installation import Installation
from app.providers.presets import address_of
from app.storage.secrets import origin_of
from app.storage.sections.section import choices_of
from app.storage.sections.voice import VoiceSettings
from app.ui.controls import STRETCH, PhraseLabel, column, framed, row
from app.ui.dialogs.settings_fields import Setting, SettingSwitch, SettingText
from app.ui.dialogs.settings_pages import named_fields, setting
from app.ui.extras.row import InstallRow
from app.ui.fields import Choice, Segments
from app.ui.look.appearance import Appearance
from app.ui.preferences import Preferences
from robot.phrase import Phrase

_MODEL_WIDTH = 320  # px
_LONGEST_PATH = 1000  # characters


class VoicePage(QWidget):
    shown = Signal()

    def __init__(
        self, appearance: Appearance, preferences: Preferences, extra: Installation, model: Installation
    ) -> None:
        super().__init__()
        self._appearance, self._preferences = appearance, preferences
        self._extra = extra
        self._microphones: Sequence[str] = ()
        voice = partial(Setting, preferences, "voice")

        def segments(name: str) -> Segments:
            values = choices_of(VoiceSettings.model_fields[name])
            control = Segments(appearance, f"voice.{name}", values, voice(name).value)
            control.chosen.connect(lambda value: voice(name).change(value))
            return control

        self.enabled = SettingSwitch(
            appearance, "voice.enabled.switch", "voice.enabled.hint", voice("enabled")
        )
        keys = ("voice.enabled.auto_send", "voice.enabled.auto_send_hint")
        self.auto_send = SettingSwitch(appearance, *keys, voice("auto_send"))
        self.microphone = Choice(appearance, "voice.input.microphone")
        self.microphone.chosen.connect(lambda name: preferences.change("voice", microphone=name))
        self.language, self.recognizer, self.speak = map(segments, ("language", "recognizer", "speak"))

        self.extra_row = InstallRow(appearance, extra, VOICE.title, VOICE.purpose)
        keys = ("voice.model.name", "voice.model.placeholder")
        self.model = SettingText(appearance, *keys, voice("model"), _read_model)
        self.model.field.setFixedWidth(_MODEL_WIDTH)
        self.model.field.setMaxLength(_LONGEST_PATH)
        self.model.field.setText(voice("model").value)
        about = (Phrase("ui.voice.model.title"), Phrase("ui.voice.model.purpose"))
        self.model_row = InstallRow(appearance, model, *about, "extras.download")
        self._local = framed(
            column(self.extra_row, named_fields(appearance, {"voice.model.name": self.model}), self.model_row)
        )
        self.destination = PhraseLabel(appearance)

        inputs = {
            "voice.input.microphone": self.microphone,
            "voice.input.language": framed(row(self.language, STRETCH)),
        }
        switches = (row(self.enabled, STRETCH), row(self.auto_send, STRETCH))
        recognizing = column(row(self.recognizer, STRETCH), self._local, self.destination)
        self.setLayout(
            column(
                setting(appearance, "voice.enabled", *switches),
                setting(appearance, "voice.recognizer", recognizing),
                named_fields(appearance, inputs),
                setting(appearance, "voice.speak", row(self.speak, STRETCH)),
                spacing=22,
            )
        )
        self._refresh()
        preferences.changed.connect(self._refresh)
        appearance.language_changed.connect(self._refresh)
        extra.listeners.append(self._offer_download)

    def show_microphones(self, names: Sequence[str]) -> None:
        self._microphones = names
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._offer_download()
        self.shown.emit()

    def _offer_download(self) -> None:
        """The optional part does the downloading."""
        self.model_row.install_button.setEnabled(self._extra.subject.presence().is_usable)

    def _refresh(self) -> None:
        settings = self._preferences.settings
        chosen = settings.voice.microphone
        names = dict.fromkeys(filter(None, (*self._microphones, chosen)))  # even while it is unplugged
        self.microphone.offer(
            [("", self._appearance.text("voice.input.system")), *zip(names, names, strict=True)]
        )
        self.microphone.set_value(chosen)

        is_local = settings.voice.recognizer == "local"
        self._local.setVisible(is_local)
        if is_local:
            self.destination.show_phrase(None)
        elif profile := settings.models.profiles.get(settings.models.speech):
            address = origin_of(address_of(profile))
            self.destination.show_phrase(Phrase("ui.voice.recognizer.destination", address=address))
        else:
            self.destination.show_phrase(Phrase("voice.error.no_profile"))


def _read_model(text: str) -> str:
    return text.strip() or VoiceSettings().model
