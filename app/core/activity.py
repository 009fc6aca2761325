"""Sums up the arm and its tasks in the one word that front ends show."""

from __future__ import annotations

from collections.abc import Collection

from app.core.events import Activity, ActivityChanged, Progress
from app.core.wording import Wording
from robot.phrase import Language
from robot.safety.guard import Cause, Halt
from robot.tasks.custody import explain

_BUSIEST_FIRST = {
    Progress.RUNNING: Activity.MOVING,
    Progress.PLANNING: Activity.PLANNING,
    Progress.WAITING: Activity.WAITING,
}


def activity_of(halt: Halt | None, work: Collection[Progress], language: Language) -> ActivityChanged:
    if halt is None:
        busy = (activity for progress, activity in _BUSIEST_FIRST.items() if progress in work)
        return ActivityChanged(next(busy, Activity.READY))
    return ActivityChanged(
        Activity.LOST if halt.cause is Cause.CONTROL_LOST else Activity.HALTED,
        Wording(language).say(explain(halt)),
        is_blind=halt.cause is Cause.BLIND,
        is_limp=halt.cause is Cause.LIMP,
    )
