"""Joins clauses: their order, conditions, corrections, and how far a "do not" reaches."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from itertools import dropwhile, filterfalse
from typing import cast

from robot.language.building.found import Found, Mismatch, builds
from robot.language.building.references import (
    IT,
    is_pronoun,
)
from robot.language.building.rewriting import fused, inheriting, prohibitions_first, subject_of
from robot.language.building.steps import Clauses, is_fixed
from robot.language.lexicon import lexicon
from robot.language.request import (
    Action,
    Amount,
    Ask,
    Check,
    Claim,
    Clause,
    Forbid,
    Gesture,
    If,
    Motion,
    Move,
    OneOf,
    Pick,
    Place,
    Recall,
    Relation,
    Remark,
    Repeat,
    Request,
    Shift,
    Talk,
    Things,
    Trait,
    Unsafe,
)
from robot.language.tokens import words_of

_RETRACTIONS = (Repeat(Recall.UNDO), Remark(Talk.NOTED))


def _clauses(found: Found, key: str) -> Clauses:
    return tuple(clause for group in found.all(key, Clauses) for clause in group)


@builds("clauses")
def chain(found: Found) -> Clauses:
    """Steps in the order said. The link "and" is the one that a "do not" may reach across."""
    clauses: list[Clause] = []
    provisos: list[Clause] = []  # "without touching…" is no "do not" that could reach the next step
    link = ""
    for key, value in found.features:
        if key in ("clauses", "elliptic"):
            provisos += filter(_is_proviso, cast(Clauses, value))
            value = tuple(filterfalse(_is_proviso, cast(Clauses, value)))
        if key == "link":
            link = cast(str, value)
        elif key == "elliptic":
            _append(clauses, _completed(cast(Clauses, value), clauses), link)
        elif key == "next_things":
            clauses.append(_likewise(clauses[-1], cast(Things, value)))
        elif key == "instead" and sum(not _is_negative(clause) for clause in clauses) > 1:
            raise Mismatch  # instead of which?
        elif key == "clauses":
            _append(clauses, cast(Clauses, value), link)
    return (*clauses, *provisos)


def _is_proviso(clause: Clause) -> bool:
    return isinstance(clause, Forbid) and clause.is_aside


def _likewise(last: Clause, things: Things) -> Move:
    """Reads "…in the box, then the blue one". After any other step, it is not clear what goes where."""
    if not (isinstance(last, Move) and last.to.landmark and is_fixed(last.to.landmark)):
        raise Mismatch
    if not all(words_of(noun) in lexicon().nouns for noun in things.nouns):
        raise Mismatch  # "…, then sing"
    return replace(last, things=things)


@builds("clauses")
def paired(found: Found) -> Clauses:
    """Two lists and "respectively"."""
    subjects, targets = found.need("things", Things), found.need("targets", Things)
    is_one_each = len(subjects.parts) == len(targets.parts) > 1 and Amount.ANY not in (
        subjects.amount,
        targets.amount,
    )
    if not is_one_each or not all(map(is_fixed, targets.parts)) or subjects.excluded or targets.excluded:
        raise Mismatch
    return tuple(
        Move(things, Place(Relation.TO, to)) for things, to in zip(subjects.parts, targets.parts, strict=True)
    )


def _is_negative(clause: Clause) -> bool:
    return isinstance(clause, Forbid) or clause == Remark(Talk.NOTED)


def _completed(fragment: Clauses, before: list[Clause]) -> Clauses:
    """Words without a verb borrow the one before them: "…and the blue cube in the bowl"."""
    if not before or not isinstance(before[-1], Move | Pick | Shift | OneOf):
        raise Mismatch
    if isinstance(fragment[0], Shift) and fragment[0].things is None:
        if not isinstance(before[-1], Shift):
            raise Mismatch
        return (replace(fragment[0], things=before[-1].things and IT), *fragment[1:])
    if isinstance(before[-1], Pick) and not is_pronoun(subject_of(fragment[0])):
        raise Mismatch  # "pick up the cube and the ball in the box" moves no ball
    return fragment


def _append(clauses: list[Clause], more: Clauses, link: str) -> None:
    if link == "none" and isinstance(clauses[-1], Ask | Check):
        raise Mismatch
    if link == "purpose" and not (isinstance(clauses[-1], Pick) and is_pronoun(subject_of(more[0]))):
        raise Mismatch  # only "pick it up to put it in the box" asks for its purpose to be carried out
    if link == "first" and not all(map(_is_negative, clauses)):
        clauses[:0] = inheriting(more, clauses)
        return
    if link == "correction":
        if len(clauses) > 1 and is_pronoun(subject_of(clauses[-1])) and not is_pronoun(subject_of(more[0])):
            raise Mismatch  # more than the last step is being taken back
        clauses[-1:] = inheriting(more, clauses[-1:])
        return
    if (
        clauses
        and link in ("and", "first", "none")
        and _is_negative(last := clauses[-1])
        and not _is_negative(more[0])
    ):
        if is_pronoun(subject_of(more[0])):
            if not all(map(_is_negative, clauses)):
                raise Mismatch  # "it" may go on from the step before the "do not"
            return  # "don't pick it up and put it in the box" forbids both
        if link == "none" or not (isinstance(last, Forbid) and last.to is None):
            raise Mismatch
    clauses += more


@builds("clauses")
def ordered(found: Found) -> Clauses:
    """Two chains with "before" or "after"."""
    earlier, later = _clauses(found, "earlier"), _clauses(found, "later")
    if any(map(_is_negative, earlier + later)):
        raise Mismatch  # "don't do this before that" sets no task
    if any(isinstance(clause, Check) for clause in earlier + later):
        raise Mismatch  # "after the box is empty" asks to wait
    if next(key for key, _ in found.features if key in ("earlier", "later")) == "later":
        earlier = inheriting(earlier, later)
    return earlier + later


@builds("clauses")
def conditional(found: Found) -> Clauses:
    then, otherwise = _clauses(found, "then"), _clauses(found, "otherwise")
    claims = found.all("claim", Claim)
    if "or" in found and "and" in found:
        raise Mismatch
    if "trailing" in found:
        claims = tuple(_looking_back(claim, then[-1]) for claim in claims)
    needs_all = "or" not in found
    if "answer_is_no" in found and any(claim.is_negated for claim in claims):
        raise Mismatch  # what "if not" denies after a negative question is anyone's guess
    if "unless" in found or "answer_is_no" in found:
        claims = tuple(replace(claim, is_negated=not claim.is_negated) for claim in claims)
        needs_all = not needs_all
    otherwise = inheriting(otherwise, then)
    return (If(claims, _finished(then), _finished(otherwise), needs_all or len(claims) == 1),)


def _looking_back(claim: Claim, clause: Clause) -> Claim:
    """Fills in "it" and "there" in "put the cube in the box if it is empty", as the claim is judged first."""
    if isinstance(clause, OneOf):
        clause = clause.readings[0]
    to = clause.to if isinstance(clause, Move) else None
    landmark = to and to.landmark
    like = claim.like
    if like and to and like.places in ((Place(Relation.THERE),), (Place(Relation.IN, IT),)):
        claim = replace(claim, like=replace(like, places=(to,)))
    if is_pronoun(claim.things):
        is_about_landmark = like is not None and Trait.EMPTY in like.traits and landmark
        return replace(claim, things=(landmark if is_about_landmark else subject_of(clause)) or claim.things)
    if landmark:
        places = (
            replace(at, landmark=landmark) if is_pronoun(at.landmark) else at for at in claim.things.places
        )
        return replace(claim, things=replace(claim.things, places=tuple(places)))
    return claim


def _finished(clauses: Iterable[Clause]) -> Clauses:
    return prohibitions_first(fused(clauses))


def request_from(found: Found) -> Request:
    clauses = _clauses(found, "clauses") + found.all("clause", Remark)
    dangers = list(_dangers(clauses))
    if dangers and not all(map(_stands_alone, clauses)):
        return Request((dangers[0],))  # "pick it up and throw it" picks nothing up
    if turning := [
        each for each in clauses if isinstance(each, Gesture) and each.motion is Motion.TURN_THING
    ]:
        return Request((turning[0],))  # nor does "pick it up and turn it over"
    after_an_action = dropwhile(lambda clause: not isinstance(clause, Action | OneOf | If), clauses)
    if any(clause in _RETRACTIONS for clause in after_an_action):
        raise Mismatch  # taken back in the same breath, wholly or in part
    tasks = [each for each in clauses if not (isinstance(each, Remark) and each.talk is not Talk.NOTED)]
    return Request(_finished(tasks or clauses[-1:]))


def _stands_alone(clause: Clause) -> bool:
    """Whether it makes sense whatever becomes of the other clauses."""
    if isinstance(clause, Move):
        return not is_pronoun(clause.things) and not is_pronoun(clause.to.landmark)
    return isinstance(clause, Unsafe | Forbid)


def _dangers(clauses: Clauses) -> Iterable[Unsafe]:
    for clause in clauses:
        if isinstance(clause, Unsafe):
            yield clause
        elif isinstance(clause, If):
            yield from _dangers(clause.then + clause.otherwise)
