"""A rate limit that allows a burst."""

from __future__ import annotations

import time
from collections.abc import Callable


class Allowance:
    """A token bucket that holds a minute's worth, and starts full."""

    def __init__(self, per_minute: int, now: Callable[[], float] = time.monotonic) -> None:
        self._most, self._now = per_minute, now
        self._left, self._counted_at = float(per_minute), now()

    def take(self) -> float:
        """Returns 0 if there was one to take, or else the seconds until there is."""
        now, per_second = self._now(), self._most / 60
        self._left = min(self._most, self._left + (now - self._counted_at) * per_second)
        self._counted_at = now
        if self._left < 1:
            return (1 - self._left) / per_second
        self._left -= 1
        return 0
