"""Runs an asynchronous generator on a thread and a loop of its own.

`openai` imports as it goes, and the keyring, certificates and proxy settings all block. The arm halts if
the app's loop stalls, so none of that may happen there.
"""

from __future__ import annotations

import asyncio
import threading
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress
from dataclasses import dataclass
from typing import Generic, TypeVar

Item = TypeVar("Item")


@dataclass(frozen=True)
class _End:
    error: BaseException | None = None


class Relay(Generic[Item]):
    def __init__(self, source: AsyncGenerator[Item]) -> None:
        self._source = source
        self._home = asyncio.get_running_loop()
        self._inbox: asyncio.Queue[Item | _End] = asyncio.Queue()
        self._is_abandoned = False
        self._cancel: Callable[[], object] = lambda: None

    async def items(self) -> AsyncGenerator[Item]:
        """Closing or cancelling this cancels the source, without waiting for it."""
        # A daemon, so that a keyring's password prompt cannot keep Deskhand from quitting.
        threading.Thread(target=lambda: asyncio.run(self._pump()), name="model", daemon=True).start()
        try:
            while not isinstance(item := await self._inbox.get(), _End):
                yield item
            if item.error is not None:
                raise item.error
        finally:
            self._abandon()

    def interrupt(self, error: Exception) -> None:
        """Cancel the source, and raise `error` in whoever is reading."""
        self._inbox.put_nowait(_End(error))
        self._abandon()

    def _abandon(self) -> None:
        self._is_abandoned = True
        with suppress(RuntimeError):  # its loop has already closed
            self._cancel()

    async def _pump(self) -> None:
        task = asyncio.current_task()
        assert task is not None
        self._cancel = lambda: task.get_loop().call_soon_threadsafe(task.cancel)
        end = _End()
        try:
            async with aclosing(self._source):
                if not self._is_abandoned:
                    async for item in self._source:
                        self._deliver(item)
        except (Exception, asyncio.CancelledError) as error:
            end = _End(error)
        self._deliver(end)

    def _deliver(self, item: Item | _End) -> None:
        if not self._is_abandoned:
            with suppress(RuntimeError):  # the app's loop has closed
                self._home.call_soon_threadsafe(self._inbox.put_nowait, item)
