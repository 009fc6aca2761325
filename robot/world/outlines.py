"""Distances between the outlines that things have when seen from above."""

from __future__ import annotations

import math

from robot.world.things import WALL, Kind, Thing


def half_span(thing: Thing, heading: float) -> float:
    """How far the outline reaches from its centre along a heading (rad)."""
    length, width, _ = thing.extents
    if thing.looks_round:
        return length / 2
    angle = heading - thing.yaw
    return (length * abs(math.cos(angle)) + width * abs(math.sin(angle))) / 2


def gap_between(first: Thing, second: Thing) -> float:
    """The clear distance between two outlines; negative when they overlap.

    Corner to corner it errs on the small side.
    """
    if first.looks_round:
        return second.distance_from(*first.xy) - first.radius
    if second.looks_round:
        return first.distance_from(*second.xy) - second.radius
    dx, dy = second.position[0] - first.position[0], second.position[1] - first.position[1]
    headings = (first.yaw, first.yaw + math.pi / 2, second.yaw, second.yaw + math.pi / 2)
    return max(
        abs(dx * math.cos(heading) + dy * math.sin(heading))
        - half_span(first, heading)
        - half_span(second, heading)
        for heading in headings
    )


def fits_under(thing: Thing, cover: Thing) -> bool:
    """Whether a cover could stand over a thing without touching it."""
    return (
        cover.kind is Kind.COVER and thing.radius < cover.radius - WALL and thing.height < cover.height - WALL
    )


def hides(cover: Thing, thing: Thing) -> bool:
    """Whether a cover is over a thing, be it standing or on its way up or down."""
    return (
        cover.bottom < thing.position[2] < cover.top
        and cover.distance_from(*thing.xy) < 0
        and thing.kind.is_movable
        and (thing.kind is not Kind.COVER or thing.radius < cover.radius)
    )


def margin_inside(thing: Thing, around: Thing) -> float:
    """The least distance from a thing's outline to the outer edge of `around`; negative if it sticks out."""
    if thing.looks_round:
        return -around.distance_from(*thing.xy) - thing.radius
    length, width, _ = thing.extents
    cos, sin = math.cos(thing.yaw), math.sin(thing.yaw)
    x, y = thing.xy
    return -max(
        around.distance_from(x + along * cos - across * sin, y + along * sin + across * cos)
        for along in (-length / 2, length / 2)
        for across in (-width / 2, width / 2)
    )
