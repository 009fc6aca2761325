"""Long work that a front end starts, shows and may cancel."""

from __future__ import annotations

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Coroutine


class BackgroundWork(ABC):
    """Does one thing at a time. Its listeners are called whenever there is something new to show."""

    def __init__(self) -> None:
        self.listeners: list[Callable[[], None]] = []
        self._task: asyncio.Task[None] | None = None

    def cancel(self) -> None:
        if self._task is not None and not self._task.cancelling():  # a second one would cut its tidying short
            self._task.cancel()

    async def close(self) -> None:
        self.listeners.clear()
        self.cancel()
        if self._task is not None:
            await asyncio.wait([self._task])

    @property
    def _is_idle(self) -> bool:
        return self._task is None

    def _launch(self, work: Coroutine[object, object, None]) -> None:
        self._task = asyncio.create_task(work)
        self._task.add_done_callback(self._finish)

    def _finish(self, task: asyncio.Task[None]) -> None:
        self._task = None
        self._show_end(was_cancelled=task.cancelled())
        if not task.cancelled():
            task.result()

    @abstractmethod
    def _show_end(self, *, was_cancelled: bool) -> None: ...

    def _tell_listeners(self) -> None:
        for listener in self.listeners:
            listener()
