"""Which things make a condition true."""

from __future__ import annotations

from robot.language.request import If
from robot.planning.grounding.binder import Binder
from robot.planning.grounding.focus import Focus
from robot.planning.grounding.meanings import NoGoal
from robot.planning.grounding.questions import judge
from robot.world.desk import Desk


def witnesses(condition: If, desk: Desk) -> frozenset[str] | None:
    """Their ids, or None if it is false or unclear. "There is no cube" is true of no thing."""
    found: list[tuple[str, ...]] = []
    for claim in condition.claims:
        binder = Binder(desk, Focus().begin(desk))
        try:
            if judge(binder, claim).is_true:
                found.append(next(iter(binder.focus.mentioned), ()))
        except NoGoal:
            continue
    is_true = len(found) == len(condition.claims) if condition.needs_all else bool(found)
    return frozenset(name for ids in found for name in ids) if is_true else None
