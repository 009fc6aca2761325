"""Decides whether a clause calls for a search, and when that has found what it was for."""

from __future__ import annotations

from dataclasses import replace

from robot.language.building.rewriting import subject_of
from robot.language.request import Amount, Ask, Clause, Relation, Things
from robot.planning.grounding.binder import Binder
from robot.planning.grounding.focus import Focus, Role
from robot.planning.grounding.hidden import kinds_of, liftable, without_places
from robot.planning.grounding.meanings import NoGoal, Seek
from robot.planning.grounding.preferences import Setting
from robot.world.desk import Desk
from robot.world.things import COLORS, Kind, Thing

_STAND_IN = "sought/"  # no thing's id has a slash
_STAND_IN_SIZE = 0.02  # m
_ANYWHERE = (0.2, 0.0)


def sought_in(clause: Clause) -> Things | None:
    things = clause.things if isinstance(clause, Ask) else subject_of(clause)
    return things if things is not None and things.is_sought else None


def search_for(binder: Binder, clause: Clause) -> Seek | None:
    """Only what the user asked to have found, and is not in plain sight."""
    desk, focus = binder.desk, binder.focus
    if not liftable(desk):
        return None
    for things in (*focus.sought, sought_in(clause)):
        if things is None or things in focus.searched:
            continue
        covers = covers_named(binder, things)
        if covers == []:
            continue  # under something that hides nothing
        wanted = without_places(things)
        is_anything = wanted.nouns in ((), ("thing",)) and not (
            wanted.color or wanted.parts or wanted.pointer
        )
        ids = covers and tuple(cover.id for cover in covers)
        if is_anything and ids:
            return Seek(things, None, ids)
        if kinds_of(wanted) and not is_found(wanted, desk, focus):
            return Seek(things, wanted, ids or None)
    return None


def covers_named(binder: Binder, things: Things) -> list[Thing] | None:
    """The covers that the things are said to be under. None if they are not said to be under anything."""
    landmarks = [each.landmark for each in things.places if each.relation is Relation.UNDER and each.landmark]
    if not landmarks:
        return None
    return [each for each in binder.bind(landmarks[0], Setting(Role.LANDMARK)) if each.kind is Kind.COVER]


def fitting(wanted: Things, desk: Desk, focus: Focus) -> list[Thing]:
    """In sight or remembered."""
    try:
        return Binder(desk, focus).candidates(wanted, Setting(Role.TOPIC))
    except NoGoal:
        return []


def is_found(wanted: Things, desk: Desk, focus: Focus, uncovered: frozenset[str] = frozenset()) -> bool:
    """`uncovered` are ids that this search has seen. Of "all the cubes" there may always be one more."""
    if wanted.parts:
        test = any if wanted.amount is Amount.ANY else all
        return test(is_found(part, desk, focus, uncovered) for part in wanted.parts)
    found = fitting(wanted, desk, focus)
    seen = [each for each in found if each.id in uncovered or desk.cover_of(each) is None]
    if wanted.pointer:
        return len(seen) == len(found)
    return len(seen) >= (wanted.count or 1) and (wanted.amount is not Amount.ALL or wanted.count is not None)


def as_if_found(seek: Seek, desk: Desk, focus: Focus) -> Desk:
    """With a stand-in for whatever is wanted and unknown, so that the rest of a request can be tried out."""
    parts = () if seek.wanted is None else seek.wanted.parts or (seek.wanted,)
    size = (_STAND_IN_SIZE,) * 3
    stand_ins = [
        Thing(
            f"{_STAND_IN}{len(desk.things)}/{index}",
            kinds[0],
            part.color or next(iter(COLORS)),
            size,
            (0, 0, 0),
            names=part.nouns,
        )
        for index, part in enumerate(parts)
        if (kinds := kinds_of(part)) and not fitting(part, desk, focus)
    ]
    return replace(desk, things=(*desk.things, *(each.standing_at(*_ANYWHERE) for each in stand_ins)))


def is_stand_in(thing: Thing) -> bool:
    return thing.id.startswith(_STAND_IN)


def is_plainly_described(wanted: Things) -> bool:
    """Whether a stand-in answers to the same words."""
    is_narrowed = wanted.count or wanted.traits or wanted.places or wanted.size or wanted.excluded
    return not (is_narrowed or wanted.ranks) and all(map(is_plainly_described, wanted.parts))
