"""Trades resolution for frame rate while things move on a machine without a GPU."""

from __future__ import annotations

import math
import statistics

MOST_PIXELS, FEWEST_PIXELS = 500_000, 160_000
TOO_SLOW, QUICK = 0.025, 0.02  # s per picture
STEP = 1.25
SAMPLE = 7  # pictures per decision, so that a single hiccup changes nothing


class Pace:
    def __init__(self) -> None:
        self._budget: float = MOST_PIXELS
        self._durations: list[float] = []

    def scale_for(self, size: tuple[int, int]) -> float:
        """A small view is drawn larger than it is shown, which smooths its edges."""
        scale = math.sqrt(self._budget / math.prod(size))
        return min(scale, 2) if scale >= 1.5 else min(scale, 1)

    def note(self, seconds: float) -> None:
        """How long a picture took."""
        self._durations.append(seconds)
        if len(self._durations) == SAMPLE:
            typical = statistics.median(self._durations)
            self._durations.clear()
            if typical > TOO_SLOW:
                self._budget = max(self._budget / STEP, FEWEST_PIXELS)
            elif typical < QUICK:
                self._budget = min(self._budget * STEP, MOST_PIXELS)
