"""Notices a duty that keeps undoing what another, or the user, has just done."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from scheduler.clock import Clock

USER = ""  # in place of a duty's id
FRESH = 15 * 60.0  # s for which moving a thing again undoes the last move
MEMORY = 6 * 3600.0  # s for which an undoing is held against a duty
MOST_UNDOINGS = 3  # for one thing


class Feuds:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._last_moves: dict[str, tuple[str, float]] = {}  # who moved each thing, and when
        self._undoings: dict[tuple[str, str], list[float]] = defaultdict(list)  # by duty and thing

    def note_move(self, mover: str, thing_ids: Iterable[str]) -> str | None:
        """Returns whom the mover has now undone too often, if anyone."""
        now, wronged = self._clock.monotonic(), None
        for thing in thing_ids:
            rival, when = self._last_moves.get(thing, (mover, now))
            self._last_moves[thing] = (mover, now)
            if mover not in (USER, rival) and now - when <= FRESH:
                times = self._undoings[mover, thing]
                times[:] = [*(each for each in times if now - each <= MEMORY), now]
                if len(times) >= MOST_UNDOINGS:
                    wronged = rival
        if wronged is not None:
            for key in [key for key in self._undoings if key[0] in (mover, wronged)]:
                del self._undoings[key]  # the mover now pauses, which ends it for both
        return wronged

    def forget(self) -> None:
        self._last_moves.clear()
        self._undoings.clear()
