"""Judges claims about the desk, and answers questions."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from robot.language.request import Amount, Ask, Claim, Pointer, Relation, Things, Topic, Trait
from robot.phrase import Phrase
from robot.planning.grounding.binder import Binder
from robot.planning.grounding.doubts import require_known_nouns
from robot.planning.grounding.focus import Role
from robot.planning.grounding.hidden import basis_of, blind_spots, nothing_under, require_looked_under
from robot.planning.grounding.meanings import Answer, answer, impossible
from robot.planning.grounding.preferences import Setting
from robot.planning.grounding.relations import MIDDLE, load_of
from robot.world.desk import Desk
from robot.world.things import Kind, Thing

CM = 100  # in a metre
MOST_DESCRIBED = 4
MOST_LISTED = 24
OFF_CENTRE = 0.05  # m from the middle at which a thing is said to be on one side


@dataclass(frozen=True)
class Finding:
    is_true: bool
    evidence: tuple[Phrase, ...]


def judge(binder: Binder, claim: Claim) -> Finding:
    things, like = claim.things, claim.like
    setting = Setting(Role.HOLDER if like and Trait.EMPTY in like.traits and things.pointer else Role.TOPIC)
    is_search = things.amount is Amount.ANY or (like is None and things.pointer is None and not things.parts)
    subjects = binder.candidates(things, setting) if is_search else binder.bind(things, setting)
    fitting = subjects
    if like is not None:
        require_known_nouns(like, binder.desk)
        is_description = bool(like.nouns or like.ranks)
        among = None if like.ranks else tuple(subjects)
        partners = () if is_description or is_search else tuple(subjects)
        alike = (
            binder.candidates(like, Setting(Role.TOPIC, partners, among))
            if is_description
            else binder.having(like, subjects)
        )
        fitting = [thing for thing in subjects if thing in alike]
    if claim.at_least is not None or claim.at_most is not None:
        is_true = (
            (claim.at_least or 0) <= len(fitting) <= (math.inf if claim.at_most is None else claim.at_most)
        )
    else:
        is_true = len(fitting) >= (things.count or 1) if is_search else len(fitting) == len(subjects)
    shown = fitting if is_search else [thing for thing in subjects if thing not in fitting] or subjects
    desk = binder.desk
    if like is not None and Trait.EMPTY in like.traits:
        require_looked_under(fitting, desk)
    elif is_search and not fitting:
        require_looked_under(_covers_in(binder, things, like), desk)
    binder.focus = binder.focus.mentioning(fitting if is_search else subjects)
    is_open = (
        is_search
        and (not fitting or claim.at_most is not None)
        and not (like and (like.places or like.pointer))
    )
    caveats = (*_bases(shown, desk), *(blind_spots(things, desk) if is_open else ()))
    return Finding(is_true != claim.is_negated, (*_evidence(shown, claim, desk), *caveats))


def _covers_in(binder: Binder, *descriptions: Things | None) -> list[Thing]:
    """The covers that they speak of things being under."""
    places = (place for each in descriptions if each for place in each.places)
    landmarks = (each.landmark for each in places if each.relation in (Relation.UNDER, Relation.IN))
    found = (thing for each in landmarks if each for thing in binder.candidates(each, Setting(Role.LANDMARK)))
    return [thing for thing in found if thing.kind is Kind.COVER]


def _bases(things: Sequence[Thing], desk: Desk) -> tuple[Phrase, ...]:
    return tuple(phrase for thing in things for phrase in basis_of(thing, desk))[:MOST_DESCRIBED]


def _evidence(things: Sequence[Thing], claim: Claim, desk: Desk) -> tuple[Phrase, ...]:
    like = claim.like or Things()
    if not things:
        if like.pointer is Pointer.HELD:
            return (_holding(desk),)
        return (Phrase("answer.none_there" if like.places or claim.things.places else "answer.none"),)
    if len(things) > MOST_DESCRIBED:
        return (_listing(things),)
    if Trait.EMPTY in like.traits:
        covers = [thing for thing in things if thing.kind is Kind.COVER and not load_of(thing, desk)]
        loads = (describe_load(thing, desk) for thing in things if thing not in covers)
        return (*loads, *(each for cover in covers for each in _under(cover, desk.things, desk)))
    if like.traits:
        return ()
    if like.color:
        return tuple(map(_color, things))
    if like.ranks or any(place.relation in (Relation.BIGGER, Relation.SMALLER) for place in like.places):
        return tuple(map(_size, things))
    return tuple(whereabouts(thing, desk) for thing in things)


def ask(binder: Binder, clause: Ask) -> Answer:
    things, desk = clause.things, binder.desk
    if things.pointer is Pointer.HELD and clause.topic is Topic.WHICH:
        binder.focus = binder.focus.mentioning([desk[desk.held]] if desk.held else [])
        return Answer((_holding(desk),))
    if clause.topic in (Topic.WHICH, Topic.COUNT):
        return _inventory(binder, clause)
    several = (
        replace(things, amount=Amount.ALL) if clause.topic is Topic.WHERE and not things.ranks else things
    )
    found = binder.bind(
        several if binder.candidates(several, Setting(Role.TOPIC)) else things, Setting(Role.TOPIC)
    )
    binder.focus = binder.focus.about(found) if things.is_sought else binder.focus.mentioning(found)
    match clause.topic:
        case Topic.DISTANCE:
            if len(found) != 2:
                raise impossible("two_ends")
            return answer("distance", things=tuple(found), cm=math.dist(found[0].xy, found[1].xy) * CM)
        case Topic.COLOR:
            return Answer(tuple(map(_color, found[:MOST_LISTED])))
        case Topic.SIZE:
            return Answer(tuple(map(_size, found[:MOST_LISTED])))
    return Answer(
        tuple(
            each
            for thing in found[:MOST_LISTED]
            for each in (whereabouts(thing, desk), *basis_of(thing, desk))
        )
    )


def _inventory(binder: Binder, clause: Ask) -> Answer:
    things = clause.things
    require_known_nouns(things, binder.desk)
    places = tuple(place for place in things.places if place.relation is not Relation.DESK)
    things = replace(things, places=places)
    if clause.topic is Topic.WHICH and things.nouns == ("thing",) and not things.ranks:
        things = replace(things, nouns=())  # "what is there" takes in boxes and pads too
    desk, found = binder.desk, binder.candidates(things, Setting(Role.TOPIC))
    covers = _covers_in(binder, things)
    binder.focus = binder.focus.mentioning(found)
    if not found:
        require_looked_under(covers, desk)
    if covers and clause.topic is Topic.WHICH and not things.ranks and (found or not things.nouns):
        return Answer(tuple(each for cover in covers for each in _under(cover, found, desk)))
    said = _listed(clause, found, is_placed=bool(places))
    return Answer((*said.phrases, *_bases(found, desk), *blind_spots(things, desk)))


def _under(cover: Thing, found: Sequence[Thing], desk: Desk) -> tuple[Phrase, ...]:
    if there := tuple(thing for thing in desk.under(cover) if thing in found):
        return (Phrase("memory.under", cover=cover, things=there), *_bases(there, desk))
    if cover.id in desk.recollection.unopened:
        return (Phrase("memory.never_looked", covers=(cover,)),)
    return () if desk.under(cover) else (nothing_under(cover, desk),)


def _listed(clause: Ask, found: Sequence[Thing], *, is_placed: bool) -> Answer:
    if not found:
        return answer("zero" if clause.topic is Topic.COUNT else "nothing_there" if is_placed else "none")
    if clause.topic is Topic.COUNT and len(found) <= MOST_LISTED:
        return answer("count", count=len(found), things=tuple(found))
    return answer("it_is", things=tuple(found)) if clause.things.ranks else Answer((_listing(found),))


def _listing(things: Sequence[Thing]) -> Phrase:
    if len(things) > MOST_LISTED:
        return Phrase("answer.many", count=len(things))
    return Phrase("answer.listing", things=tuple(things))


def _holding(desk: Desk) -> Phrase:
    return (
        Phrase("answer.hand_empty") if desk.held is None else Phrase("answer.holding", thing=desk[desk.held])
    )


def _color(thing: Thing) -> Phrase:
    return Phrase("answer.color", thing=thing, color=Phrase(f"language.color.{thing.color}"))


def _size(thing: Thing) -> Phrase:
    length, width, height = (extent * CM for extent in thing.extents)
    return Phrase("answer.size", thing=thing, length=length, width=width, height=height)


def describe_load(thing: Thing, desk: Desk) -> Phrase:
    load = tuple(load_of(thing, desk))
    key = (
        ("contains" if load else "is_empty") if thing.kind.is_container else ("bears" if load else "is_clear")
    )
    return Phrase(f"answer.{key}", thing=thing, **({"things": load} if load else {}))


def whereabouts(thing: Thing, desk: Desk) -> Phrase:
    if thing.id == desk.held:
        return _holding(desk)
    for key, other in (
        ("under", desk.cover_of(thing)),
        ("on", desk.base_of(thing)),
        ("in", desk.container_of(thing)),
    ):
        if other is not None:
            return Phrase(f"answer.where.{key}", thing=thing, other=other)
    across = thing.xy[1] - MIDDLE[1]
    side = "middle" if abs(across) < OFF_CENTRE else "left" if across < 0 else "right"
    return Phrase(f"answer.where.{side}", thing=thing)
