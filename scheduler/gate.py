"""The one gate that everything unprompted passes."""

from __future__ import annotations

from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from typing import Protocol, TypeVar

from scheduler.clock import Clock, utc_now
from scheduler.conditions import Hold, Hours, Reason
from scheduler.duty import Duty

T = TypeVar("T")

_HOUR = timedelta(hours=1)


class Memo(Protocol[T]):
    """A small value that survives a restart."""

    value: T


@dataclass(frozen=True)
class Rules:
    do_not_disturb: bool = False
    pause_watching: bool = False
    quiet_hours: Hours | None = None
    keep_appointments: bool = True  # they pass quiet hours and the hourly limit
    most_per_hour: int = 20
    model_calls_per_day: int = 30


@dataclass(frozen=True)
class Spent:
    interruptions: tuple[datetime, ...] = ()
    day: date = date.min
    model_calls: int = 0  # on that day


@dataclass(frozen=True)
class Usage:
    interruptions: int  # in the last hour
    most_per_hour: int
    model_calls: int  # today
    model_calls_per_day: int


class Gate:
    def __init__(self, clock: Clock, spent: Memo[Spent]) -> None:
        self.rules = Rules()
        self._clock, self._spent = clock, spent

    def hold(self, duty: Duty, local: datetime, under_way: int = 0) -> Hold | None:
        """The runs that are `under_way` may yet speak, so they count towards the hourly limit."""
        rules = self.rules
        if rules.do_not_disturb:
            return Hold(Reason.DO_NOT_DISTURB)
        if rules.pause_watching and duty.watches:
            return Hold(Reason.WATCHING_PAUSED)
        if rules.keep_appointments and duty.is_appointment:
            return None
        if rules.quiet_hours and local in rules.quiet_hours:
            return Hold(Reason.QUIET_HOURS, rules.quiet_hours.next_end(local))
        recent = self._recent()
        if len(recent) >= rules.most_per_hour:
            return Hold(Reason.RATE_LIMIT, recent[-rules.most_per_hour] + _HOUR)
        if len(recent) + under_way >= rules.most_per_hour:
            return Hold(Reason.RATE_LIMIT)
        return None

    def note_interruption(self) -> None:
        self._spent.value = replace(self._spent.value, interruptions=(*self._recent(), utc_now(self._clock)))

    def take_model_call(self) -> bool:
        """Spend one call of today's budget, if there is one left."""
        calls = self._model_calls()
        if calls >= self.rules.model_calls_per_day:
            return False
        self._spent.value = replace(self._spent.value, day=self._today(), model_calls=calls + 1)
        return True

    def usage(self) -> Usage:
        rules = self.rules
        return Usage(len(self._recent()), rules.most_per_hour, self._model_calls(), rules.model_calls_per_day)

    def _recent(self) -> tuple[datetime, ...]:
        now = utc_now(self._clock)
        return tuple(each for each in self._spent.value.interruptions if now - _HOUR < each <= now)

    def _today(self) -> date:
        return self._clock.now().astimezone(self._clock.zone()).date()

    def _model_calls(self) -> int:
        spent = self._spent.value
        return spent.model_calls if spent.day == self._today() else 0
