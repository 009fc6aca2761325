"""A conversation that the user holds in another program, which the duties should not interrupt."""

from __future__ import annotations

import asyncio
from contextlib import ExitStack

from app.core.clock import Clock
from app.core.duties.steward import Steward

LONGEST = 1800.0  # s; a program that dies must not hold back the heartbeat for ever


class OutsideTalk:
    def __init__(self, steward: Steward, clock: Clock) -> None:
        self._steward, self._clock = steward, clock
        self._turn = ExitStack()
        self._timeout: asyncio.Task[None] | None = None

    def start(self) -> None:
        self.close()
        self._turn.enter_context(self._steward.conversing())
        self._timeout = asyncio.create_task(self._end_in_time())

    def end(self) -> None:
        """It starts the heartbeat's countdown afresh, also if no start was told."""
        with self._steward.conversing():
            self.close()

    def close(self) -> None:
        if self._timeout is not None:
            self._timeout.cancel()
        self._turn.close()

    async def _end_in_time(self) -> None:
        await self._clock.sleep(LONGEST)
        self._turn.close()
