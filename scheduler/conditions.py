"""When a duty that is due may run, and why it may not."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from enum import StrEnum, auto

from scheduler.triggers import DutyError

_TIME = r"([01]?\d|2[0-3]|24(?=:00)):([0-5]\d)"
_SPAN = re.compile(f"{_TIME}[-–—~]{_TIME}")


class WindowMode(StrEnum):
    CLASSIC = auto()
    BALL = auto()
    COMPACT = auto()
    FULL = auto()


class Presence(StrEnum):
    ACTIVE = auto()
    AWAY = auto()


class Reason(StrEnum):
    """Why a duty is not running now."""

    RUNNING = auto()  # but it is
    DISABLED = auto()
    PAUSED = auto()
    FINISHED = auto()
    NOT_DUE = auto()
    AWAITING_TRIGGER = auto()  # an event, a file or a process
    RUN_ELSEWHERE = auto()  # this process only keeps the list
    BACKING_OFF = auto()
    WINDOW_MODE = auto()
    OUTSIDE_HOURS = auto()
    OWN_QUIET_HOURS = auto()
    USER_AWAY = auto()
    USER_ACTIVE = auto()
    IN_CONVERSATION = auto()
    DO_NOT_DISTURB = auto()
    WATCHING_PAUSED = auto()
    EYE_OFF = auto()  # the user has not turned on watching the screen or the camera
    CANNOT_SEE = auto()
    NO_VISION_MODEL = auto()
    QUIET_HOURS = auto()
    RATE_LIMIT = auto()
    ARM_BUSY = auto()
    ARM_HALTED = auto()
    HAND_FULL = auto()


@dataclass(frozen=True)
class Hold:
    reason: Reason
    until: datetime | None = None  # if that is known


@dataclass(frozen=True)
class Hours:
    """From `start` up to `end` in local time, across midnight if need be. Equal ends mean all day."""

    start: time
    end: time

    @classmethod
    def read(cls, text: str) -> Hours | None:
        """From "23:00-07:00", however its dash and digits were typed. An empty text is none."""
        plain = "".join(unicodedata.normalize("NFKC", text).split())
        if not plain:
            return None
        if (found := _SPAN.fullmatch(plain)) is None:
            raise DutyError("duty.invalid.hours", text=text)
        start_hour, start_minute, end_hour, end_minute = map(int, found.groups())
        return cls(time(start_hour % 24, start_minute), time(end_hour % 24, end_minute))

    def __str__(self) -> str:
        return f"{self.start:%H:%M}-{self.end:%H:%M}"

    def __contains__(self, local: datetime) -> bool:
        if self.start < self.end:
            return self.start <= local.time() < self.end
        return local.time() >= self.start or local.time() < self.end

    def next_start(self, local: datetime) -> datetime:
        return _next(self.start, local)

    def next_end(self, local: datetime) -> datetime:
        return _next(self.end, local)


def _next(moment: time, local: datetime) -> datetime:
    today = datetime.combine(local.date(), moment, local.tzinfo)
    candidates = (today, today.replace(fold=1), today + timedelta(days=1))
    return next(each.astimezone(UTC) for each in candidates if each.timestamp() > local.timestamp())


@dataclass(frozen=True)
class Situation:
    """The present, as far as conditions care."""

    local: datetime
    mode: WindowMode = WindowMode.CLASSIC
    idle_seconds: float = 0.0  # since the user's last input
    is_in_conversation: bool = False


@dataclass(frozen=True)
class Conditions:
    """A duty that falls due while one of these fails waits for it. The default is always."""

    modes: tuple[WindowMode, ...] = ()  # none means any
    active_hours: Hours | None = None
    quiet_hours: Hours | None = None
    user: Presence | None = None
    idle_minutes: float = 10.0  # without input, after which the user is away
    outside_conversation: bool = False

    def hold(self, situation: Situation) -> Hold | None:
        local, is_away = situation.local, situation.idle_seconds >= self.idle_minutes * 60
        if self.modes and situation.mode not in self.modes:
            return Hold(Reason.WINDOW_MODE)
        if self.active_hours and local not in self.active_hours:
            return Hold(Reason.OUTSIDE_HOURS, self.active_hours.next_start(local))
        if self.quiet_hours and local in self.quiet_hours:
            return Hold(Reason.OWN_QUIET_HOURS, self.quiet_hours.next_end(local))
        if self.user is Presence.ACTIVE and is_away:
            return Hold(Reason.USER_AWAY)
        if self.user is Presence.AWAY and not is_away:
            return Hold(Reason.USER_ACTIVE)
        if self.outside_conversation and situation.is_in_conversation:
            return Hold(Reason.IN_CONVERSATION)
        return None
