"""Runs each duty when it is due and allowed, and sleeps in between."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Awaitable
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Protocol

from scheduler import timing
from scheduler.clock import Clock, utc_now
from scheduler.conditions import Hold, Reason, Situation
from scheduler.duty import Duty, Firing, Outcome, Report, Run, Standing, State
from scheduler.gate import Gate
from scheduler.registry import Registry
from scheduler.triggers import DutyError, Observed, OnEvent
from scheduler.watcher import Watcher

log = logging.getLogger(__name__)

# Timers stand still while the computer sleeps, and nothing portable tells of its waking or of a new time.
LONGEST_NAP = 15.0  # s
_DRIFT = timedelta(seconds=2)  # between the time of day and the monotonic clock; more means it was set

# Waiting for one of these is what the user asked for, so it does not make a run late.
_EXCUSED = (
    Reason.BACKING_OFF,
    Reason.WINDOW_MODE,
    Reason.OUTSIDE_HOURS,
    Reason.OWN_QUIET_HOURS,
    Reason.USER_AWAY,
    Reason.USER_ACTIVE,
    Reason.IN_CONVERSATION,
    Reason.ARM_BUSY,
)


class Host(Protocol):
    """The application, as the scheduler sees it."""

    def situation(self) -> Situation: ...

    def obstacle(self, duty: Duty) -> Hold | None:
        """What stands in the way of this duty's action."""

    def blindness(self, duty: Duty) -> Hold | None:
        """What keeps this duty's trigger from being observed."""

    async def perform(self, firing: Firing) -> Report:
        """It is cancelled when the duty's time is up."""

    def show(self, duty_ids: frozenset[str]) -> None:
        """The standing of these duties has changed."""


