"""Clauses that lean on what was done before: "again", "the same with", "a bit further", "undo"."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from robot.language.request import (
    Action,
    Ask,
    Check,
    Direction,
    Forbid,
    Gesture,
    Recall,
    Repeat,
    Shift,
    Things,
)
from robot.planning.goal import Goal
from robot.planning.grounding.binder import Binder
from robot.planning.grounding.focus import Deed, Ids, Role
from robot.planning.grounding.meanings import Branch, impossible, refusal

A_BIT = 0.02  # m
A_BIT_ROUND = 10.0  # degrees
_OPPOSITES = (
    (Direction.LEFT, Direction.RIGHT),
    (Direction.FORWARD, Direction.BACKWARD),
    (Direction.UP, Direction.DOWN),
    (Direction.TOWARDS, Direction.AWAY),
)
_OPPOSITE = {one: other for pair in _OPPOSITES for one, other in (pair, pair[::-1])}


def repeat(binder: Binder, clause: Repeat) -> Goal | Branch:
    if clause.recall is Recall.UNDO:
        return _undoing(binder)
    match binder.focus.said_since, clause.things:
        case Forbid() as said, Things() as things:
            return Branch((replace(said, things=things, is_aside=False),))
        case Ask() as said, Things() as things if clause.recall is Recall.LIKEWISE:
            return Branch((replace(said, things=replace(things, places=said.things.places)),))
        case Check(claim), Things() as things if clause.recall is Recall.LIKEWISE:
            return Branch((Check(replace(claim, things=things)),))
    deeds = binder.focus.deeds
    if not deeds:
        raise impossible("nothing_to_repeat")
    if clause.recall in (Recall.FURTHER, Recall.LESS):
        clauses: list[Action] = [_nudged(deeds[-1].clause, clause)]
    elif clause.things is not None:
        clauses = _with_other_things(deeds, clause.things)
    else:
        clauses = [deed.clause for deed in deeds]
    bindings = [each for deed in deeds for each in deed.bindings.items()]
    recalled = {
        (things, role): ids
        for (things, role), ids in bindings
        if not (clause.things is not None and role is Role.MOVED)
        and not (things.is_other and role is Role.MOVED)
        if all(
            other == ids for key, other in bindings if key == (things, role)
        )  # "it" may have meant two things
    }
    binder.focus = replace(binder.focus, recalled=recalled, has_deeds=False)
    return Branch(tuple(clauses))


def _nudged(last: Action, clause: Repeat) -> Shift | Gesture:
    if isinstance(last, Gesture) and last.degrees and clause.distance in (None, A_BIT):
        onwards = math.copysign(A_BIT_ROUND, last.degrees)
        return replace(last, degrees=onwards if clause.recall is Recall.FURTHER else -onwards)
    if not isinstance(last, Shift):
        raise impossible("no_direction")
    direction = last.direction if clause.recall is Recall.FURTHER else _OPPOSITE[last.direction]
    return replace(last, direction=direction, distance=A_BIT if clause.distance is None else clause.distance)


def _subjects_of(deed: Deed) -> Ids | None:
    return None if deed.clause.things is None else deed.bindings.get((deed.clause.things, Role.MOVED))


def _with_other_things(deeds: Sequence[Deed], things: Things) -> list[Action]:
    """All that was last done to one subject, for another."""
    with_subject = [deed for deed in deeds if deed.clause.things is not None]
    if not with_subject:
        raise impossible("nothing_to_repeat")
    last = with_subject[-1]
    alike = [
        deed
        for deed in with_subject
        if deed is last or (_subjects_of(last) and _subjects_of(deed) == _subjects_of(last))
    ]
    return [replace(deed.clause, things=things) for deed in alike]


def _undoing(binder: Binder) -> Goal:
    focus = binder.focus
    if not focus.undoing:
        raise impossible("nothing_to_undo")
    things = [binder.desk[fact.thing] for fact in focus.undoing]
    if forbidden := tuple(thing for thing in things if thing.id in focus.untouchable):
        raise refusal("forbidden", things=forbidden)
    binder.focus = replace(
        focus.mentioning(things), handled=focus.handled - {thing.id for thing in things}, deeds=()
    )
    return Goal(focus.undoing, keep_off=focus.untouchable)
