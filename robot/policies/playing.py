"""Drives the arm from a policy's chunks, a tick at a time, within the bounds of manual control."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Coroutine
from typing import TypeVar

from robot.arm.link import ArmLink
from robot.arm.motion import TICK
from robot.manual.bounds import Bounds
from robot.manual.following import Follower
from robot.phrase import Phrase
from robot.policies.chunks import Chunk, Timeline, check_jumps
from robot.policies.source import Source
from robot.world.desk import Desk

T = TypeVar("T")

_NOTICEABLE_HOLD = 0.1  # s in all


class Player:
    """`check` is called at every tick and in every wait. It ends the run by raising."""

    def __init__(self, source: Source, arm: ArmLink, check: Callable[[], None]) -> None:
        self._source, self._arm, self._check = source, arm, check
        self._ticks = self._late_ticks = 0
        self._held_back: Phrase | None = None

    @property
    def seconds(self) -> float:
        return self._ticks * TICK

    @property
    def remarks(self) -> list[Phrase]:
        """Where the arm did not do as the policy said."""
        remarks = []
        if bound := self._held_back:  # its own words give advice that only a person could follow
            why = Phrase(bound.key.replace("by_hand.", "policies.bound."), **dict(bound.values))
            remarks.append(Phrase("policies.held_back", why=why))
        if (late := self._late_ticks * TICK) >= _NOTICEABLE_HOLD:
            remarks.append(Phrase("policies.late", seconds=late))
        return remarks

    async def wait_for(self, work: Coroutine[object, object, T]) -> T:
        """Without moving, and without being deaf to Stop."""
        task = asyncio.create_task(work)
        try:
            while not task.done():
                self._check()
                moment = asyncio.create_task(self._source.wait_a_moment())
                await asyncio.wait((task, moment), return_when=asyncio.FIRST_COMPLETED)
                moment.cancel()
            return task.result()
        finally:
            await _drop(task)

    async def predict(self, desk: Desk, *, is_first: bool = False) -> Chunk:
        chunk = await self._source.predict(desk)
        check_jumps(chunk, desk.targets, self._arm.kinematics.joint_names, is_first=is_first)
        return chunk

    async def play(self, first: Chunk, bounds: Bounds, should_break_off: Callable[[], bool]) -> bool:
        """The arm must be engaged. Returns whether the time is used up. Raises PolicyError."""
        arm, source = self._arm, self._source
        follower = Follower(bounds, arm.speed)
        # Until an answer has been timed, the next is asked for as early as is allowed.
        timeline = Timeline(first, None if source.is_waited_for else first.seconds)
        asking: asyncio.Task[Chunk] | None = None
        try:
            while self._ticks < round(source.seconds / TICK):
                self._check()
                source.check_alive()
                if should_break_off():
                    return False
                if timeline.wants_more:
                    timeline.note_asked()
                    if source.is_waited_for:
                        timeline.extend(await self.wait_for(self.predict(arm.desk)))
                    else:
                        asking = asyncio.create_task(self.predict(arm.desk))
                elif asking is not None and asking.done():
                    timeline.extend(asking.result())
                    asking = None
                await self._tick(follower, timeline)
            self._check()
            return True
        finally:
            if asking is not None:
                await _drop(asking)

    async def _tick(self, follower: Follower, timeline: Timeline) -> None:
        desk, wanted = self._arm.desk, timeline.advance()
        self._ticks += 1
        self._late_ticks += wanted is None
        # A hold goes through the follower too, so that it speeds up from rest afterwards.
        targets = await asyncio.to_thread(follower.next_targets, desk, wanted or desk.targets)
        self._held_back = self._held_back or follower.held_back
        await self._arm.steer(targets)


async def _drop(task: asyncio.Task[T]) -> None:
    task.cancel()
    await asyncio.gather(task, return_exceptions=True)
