"""The record of one task: what happened, in order, and how long each part took."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from app.core.turn import Reader
from robot.language.request import Request
from robot.tasks.outcome import Status
from robot.world.desk import Desk


class Phase(StrEnum):
    UNDERSTANDING = "understanding"
    WAITING = "waiting"  # for the arm, or paused
    REHEARSAL = "rehearsal"  # with the search that led to it
    PLAN = "plan"
    VERDICT = "verdict"
    CONFIRMATION = "confirmation"
    STEP = "step"
    REPAIR = "repair"


@dataclass(frozen=True)
class Moment:
    phase: Phase
    text: str  # in the language of the request
    began: float  # s after the task did
    seconds: float
    went_well: bool = True


@dataclass(frozen=True)
class Trace:
    id: int  # 0 if it could not be stored
    text: str
    conversation: str
    started_at: datetime
    source: Reader
    request: Request  # restated if it leaned on the conversation, so that it can be replayed
    desk: Desk  # as the task found it
    plan_only: bool = False
    status: Status | None = None  # None while it runs, and after a crash
    reply: str = ""
    moments: tuple[Moment, ...] = ()

    @property
    def seconds(self) -> float:
        return sum(moment.seconds for moment in self.moments)

    def seconds_by_phase(self) -> dict[Phase, float]:
        return {phase: sum(each.seconds for each in self.moments if each.phase is phase) for phase in Phase}

    def counts(self) -> Counter[Phase]:
        return Counter(moment.phase for moment in self.moments)
