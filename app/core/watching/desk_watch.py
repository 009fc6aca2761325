"""Compares each desk at rest with the last, and tells the scheduler of the events that duties wait for."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterable

from app.core.clock import Clock
from app.core.watching.desk_events import happenings
from robot.arm.link import ArmLink
from robot.language.naming import name_of
from robot.phrase import Language
from robot.world.desk import Desk
from scheduler.duty import Duty
from scheduler.engine import Scheduler
from scheduler.triggers import Change, DeskEvent

SETTLE = 2.0  # s for which the desk must be left alone, so that the arm does not reach for a hand's load
_BETWEEN = "\n"  # the things in what was seen


def things_seen(seen: str) -> tuple[str, ...]:
    """Their ids; or, for things that have gone, their names."""
    return tuple(filter(None, seen.split(_BETWEEN)))


class DeskWatch:
    def __init__(
        self, arm: ArmLink, scheduler: Scheduler, clock: Clock, is_arm_busy: Callable[[], bool]
    ) -> None:
        self._arm, self._scheduler, self._clock, self._is_arm_busy = arm, scheduler, clock, is_arm_busy
        self._events: dict[str, tuple[DeskEvent, Language]] = {}  # by duty
        self._before: dict[str, Desk] = {}  # by duty; none before its first look
        self._handled: set[str] = set()  # by the arm, since the last look
        self._settling: asyncio.Task[None] | None = None

    def watch(self, duties: Iterable[Duty]) -> None:
        """For these, and no others."""
        events = {
            duty.id: (duty.trigger, Language(duty.language))
            for duty in duties
            if isinstance(duty.trigger, DeskEvent)
        }
        if events == self._events:
            return
        kept = {name: desk for name, desk in self._before.items() if events.get(name) == self._events[name]}
        # A statement that is true already counts, but what is already there has not appeared.
        fresh = {
            name: self._arm.desk for name, (event, _) in events.items() if event.change is not Change.HOLDS
        }
        self._events, self._before = events, fresh | kept
        self.note_change()

    def note_change(self, handled: Iterable[str] = ()) -> None:
        """The desk may be different. The arm itself has moved the things that it `handled`."""
        self.close()
        if self._events:
            self._handled.update(handled)
            self._settling = asyncio.create_task(self._look_once_settled())

    def close(self) -> None:
        if self._settling is not None:
            self._settling.cancel()

    async def _look_once_settled(self) -> None:
        await self._clock.sleep(SETTLE)
        if self._is_arm_busy():
            return  # the end of its task is a change too
        desk, handled, self._handled = self._arm.desk, self._handled, set()
        for duty_id, (event, language) in self._events.items():
            before, self._before[duty_id] = self._before.get(duty_id), desk
            moved = {thing.id for thing in desk.moved_since(before or desk)} - handled
            if (ids := happenings(event, before, desk, moved)) is None:
                continue
            if before is not None and event.change is Change.GOES:
                ids = frozenset(name_of(before[name], language, before) for name in ids)
            self._scheduler.note_observed(duty_id, _BETWEEN.join(sorted(ids)))
