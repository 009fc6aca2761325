"""Joins the talk buttons, the message field and the settings page to the Voice."""

from __future__ import annotations

import asyncio

from PySide6.QtCore import QObject
from PySide6.QtGui import QTextCursor

from app.core.companion import Companion
from app.core.voice.talk import Phase, Talk
from app.core.voice.voice import Voice
from app.core.wording import Wording
from app.extras.installation import Installation
from app.providers.speech.microphone import microphone_names, open_microphone
from app.providers.speech.system_voice import speak
from app.providers.speech.whisper_model import WhisperModel
from app.ui.look.appearance import Appearance
from app.ui.modes.wiring import ModesWiring
from app.ui.preferences import Preferences
from app.ui.side.wiring import Start
from app.ui.voice.controls import TalkKey
from app.ui.voice.page import VoicePage
from app.ui.window import MainWindow, bring_forward
from robot.phrase import Phrase
from scheduler.conditions import WindowMode


class VoiceWiring(QObject):
    """It is the Voice's Front."""

    def __init__(
        self,
        window: MainWindow,
        companion: Companion,
        appearance: Appearance,
        preferences: Preferences,
        start: Start,
        modes: ModesWiring,
        extra: Installation,
    ) -> None:
        super().__init__(window)
        self._window, self._appearance, self._preferences = window, appearance, preferences
        self._switcher, self._bubble = modes.switcher, modes.herald.bubble
        composer, floating = window.chat.composer, modes.switcher.floating
        self._buttons = (composer.talk_button, floating.strip.talk_button, floating.ball.talk_button)
        self._statuses = (composer.talk_status, floating.strip.talk_status)
        self._voice = voice = Voice(companion, preferences.settings, self, open_microphone, speak)

        self._model = Installation(WhisperModel(preferences.settings.voice.model))
        self.page = VoicePage(appearance, preferences, extra, self._model)
        self.page.shown.connect(lambda: start(self._list_microphones()))
        window.settings_dialog.add_page("voice.title", "microphone", self.page, scrolls=True)
        self._tab = window.settings_dialog.tabs[-1]
        for installation in (extra, self._model):
            installation.listeners.append(voice.rest)

        self._key = TalkKey(self)
        for control in (*self._buttons, self._key):
            control.pressed.connect(voice.press)
            control.released.connect(self._release)
        for field in (composer.field, floating.strip.field):
            field.textChanged.connect(voice.keep_draft)
            field.cursorPositionChanged.connect(voice.keep_draft)  # a correction begins with that
        window.header.stop_pressed.connect(voice.stop)
        modes.stopped.connect(voice.stop)
        modes.switcher.mode_changed.connect(voice.keep_draft)
        preferences.changed.connect(self._apply_settings)
        self._apply_settings()

    def open_settings(self) -> None:
        self._tab.setChecked(True)
        self._tab.setFocus()
        bring_forward(self._window.settings_dialog)

    def note_sending(self, text: str) -> bool:
        """Returns whether the message counts as spoken."""
        return self._voice.note_sending(text)

    def stop(self) -> None:
        self._voice.stop()

    async def close(self) -> None:
        for control in (*self._buttons, self._key):
            control.blockSignals(True)
        await self._model.close()
        await self._voice.close()

    def read_draft(self) -> str:
        return self._switcher.field.toPlainText()

    def write_draft(self, text: str) -> None:
        field = self._switcher.field
        field.setPlainText(text)
        field.moveCursor(QTextCursor.MoveOperation.End)
        if self._is_ball:
            self._bubble.say(text)
        else:
            field.setFocus()

    def send_draft(self) -> None:
        self._switcher.field.submit()

    def show_talk(self, talk: Talk) -> None:
        for part in (*self._buttons, *self._statuses):
            part.show_talk(talk)
        if talk.phase is Phase.SENDING and not self._switcher.field.isVisible():
            self._voice.keep_draft()  # nothing goes by itself that cannot be seen and corrected

    def show_remark(self, remark: Phrase) -> None:
        if self._is_ball:
            self._bubble.say(self._words(remark))
        for status in self._statuses:
            status.show_remark(remark)

    def show_problem(self, problem: Phrase) -> None:
        self._window.notices.ask(self._words(problem), "voice.open_settings", self.open_settings)

    @property
    def _is_ball(self) -> bool:
        return self._switcher.mode is WindowMode.BALL

    def _words(self, phrase: Phrase) -> str:
        return Wording(self._appearance.language).say(phrase)

    def _release(self) -> None:
        was_listening = self._voice.talk.is_microphone_open
        self._voice.release()
        if not self._preferences.settings.voice.enabled:
            self.open_settings()
        elif was_listening and self._is_ball:
            self._switcher.summon()  # now: when the transcript comes, the user may be typing elsewhere

    def _apply_settings(self) -> None:
        settings = self._preferences.settings
        self._voice.configure(settings)
        self._model.choose(WhisperModel(settings.voice.model))
        for button in self._buttons:
            button.show_enabled(settings.voice.enabled)
        self._switcher.floating.ball.offer_talking(settings.voice.enabled)

    async def _list_microphones(self) -> None:
        self.page.show_microphones(await asyncio.to_thread(microphone_names))
