"""Chooses the order of clauses for which the user stated none.

A base is put in place before what goes on it, and allowed clauses go ahead of those that wait for approval.
"""

from __future__ import annotations

from collections.abc import Sequence

from robot.language.request import Clause, Request
from robot.phrase import Phrase
from robot.planning.goal import Aim, Goal
from robot.planning.grounding import Focus, ground
from robot.planning.plan import NoPlanError
from robot.safety.policy import Level, judge_aim
from robot.world.desk import Desk
from robot.world.facts import Beside, In, On, Placement, landmark_of

Aims = tuple[Aim, ...]


def in_working_order(request: Request, desk: Desk, focus: Focus) -> tuple[Clause, ...]:
    """Raises NoPlanError if things are to be stacked on each other in a circle."""
    clauses = request.clauses
    aims = _placements(clauses, desk, focus) if request.in_any_order else None
    if aims is None:
        return clauses
    subjects = [name for each in aims for aim in each for name in aim.subjects]
    if len(set(subjects)) < len(subjects):
        return clauses  # one thing goes to two places, so the order is that of the words

    order: list[int] = []
    left = list(range(len(clauses)))
    while left:
        ready = [
            one for one in left if not any(_builds_on(aims[one], aims[each]) for each in left if each != one)
        ]
        if not ready:
            if all(isinstance(aim, On) for index in left for aim in aims[index]):
                raise NoPlanError(Phrase("plan.contradiction"))
            return clauses
        order.append(min(ready, key=lambda index: _must_wait(aims[index], desk)))
        left.remove(order[-1])
    if any(_loses_its_landmark(aims[early], aims[late]) for late in order for early in range(late)):
        return clauses
    reordered = tuple(clauses[index] for index in order)
    # "It" and "the others" may mean something else in another order.
    return reordered if _placements(reordered, desk, focus) == [aims[index] for index in order] else clauses


def _placements(clauses: Sequence[Clause], desk: Desk, focus: Focus) -> list[Aims] | None:
    """The aims of each clause, if all of them only put things somewhere."""
    aims = []
    for clause in clauses:
        meaning, focus = ground(clause, desk, focus)
        if not isinstance(meaning, Goal) or not all(isinstance(aim, Placement) for aim in meaning.aims):
            return None
        aims.append(meaning.aims)
    return aims


def _must_wait(aims: Aims, desk: Desk) -> bool:
    return any(judge_aim(aim, desk).level is Level.ASK for aim in aims)


def _builds_on(aims: Aims, others: Aims) -> bool:
    return any(landmark_of(aim) in other.subjects for aim in aims for other in others)


def _loses_its_landmark(earlier: Aims, later: Aims) -> bool:
    """As in "red next to blue, and blue in the box": red can only be meant to go where blue is now."""
    return any(
        isinstance(aim, Beside) and isinstance(other, In) and aim.landmark == other.thing
        for aim in earlier
        for other in later
    )
