"""Where things end up when the user drags one across the simulated desk."""

from __future__ import annotations

import math

from robot.arm.simulation.clearance import Clearance
from robot.phrase import Phrase
from robot.world.desk import ARM_FOOT, Desk, is_on_desk_top
from robot.world.outlines import fits_under, gap_between, margin_inside
from robot.world.things import KNOB, WALL, Kind, Thing


def dropped_at(desk: Desk, thing_id: str, x: float, y: float) -> tuple[Thing, ...] | Phrase:
    """The things that change, or why the thing cannot go there."""
    if thing_id not in desk:
        return Phrase("drag.gone")
    thing = desk[thing_id]
    margin = 0.0 if thing.kind.is_movable else min(thing.extents[:2]) / 2
    if not (math.isfinite(x + y) and is_on_desk_top(x, y, margin)):
        return Phrase("drag.off_desk", thing=thing)
    dx, dy = x - thing.xy[0], y - thing.xy[1]
    riders = _riders(thing, desk)
    staying = [other for other in desk.others(thing) if other not in riders]
    moved = thing.standing_at(x, y)
    beneath = [other for other in staying if gap_between(moved, other) < 0]
    if beneath and not thing.kind.is_movable:
        return Phrase("drag.blocked", thing=thing, obstacle=beneath[0])
    if thing.kind is Kind.COVER and desk.is_on_desk(thing):
        hidden = desk.under(thing)
        if all(other in hidden or other.kind is Kind.PAD for other in beneath):
            riders, beneath = [*riders, *hidden], []  # it slides, as in a shell game
    moved = thing.standing_at(x, y, max((_landing(moved, other) for other in beneath), default=0.0))
    rise = moved.bottom - thing.bottom
    changed = (
        moved,
        *(each.standing_at(each.xy[0] + dx, each.xy[1] + dy, each.bottom + rise) for each in riders),
    )
    if gap_between(moved, ARM_FOOT) < 0 or _hits_arm(desk, changed):
        return Phrase("drag.blocked", thing=thing, obstacle=Phrase("name.arm"))
    return changed


def _riders(thing: Thing, desk: Desk) -> list[Thing]:
    """A container takes its contents along, and a stack what stands on it."""
    if thing.kind.is_container:
        return list(desk.contents_of(thing))
    if thing.kind is Kind.PAD:
        return []
    above = {rider.id: rider for upper in desk.on_top_of(thing) for rider in (upper, *_riders(upper, desk))}
    return list(above.values())


def _landing(thing: Thing, other: Thing) -> float:
    """The height at which `other` stops a thing that is lowered onto it. Physics does the rest."""
    if other.kind.is_container:
        return other.floor if margin_inside(thing, other) > WALL else other.top
    if fits_under(other, thing) and margin_inside(other, thing) > WALL:
        return 0.0
    return other.floor + (KNOB[2] if other.kind is Kind.COVER else 0.0)


def _hits_arm(desk: Desk, changed: tuple[Thing, ...]) -> bool:
    after = Desk(desk.replacing(*changed).things, desk.joints, desk.targets)
    names = {thing.id for thing in changed}
    return any(
        near.owner in names and near.distance < 0 for near in Clearance(after).approaches(after, desk.joints)
    )
