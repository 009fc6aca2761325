"""One hold of the talk button. The microphone is open on a thread of its own, and only for that long."""

from __future__ import annotations

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress

from app.core.voice.sound import level_of
from app.providers.speech.microphone import Microphone
from app.providers.speech.recognizer import BYTES_PER_SECOND

LONGEST_SECONDS = 30  # all that Whisper takes in at once
_SPARE_SECONDS = 5  # after which even a microphone that delivers nothing is closed


class Recording:
    """It begins at once. `on_level` is called on the loop, from the moment that sound arrives."""

    def __init__(self, microphone: Microphone, name: str, on_level: Callable[[float], None]) -> None:
        self._loop = asyncio.get_running_loop()
        self._on_level = on_level
        self._samples = bytearray()
        self._released = threading.Event()
        self._closed = asyncio.Event()
        self._failure: Exception | None = None
        self.is_too_long = False
        threading.Thread(target=self._record, args=(microphone, name), name="microphone", daemon=True).start()

    def finish(self) -> None:
        self._released.set()

    async def samples(self) -> bytes:
        """Returns when the microphone has been closed. Raises SpeechError."""
        try:
            await self._closed.wait()
        finally:
            self.finish()
        if self._failure is not None:
            raise self._failure
        return bytes(self._samples)

    def _record(self, microphone: Microphone, name: str) -> None:
        try:
            with microphone(name, self._hear):
                self._released.wait(LONGEST_SECONDS + _SPARE_SECONDS)
        except Exception as error:
            self._failure = error
        self._on_loop(self._closed.set)

    def _hear(self, block: bytes) -> None:
        if len(self._samples) + len(block) > LONGEST_SECONDS * BYTES_PER_SECOND:
            self.is_too_long = True
            self.finish()
        else:
            self._samples += block
            level = level_of(block)
            self._on_loop(lambda: None if self._released.is_set() else self._on_level(level))

    def _on_loop(self, call: Callable[[], None]) -> None:
        with suppress(RuntimeError):  # it has closed
            self._loop.call_soon_threadsafe(call)
