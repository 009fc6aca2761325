"""Makes duties due when their file changes or their process ends."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime

from scheduler.clock import Clock, utc_now
from scheduler.duty import Duty, State
from scheduler.gate import Gate
from scheduler.registry import Registry
from scheduler.sensing import Watched, look_at
from scheduler.timing import GRACE
from scheduler.triggers import FileChange

INTERVAL = 2.0  # s between looks
LONGEST_WRITE = 30.0  # s for which a file may go on changing before that counts
_LONG_AGO = datetime.min.replace(tzinfo=UTC)


class Watcher:
    def __init__(self, registry: Registry, gate: Gate, clock: Clock, on_news: Callable[[], None]) -> None:
        self._registry, self._gate, self._clock, self._on_news = registry, gate, clock, on_news
        self._triggers: dict[str, Watched] | None = None  # by duty; None until they are listed again
        self._relisted = asyncio.Event()
        # The last look at a file, and when it first differed.
        self._unsettled: dict[str, tuple[str, float]] = {}
        self._known_at: dict[str, datetime] = {}  # when what a duty has seen was last known to be so

    def note_downtime(self) -> None:
        """Whatever has changed by the next look may have changed long ago."""
        self._known_at = {duty.id: _LONG_AGO for duty in self._registry}

    def relist(self) -> None:
        """The duties or the rules have changed."""
        self._triggers = None
        self._relisted.set()

    async def run(self) -> None:
        """With nothing to watch, it does not wake at all."""
        while True:
            self._relisted.clear()
            if self._watched():
                await self.look()
                await self._clock.sleep(INTERVAL)
            else:
                await self._relisted.wait()

    async def look(self) -> None:
        watched, began = self._watched(), utc_now(self._clock)
        self._known_at = dict.fromkeys(watched, began) | self._known_at
        looks = await asyncio.to_thread(look_at, watched.values())  # a network drive may be slow
        for duty_id, trigger in watched.items():
            duty = self._registry.get(duty_id)
            if duty is not None and duty.trigger == trigger:
                self._compare(duty, looks[trigger])
                if duty_id not in self._unsettled:
                    self._known_at[duty_id] = began

    def _watched(self) -> dict[str, Watched]:
        if self._gate.rules.pause_watching:
            return {}
        if self._triggers is None:
            self._triggers = {
                duty.id: duty.trigger
                for duty in self._registry
                if isinstance(duty.trigger, Watched)
                and duty.state is State.ENABLED
                and not self._registry.progress(duty.id).is_finished
            }
        return self._triggers

    def _compare(self, duty: Duty, look: str) -> None:
        progress = self._registry.progress(duty.id)
        if look == progress.seen:
            self._unsettled.pop(duty.id, None)
            return
        is_file = isinstance(duty.trigger, FileChange)
        if is_file and not self._has_settled(duty.id, look):
            return
        has_happened = is_file or bool(progress.seen)  # a process that starts is only noted
        if has_happened and progress.due is None:
            now = utc_now(self._clock)
            progress = replace(progress, due=now, is_missed=now - self._known_at[duty.id] > GRACE)
        self._registry.advance(duty.id, replace(progress, seen=look))
        self._on_news()

    def _has_settled(self, duty_id: str, look: str) -> bool:
        """One save is often several writes."""
        now = self._clock.monotonic()
        last, since = self._unsettled.pop(duty_id, (None, now))
        if look == last or now - since >= LONGEST_WRITE:
            return True
        self._unsettled[duty_id] = (look, since)
        return False
