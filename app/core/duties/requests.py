"""What a stored request comes to on a desk, short of planning it."""

from __future__ import annotations

from collections.abc import Iterator

from app.storage.records import decode, encode
from robot.language.parser import parse
from robot.language.request import (
    Action,
    Clause,
    Gesture,
    If,
    OneOf,
    Pick,
    Repeat,
    Request,
    Shift,
    Unread,
    Unsafe,
)
from robot.planning.goal import Goal
from robot.planning.grounding import Answer, Branch, Focus, Meaning, Refusal, Unclear, ground
from robot.planning.planner import is_met
from robot.world.desk import Desk
from robot.world.things import Thing
from scheduler.duty import ArmWork
from scheduler.triggers import DutyError

LONGEST_JOB = 300  # characters; parsing more could hold the event loop up


def read_job(words: str, desk: Desk) -> Request | Unread | None:
    """None if the words are understood but ask nothing of the arm, or are too many."""
    if len(words) > LONGEST_JOB:
        return None
    parsed = parse(words, [name for thing in desk.things for name in thing.names])
    return parsed if isinstance(parsed, Unread) or is_for_the_arm(parsed) else None


def is_for_the_arm(request: Request) -> bool:
    return any(isinstance(clause, Action | OneOf | Repeat | Unsafe) for clause in _leaves(request.clauses))


def work_for(sentence: str, request: Request, *, keeps: bool, is_doubted: bool = False) -> ArmWork:
    return ArmWork(sentence, encode(request), keeps, is_doubted)


def read_work(words: str, desk: Desk, *, keeps: bool) -> ArmWork:
    """From words that stand by themselves. Raises DutyError."""
    request = read_job(words, desk)
    if request is None:
        raise DutyError("duty.invalid.no_arm_job")
    if isinstance(request, Unread):
        raise DutyError("duty.invalid.because", reason=request.reason)
    match next(_meanings(request.clauses, desk, Focus().begin(desk))):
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


def things_to_approve(request: Request, desk: Desk) -> tuple[Thing, ...]:
    """What it may move. If the desk does not show that now, as for "empty the box", it could be anything."""
    ordinary = [
        thing for thing in desk.things if thing.kind.is_movable and not (thing.fragile or thing.hazard)
    ]
    moves = tuple(each for each in _leaves(request.clauses) if isinstance(each, Action | OneOf))
    named: set[str] = set()
    for meaning in _meanings(moves, desk, Focus().begin(desk)):
        if not isinstance(meaning, Goal):
            return tuple(ordinary)
        named.update(name for aim in meaning.aims for name in aim.subjects)
    return tuple(thing for thing in ordinary if thing.id in named)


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
