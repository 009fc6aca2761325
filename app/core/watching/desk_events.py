"""What the words of a desk event mean, and of which things it has come true."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from robot.language.matching import is_known_noun
from robot.language.parser import parse
from robot.language.request import Amount, Claim, If, Pick, Request, Things
from robot.language.tokens import has_han
from robot.planning.grounding import Focus, witnesses
from robot.world.desk import Desk
from robot.world.things import Thing
from scheduler.triggers import Change, DeskEvent

LONGEST_WORDS = 200  # characters; parsing more could hold the event loop up


def makes_sense(event: DeskEvent, desk: Desk) -> bool:
    """Whether a desk could show it. "The postman" is no kind of thing, and no name on this desk."""
    if (condition := _condition(event, desk)) is None:
        return False
    spoken_of = [each for claim in condition.claims for each in (claim.things, *claim.things.parts)]
    name_words = " ".join(_names(desk)).casefold()
    return all(
        things.pointer is None and all(is_known_noun(noun) or noun in name_words for noun in things.nouns)
        for things in spoken_of
    )


def subjects(event: DeskEvent, desk: Desk) -> frozenset[str] | None:
    """The ids of the things that it speaks of on this desk. None if its statement is false there."""
    condition = _condition(event, desk)
    return None if condition is None else witnesses(condition, desk)


def happenings(event: DeskEvent, before: Desk | None, after: Desk, moved: set[str]) -> frozenset[str] | None:
    """The ids of the things to which it has just happened, or None if it has not.

    With no desk `before`, only a statement that is true counts. `moved` leaves out the arm's own work.
    """
    were = None if before is None else subjects(event, before)
    if event.change is Change.HOLDS:
        are = subjects(event, after)
        return are if are is None or were is None else (are - were or None)
    if before is None:
        return None
    if event.change is Change.GOES:
        return frozenset(name for name in were or () if name not in after) or None
    if event.change is Change.MOVES:
        return frozenset(name for name in were or () if name in moved and name in after) or None
    return frozenset(name for name in subjects(event, after) or () if name not in before) or None


def with_example(event: DeskEvent, desk: Desk, focus: Focus) -> Focus:
    """For trying a duty's words out before the event: "it" is some thing, and never one of the chat's."""
    focus = replace(focus.without_referents(), selected=None)
    if event.change is Change.GOES:
        return focus
    ordinary = [
        thing for thing in desk.things if thing.kind.is_movable and not (thing.fragile or thing.hazard)
    ]
    fitting = [thing for thing in desk.things if thing.id in (subjects(event, desk) or ())]
    return focus.mentioning(([thing for thing in fitting if thing in ordinary] or fitting or ordinary)[:1])


def could_concern(event: DeskEvent, desk: Desk) -> list[Thing]:
    """The movable things that fit its words, wherever they may be by then."""
    condition = _condition(event, desk)
    claims = (
        (Claim(_any_of(replace(claim.things, places=()))) for claim in condition.claims) if condition else ()
    )
    ids = witnesses(If(tuple(claims), then=(), needs_all=False), desk) or ()
    return [thing for thing in desk.things if thing.id in ids and thing.kind.is_movable]


def with_subjects(event: DeskEvent, seen: Sequence[str], desk: Desk, focus: Focus) -> Focus | None:
    """For a run: "it" is what the event happened to. None if that is no longer there, or no longer so."""
    if event.change is Change.GOES:
        return focus
    ids = subjects(event, desk)
    if ids is not None and seen and event.change is not Change.HOLDS:
        ids = ids.intersection(seen) or None
    return None if ids is None else focus.mentioning([thing for thing in desk.things if thing.id in ids])


def _names(desk: Desk) -> tuple[str, ...]:
    return tuple(name for thing in desk.things for name in thing.names)


def _condition(event: DeskEvent, desk: Desk) -> If | None:
    return _read(event, _names(desk)) if len(event.words) <= LONGEST_WORDS else None


@lru_cache(maxsize=256)
def _read(event: DeskEvent, names: tuple[str, ...]) -> If | None:
    """The grammar reads only whole sentences, so the words are set into one."""
    is_chinese = has_han(event.words)
    if event.change is Change.HOLDS:
        frame = "如果{}，就挥手" if is_chinese else "if {}, wave"
    else:
        frame = "拿起{}" if is_chinese else "pick up {}"
    match parse(frame.format(event.words or "anything"), names):
        case Request(clauses=(If(then=(_,), otherwise=()) as condition,)):
            return condition
        case Request(clauses=(Pick(things),)):
            return If((Claim(_any_of(things)),), then=())
    return None


def _any_of(things: Things) -> Things:
    return replace(things, amount=Amount.ANY, count=None)
