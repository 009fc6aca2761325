"""Compares each desk at rest with the last, and tells the scheduler of the events that duties wait for."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterable

from app.core.clock import Clock
from app.core.watching.desk_events import happenings
from robot.language.naming import name_of
from robot.phrase import Language
from robot.world.desk import Desk
from scheduler.duty import ArmWork, Duty
from scheduler.engine import Scheduler
from scheduler.triggers import Change, DeskEvent

SETTLE = 2.0  # s for which the desk must be left alone, so that the arm does not reach for a hand's load
_BETWEEN = "\n"  # the things in what was seen


def things_seen(seen: str) -> tuple[str, ...]:
    """Their ids for a duty of the arm's, and else their names."""
    return tuple(filter(None, seen.split(_BETWEEN)))


class DeskWatch:
    def __init__(
        self, desk: Callable[[], Desk | None], scheduler: Scheduler, clock: Clock, is_busy: Callable[[], bool]
    ) -> None:
        """`desk` gives None until it has been seen."""
        self._desk, self._scheduler, self._clock, self._is_busy = desk, scheduler, clock, is_busy
        self._rules: dict[str, tuple[Duty, DeskEvent]] = {}
        self._before: dict[str, Desk | None] = {}  # by duty, as it last saw it
        self._handled: set[str] = set()  # by the arm, since the last look
        self._settling: asyncio.Task[None] | None = None

    def watch(self, duties: Iterable[Duty]) -> None:
        """For these, and no others."""
        rules = {duty.id: (duty, duty.trigger) for duty in duties if isinstance(duty.trigger, DeskEvent)}
        if rules == self._rules:
            return
        before = {}
        for name, (_, event) in rules.items():
            if name in self._rules and self._rules[name][1] == event:
                before[name] = self._before.get(name)
            elif event.change is not Change.HOLDS:  # a statement that is true already counts
                before[name] = self._desk()
        self._rules, self._before = rules, before
        self.note_change()

    def forget(self) -> None:
        """What is there at the next look has not appeared."""
        self._before.clear()

    def note_change(self, handled: Iterable[str] = ()) -> None:
        if self._settling is not None:
            self._settling.cancel()
        if self._rules:
            self._handled.update(handled)
            self._settling = asyncio.create_task(self._look_once_settled())

    async def _look_once_settled(self) -> None:
        await self._clock.sleep(SETTLE)
        if self._is_busy() or (desk := self._desk()) is None:
            return  # the end of a task is a change too, and so is a first picture
        handled, self._handled = self._handled, set()
        for duty, event in self._rules.values():
            before, self._before[duty.id] = self._before.get(duty.id), desk
            moved = {thing.id for thing in desk.moved_since(before or desk)} - handled
            if (ids := happenings(event, before, desk, moved)) is None:
                continue
            if not isinstance(duty.action, ArmWork):
                seen_on = before if before is not None and event.change is Change.GOES else desk
                ids = frozenset(name_of(seen_on[name], Language(duty.language), seen_on) for name in ids)
            self._scheduler.note_observed(duty.id, _BETWEEN.join(sorted(ids)))
