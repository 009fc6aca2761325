"""What a stored request comes to on a desk, short of planning it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from app.core.watching.desk_events import could_concern, with_example
from app.storage.records import decode, encode
from robot.language.parser import parse
from robot.language.request import (
    Action,
    Arrange,
    Clause,
    Gesture,
    If,
    Move,
    OneOf,
    Pattern,
    Pick,
    Relation,
    Repeat,
    Request,
    Shift,
    Unread,
    Unsafe,
)
from robot.planning.goal import Goal
from robot.planning.grounding import Answer, Branch, Focus, Meaning, Refusal, Unclear, ground
from robot.planning.grounding.binder import Binder
from robot.planning.grounding.focus import Role
from robot.planning.grounding.meanings import NoGoal
from robot.planning.grounding.preferences import Setting
from robot.planning.grounding.seeking import sought_in
from robot.planning.planner import is_met
from robot.world.desk import Desk
from robot.world.things import Thing
from scheduler.duty import ArmWork
from scheduler.triggers import DeskEvent, DutyError, Trigger

LONGEST_JOB = 300  # characters; parsing more could hold the event loop up
_OF_A_PLACE = (Pattern.CLEAR, Pattern.UNSTACK)  # "empty the box" names no thing that it moves


def read_job(words: str, desk: Desk) -> Request | Unread | None:
    """None if the words are understood but ask nothing of the arm, or are too many."""
    if len(words) > LONGEST_JOB:
        return None
    parsed = parse(words, [name for thing in desk.things for name in thing.names])
    return parsed if isinstance(parsed, Unread) or is_for_the_arm(parsed) else None


def is_for_the_arm(request: Request) -> bool:
    return any(
        isinstance(each, Action | OneOf | Repeat | Unsafe) or sought_in(each)
        for each in _leaves(request.clauses)
    )


def work_for(sentence: str, request: Request, *, keeps: bool, is_doubted: bool = False) -> ArmWork:
    return ArmWork(sentence, encode(request), keeps, is_doubted)


def read_work(words: str, desk: Desk, *, keeps: bool, trigger: Trigger | None = None) -> ArmWork:
    """From words that stand by themselves. Raises DutyError."""
    request = read_job(words, desk)
    if request is None:
        raise DutyError("duty.invalid.no_arm_job")
    if isinstance(request, Unread):
        raise DutyError("duty.invalid.because", reason=request.reason)
    focus = Focus().begin(desk)
    if isinstance(trigger, DeskEvent):
        focus = with_example(trigger, desk, focus)
    match next(_meanings(request.clauses, desk, focus)):
        case Unclear(question=reason) | Refusal(reason):
            raise DutyError("duty.invalid.because", reason=reason)
    if keeps and not is_a_state(request):
        raise DutyError("duty.invalid.not_a_state")
    return work_for(words, request, keeps=keeps)


def is_a_state(request: Request) -> bool:
    """A wave or a step to the left is never so already, and could not be kept."""
    return not any(isinstance(each, Pick | Shift | Gesture | Repeat) for each in _leaves(request.clauses))


def request_of(work: ArmWork) -> Request:
    return decode(Request, work.request)


def has_work(request: Request, desk: Desk, focus: Focus) -> bool:
    """False if all of it is already so, or its condition is false."""
    for meaning in _meanings(request.clauses, desk, focus):
        is_so = isinstance(meaning, Goal) and all(is_met(aim, desk) for aim in meaning.aims)
        if not (is_so or isinstance(meaning, Answer | Branch)):
            return True
    return False


def things_to_approve(request: Request, trigger: Trigger, desk: Desk) -> tuple[Thing, ...]:
    """What it may move, whichever way its conditions turn out."""
    focus = (
        Focus().begin(desk).mentioning(could_concern(trigger, desk) if isinstance(trigger, DeskEvent) else ())
    )
    named = set(_subjects(request.clauses, desk, focus))
    ordinary = (each for each in desk.things if each.kind.is_movable and not (each.fragile or each.hazard))
    return tuple(thing for thing in ordinary if thing.id in named)


def _subjects(clauses: tuple[Clause, ...], desk: Desk, focus: Focus) -> Iterator[str]:
    for clause in clauses:
        meaning, after = ground(clause, desk, focus)
        if isinstance(clause, If):
            yield from _subjects(clause.then, desk, after)
            yield from _subjects(clause.otherwise, desk, after)
        elif isinstance(meaning, Goal) and not _tidies(clause):
            yield from (name for aim in meaning.aims for name in aim.subjects)
        elif isinstance(clause, Move | Pick | Shift | Arrange | OneOf):
            for reading in clause.readings if isinstance(clause, OneOf) else (clause,):
                yield from (thing.id for thing in _could_move(reading, desk, focus))
        focus = after


def _tidies(clause: Clause) -> bool:
    """Its goal leaves out what is tidy now, which may not be so when it runs."""
    return isinstance(clause, Move) and clause.to.relation is Relation.AWAY


def _could_move(clause: Move | Pick | Shift | Arrange, desk: Desk, focus: Focus) -> Sequence[Thing]:
    """Where the present desk does not tell: all that its words fit, wherever those things may be by then."""
    if isinstance(clause, Arrange) and (clause.things is None or clause.pattern in _OF_A_PLACE):
        return desk.things
    if clause.things is None:
        return ()
    try:
        return Binder(desk, focus).candidates(replace(clause.things, places=()), Setting(Role.MOVED))
    except NoGoal:  # an "it" that only its trigger will settle
        return desk.things if clause.things.pointer else ()


def _meanings(clauses: tuple[Clause, ...], desk: Desk, focus: Focus) -> Iterator[Meaning]:
    while clauses:
        meaning, focus = ground(clauses[0], desk, focus)
        clauses = (*(meaning.clauses if isinstance(meaning, Branch) else ()), *clauses[1:])
        yield meaning


def _leaves(clauses: tuple[Clause, ...]) -> Iterator[Clause]:
    for clause in clauses:
        if isinstance(clause, If):
            yield from _leaves(clause.then + clause.otherwise)
        else:
            yield clause
