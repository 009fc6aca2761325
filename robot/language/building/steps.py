"""Builds one step with its afterthoughts: exceptions, corrections, repeats and an order."""

from __future__ import annotations

from dataclasses import replace
from typing import cast

from robot.language.building.found import Found, Mismatch, builds
from robot.language.building.references import (
    corrected,
    is_denied,
    is_headless,
    is_pronoun,
    located,
    whole_number,
)
from robot.language.building.rewriting import inheriting, subject_of, with_subject
from robot.language.lexicon import lexicon
from robot.language.request import (
    Amount,
    Clause,
    Forbid,
    Move,
    Pick,
    Place,
    Relation,
    Shift,
    Things,
)
from robot.language.tokens import words_of

Clauses = tuple[Clause, ...]

MOST_TIMES = 20
_FIXED_KINDS = frozenset({"box", "bowl", "tray", "pad"})


@builds("clauses")
def step(found: Found) -> Clauses:
    """One clause, with what may be tacked on to it."""
    clause = cast(Clause, found.need("clause", object))
    if (topic := found.one("topic", Things)) is not None:
        if not is_pronoun(subject_of(clause)):
            raise Mismatch
        (clause,) = inheriting([clause], [Pick(replace(topic, is_sought="seeking" in found))])
    if (amendment := found.one("amendment", object)) is not None:
        if isinstance(amendment, Things) and is_denied(amendment, subject_of(clause), found):
            raise Mismatch
        clause = _amended(clause, amendment)
    if (excluded := found.one("excluded", Things)) is not None:
        clause = _without(clause, excluded)
    if (rejected := found.one("rejected", Things)) is not None:
        clause = _without(clause, rejected)
    if "of_a_move" in found and not isinstance(clause, Move):
        raise Mismatch
    if not all(_goes_elsewhere(clause, place) for place in found.all("elsewhere", Place)):
        raise Mismatch  # "…in the box, no, not there"
    if isinstance(clause, Move) and ("in_turn" in found or "of_a_move" in found):
        clause = _in_turn(clause, found.one("leader", Things), found.one("trailer", Things))
    times = whole_number(found, "times")
    if times is not None and not 0 < times <= MOST_TIMES:
        raise Mismatch
    detours = tuple(_detour(clause, excluded, place) for place in found.all("detour", Place))
    provisos = tuple(replace(each, is_aside=True) for each in found.all("proviso", Forbid))
    return (clause,) * (times or 1) + detours + provisos


def _detour(clause: Clause, excluded: Things | None, to: Place) -> Move:
    """Where the exception goes, in "…except the red one, which goes in the bowl"."""
    group = subject_of(clause)
    if group is None or group.amount is not Amount.ALL or excluded is None:
        raise Mismatch
    return Move(corrected(group, excluded), to)


def _goes_elsewhere(clause: Clause, unwanted: Place) -> bool:
    is_pointed_at = unwanted.relation is Relation.THERE or (unwanted.landmark and unwanted.landmark.pointer)
    if not isinstance(clause, Move) or is_pointed_at:
        return False
    if clause.to.landmark != unwanted.landmark:
        return True
    relations = {clause.to.relation, unwanted.relation}
    return len(relations) > 1 and Relation.TO not in relations


def _in_turn(move: Move, leader: Things | None, trailer: Things | None) -> Move:
    """A move with "in that order", "starting with the blue one" or "the red one last"."""
    things = move.things
    if leader or trailer:
        first, last = ((_one_of(things, each),) if each else () for each in (leader, trailer))
        rest = replace(things, excluded=things.excluded + last)
        things = Things(parts=(*first, rest, *last), amount=Amount.ALL, said=things.said)
    return replace(move, things=things, is_ordered=bool(things.parts))


def _one_of(group: Things, member: Things) -> Things:
    member = corrected(group, member)
    is_plain_group = group.amount is Amount.ALL and not (group.color or group.parts or group.count)
    if not is_plain_group or group.excluded or group.nouns not in (member.nouns, ("thing",)):
        raise Mismatch
    return located(member, *group.places)


def _without(clause: Clause, unwanted: Things) -> Clause:
    """A clause with a late exception: "…, not the red one", "…, not the bowl"."""
    if isinstance(clause, Move) and (landmark := clause.to.landmark) and is_fixed(unwanted):
        return replace(clause, to=replace(clause.to, landmark=replace(landmark, excluded=(unwanted,))))
    if (subject := subject_of(clause)) is None:
        raise Mismatch
    return with_subject(clause, replace(subject, excluded=(*subject.excluded, unwanted)))


def _amended(clause: Clause, amendment: object) -> Clause:
    """A clause with a part taken back: "…in the box, no, the bowl"."""
    match clause, amendment:
        case Move(), Place():
            return replace(clause, to=amendment)
        case Move(things, Place(landmark=Things() as landmark)), Things():
            if is_fixed(amendment):
                return replace(clause, to=replace(clause.to, landmark=amendment))
            if is_fixed(landmark) and not (is_headless(amendment) and (landmark.color or landmark.ranks)):
                return replace(clause, things=corrected(things, amendment))
        case Shift(things=Things() as things), Things():
            return replace(clause, things=corrected(things, amendment))
        case Shift(), float():
            return replace(clause, distance=amendment)
        case Shift(), Shift():
            return replace(amendment, things=clause.things, distance=amendment.distance or clause.distance)
    raise Mismatch


def is_fixed(things: Things) -> bool:
    nouns = (lexicon().nouns.get(words_of(noun)) for noun in things.nouns)
    return any(noun and noun.kinds and noun.kinds <= _FIXED_KINDS for noun in nouns)
