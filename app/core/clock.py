"""The only source of time. Headless runs and tests use the virtual one."""

from __future__ import annotations

import asyncio
import math
import time
import warnings
from datetime import UTC, datetime, timedelta, tzinfo

from scheduler.clock import Clock

__all__ = ["Clock", "SystemClock", "VirtualClock"]

_ZONE_LIFE = 60.0  # s for which the time zone is taken not to have changed


class SystemClock:
    def __init__(self) -> None:
        self._zone: tzinfo = UTC
        self._zone_read_at = -math.inf

    def now(self) -> datetime:
        return datetime.now().astimezone()

    def zone(self) -> tzinfo:
        if self.monotonic() - self._zone_read_at > _ZONE_LIFE:
            self._zone, self._zone_read_at = _system_zone(), self.monotonic()
        return self._zone

    def monotonic(self) -> float:
        return time.monotonic()

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)


def _system_zone() -> tzinfo:
    """Read afresh, since a laptop travels."""
    import tzlocal

    if hasattr(time, "tzset"):
        time.tzset()
    try:
        with warnings.catch_warnings(action="ignore"):
            return tzlocal.reload_localzone()
    except (LookupError, ValueError, OSError):  # it has no name, as with TZ=CST-8
        return datetime.now().astimezone().tzinfo or UTC


class VirtualClock:
    """Stands still until it is advanced. With `beneath`, the time spent computing is measured as well."""

    def __init__(self, beneath: Clock | None = None) -> None:
        self._beneath = beneath
        self._elapsed = 0.0
        self._advanced = asyncio.Event()

    def now(self) -> datetime:
        start = self._beneath.now() if self._beneath else datetime(2000, 1, 1, tzinfo=UTC)
        return start + timedelta(seconds=self._elapsed)

    def zone(self) -> tzinfo:
        return self._beneath.zone() if self._beneath else UTC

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
