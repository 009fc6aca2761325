"""Talking with the Companion: hold to talk, a draft to correct, and replies that are read out."""

from __future__ import annotations

import asyncio
from collections.abc import Coroutine
from typing import Any

from app.core.companion import Companion
from app.core.conversation import MAIN
from app.core.events import Activity, ActivityChanged, Event, Message, Role
from app.core.voice.hearing import words_in
from app.core.voice.recording import LONGEST_SECONDS, Recording
from app.core.voice.speaker import Speak, Speaker
from app.core.voice.talk import SEND_DELAY, Front, Phase, Talk
from app.core.voice.words import hints_for
from app.providers.speech.local import LocalRecognizer
from app.providers.speech.microphone import Microphone
from app.providers.speech.recognizer import Recognizer, SpeechError
from app.providers.speech.server import ServerRecognizer
from app.providers.speech.whisper_model import WhisperModel
from app.storage.settings import Settings
from robot.language.controls import Control
from robot.language.tokens import has_han
from robot.phrase import Language, Phrase


class Voice:
    """Call `keep_draft` at every edit of the draft, and `note_sending` for every message."""

    def __init__(
        self, companion: Companion, settings: Settings, front: Front, microphone: Microphone, speak: Speak
    ) -> None:
        self._companion, self._settings, self._front = companion, settings, front
        self._microphone = microphone
        self._recognizer = _recognizer_for(settings)
        self._speaker = Speaker(speak, front.show_problem)
        self._recording: Recording | None = None  # while the button is held
        self._level: float | None = None
        self._hearings: set[asyncio.Task[None]] = set()
        self._in_order = asyncio.Lock()
        self._countdown: asyncio.Task[None] | None = None
        self._chores: set[asyncio.Task[Any]] = set()
        self._dictated = ""  # the draft, as speech left it
        self._is_all_dictated = False
        self._was_spoken_to = self._is_hushed = False
        self._unsubscribe = companion.subscribe(self._note_event)

    @property
    def talk(self) -> Talk:
        if self._recording is not None:
            return Talk(Phase.OPENING) if self._level is None else Talk(Phase.LISTENING, self._level)
        if self._hearings:
            return Talk(Phase.TRANSCRIBING)
        return Talk(Phase.SENDING if self._countdown else Phase.IDLE)

    def configure(self, settings: Settings) -> None:
        old, self._settings = self._settings, settings
        if _source_of(settings) != _source_of(old):
            self._drop_hearings()
            self._start(self._recognizer.close())
            self._recognizer = _recognizer_for(settings)
        if not (settings.voice.enabled and settings.voice.auto_send):
            self.keep_draft()
        is_quieted = settings.quiet.do_not_disturb and not old.quiet.do_not_disturb
        if is_quieted or not settings.voice.enabled or settings.voice.speak == "never":
            self._speaker.hush()

    def press(self) -> None:
        """What is still being transcribed goes on: it may be a "stop"."""
        if self._recording is not None or not self._settings.voice.enabled:
            return
        self._speaker.hush()
        self.keep_draft()
        if obstacle := self._recognizer.obstacle():
            self._front.show_problem(obstacle)
            return
        self._level = None
        self._recording = Recording(self._microphone, self._settings.voice.microphone, self._note_level)
        self._start(self._recognizer.prepare())
        self._hearings.add(self._start(self._hear(self._recording)))
        self._show()

    def release(self) -> None:
        if self._recording is not None:
            self._recording.finish()
            self._recording = None
            self._show()

    def stop(self) -> None:
        """For the Stop button: hear nothing more, send nothing, and be silent until the next message."""
        self._drop_hearings()
        self.keep_draft()
        self._speaker.hush()
        self._is_hushed = True

    def keep_draft(self) -> None:
        """Do not send it by itself."""
        if self._countdown is not None:
            self._countdown.cancel()
            self._countdown = None
            self._show()

    def note_sending(self, text: str) -> bool:
        """Returns whether the message is as speech left it, and so counts as spoken."""
        self._was_spoken_to = bool(text) and text == self._dictated.strip()
        if self._was_spoken_to:
            self._dictated = ""  # the same words may be typed next
        return self._was_spoken_to

    def rest(self) -> None:
        """End the worker, which holds the files of the optional part and of the model open."""
        if isinstance(self._recognizer, LocalRecognizer):
            self._start(self._recognizer.close())

    async def close(self) -> None:
        self._unsubscribe()
        self.stop()
        for chore in self._chores:
            chore.cancel()
        await asyncio.gather(*self._chores, return_exceptions=True)
        await self._speaker.close()
        await self._recognizer.close()

    async def _hear(self, recording: Recording) -> None:
        spoken = self._settings.voice.language
        hints = hints_for(
            self._companion.known_desk, tuple(Language) if spoken == "auto" else (Language(spoken),)
        )
        try:
            try:
                samples = await recording.samples()
            finally:
                if self._recording is recording:
                    self.release()
            async with self._in_order:
                heard = await words_in(samples, self._recognizer, hints)
        except SpeechError as error:
            self._front.show_problem(error.reason)
            return
        if isinstance(heard, Phrase):
            self._front.show_remark(heard)
        elif self._companion.control_in(heard, MAIN) is Control.STOP:
            self._was_spoken_to = True
            await self._companion.say(heard, is_spoken=True)
        else:
            self._dictate(heard, is_cut_off=recording.is_too_long)

    def _dictate(self, text: str, *, is_cut_off: bool) -> None:
        draft = self._front.read_draft()
        self._is_all_dictated = not draft or (draft == self._dictated and self._is_all_dictated)
        gap = " " if draft and not (has_han(draft[-1]) or has_han(text[0])) else ""
        self._dictated = draft + gap + text
        self._front.write_draft(self._dictated)
        # Half of a sentence, whether typed or cut off, may mean something quite different.
        is_whole = self._is_all_dictated and len(self._hearings) == 1
        if is_cut_off:
            self._front.show_remark(Phrase("voice.remark.cut_off", seconds=LONGEST_SECONDS))
        elif is_whole and self._settings.voice.auto_send:
            self._countdown = self._start(self._send_later())

    async def _send_later(self) -> None:
        await self._companion.clock.sleep(SEND_DELAY)
        self._countdown = None
        self._front.send_draft()

    def _note_level(self, level: float) -> None:
        self._level = level
        self._show()

    def _note_event(self, event: Event) -> None:
        match event:
            case ActivityChanged(Activity.HALTED | Activity.LOST):
                self.keep_draft()
                self._speaker.hush()
            case Message(role=Role.USER) if event.conversation == MAIN:
                self._is_hushed = False
                self._speaker.hush()
            case Message() if event.conversation == MAIN and self._should_read_out(event):
                self._speaker.say(event.text)

    def _should_read_out(self, message: Message) -> bool:
        voice = self._settings.voice
        if not voice.enabled or voice.speak == "never" or self._recording is not None:
            return False
        if message.is_unprompted:
            return voice.speak == "always" and not self._settings.quiet.do_not_disturb
        return not self._is_hushed and (voice.speak == "always" or self._was_spoken_to)

    def _drop_hearings(self) -> None:
        self.release()
        for hearing in self._hearings:
            hearing.cancel()

    def _start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._chores.add(task)
        task.add_done_callback(self._finish)
        return task

    def _finish(self, task: asyncio.Task[None]) -> None:
        self._chores.discard(task)
        self._hearings.discard(task)
        self._show()
        if not task.cancelled():
            task.result()

    def _show(self) -> None:
        self._front.show_talk(self.talk)


def _source_of(settings: Settings) -> object:
    """All that decides who hears a recording."""
    voice, models = settings.voice, settings.models
    server = (models.speech, models.profiles.get(models.speech))
    return voice.enabled and (server if voice.recognizer == "server" else voice.model)


def _recognizer_for(settings: Settings) -> Recognizer:
    if settings.voice.recognizer == "server":
        return ServerRecognizer(settings.models)
    return LocalRecognizer(WhisperModel(settings.voice.model))
