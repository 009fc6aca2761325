"""Which of the things that fit a reference a person would have meant."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from robot.language.matching import Fit, best_fitting, fit, names_one_kind
from robot.language.request import Amount, Things, Trait
from robot.planning.grounding.doubts import quoted
from robot.planning.grounding.focus import Focus, Role
from robot.planning.grounding.meanings import impossible
from robot.planning.grounding.relations import (
    load_of,
)
from robot.world.desk import Desk
from robot.world.things import Thing


@dataclass(frozen=True)
class Setting:
    """What the rest of the clause says about a reference."""

    role: Role
    partners: tuple[Thing, ...] = ()  # the clause's other things: it is unlikely to mean them again
    among: tuple[Thing, ...] | None = None
    is_settled: Callable[[Thing], bool] = lambda _: False  # already where the clause wants it


def preferring(things: list[Thing], test: Callable[[Thing], bool]) -> list[Thing]:
    return [thing for thing in things if test(thing)] or things


def best_suited(things: Things, pool: list[Thing], setting: Setting, desk: Desk, focus: Focus) -> list[Thing]:
    """Those that the words fit best, given what the reference is for."""
    if setting.role is Role.MOVED:
        pool = preferring(pool, lambda thing: thing.kind.is_movable)
    elif setting.role is Role.HOLDER:
        pool = preferring(pool, lambda thing: not thing.kind.is_movable)
    is_group = things.amount is Amount.ALL or (things.count or 1) > 1
    if setting.role is Role.TOPIC and things.amount is Amount.ANY:
        pool = [thing for thing in pool if fit(things.nouns, thing) >= Fit.LOOSE]
    else:
        pool = best_fitting(things.nouns, pool, as_group=is_group)
    if not is_group and not things.ranks:
        pool = preferring(pool, lambda thing: thing not in setting.partners)
    if things.nouns not in ((), ("one",)) or things.pointer is not None:
        return pool
    # "The blue one" is a blue cube after "the red cube". "The blue ones" only within one sentence.
    if not is_group or setting.partners or focus.named:
        lately = ([desk[name] for name in ids if name in desk] for ids in focus.mentioned[:2])
        for group in (setting.partners, *lately):
            if alike := [thing for thing in pool if thing.kind in {each.kind for each in group}]:
                return alike
    if things.ranks or (setting.role is Role.TOPIC and Trait.EMPTY not in things.traits):
        return preferring(pool, lambda thing: thing.kind.is_movable)
    return pool


def others(things: Things, pool: list[Thing], setting: Setting, desk: Desk, focus: Focus) -> list[Thing]:
    """What "the other ones" leaves: those not spoken of, not yet moved and not already in place."""
    known = {thing.id for thing in setting.partners} | focus.untouchable
    known |= {thing.id for thing in pool if setting.is_settled(thing)}
    known |= {each.id for thing in setting.partners if (each := desk.container_of(thing))}
    ids = {thing.id for thing in pool}
    latest = next((set(group) for group in focus.mentioned if ids & set(group)), set())
    if setting.role in (Role.HOLDER, Role.LANDMARK):
        return [thing for thing in pool if thing.id not in (known & ids or latest)]
    for spoken_of in (focus.named or focus.handled | latest, latest):
        left = [thing for thing in pool if thing.id not in known | spoken_of]
        if left and (len(left) < len(pool) or focus.named):
            return left
    if things.amount is Amount.ALL and pool and not ((known | latest) & ids or things.excluded):
        raise impossible("other_than_what", what=quoted(things))
    return [thing for thing in pool if thing.id not in known | latest]


def likeliest(things: Things, found: list[Thing], desk: Desk) -> list[Thing]:
    """Settles "the cube" without asking where a person would have no doubt."""
    if things.ranks:
        return found
    found = preferring(found, lambda thing: thing.id == desk.held)
    if any(map(names_one_kind, things.nouns)):
        # Nobody calls a glass "the cylinder" while there is a plain cylinder beside it.
        plain = [thing for thing in found if not (thing.names and (thing.fragile or thing.hazard))]
        is_by_name = any(noun in thing.names for thing in found for noun in things.nouns)
        found = plain if len(plain) == 1 and not is_by_name else found
    return found


def handiest_first(things: list[Thing], setting: Setting, desk: Desk, focus: Focus) -> list[Thing]:
    """For "any": what is allowed, harmless, not yet there and easy to get at."""

    def bother(thing: Thing) -> tuple[int, ...]:
        return (
            setting.role is Role.MOVED and thing.id in focus.untouchable,
            thing.hazard,
            setting.is_settled(thing),
            thing.id in focus.named or thing in setting.partners,
            thing.fragile,
            thing.id != desk.held,
            len(load_of(thing, desk)),
            desk.container_of(thing) is not None,
        )

    return sorted(things, key=bother)
