"""Turns a tower or a row into placements of single things. There are several ways; the best come first."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import islice, pairwise

import numpy as np

from robot.arm.kinematics import HandPose, Kinematics
from robot.planning.spots import free_spots, room_around
from robot.world.desk import Desk
from robot.world.facts import At, On, OnDesk, Placement, Row, Tower
from robot.world.outlines import half_span
from robot.world.things import Kind, Thing

Recipe = tuple[Placement, ...]

_ROW_GAPS = (0.022, 0.008)  # m between neighbours: room for a jaw, or tight


def recipes_for(arrangement: Tower | Row, desk: Desk, arm: Kinematics) -> Iterator[Recipe]:
    if isinstance(arrangement, Tower):
        return _towers(arrangement, desk, arm)
    return islice(_rows(arrangement, desk, arm), 3)


def _least_tilt(arm: Kinematics, x: float, y: float, height: float) -> float:
    """How far the hand must tilt to get its fingertips to a point: infinite if it cannot."""
    for degrees in range(0, 50, 5):
        pose = HandPose((x, y, height), math.radians(degrees), arm.bearing(x, y) + math.pi / 2)
        if arm.solve(pose, 0.0) is not None:
            return pose.tilt
    return math.inf


def _stacked(levels: list[Thing]) -> Recipe:
    return tuple(On(upper.id, lower.id) for lower, upper in pairwise(levels))


def _towers(tower: Tower, desk: Desk, arm: Kinematics) -> Iterator[Recipe]:
    things = [desk[name] for name in tower.subjects]
    if tower.ordered:
        yield _stacked(things)  # its base was named, so it stays where it is
        return
    top = sum(thing.height for thing in things) - 0.01

    def awkwardness(levels: list[Thing]) -> tuple[float, ...]:
        base = levels[0]
        left_to_do = sum(not placement.holds(desk) for placement in _stacked(levels))
        return (_unsteadiness(base), not desk.is_on_desk(base), left_to_do, _least_tilt(arm, *base.xy, top))

    orders = sorted((_levels_on(base, things, desk) for base in things), key=awkwardness)
    for levels in orders[:2]:
        base = levels[0]
        yield (*([] if desk.is_on_desk(base) else [OnDesk(base.id)]), *_stacked(levels))
    # Last, start afresh where the arm reaches highest.
    base = orders[0][0]
    spots = free_spots(base, desk, keep_away=[base])
    if best := min(spots, key=lambda spot: _least_tilt(arm, spot.x, spot.y, top), default=None):
        yield (At(base.id, best.x, best.y), *_stacked(orders[0]))


def _unsteadiness(thing: Thing) -> float:
    """Ranks things from the bottom of a tower to its top: wide before narrow, and a ball last."""
    return 0.0 if thing.kind in (Kind.BALL, Kind.COVER) else -round(min(thing.extents[:2]), 3)


def _levels_on(base: Thing, things: list[Thing], desk: Desk) -> list[Thing]:
    """The order in which to stack on `base`, keeping what already stands on it."""
    levels, rest = [base], [thing for thing in things if thing is not base]
    while rest:
        upper = min(
            rest,
            key=lambda thing: (
                _unsteadiness(thing),
                not desk.rests_on(thing, levels[-1]),
                thing.id != desk.held,
                -thing.top,
            ),
        )
        levels.append(upper)
        rest.remove(upper)
    return levels


def _rows(row: Row, desk: Desk, arm: Kinematics) -> Iterator[Recipe]:
    """Rows that run from left to right, those that need the least carrying first."""
    things = [desk[name] for name in row.subjects]
    if not row.ordered:
        things.sort(key=lambda thing: thing.xy[1])
    bystanders = [other for other in desk.things if other.id not in row.subjects and other.id != desk.held]
    for gap in _ROW_GAPS:
        widths = [2 * half_span(thing, math.pi / 2) + gap for thing in things]
        offsets = (np.cumsum(widths) - np.divide(widths, 2) - sum(widths) / 2).tolist()
        lines = [
            [thing.standing_at(x, y + offset) for thing, offset in zip(things, offsets, strict=True)]
            for x in np.arange(0.12, 0.33, 0.01).tolist()
            for y in np.arange(-0.2, 0.201, 0.02).tolist()
        ]
        lines.sort(key=lambda line: sum(math.dist(slot.xy, desk[slot.id].xy) for slot in line))
        for line in lines:
            is_free = all(room_around(slot, bystanders) > gap / 2 for slot in line)
            if is_free and all(_least_tilt(arm, *slot.xy, slot.top + 0.02) == 0 for slot in line):
                yield tuple(At(slot.id, *slot.xy) for slot in line)