class Scheduler:
    def __init__(
        self, registry: Registry, gate: Gate, clock: Clock, host: Host, longest_nap: float = LONGEST_NAP
    ) -> None:
        self.running: dict[str, Duty] = {}
        self.watcher = Watcher(registry, gate, clock, self.wake)
        self._registry, self._gate, self._clock, self._host = registry, gate, clock, host
        self._longest_nap = longest_nap
        self._loops: list[asyncio.Task[None]] = []
        self._runs: set[asyncio.Task[None]] = set()
        self._woken = asyncio.Event()
        self._holds: dict[str, Hold] = {}  # of the duties that are due
        self._excused_at: dict[str, datetime] = {}
        self._zone, self._epoch = clock.zone(), self._monotonic_epoch()
        registry.on_change = self._on_change

    @property
    def is_started(self) -> bool:
        return bool(self._loops)

    def start(self) -> None:
        now = utc_now(self._clock)
        for duty in self._registry:
            progress = self._registry.progress(duty.id)
            if (since := progress.running_since) is not None:  # it is not run again: it may have acted
                run = Run(duty.id, since, since, 0.0, Outcome.INTERRUPTED)
                ended = replace(progress, running_since=None, last_outcome=run.outcome)
                self._registry.advance(duty.id, ended, run)
        self._realign(now, timedelta())
        self.watcher.note_downtime()
        self._loops = [asyncio.create_task(self._keep_time()), asyncio.create_task(self.watcher.run())]

    async def close(self) -> None:
        tasks, self._loops = [*self._loops, *self._runs], []
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        self._registry.flush()

    def wake(self) -> None:
        """Something has changed that a duty may be waiting for."""
        self._woken.set()

    def emit(self, event: str) -> None:
        if not self.is_started:
            return
        for duty in self._registry:
            if isinstance(duty.trigger, OnEvent) and duty.state is not State.DISABLED:
                if event == duty.trigger.event:
                    self.set_due(duty.id, utc_now(self._clock) + timedelta(seconds=duty.trigger.delay))
                elif event == duty.trigger.cancelled_by:
                    self.set_due(duty.id, None)

    def note_observed(self, duty_id: str, seen: str) -> None:
        """Make a duty due because of what was seen. What is seen during its cooldown is dropped."""
        duty, now = self._registry.get(duty_id), utc_now(self._clock)
        if duty is None or duty.state is State.DISABLED:
            return
        progress = self._registry.progress(duty_id)
        is_resting = progress.not_before is not None and now < progress.not_before and not progress.failures
        if not (duty.cooldown and (is_resting or duty_id in self.running)):
            self._registry.advance(duty_id, replace(progress, due=progress.due or now, seen=seen))
            self.wake()

    def set_due(self, duty_id: str, due: datetime | None) -> None:
        self._registry.advance(duty_id, replace(self._registry.progress(duty_id), due=due))
        self.wake()

    def run_now(self, duty_id: str) -> None:
        """The user asks, so neither its conditions nor the gate apply. Raises DutyError if it cannot run."""
        duty = self._registry.need(duty_id)
        if not self.is_started:
            hold: Hold | None = Hold(Reason.RUN_ELSEWHERE)
        elif duty_id in self.running or duty.state is State.DISABLED:
            hold = Hold(Reason.RUNNING if duty_id in self.running else Reason.DISABLED)
        else:
            hold = self._host.obstacle(duty)
        if hold is not None:
            raise DutyError(f"duty.cannot_run.{hold.reason}")
        self._begin(duty, utc_now(self._clock), is_manual=True)
        self._host.show(self._registry.flush())

    def standing(self, duty: Duty) -> Standing:
        progress = self._registry.progress(duty.id)
        if duty.id in self.running:
            why = Hold(Reason.RUNNING)
        elif progress.is_finished:
            why = Hold(Reason.FINISHED)
        elif duty.state is not State.ENABLED:
            why = Hold(Reason(duty.state))
        elif duty.watches and self._gate.rules.pause_watching:
            why = Hold(Reason.WATCHING_PAUSED)
        elif progress.due is None:
            why = self._host.blindness(duty) or Hold(Reason.AWAITING_TRIGGER)
        elif not self.is_started and progress.due <= utc_now(self._clock):
            why = Hold(Reason.RUN_ELSEWHERE)
        else:
            why = self._holds.get(duty.id, Hold(Reason.NOT_DUE, progress.due))
        return Standing(duty, progress, why)

    def _on_change(self, duty_ids: frozenset[str]) -> None:
        self.watcher.relist()
        self.wake()
        self._host.show(duty_ids)

    async def _keep_time(self) -> None:
        while True:
            self._woken.clear()
            try:
                nap = self._go_through()
            except Exception:
                log.exception("The duties could not be gone through")
                nap = self._longest_nap
            await _first_of(self._woken.wait(), self._clock.sleep(nap))

    def _go_through(self) -> float:
        """Start what may start. Returns the seconds until there is reason to look again."""
        now = utc_now(self._clock)
        self._notice_new_time(now)
        waiting = {
            duty.id: due
            for duty in self._registry
            if duty.state is State.ENABLED
            and duty.id not in self.running
            and (due := self._registry.progress(duty.id).due) is not None
        }
        overdue = sorted((name for name, due in waiting.items() if due <= now), key=waiting.__getitem__)
        before, self._holds = self._holds, {}
        if overdue:
            situation = self._host.situation()
            for duty_id in overdue:
                self._try(self._registry.need(duty_id), now, situation)
        # Stored before any of the runs takes its first step, so that a crash cannot double one.
        changed = self._registry.flush() | {name for name, _ in before.items() ^ self._holds.items()}
        if changed:
            self._host.show(changed)
        moments = [*waiting.values(), *(hold.until for hold in self._holds.values() if hold.until)]
        soonest = min((moment for moment in moments if moment > now), default=None)
        return min((soonest - now).total_seconds(), self._longest_nap) if soonest else self._longest_nap

    def _try(self, duty: Duty, now: datetime, situation: Situation) -> None:
        not_before = self._registry.progress(duty.id).not_before
        hold = (
            (Hold(Reason.BACKING_OFF, not_before) if not_before and now < not_before else None)
            or duty.conditions.hold(situation)
            or self._gate.hold(duty, situation.local, len(self.running))
            or self._host.obstacle(duty)
        )
        if hold is None:
            self._begin(duty, now)
            return
        self._holds[duty.id] = hold
        # A run that is late already stays so, unless this very hold names the time at which it may run.
        if hold.reason in _EXCUSED and (hold.until or not self._is_late(duty, now)):
            self._excused_at[duty.id] = min(hold.until or now, now + timedelta(seconds=self._longest_nap))

    def _is_late(self, duty: Duty, now: datetime) -> bool:
        progress = self._registry.progress(duty.id)
        due = progress.due or now
        return progress.is_missed or now - max(due, self._excused_at.get(duty.id, due)) > timing.GRACE

    def _begin(self, duty: Duty, now: datetime, *, is_manual: bool = False) -> None:
        progress = self._registry.progress(duty.id)
        firing = Firing(duty, now, is_manual=is_manual)
        if progress.due is not None and progress.due <= now:
            firing = replace(firing, due=progress.due, is_late=not is_manual and self._is_late(duty, now))
            if isinstance(duty.trigger, Observed):
                firing, progress = replace(firing, seen=progress.seen or ""), replace(progress, seen=None)
            progress = timing.served(duty.trigger, progress, now, self._clock.zone())
        self._excused_at.pop(duty.id, None)
        self._registry.advance(duty.id, replace(progress, running_since=now))
        self.running[duty.id] = duty
        run = asyncio.create_task(self._run(firing, now))
        self._runs.add(run)
        run.add_done_callback(self._runs.discard)

    async def _run(self, firing: Firing, started: datetime) -> None:
        duty, began = firing.duty, self._clock.monotonic()
        report = Report(Outcome.INTERRUPTED)
        try:
            report = await self._perform(firing)
        finally:
            del self.running[duty.id]
            if report.outcome is not Outcome.SILENT and not (firing.is_manual or report.is_unseen):
                self._gate.note_interruption()
            if (current := self._registry.get(duty.id)) is not None:
                progress, now = self._registry.progress(duty.id), utc_now(self._clock)
                seconds = self._clock.monotonic() - began
                run = Run(
                    duty.id, firing.due, started, seconds, report.outcome, report.detail, firing.is_manual
                )
                self._registry.advance(
                    duty.id, timing.after_run(current, progress, report, now, self._zone), run
                )
                if progress.is_finished:
                    self.watcher.relist()
            self.wake()

    async def _perform(self, firing: Firing) -> Report:
        work = asyncio.create_task(self._host.perform(firing))
        await _first_of(work, self._clock.sleep(firing.duty.timeout))
        if work.cancelled():
            return Report(Outcome.TIMED_OUT, is_unseen=True)
        if (error := work.exception()) is not None:
            log.error("A duty failed unexpectedly", exc_info=error)
            return Report(Outcome.FAILED, f"{type(error).__name__}: {error}", is_unseen=True)
        return work.result()

    def _monotonic_epoch(self) -> datetime:
        return utc_now(self._clock) - timedelta(seconds=self._clock.monotonic())

    def _notice_new_time(self, now: datetime) -> None:
        """A jump forwards needs nothing: like sleep, it leaves duties overdue."""
        zone, epoch = self._clock.zone(), self._monotonic_epoch()
        set_back = max(self._epoch - epoch, timedelta())
        if set_back > _DRIFT or zone != self._zone:
            self._realign(now, set_back)
        self._zone, self._epoch = zone, epoch

    def _realign(self, now: datetime, set_back: timedelta) -> None:
        self._zone, self._epoch = self._clock.zone(), self._monotonic_epoch()
        self._excused_at.clear()
        for duty in self._registry:
            progress = self._registry.progress(duty.id)
            self._registry.advance(duty.id, timing.realigned(duty, progress, now, self._zone, set_back))


async def _first_of(*racers: Awaitable[object]) -> None:
    """Wait for one to end, then cancel the others and wait until they have ended too."""
    tasks = [asyncio.ensure_future(racer) for racer in racers]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
