"""Notices that the app has gone quiet, or that the computer has been asleep."""

from __future__ import annotations

from typing import Protocol

from robot.safety.guard import Cause, Halt

PULSE_INTERVAL = 0.025  # s
PULSE_TIMEOUT = 0.2  # s; with one tick and the braking, the arm is still within 0.3 s
SLEEP_GAP = 0.5  # s between two ticks


class TwoClocks(Protocol):
    def monotonic(self) -> float: ...

    def time(self) -> float: ...


class Watchdog:
    def __init__(self, clock: TwoClocks) -> None:
        self._clock = clock
        self._last_pulse = 0.0
        self._last_check = (0.0, 0.0)
        self.arm()

    def arm(self) -> None:
        """Start watching afresh."""
        self._last_check = (self._clock.monotonic(), self._clock.time())
        self.pulse()

    def pulse(self) -> None:
        self._last_pulse = self._clock.monotonic()

    def check(self) -> Halt | None:
        """Call this before every tick."""
        steady, wall = self._clock.monotonic(), self._clock.time()
        (last_steady, last_wall), self._last_check = self._last_check, (steady, wall)
        # On Linux and macOS the monotonic clock stands still during sleep, so the wall clock is asked too.
        if max(steady - last_steady, wall - last_wall) > SLEEP_GAP:
            return Halt(Cause.SLEPT)
        return Halt(Cause.NO_PULSE) if steady - self._last_pulse > PULSE_TIMEOUT else None
