"""The duties, as a front end sees and steers them."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timedelta

from filelock import FileLock, Timeout

from app.core.bulletin import Bulletin
from app.core.clock import Clock
from app.core.duties.requests import read_work, request_of, things_to_approve
from app.core.duties.steward import Steward
from app.core.events import WatchingChanged
from app.core.watching.desk_events import makes_sense
from app.storage.database import Database
from robot.arm.link import ArmLink
from robot.phrase import Phrase
from robot.world.things import Thing
from scheduler.clock import utc_now
from scheduler.conditions import Hold, Reason, WindowMode
from scheduler.duty import Action, ArmWork, BuiltIn, Duty, Run, Standing, StandingApproval, State
from scheduler.gate import Usage
from scheduler.triggers import DeskEvent, DutyError, Trigger

log = logging.getLogger(__name__)

LONGEST_APPROVAL = 366  # days
LOOK_OUTSIDE = 5.0  # s between checks for what another process has written


class Duties:
    """A change raises DutyError or StorageError if it cannot be made, and nothing is then different."""

    def __init__(
        self, steward: Steward, arm: ArmLink, database: Database, bulletin: Bulletin, clock: Clock
    ) -> None:
        self._steward, self._registry, self._scheduler = steward, steward.registry, steward.scheduler
        self._arm, self._database, self._bulletin, self._clock = arm, database, bulletin, clock
        # Of the processes that share a database, one runs the duties.
        self._lock = (
            None if database.is_in_memory else FileLock(f"{database.path}.duties-lock", thread_local=False)
        )
        self._outside_changes: int | None = None
        self._looking: asyncio.Task[None] | None = None
        self.refresh()

    def start(self) -> None:
        """Run the duties: now, or once no other Deskhand does."""
        if self._looking is None:
            self._take_over()
            self._looking = asyncio.create_task(self._keep_looking_outside())

    async def close(self) -> None:
        if self._looking is not None:
            self._looking.cancel()
        await self._steward.close()
        if self._lock is not None:
            self._lock.release()

    def refresh(self) -> None:
        """Take in what another process has done to the duties or the checklist."""
        with self._bulletin.reporting_storage_errors():
            changes = self._database.outside_changes()
            if changes != self._outside_changes:
                self._outside_changes = changes
                running = {duty_id: self._registry.get(duty_id) for duty_id in self._scheduler.running}
                self._steward.refresh()
                for duty_id, duty in running.items():
                    if self._registry.get(duty_id) != duty:  # paused, deleted or its approval revoked
                        self._steward.arm_duties.call_off(duty_id)

    @property
    def watching(self) -> WatchingChanged:
        return self._steward.watching

    def standings(self) -> list[Standing]:
        return [self._scheduler.standing(duty) for duty in self._registry]

    def standing(self, duty_id: str) -> Standing | None:
        duty = self._registry.get(duty_id)
        return None if duty is None else self._scheduler.standing(duty)

    def history(self, duty_id: str) -> list[Run]:
        """The newest first."""
        return self._registry.history(duty_id)

    def usage(self) -> Usage:
        return self._steward.gate.usage()

    def caveats(self, duty: Duty | None, due: datetime | None) -> list[Phrase]:
        """What the user should know about a run that is promised for that time."""
        if self._looking is None:
            is_off = duty is not None and self._steward.watch.obstacle(duty) == Hold(Reason.EYE_OFF)
            return [Phrase("duty.caveat.not_running"), *([Phrase("duty.caveat.eye_off")] if is_off else [])]
        if duty is None:
            return []
        if duty.state is not State.ENABLED:
            return [Phrase("duty.caveat.off")]
        local = (due or self._clock.now()).astimezone(self._clock.zone())
        hold = self._steward.gate.hold(duty, local) or self._steward.watch.obstacle(duty)
        is_lasting = hold is not None and hold.reason is not Reason.RATE_LIMIT
        return [Phrase(f"duty.caveat.{hold.reason}")] if hold and is_lasting else []

    def save(self, duty: Duty) -> None:
        """Add a duty, change it, or bring it back. An approval does not outlast what it was given for."""
        old = self._registry.get(duty.id)
        if old is not None and _terms(old) != _terms(duty):
            duty = replace(duty, action=_bare(duty.action))
        self._registry.save(duty)
        if old is not None and (duty.state is not State.ENABLED or _bare(old.action) != _bare(duty.action)):
            self._steward.arm_duties.call_off(duty.id)
        if isinstance(duty.action, ArmWork) and duty.action.keeps and duty.state is State.ENABLED:
            self._scheduler.set_due(duty.id, utc_now(self._clock))
            self._registry.flush()

    def set_state(self, duty_id: str, state: State) -> None:
        self.refresh()  # or an approval that was revoked elsewhere would be written back
        self.save(replace(self._registry.need(duty_id), state=state, note=""))

    def run_now(self, duty_id: str) -> None:
        self._scheduler.run_now(duty_id)

    def delete(self, duty_id: str) -> Duty:
        if isinstance(self._registry.need(duty_id).action, BuiltIn):
            raise DutyError("duty.invalid.built_in")
        duty = self._registry.delete(duty_id)
        self._steward.arm_duties.call_off(duty_id)
        return duty

    def read_action(self, words: str, keeps: bool = False, trigger: Trigger | None = None) -> ArmWork:
        """With a DeskEvent for its `trigger`, the words may say "it"."""
        return read_work(words.strip(), self._arm.desk, keeps=keeps, trigger=trigger)

    def makes_sense(self, event: DeskEvent) -> bool:
        return makes_sense(event, self._arm.desk)

    def approval_scope(self, duty_id: str) -> tuple[Thing, ...]:
        """The things that a standing approval would let it move."""
        request, trigger = request_of(self._work(duty_id)), self._registry.need(duty_id).trigger
        return things_to_approve(request, trigger, self._arm.desk)

    def approve(self, duty_id: str, days: float) -> None:
        """Only a front end that speaks for the person at this machine may call it."""
        if not 0 < days <= LONGEST_APPROVAL:
            raise DutyError("duty.invalid.period")
        things = tuple(thing.id for thing in self.approval_scope(duty_id))
        self._set_approval(duty_id, StandingApproval(things, utc_now(self._clock) + timedelta(days=days)))

    def revoke(self, duty_id: str) -> None:
        """It also ends a run that is under way."""
        self._set_approval(duty_id, None)
        self._steward.arm_duties.call_off(duty_id)

    def set_window_mode(self, mode: WindowMode) -> None:
        self._steward.set_window_mode(mode)

    def set_idle_source(self, source: Callable[[], float | None]) -> None:
        """It gives the seconds since the last input on this computer, or None if it cannot tell."""
        self._steward.whereabouts.system_idle = source

    def note_activity(self) -> None:
        self._steward.whereabouts.last_input = self._clock.monotonic()

    def _work(self, duty_id: str) -> ArmWork:
        action = self._registry.need(duty_id).action
        if not isinstance(action, ArmWork):
            raise DutyError("duty.invalid.no_arm")
        return action

    def _set_approval(self, duty_id: str, approval: StandingApproval | None) -> None:
        work = replace(self._work(duty_id), approval=approval)
        self._registry.save(replace(self._registry.need(duty_id), action=work))

    def _take_over(self) -> None:
        try:
            if self._lock is not None:
                self._lock.acquire(blocking=False)
        except Timeout:
            return
        except OSError as error:  # a folder that takes no lock is no reason to miss a reminder
            log.warning("The duties run without their lock: %s", error)
        self.refresh()
        self._steward.start()

    async def _keep_looking_outside(self) -> None:
        while True:
            await self._clock.sleep(LOOK_OUTSIDE)
            self.refresh()
            if not self._scheduler.is_started:
                self._take_over()


def _terms(duty: Duty) -> tuple[object, ...]:
    """What an approval is given for."""
    return _bare(duty.action), duty.trigger, duty.conditions


def _bare(action: Action) -> Action:
    return replace(action, approval=None) if isinstance(action, ArmWork) else action
