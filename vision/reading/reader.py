"""OCR in a process that runs only while there is something to read."""

from __future__ import annotations

from vision.frames import Frame
from vision.reading.engine import Engine
from vision.reading.lines import Line
from vision.worker import Worker

IDLE_SECONDS = 120.0
_TIMEOUT = 300.0  # s; a 4K screen full of text, on a slow and busy computer


class LocalReader:
    """Implements `Reader`, for English and Chinese. Making one costs nothing."""

    def __init__(self, idle_seconds: float = IDLE_SECONDS) -> None:
        self._worker = Worker(Engine, name="The text reader", idle_seconds=idle_seconds, timeout=_TIMEOUT)

    @property
    def pid(self) -> int | None:
        """None while no process runs."""
        return self._worker.pid

    async def read(self, frame: Frame) -> list[Line]:
        """Raises WorkerError if the process is lost. The next call starts another."""
        return await self._worker.call(Engine.read, frame)

    def close(self) -> None:
        self._worker.close()
