"""The way up for an arm that was left limp, and so lies on the desk or on itself."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from robot.arm.kinematics import Kinematics
from robot.arm.motion import Motion, Waypoint, blend
from robot.arm.simulation.clearance import Approach
from robot.arm.simulation.model import ARM, DESK_TOP
from robot.manual.bounds import Bounds, RefusedError
from robot.manual.routes import route_to
from robot.world.desk import Desk, Joints

_LIFTS = (0.35, 0.7)  # rad


class _WhileLifting(Bounds):
    """By the model, a hand that lies on the desk may be well inside it. The guard sees that it only rises."""

    overlap = 0.0  # m by which the arm may be inside itself

    def room_for(self, near: Approach) -> float:
        if near.owner == ARM:
            return -self.overlap
        return -math.inf if near.owner == DESK_TOP else max(super().room_for(near), 0.0)


def way_to(arm: Kinematics, desk: Desk, posture: Joints, speed: float) -> list[Motion]:
    """A clear route, after lifting the hand if there is none from where it lies. Raises RefusedError."""
    bounds = Bounds(arm, desk)
    try:
        return [route_to(bounds, posture, speed)]
    except RefusedError:
        while_lifting = _WhileLifting(arm, desk)
        # A real arm nests further than the model's boxes. If need be, it may open through as much again.
        found = [
            -near.distance for near in bounds.clearance.approaches(desk, desk.targets) if near.owner == ARM
        ]
        overlaps = sorted({0.0, max([0.0, *found])})
        for overlap, lifted in itertools.product(overlaps, _lifted(arm, desk.targets)):
            while_lifting.overlap = overlap
            lift = blend(desk.targets, [Waypoint(lifted)], speed)
            if while_lifting.objection(lift.targets) is None:
                bounds.observe(replace(desk, joints=lift.end, targets=lift.end))
                with suppress(RefusedError):
                    return [lift, route_to(bounds, posture, speed)]
        raise


def _lifted(arm: Kinematics, start: Joints) -> Iterator[Joints]:
    """Postures within the limits that raise the hand, by turning as few joints as little as will do."""
    low, high = np.array(arm.limits).T

    def height(joints: Joints) -> float:
        return arm.extremities(joints)[0][2]

    ways = itertools.product((0, -1, 1), repeat=len(start) - 1)
    for way, angle in itertools.product(sorted(ways, key=np.count_nonzero), _LIFTS):
        turned = np.add(start, np.multiply((*way, 0), angle))
        lifted = tuple(np.clip(turned, np.minimum(low, start), np.maximum(high, start)).tolist())
        if np.count_nonzero(way) <= 2 and height(lifted) > height(start) + 0.02:
            yield lifted
