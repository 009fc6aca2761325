"""A duty as the user defined it, how far it has got, and what became of its runs."""

from __future__ import annotations

import secrets
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum, auto
from typing import Literal

from scheduler.conditions import Conditions, Hold
from scheduler.triggers import LONGEST_WAIT, Cron, DutyError, FileChange, Observed, Once, ProcessEnd, Trigger


def new_id() -> str:
    return secrets.token_hex(6)


class State(StrEnum):
    ENABLED = auto()
    PAUSED = auto()  # what falls due meanwhile runs once when it is resumed
    DISABLED = auto()  # what falls due meanwhile is dropped


@dataclass(frozen=True)
class Remind:
    text: str
    type: Literal["remind"] = "remind"


@dataclass(frozen=True)
class AddToList:
    text: str  # of the checklist item
    type: Literal["add_to_list"] = "add_to_list"


@dataclass(frozen=True)
class StandingApproval:
    """The user's yes, given ahead of time, to one duty's action on these things."""

    things: tuple[str, ...]  # ids
    expires: datetime


@dataclass(frozen=True)
class ArmWork:
    sentence: str  # what it does, in words
    request: str  # the same as the planner reads it; opaque here
    keeps: bool = False  # a state to restore whenever it is disturbed
    is_doubted: bool = False  # a model's reading that the user has not yet confirmed
    approval: StandingApproval | None = None
    type: Literal["arm"] = "arm"


@dataclass(frozen=True)
class BuiltIn:
    """Work that is part of Deskhand. The duty's id says which."""

    is_appointment: bool = False  # it acts at times that the user named
    type: Literal["built_in"] = "built_in"


Action = Remind | AddToList | ArmWork | BuiltIn


@dataclass(frozen=True)
class Duty:
    trigger: Trigger
    action: Action
    conditions: Conditions = field(default_factory=Conditions)
    state: State = State.ENABLED
    note: str = ""  # why it paused itself
    language: str = "en"  # that it speaks
    timeout: float = 600.0  # s
    cooldown: float = 0.0  # s from the end of a run to the next
    id: str = field(default_factory=new_id)

    def __post_init__(self) -> None:
        if not (0 < self.timeout <= LONGEST_WAIT and 0 <= self.cooldown <= LONGEST_WAIT):
            raise DutyError("duty.invalid.period")
        if isinstance(self.action, Remind | AddToList) and not self.action.text.strip():
            raise DutyError("duty.invalid.empty")

    @property
    def is_appointment(self) -> bool:
        """Whether the user named its very time."""
        if isinstance(self.action, BuiltIn):
            return self.action.is_appointment
        trigger = self.trigger
        return isinstance(trigger, Once) or (isinstance(trigger, Cron) and trigger.names_a_time_of_day)

    @property
    def watches(self) -> bool:
        """A file, a process, the screen, the camera or the desk."""
        keeps = isinstance(self.action, ArmWork) and self.action.keeps
        return keeps or isinstance(self.trigger, FileChange | ProcessEnd | Observed)


@dataclass(frozen=True)
class Progress:
    """What must survive a restart for no run to be lost or doubled. Times are UTC."""

    due: datetime | None = None
    last_due: datetime | None = None  # every time that it was due, up to this one, has had its run
    running_since: datetime | None = None
    not_before: datetime | None = None  # after a failure, or for its cooldown
    failures: int = 0  # in a row
    runs: int = 0
    seen: str | None = None  # the state of its file or its process, or what was last observed
    is_finished: bool = False  # its trigger can never fire again
    is_missed: bool = False  # what made it due happened while nothing watched
    last_outcome: Outcome | None = None


class Outcome(StrEnum):
    DONE = auto()
    SILENT = auto()  # there was nothing to do or to say
    DECLINED = auto()  # the user said no, or nothing, or called it off
    FAILED = auto()
    TIMED_OUT = auto()
    INTERRUPTED = auto()  # Deskhand quit or crashed

    @property
    def is_failure(self) -> bool:
        return self in (Outcome.FAILED, Outcome.TIMED_OUT)


@dataclass(frozen=True)
class Firing:
    duty: Duty
    due: datetime
    is_late: bool = False  # it was missed, or held back by something other than its own conditions
    is_manual: bool = False
    seen: str = ""  # what was observed


@dataclass(frozen=True)
class Report:
    outcome: Outcome
    detail: str = ""  # for the history
    try_again: bool = False  # after backing off, without waiting for the trigger
    is_unseen: bool = False  # it did not interrupt the user, although it was not silent


@dataclass(frozen=True)
class Run:
    duty_id: str
    due: datetime
    started: datetime
    seconds: float
    outcome: Outcome
    detail: str = ""
    is_manual: bool = False


@dataclass(frozen=True)
class Standing:
    """One duty as a panel shows it."""

    duty: Duty
    progress: Progress
    why: Hold  # it is not running now
