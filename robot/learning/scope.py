"""What the pick is trained on: the desks that it practises at, and the things that it is offered for."""

from __future__ import annotations

import math
import random

from robot.arm.kinematics import HandPose, Kinematics
from robot.arm.so101 import PAN_AXIS_X
from robot.evaluation.suites import BOX, Zone
from robot.world.desk import Desk, Joints
from robot.world.things import Kind, Point, Thing, turned

ZONE = Zone(0.11, 0.33, -95, 95)
SMALLEST, LARGEST, LONGEST = 0.018, 0.045, 0.07  # m; only a block's length may exceed LARGEST
TARGET = "target"  # the id of what is to be picked on a practice desk

_GAP = 0.01  # m between things
_NEIGHBOUR = Thing("neighbour", Kind.CUBE, "blue", (0.03, 0.03, 0.03), (0, 0, 0))


def is_within_scope(arm: Kinematics, desk: Desk, thing: Thing) -> bool:
    length, width = sorted(thing.extents[:2], reverse=True)
    x, y = thing.xy
    return (
        thing.kind in (Kind.CUBE, Kind.BLOCK)
        and not thing.fragile
        and min(width, thing.height) >= SMALLEST
        and max(width, thing.height) <= LARGEST
        and length <= LONGEST
        and desk.is_on_desk(thing)
        and ZONE.near <= math.hypot(x - PAN_AXIS_X, y) <= ZONE.far
        and ZONE.first_degrees <= math.degrees(arm.bearing(x, y)) <= ZONE.last_degrees
    )


def practice_size(rng: random.Random) -> Point:
    edge, other = rng.uniform(SMALLEST, LARGEST), rng.uniform(SMALLEST, LARGEST)
    return (edge, edge, edge) if rng.random() < 0.7 else (rng.uniform(edge, LONGEST), edge, other)


def practice_desk(arm: Kinematics, size: Point, rng: random.Random) -> Desk:
    """Desks with one size of thing share a compiled model, which costs more to make than a pick does."""
    target = Thing(TARGET, Kind.BLOCK, "red", size, (0, 0, 0), turned(rng.uniform(-math.pi, math.pi)))
    target = ZONE.free_place(target, [BOX], _GAP, rng)
    degrees = math.degrees(arm.bearing(*target.xy))
    neighbour = Zone(0.11, 0.36, degrees - 40, degrees + 40).free_place(_NEIGHBOUR, [BOX, target], _GAP, rng)
    start = arm.home if rng.random() < 0.5 else _after_other_work(arm, rng)
    return Desk((BOX, neighbour, target), start, start)


def _after_other_work(arm: Kinematics, rng: random.Random) -> Joints:
    """A posture such as a place may leave the arm in."""
    while True:
        x, y = ZONE.free_place(_NEIGHBOUR, [], 0, rng).xy
        pose = HandPose((x, y, rng.uniform(0.05, 0.12)), rng.uniform(0, 0.7), rng.uniform(-math.pi, math.pi))
        if joints := arm.solve(pose, rng.uniform(0, 0.55)):
            return joints
