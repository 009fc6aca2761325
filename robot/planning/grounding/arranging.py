"""Goals for towers, rows, swaps, sorting and clearing."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from robot.language.matching import MEASURES
from robot.language.request import Amount, Arrange, Extreme, Order, Pattern, Relation, Things
from robot.phrase import Phrase
from robot.planning.goal import Aim
from robot.planning.grounding.binder import Binder
from robot.planning.grounding.focus import Role, placement_of
from robot.planning.grounding.meanings import Answer, NoGoal, impossible, refusal
from robot.planning.grounding.placing import (
    aims_for,
    by_landmark,
    evident_landmarks,
    is_open_group,
    movables,
    spread_out,
)
from robot.planning.grounding.preferences import Setting
from robot.planning.grounding.questions import describe_load
from robot.planning.grounding.relations import load_of
from robot.planning.grounding.spots import spot_aside
from robot.world.facts import At, On, OnDesk, Row, Tower
from robot.world.things import Kind, Thing

EVERYTHING = Things(nouns=("thing",), amount=Amount.ALL, said="…")
BLOCKS = Things(nouns=("brick",), amount=Amount.ALL)
_biggest_first, _ = MEASURES[Extreme.BIGGEST]


def arrange(binder: Binder, clause: Arrange) -> list[Aim]:
    match clause.pattern:
        case Pattern.TOWER | Pattern.ROW:
            return _in_sequence(binder, clause)
        case Pattern.SWAP:
            return _swapped(binder, clause.things or EVERYTHING)
        case Pattern.BY_COLOR:
            return _by_color(binder, clause)
        case Pattern.UNSTACK:
            return _unstacked(binder, clause.things)
        case Pattern.CLEAR:
            return _cleared(binder, clause.things or EVERYTHING)


def _in_sequence(binder: Binder, clause: Arrange) -> list[Aim]:
    is_tower = clause.pattern is Pattern.TOWER
    site = clause.at if clause.at and clause.at.relation is not Relation.DESK else None
    things, base = _members(binder, clause)
    if base is not None:
        if not is_tower or site is not None:
            raise impossible("fixed", thing=base)
        sequence, is_ordered = things, True
    else:
        if site is not None and site.landmark is not None:
            base = binder.one(site.landmark, Setting(Role.LANDMARK))
            things = [thing for thing in things if thing != base] or things
        sequence, is_ordered = _ordered(binder, clause, things)
    if len(sequence) < 2 and base is None:
        raise impossible("needs_two")
    ids = tuple(thing.id for thing in sequence)
    binder.focus = binder.focus.mentioning(sequence)
    if not is_tower:
        if site is not None:
            raise impossible("row_site")
        return [Row(ids, is_ordered)]
    if base is None and site is None:
        return [Tower(ids, is_ordered)]
    if base is not None and base in sequence:
        raise impossible("itself", thing=base)
    if base is not None and base.kind.is_movable and (site is None or site.relation is Relation.ON):
        return [Tower((base.id, *ids), ordered=True)] if len(ids) > 1 else [On(ids[0], base.id)]
    if site is not None:
        footing = aims_for(binder, sequence[:1], site)
    else:
        footing = by_landmark(sequence[:1], Relation.ON, base, None) if base else []
    binder.focus = binder.focus.mentioning(sequence)
    return [*footing, Tower(ids, ordered=True)] if len(ids) > 1 else footing


def _members(binder: Binder, clause: Arrange) -> tuple[list[Thing], Thing | None]:
    """What to arrange, and the fixed thing that ends a chain such as "A on B on the pad"."""
    things = clause.things
    if things is not None and things.parts and clause.order is Order.AS_SAID:
        base = binder.bind(things.parts[0], Setting(Role.MOVED))[0]
        if not base.kind.is_movable:
            return movables(binder, replace(things, parts=things.parts[1:])), base
    if things is not None:
        bases = evident_landmarks(binder, clause.at) if clause.at else ()
        return movables(binder, things, Setting(Role.MOVED, bases)), None
    slots = tuple(slot for slot in (clause.first, clause.middle, clause.last) if slot is not None)
    if len(slots) > 1 and all(slot.color or slot.nouns not in ((), ("one",)) for slot in slots):
        return movables(binder, Things(parts=slots, amount=Amount.ALL)), None
    spoken_of = [binder.desk[name] for ids in binder.focus.mentioned[:1] for name in ids if len(ids) > 1]
    if spoken_of:
        return movables(binder, EVERYTHING, Setting(Role.MOVED, among=tuple(spoken_of))), None
    plain = tuple(thing for thing in binder.desk.things if not (thing.hazard or thing.fragile))
    suited = BLOCKS if clause.pattern is Pattern.TOWER else EVERYTHING
    if not binder.candidates(suited, Setting(Role.MOVED, among=plain)):
        raise impossible("needs_two")
    return movables(binder, suited, Setting(Role.MOVED, among=plain)), None


def _ordered(binder: Binder, clause: Arrange, things: list[Thing]) -> tuple[list[Thing], bool]:
    """The things from the bottom or from the left, and whether that order was asked for."""
    order = clause.order
    for slot, sizes in (
        (clause.first, (Order.BIG_FIRST, Order.SMALL_FIRST)),
        (clause.last, (Order.SMALL_FIRST, Order.BIG_FIRST)),
    ):
        if order is None and slot is not None and slot.ranks:
            order = dict(zip((Extreme.BIGGEST, Extreme.SMALLEST), sizes, strict=True)).get(
                slot.ranks[0].extreme
            )
    if order is Order.REVERSED:
        things = things[::-1]
    elif order is not Order.AS_SAID:
        things = sorted(things, key=_biggest_first, reverse=order is Order.SMALL_FIRST)

    def slotted(slot: Things | None) -> list[Thing]:
        return [] if slot is None else binder.bind(slot, Setting(Role.MOVED, among=tuple(things)))

    first, middle, last = slotted(clause.first), slotted(clause.middle), slotted(clause.last)
    if len({*first, *middle, *last}) < len(first + middle + last):
        raise impossible("two_places")
    rest = [thing for thing in things if thing not in first + middle + last]
    below = max(0, (len(things) - len(middle)) // 2 - len(first))
    return [*first, *rest[:below], *middle, *rest[below:], *last], bool(order or first or middle or last)


def _swapped(binder: Binder, things: Things) -> list[Aim]:
    pair = movables(
        binder, replace(things, count=2) if is_open_group(things) and not things.pointer else things
    )
    if len(pair) != 2:
        raise impossible("swap_two")
    desk = binder.desk
    binder.focus = binder.focus.mentioning(pair)
    if desk.held in (pair[0].id, pair[1].id):
        raise impossible("swap_held", thing=desk[desk.held or ""])
    lower, upper = sorted(pair, key=lambda thing: thing.bottom)
    if upper in load_of(lower, desk):
        if desk.base_of(upper) != lower:
            raise impossible("swap_in_tower")
        return [replace(placement_of(lower, desk), thing=upper.id), On(lower.id, upper.id)]
    aims: list[Aim] = []
    for thing, other in (pair, pair[::-1]):
        place, pad = placement_of(other, desk), desk.base_of(other)
        aims.append(On(thing.id, pad.id) if pad and isinstance(place, At) else replace(place, thing=thing.id))
    return aims


def _by_color(binder: Binder, clause: Arrange) -> list[Aim]:
    things = movables(binder, clause.things or EVERYTHING)
    holders = tuple(thing for thing in binder.desk.things if not thing.kind.is_movable)
    if clause.at is not None and clause.at.landmark is not None:
        holders = tuple(binder.bind(replace(clause.at.landmark, is_matching=False), Setting(Role.HOLDER)))
    homeless = tuple(thing for thing in things if all(holder.color != thing.color for holder in holders))
    if homeless and (clause.things is not None or len(homeless) == len(things)):
        raise impossible("no_match", things=homeless)
    aims: list[Aim] = []
    for thing in things:
        if thing not in homeless:
            homes = [holder for holder in holders if holder.color == thing.color]
            homes = [home for home in homes if home.kind.is_container] or homes
            home = binder.one(Things(color=thing.color), Setting(Role.HOLDER, among=tuple(homes)))
            aims += by_landmark([thing], Relation.IN, home, None)
    binder.focus = binder.focus.mentioning([thing for thing in things if thing not in homeless])
    return aims


def _unstacked(binder: Binder, things: Things | None) -> list[Aim]:
    desk = binder.desk
    named = binder.bind(things, Setting(Role.MOVED)) if things else list(desk.things)
    stacked = [thing for thing in named if (base := desk.base_of(thing)) and base.kind.is_movable]
    if not stacked:
        raise NoGoal(Answer((Phrase("answer.no_stack"),), is_already_so=True))
    aims = _taken_off(binder, stacked)
    if things is not None:
        binder.focus = binder.focus.mentioning(named)  # "them" takes in those at the bottom
    return aims


def _cleared(binder: Binder, things: Things) -> list[Aim]:
    holders = binder.bind(things, Setting(Role.HOLDER))
    binder.focus = binder.focus.mentioning(holders)
    load = list(dict.fromkeys(thing for holder in holders for thing in load_of(holder, binder.desk)))
    if not load:
        raise NoGoal(
            Answer(tuple(describe_load(holder, binder.desk) for holder in holders), is_already_so=True)
        )
    spared = [
        thing for excluded in things.excluded for thing in binder.candidates(excluded, Setting(Role.MOVED))
    ]
    return _taken_off(binder, [thing for thing in load if thing not in spared] or load)


def _taken_off(binder: Binder, things: Sequence[Thing]) -> list[Aim]:
    allowed = [thing for thing in things if thing.id not in binder.focus.untouchable]
    if not allowed:
        raise refusal("forbidden", things=tuple(things))
    binder.focus = binder.focus.mentioning(allowed)
    covers = [thing for thing in allowed if thing.kind is Kind.COVER and binder.desk.is_on_desk(thing)]
    from_the_top = sorted(
        (thing for thing in allowed if thing not in covers), key=lambda thing: -thing.bottom
    )
    return [*spread_out(binder, covers, spot_aside), *(OnDesk(thing.id) for thing in from_the_top)]
