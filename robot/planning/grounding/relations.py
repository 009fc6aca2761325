"""Whether a thing is where, or what, everyday words say it is."""

from __future__ import annotations

import math
from collections.abc import Sequence

from robot.language.matching import MEASURES
from robot.language.request import Extreme, Relation, Trait
from robot.world.desk import Desk
from robot.world.facts import Side
from robot.world.outlines import gap_between
from robot.world.things import Kind, Thing

SIDES = {
    Relation.LEFT: Side.LEFT,
    Relation.RIGHT: Side.RIGHT,
    Relation.FRONT: Side.FRONT,
    Relation.BEHIND: Side.BEHIND,
}
MIDDLE = (0.21, 0.0)  # m; of the part of the desk that is used
MIDDLE_RADIUS = 0.07
CLOSE_BY = 0.06  # m between outlines
OFF_LINE = 0.01  # m that a thing must be to one side, to count as there


def has_trait(thing: Thing, trait: Trait, desk: Desk) -> bool:
    match trait:
        case Trait.FRAGILE:
            return thing.fragile
        case Trait.HAZARDOUS:
            return thing.hazard
        case Trait.HARMLESS:
            return not thing.hazard
        case Trait.ROUND:
            return thing.kind.is_round
        case Trait.SQUARE:
            return not thing.kind.is_round
        case Trait.EMPTY:
            return not load_of(thing, desk) and (thing.kind is not Kind.COVER or not desk.under(thing))


def load_of(thing: Thing, desk: Desk) -> list[Thing]:
    """All that is in it, piled on it or over it."""
    if thing.kind.is_container:
        return list(desk.contents_of(thing))
    load = list(desk.on_top_of(thing))
    for upper in load:  # grows as it goes, up the pile
        load += [each for each in desk.on_top_of(upper) if each not in load]
    cover = desk.cover_of(thing)
    return load if cover is None else [*load, cover]


def offset_towards(side: Side, thing: Thing, origin: tuple[float, float]) -> float:
    return (thing.xy[0] - origin[0]) * side.value[0] + (thing.xy[1] - origin[1]) * side.value[1]


def is_in_region(thing: Thing, relation: Relation, desk: Desk) -> bool:
    if thing.id == desk.held:
        return False
    if relation in SIDES:
        return offset_towards(SIDES[relation], thing, MIDDLE) > 0
    if relation is Relation.CENTRE:
        return math.dist(thing.xy, MIDDLE) < MIDDLE_RADIUS
    return relation in (Relation.DESK, Relation.DOWN, Relation.OUT) and desk.container_of(thing) is None


def is_related(thing: Thing, relation: Relation, landmark: Thing, desk: Desk) -> bool:
    if thing.id == landmark.id:
        return False
    if relation in (Relation.BIGGER, Relation.SMALLER):
        measure, slack = MEASURES[Extreme.BIGGEST if relation is Relation.BIGGER else Extreme.SMALLEST]
        return measure(thing) < measure(landmark) - slack
    if relation is Relation.OUT:
        return not is_related(thing, Relation.IN, landmark, desk)
    if thing.id == desk.held:
        return False
    if relation in SIDES:
        is_aside = offset_towards(SIDES[relation], thing, landmark.xy) > OFF_LINE
        return is_aside and gap_between(thing, landmark) > -0.001
    match relation:
        case Relation.IN if landmark.kind is Kind.COVER:
            return desk.cover_of(thing) == landmark
        case Relation.IN | Relation.ON | Relation.OVER | Relation.TO:
            return thing in load_of(landmark, desk)
        case Relation.UNDER:
            return landmark in load_of(thing, desk) and not thing.kind.is_container
        case Relation.BESIDE:
            return -0.001 < gap_between(thing, landmark) < CLOSE_BY
    return False


def clearly_nearest(things: Sequence[Thing], landmark: Thing) -> list[Thing]:
    """What "the one next to it" can mean: the nearest, with any that is not much farther."""
    gaps = {thing: gap for thing in things if -0.001 < (gap := gap_between(thing, landmark)) < 2 * CLOSE_BY}
    return [thing for thing, gap in gaps.items() if gap < 1.5 * min(gaps.values()) + 2 * OFF_LINE]


def is_between(thing: Thing, ends: Sequence[Thing]) -> bool:
    first, second = ends
    detour = math.dist(first.xy, thing.xy) + math.dist(thing.xy, second.xy)
    return thing not in ends and detour < 1.2 * math.dist(first.xy, second.xy)
