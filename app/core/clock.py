"""The only source of time. Headless runs and tests use the virtual one."""

from __future__ import annotations

import asyncio
import time
from datetime import UTC, datetime, timedelta
from typing import Protocol


class Clock(Protocol):
    def now(self) -> datetime:
        """With a time zone."""

    def monotonic(self) -> float:
        """Seconds, for measuring how long something took."""

    async def sleep(self, seconds: float) -> None: ...


class SystemClock:
    def now(self) -> datetime:
        return datetime.now().astimezone()

    def monotonic(self) -> float:
        return time.monotonic()

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)


class VirtualClock:
    """Stands still until it is advanced. With `beneath`, the time spent computing is measured as well."""

    def __init__(self, beneath: Clock | None = None) -> None:
        self._beneath = beneath
        self._elapsed = 0.0
        self._advanced = asyncio.Event()

    def now(self) -> datetime:
        start = self._beneath.now() if self._beneath else datetime(2000, 1, 1, tzinfo=UTC)
        return start + timedelta(seconds=self._elapsed)

    def monotonic(self) -> float:
        return self._elapsed + (self._beneath.monotonic() if self._beneath else 0.0)

    def advance(self, seconds: float) -> None:
        self._elapsed += seconds
        self._advanced.set()

    async def sleep(self, seconds: float) -> None:
        until = self._elapsed + seconds
        while self._elapsed < until:
            self._advanced.clear()
            await self._advanced.wait()
