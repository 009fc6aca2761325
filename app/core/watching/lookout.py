"""Looks through one viewpoint again and again, for as long as a rule wants that."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from app.core.clock import Clock
from app.core.watching.viewpoints import BlindError, Snapshot, Viewpoint
from robot.language.modelled import ModelError
from robot.phrase import Phrase
from scheduler.engine import LONGEST_NAP
from scheduler.triggers import OnSight
from vision.frames import Region
from vision.reading.lines import Reader
from vision.watching.judging import Judge
from vision.watching.memo import Hashing
from vision.watching.metrics import Metrics
from vision.watching.rules import Rule
from vision.watching.watcher import Watcher

log = logging.getLogger(__name__)

LONGEST_QUOTE = 300  # characters of what was read


def rule_of(duty_id: str, sighting: OnSight, snapshot: Snapshot) -> Rule:
    left, top = snapshot.corner
    area = Region(*sighting.area).moved(-left, -top) if sighting.area else None
    return Rule(
        duty_id,
        sighting.keywords,
        sighting.needs_all,
        sighting.vetoes,
        sighting.description,
        area,
        sighting.on_disappear,
    )


def explain(error: Exception) -> Phrase:
    """Why a picture could not be had, read or judged."""
    if isinstance(error, BlindError | ModelError):
        return error.reason
    return Phrase("watch.not_read", error=error)


@dataclass(frozen=True)
class Shift:
    """How to watch. Another shift starts afresh: what it finds in its first picture is no news."""

    interval: float  # s
    hashing: Hashing
    judge: Judge | None
    framing: object = None  # whatever decides what the pictures show


class Lookout:
    def __init__(
        self,
        viewpoint: Viewpoint,
        reader: Reader,
        clock: Clock,
        rules: Callable[[], Mapping[str, OnSight]],
        on_sighting: Callable[[str, str], None],
        on_change: Callable[[], None],
    ) -> None:
        """`rules` gives, by duty, those that apply at the moment. `on_change` tells of the attributes."""
        self.viewpoint = viewpoint
        self.metrics = Metrics()
        self.is_looking = False
        self.trouble: Phrase | None = None  # with the last look
        self._reader, self._clock, self._rules = reader, clock, rules
        self._on_sighting, self._on_change = on_sighting, on_change
        self._shift: Shift | None = None
        self._task: asyncio.Task[None] | None = None

    def work(self, shift: Shift | None) -> None:
        """With no shift, it takes no picture and costs nothing."""
        if shift == self._shift:
            return
        if self._task is not None:
            self._task.cancel()
            self.viewpoint.release()
        self._shift, self.is_looking, self.trouble = shift, False, None
        self._task = asyncio.create_task(self._run(shift)) if shift else None

    async def close(self) -> None:
        task = self._task
        self.work(None)
        if task is not None:
            await asyncio.wait([task])

    async def _run(self, shift: Shift) -> None:
        while True:
            if self._rules():
                await self._watch(shift)
                self.viewpoint.release()
                self._report(is_looking=False, trouble=None)
            await self._clock.sleep(LONGEST_NAP)  # the hours or the user's presence may change

    async def _watch(self, shift: Shift) -> None:
        watcher = Watcher(
            await asyncio.to_thread(self.viewpoint.new_gate),
            self._reader,
            shift.judge,
            hashing=shift.hashing,
            metrics=self.metrics,
            monotonic=self._clock.monotonic,
        )
        while rules := self._rules():
            try:
                await self._sample(watcher, rules)
            except Exception as error:
                if not isinstance(error, BlindError) and explain(error) != self.trouble:
                    log.exception("Watching failed unexpectedly")
                self._report(is_looking=False, trouble=explain(error))
            await self._clock.sleep(shift.interval)

    async def _sample(self, watcher: Watcher, rules: Mapping[str, OnSight]) -> None:
        snapshot = await self.viewpoint.look()
        sample = await watcher.sample(
            snapshot.frame, [rule_of(name, each, snapshot) for name, each in rules.items()], snapshot.blanked
        )
        lingering = self.trouble if sample.is_pending else None
        self._report(is_looking=True, trouble=explain(sample.failure) if sample.failure else lingering)
        for found in sample.sightings:
            self._on_sighting(found.rule_id, " ".join(found.text.split())[:LONGEST_QUOTE])

    def _report(self, *, is_looking: bool, trouble: Phrase | None) -> None:
        if (is_looking, trouble) != (self.is_looking, self.trouble):
            self.is_looking, self.trouble = is_looking, trouble
            self._on_change()
