"""Turns what was done into a request that means the same outside the conversation it came from."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from robot.arm.kinematics import Part
from robot.language import request as said
from robot.language.naming import name_of
from robot.language.parser import parse
from robot.language.request import Clause, Direction, Order, Pattern, Place, Relation, Request, Things
from robot.phrase import Language
from robot.planning.goal import Aim, Goal, GoHome, MoveHand, PointAt, SetGripper, ShowTip, TurnPart, Wave
from robot.planning.grounding import Branch, Focus, ground
from robot.world.desk import Desk
from robot.world.facts import At, Beside, Held, In, On, OnDesk, Row, Tower

_AXES = (
    (Direction.FORWARD, Direction.BACKWARD),
    (Direction.RIGHT, Direction.LEFT),
    (Direction.UP, Direction.DOWN),
)


def standing_alone(request: Request, goals: Sequence[Goal], desk: Desk, focus: Focus) -> Request:
    """The request itself, if it needs no context. "Put it there" gives way to the goals that it led to."""
    if not goals:
        return request
    empty_handed = replace(desk, held=None)  # "it" may also mean what is in the hand
    afresh = _meanings(request, empty_handed, Focus().begin(empty_handed))
    if _meanings(request, desk, focus) == afresh:
        return request
    return Request(tuple(clause for goal in goals for aim in goal.aims for clause in _clauses(aim, desk)))


def _meanings(request: Request, desk: Desk, focus: Focus) -> list[object]:
    meanings: list[object] = []
    clauses = request.clauses
    while clauses:
        meaning, focus = ground(clauses[0], desk, focus)
        clauses = (*(meaning.clauses if isinstance(meaning, Branch) else ()), *clauses[1:])
        meanings.append(meaning.aims if isinstance(meaning, Goal) else type(meaning))
    return meanings


def _reference(thing_id: str, desk: Desk) -> Things:
    """The reference that a person would make, so that it also works on another desk."""
    thing = desk[thing_id]
    match parse(f"pick up {name_of(thing, Language.ENGLISH, desk)}", thing.names):
        case Request(clauses=(said.Pick(things),)):
            return things
    return Things(nouns=(thing.kind,), color=thing.color)


def _clauses(aim: Aim, desk: Desk) -> list[Clause]:
    def the(thing_id: str) -> Things:
        return _reference(thing_id, desk)

    match aim:
        case In():
            return [said.Move(the(aim.thing), Place(Relation.IN, the(aim.container)))]
        case On():
            return [said.Move(the(aim.thing), Place(Relation.ON, the(aim.base)))]
        case OnDesk():
            return [said.Move(the(aim.thing), Place(Relation.DESK))]
        case Beside():
            relation = Relation[aim.side.name] if aim.side else Relation.BESIDE
            return [said.Move(the(aim.thing), Place(relation, the(aim.landmark)))]
        case At():
            return [said.Move(the(aim.thing), Place(Relation.AT, point=(aim.x, aim.y)))]
        case Held():
            return [said.Pick(the(aim.thing))]
        case Tower() | Row():
            pattern = Pattern.TOWER if isinstance(aim, Tower) else Pattern.ROW
            things = Things(parts=tuple(map(the, aim.subjects)))
            return [said.Arrange(pattern, things, Order.AS_SAID if aim.ordered else None)]
        case PointAt():
            return [said.Gesture(said.Motion.POINT, the(aim.thing))]
        case Wave():
            return [said.Gesture(said.Motion.WAVE)]
        case GoHome():
            return [said.Gesture(said.Motion.HOME)]
        case SetGripper():
            return [said.Gesture(said.Motion.OPEN if aim.is_open else said.Motion.CLOSE)]
        case TurnPart():
            motion = said.Motion.TURN_BASE if aim.part is Part.BASE else said.Motion.TURN_WRIST
            return [said.Gesture(motion, degrees=round(math.degrees(aim.angle), 6))]
        case ShowTip():
            return [said.Gesture(said.Motion.SHOW_TIP, point=aim.point)]
        case MoveHand():
            shifts = zip(_AXES, (aim.dx, aim.dy, aim.dz), strict=True)
            return [said.Shift(None, ways[step < 0], abs(step)) for ways, step in shifts if step]
