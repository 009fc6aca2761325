"""Writes a task's trace as it happens."""

from __future__ import annotations

from dataclasses import replace

from app.core.clock import Clock
from app.core.trace import Moment, Phase, Trace
from app.core.wording import Wording
from robot.phrase import Phrase


class Tracer:
    """Each note ends a stretch of time that began with the note before, so the moments add up."""

    def __init__(self, trace: Trace, clock: Clock, wording: Wording, head_start: float) -> None:
        """`head_start` is the seconds that understanding took before the task existed."""
        self.trace = trace
        self._clock, self._wording = clock, wording
        self._began = self._last = clock.monotonic() - head_start
        self._moments: list[Moment] = []

    def note(self, phase: Phase, phrase: Phrase, *, went_well: bool = True) -> None:
        now = self._clock.monotonic()
        text = self._wording.say(phrase)
        self._moments.append(Moment(phase, text, self._last - self._began, now - self._last, went_well))
        self._last = now

    def so_far(self) -> Trace:
        return replace(self.trace, moments=tuple(self._moments))
