"""Makes an estimated pose one in which a thing could lie: on something, and inside nothing.

The twin is built from these poses. There a thing that floats would fall, and one that overlaps would jump.
"""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from robot.world.outlines import fits_under, gap_between, margin_inside
from robot.world.things import WALL, Kind, Point, Thing, turned

_OVERHANG = 0.002  # m by which a centre may seem to lie outside what bears it
_NUDGES = (0.0005, 0.001, 0.002, 0.003, 0.005)  # m
_DIRECTIONS = 8
_FAMILIAR = 0.012  # m; so near to where it was, a thing is taken to be on the same level
_ROUNDING = 1e-4  # m


def floor_under(thing: Thing, others: Sequence[Thing]) -> float:
    """The height of the highest surface below its centre."""
    return max((other.floor for other in others if _bears(other, thing)), default=0.0)


def _bears(other: Thing, thing: Thing) -> bool:
    if not thing.kind.is_movable or other.floor > max(thing.position[2], WALL):
        return False
    if fits_under(other, thing) and thing.bottom < other.top - WALL:
        return False
    return other.distance_from(*thing.xy) < (_OVERHANG if other.kind.is_movable else 0.0)


def set_down(thing: Thing, others: Sequence[Thing]) -> Thing:
    """Level, on whatever is below it."""
    level = replace(thing, size=thing.extents, orientation=turned(thing.yaw))
    if thing.kind.is_round and not thing.looks_round:
        level = thing  # a cylinder on its side
    return _nudged_clear(level.standing_at(*level.xy, floor_under(level, others)), others)


def on_sightline(thing: Thing, eye: Point, others: Sequence[Thing], before: Thing | None = None) -> Thing:
    """One camera is sure of a direction, but not of a distance: slide along the line until it rests."""
    floors = {0.0, *(other.floor for other in others)} if thing.kind.is_movable else {0.0}
    slid = [_slid(thing, eye, floor) for floor in sorted(floors)]
    resting = [each for each in slid if abs(floor_under(each, others) - each.bottom) < _ROUNDING] or slid[:1]

    def implausibility(each: Thing) -> tuple[bool, bool, float]:
        is_familiar = before is not None and math.dist(each.position, before.position) < _FAMILIAR
        return overlap(each, others) > _NUDGES[-1], not is_familiar, abs(each.bottom - thing.bottom)

    return set_down(min(resting, key=implausibility), others)


def off_sightline(point: Point, eye: Point, through: Point) -> float:
    """How far a point lies from the line from the eye through another."""
    line = np.subtract(through, eye)
    return float(np.linalg.norm(np.cross(np.subtract(point, eye), line)) / np.linalg.norm(line))


def _slid(thing: Thing, eye: Point, floor: float) -> Thing:
    share = (eye[2] - floor - thing.height / 2) / max(eye[2] - thing.position[2], _ROUNDING)
    x, y = (start + share * (end - start) for start, end in zip(eye, thing.xy, strict=False))
    return thing.standing_at(x, y, floor)


def _nudged_clear(thing: Thing, others: Sequence[Thing]) -> Thing:
    """The nearest place where it overlaps nothing. If none is near, the estimate is as good as any."""
    if not thing.kind.is_movable or overlap(thing, others) < _ROUNDING:
        return thing
    return next((each for each in _around(thing) if overlap(each, others) < _ROUNDING), thing)


def _around(thing: Thing) -> Iterator[Thing]:
    for distance in _NUDGES:
        for index in range(_DIRECTIONS):
            spot = complex(*thing.xy) + cmath.rect(distance, math.tau * index / _DIRECTIONS)
            yield thing.standing_at(spot.real, spot.imag, thing.bottom)


def overlap(thing: Thing, others: Sequence[Thing]) -> float:
    """How deep it is inside any of the others, or their walls."""
    beside = (
        other
        for other in others
        if other.kind is not Kind.PAD and min(other.top - thing.bottom, thing.top - other.bottom) > 0.001
    )
    return max((_depth_in(thing, other) for other in beside), default=0.0)


def _depth_in(thing: Thing, other: Thing) -> float:
    """How far two things at one level reach into each other."""
    for inner, outer in ((thing, other), (other, thing)):
        is_hollow = outer.kind.is_container or fits_under(inner, outer)
        if is_hollow and outer.distance_from(*inner.xy) < 0:
            return WALL - margin_inside(inner, outer)
    return -gap_between(thing, other)
