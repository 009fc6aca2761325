"""Rewrites a list of clauses into the form in which it is best carried out."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from robot.language.building.references import EVERYTHING, IT, is_pronoun, located
from robot.language.request import (
    Action,
    Amount,
    Arrange,
    Check,
    Clause,
    Forbid,
    Gesture,
    Motion,
    Move,
    OneOf,
    Pick,
    Place,
    Relation,
    Shift,
    Things,
)

_RELEASES = (Move(IT, Place(Relation.DOWN)), Gesture(Motion.OPEN))


def subject_of(clause: Clause) -> Things | None:
    if isinstance(clause, OneOf):
        return clause.readings[0].things
    return clause.things if isinstance(clause, Action | Forbid) else None


def with_subject(clause: Clause, things: Things) -> Clause:
    if isinstance(clause, OneOf):
        subject = subject_of(clause)
        readings = tuple(replace(each, things=things) for each in clause.readings if each.things == subject)
        return OneOf(readings) if len(readings) > 1 else readings[0]
    return replace(clause, things=things) if isinstance(clause, Action | Forbid) else clause


def _standing_for(pronoun: Things, things: Things) -> Things:
    return replace(located(things, *pronoun.places), excluded=things.excluded + pronoun.excluded)


def inheriting(clauses: Sequence[Clause], said_before: Sequence[Clause]) -> tuple[Clause, ...]:
    """Spells out a leading "it" that refers to clauses which will not have happened."""
    topics = (each.claim.things if isinstance(each, Check) else subject_of(each) for each in said_before)
    meant = next((things for things in reversed(list(topics)) if things not in (None, IT)), None)
    if clauses and meant and (pronoun := subject_of(clauses[0])) and is_pronoun(pronoun):
        return (with_subject(clauses[0], _standing_for(pronoun, meant)), *clauses[1:])
    return tuple(clauses)


def fused(clauses: Iterable[Clause]) -> list[Clause]:
    """Makes one placement of "pick it up, carry it over the box and let go"."""
    result: list[Clause] = []
    for clause in clauses:
        while result and (both := _as_one(result[-1], clause)) is not None:
            result.pop()
            clause = both
        result.append(clause)
    return result


def _refers_back(things: Things, earlier: Things | None) -> bool:
    """Whether it is "it", or "the cube" after "the red cube"."""
    if is_pronoun(things):
        return things.count is None
    return (
        earlier is not None
        and things == Things(nouns=earlier.nouns[-1:])
        and earlier.amount is not Amount.ALL
    )


def _as_one(first: Clause, second: Clause) -> Clause | None:
    subject = subject_of(second)
    goes_on = subject is not None and _refers_back(subject, subject_of(first))
    match first, second:
        case Gesture(Motion.OPEN), Pick():
            return second
        case Pick(), Gesture(Motion.CLOSE):
            return first
        case Pick(things), Gesture(Motion.APPROACH, Things() as landmark):
            return Move(things, Place(Relation.OVER, landmark))
        case Gesture(Motion.APPROACH, Things() as things), Pick() if goes_on or things == subject:
            return Pick(things)
        case Move(_, to), _ if second in _RELEASES:
            return (
                replace(first, to=replace(to, relation=Relation.ON))
                if to.relation is Relation.OVER
                else first
            )
        case Move(things, Place(Relation.OVER | Relation.TO, landmark)), Move(_, to) if goes_on:
            is_same_place = to.relation is Relation.THERE or to.landmark in (IT, landmark)
            if is_same_place:
                relation = Relation.TO if to.relation is Relation.THERE else to.relation
                return Move(things, replace(to, relation=relation, landmark=landmark))
        case Move(things, Place(Relation.AWAY)), Move() if things == subject == EVERYTHING:
            return second  # "tidy up and put everything in the bowl"
        case Pick(), Move(to=Place(Relation.DOWN | Relation.BACK)):
            return None  # the lifting is the whole point
        case Pick(things), Move(to=Place(Relation.DESK)) if things.amount is Amount.THE:
            return None
        case (
            (Pick(things) | Move(things, Place(Relation.OUT))),
            (Move() | OneOf() | Arrange() | Shift() | Pick()),
        ):
            if subject is not None and (goes_on or subject == things):
                return with_subject(second, _standing_for(subject, things) if goes_on else things)
    return None


def prohibitions_first(clauses: Sequence[Clause]) -> tuple[Clause, ...]:
    """A prohibition binds the whole sentence, wherever in it it stands."""
    prohibitions: list[Clause] = []
    rest: list[Clause] = []
    for clause in clauses:
        if not isinstance(clause, Forbid):
            rest.append(clause)
        elif not rest:
            prohibitions.append(clause)
        else:
            prohibitions += inheriting([replace(clause, is_aside=True)], rest)
    return (*prohibitions, *rest)
