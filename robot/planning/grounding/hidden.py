"""What may be under a cover, and the words for what is only remembered or not known."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from robot.language.lexicon import lexicon
from robot.language.matching import fit
from robot.language.request import Amount, Place, Relation, Things
from robot.language.tokens import words_of
from robot.phrase import Phrase
from robot.planning.grounding.doubts import quoted
from robot.planning.grounding.meanings import Impossible, NoGoal
from robot.world.desk import Desk
from robot.world.recollection import Sense
from robot.world.things import Kind, Thing

_UNITS = (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1))
_JUST_NOW = 5  # s


def ago(seconds: float) -> Phrase:
    if seconds < _JUST_NOW:
        return Phrase("memory.ago.now")
    unit, count = next((unit, int(seconds // length)) for unit, length in _UNITS if seconds >= length)
    return Phrase(f"memory.ago.{unit}" + ("s" if count > 1 else ""), count=count)


def liftable(desk: Desk) -> list[Thing]:
    """The covers whose lifting could tell something."""
    known = desk.recollection
    ids = {*known.unopened, *known.looked_under} - {desk.held}
    return [] if known.sense is Sense.TOLD else [cover for cover in desk.covers if cover.id in ids]


def kinds_of(things: Things) -> list[Kind]:
    """The movable kinds that its nouns may name, the likeliest first."""
    entry = lexicon().nouns.get(words_of(things.nouns[-1])) if things.nouns else None
    names = [*sorted(entry.exact), *sorted(entry.kinds)] if entry and entry.kinds else list(Kind)
    return [kind for name in names if (kind := Kind(name)).is_movable]


def last_known(things: Things, desk: Desk) -> list[Thing]:
    """Those that fit the words and have gone missing."""
    return [each for each in desk.gone if fit(things.nouns, each) and things.color in (None, each.color)]


def never_found(things: Things, desk: Desk) -> NoGoal | None:
    """For a reference that fits nothing known, if a cover could be the reason."""
    is_elsewhere = any(place.relation is not Relation.UNDER for place in things.places)
    if things.pointer or things.id or is_elsewhere or not (liftable(desk) and kinds_of(things)):
        return None
    ages = desk.recollection.last_seen
    if lost := next((each for each in last_known(things, desk) if each.id in ages), None):
        return NoGoal(Impossible(Phrase("memory.lost", thing=lost, ago=ago(ages[lost.id])), things))
    key = "memory.never_seen" if desk.recollection.unopened else "memory.seen_nowhere"
    return NoGoal(Impossible(Phrase(key, what=quoted(things)), things))


def require_looked_under(covers: Iterable[Thing], desk: Desk) -> None:
    """Nothing can be said of what is not under a cover that has never been lifted."""
    if unopened := tuple(cover for cover in covers if cover.id in desk.recollection.unopened):
        named = Things(parts=tuple(Things(id=cover.id) for cover in unopened), amount=Amount.ALL)
        under = Things(("thing",), amount=Amount.ALL, places=(Place(Relation.UNDER, named),))
        raise NoGoal(Impossible(Phrase("memory.never_looked", covers=unopened), under))


def without_places(things: Things) -> Things:
    return replace(
        things, places=tuple(each for each in things.places if each.relation is not Relation.UNDER)
    )


def basis_of(thing: Thing, desk: Desk) -> tuple[Phrase, ...]:
    """Why a covered thing is believed to be there. Nothing, for one that is in sight."""
    known = desk.recollection
    if desk.cover_of(thing) is None:
        return ()
    if known.sense is Sense.TOLD:
        return (Phrase("memory.basis.told", thing=thing),)
    if thing.id not in known.last_seen:
        return ()
    key = "inferred" if thing.id in known.inferred else "seen"
    return (Phrase(f"memory.basis.{key}", thing=thing, ago=ago(known.last_seen[thing.id])),)


def nothing_under(cover: Thing, desk: Desk) -> Phrase:
    age = desk.recollection.looked_under.get(cover.id)
    if age is None:
        return Phrase("memory.basis.told_empty", cover=cover)
    return Phrase("memory.basis.empty", cover=cover, ago=ago(age))


def blind_spots(things: Things, desk: Desk) -> tuple[Phrase, ...]:
    """What to add to a count, a list or a "no", all of which leave out what has never been seen."""
    is_confined = things.pointer or any(place.relation is not Relation.DESK for place in things.places)
    if is_confined or not kinds_of(things) or not desk.recollection.unopened:
        return ()
    return (Phrase("memory.never_looked", covers=tuple(desk[name] for name in desk.recollection.unopened)),)
