"""Lets the allowed clauses of a request go ahead of those that must wait for approval."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import permutations

from robot.language.request import Clause, Request
from robot.planning.goal import Aim, Goal
from robot.planning.grounding import Focus, ground
from robot.safety.policy import Level, judge_aim
from robot.world.desk import Desk
from robot.world.facts import Placement, landmark_of


def allowed_first(request: Request, desk: Desk, focus: Focus) -> tuple[Clause, ...]:
    """The clauses as they were said, unless no order was stated and changing it changes nothing else."""
    clauses = request.clauses
    aims = _placements(clauses, desk, focus) if request.in_any_order else None
    if aims is None or any(_depends_on(*pair) for pair in permutations(aims, 2)):
        return clauses
    must_wait = [any(judge_aim(aim, desk).level is Level.ASK for aim in each) for each in aims]
    order = sorted(range(len(clauses)), key=must_wait.__getitem__)
    reordered = tuple(clauses[index] for index in order)
    # "It" and "the others" may mean something else in another order.
    return reordered if _placements(reordered, desk, focus) == [aims[index] for index in order] else clauses


def _placements(clauses: Sequence[Clause], desk: Desk, focus: Focus) -> list[tuple[Aim, ...]] | None:
    """The aims of each clause, if all of them only put things somewhere."""
    aims = []
    for clause in clauses:
        meaning, focus = ground(clause, desk, focus)
        if not isinstance(meaning, Goal) or not all(isinstance(aim, Placement) for aim in meaning.aims):
            return None
        aims.append(meaning.aims)
    return aims


def _depends_on(first: Sequence[Aim], second: Sequence[Aim]) -> bool:
    moved = {name for aim in second for name in aim.subjects}
    return any(not moved.isdisjoint((*aim.subjects, landmark_of(aim))) for aim in first)
