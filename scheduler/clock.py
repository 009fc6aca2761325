"""What the scheduler needs of a clock."""

from __future__ import annotations

from datetime import UTC, datetime, tzinfo
from typing import Protocol


class Clock(Protocol):
    def now(self) -> datetime:
        """With a time zone. It jumps when the clock is set and when the computer wakes."""

    def zone(self) -> tzinfo:
        """The local time zone, with its rules for daylight saving."""

    def monotonic(self) -> float:
        """Seconds that never run backwards."""

    async def sleep(self, seconds: float) -> None: ...


def utc_now(clock: Clock) -> datetime:
    """Times are compared and added in UTC: within one local zone, Python would ignore daylight saving."""
    return clock.now().astimezone(UTC)
