"""Reads messages out, one after another."""

from __future__ import annotations

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable

from app.core.voice.words import main_language, speakable
from app.providers.speech.recognizer import SpeechError
from robot.phrase import Language, Phrase

Speak = Callable[[str, Language], Awaitable[None]]

_MOST_WAITING = 3  # older ones are stale by the time they would be said


class Speaker:
    def __init__(self, speak: Speak, on_problem: Callable[[Phrase], None]) -> None:
        self._speak, self._on_problem = speak, on_problem
        self._waiting: deque[str] = deque(maxlen=_MOST_WAITING)
        self._task: asyncio.Task[None] | None = None
        self._last_problem: Phrase | None = None

    def say(self, markdown: str) -> None:
        self._waiting.append(markdown)
        self._go_on()

    def hush(self) -> None:
        self._waiting.clear()
        if self._task is not None and not self._task.cancelling():
            self._task.cancel()

    async def close(self) -> None:
        self.hush()
        if self._task is not None:
            await asyncio.wait([self._task])

    def _go_on(self) -> None:
        if self._task is None and self._waiting:
            self._task = asyncio.create_task(self._read_out(self._waiting.popleft()))
            self._task.add_done_callback(self._finish)

    def _finish(self, task: asyncio.Task[None]) -> None:
        self._task = None
        self._go_on()
        if not task.cancelled():
            task.result()

    async def _read_out(self, markdown: str) -> None:
        try:
            if text := await asyncio.to_thread(speakable, markdown):
                await self._speak(text, main_language(text))
        except SpeechError as error:
            if error.reason != self._last_problem:  # not again with every reply
                self._last_problem = error.reason
                self._on_problem(error.reason)
