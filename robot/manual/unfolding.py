"""The way up for an arm that was left limp, and so lies on the desk or on itself."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from robot.arm.kinematics import Kinematics
from robot.arm.motion import Motion, Waypoint, blend
from robot.manual.bounds import Bounds, RefusedError
from robot.manual.routes import route_to
from robot.world.desk import Desk, Joints

_LIFTS = (0.35, 0.7)  # rad


def way_to(arm: Kinematics, desk: Desk, posture: Joints, speed: float) -> list[Motion]:
    """A clear route, after first lifting the hand if there is none from where it lies. Raises RefusedError."""
    bounds = Bounds(arm, desk)
    try:
        return [route_to(bounds, posture, speed)]
    except RefusedError:
        for lifted in _lifted(arm, desk.targets):
            lift = blend(desk.targets, [Waypoint(lifted)], speed)
            bounds.observe(desk)
            if bounds.objection(lift.targets) is None and not _strikes_a_thing(bounds, lift):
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


def _strikes_a_thing(bounds: Bounds, motion: Motion) -> bool:
    """One that the hand does not already lie against."""

    def touched(joints: Joints) -> set[str]:
        near = bounds.clearance.approaches(bounds.desk, joints)
        return {each.owner for each in near if each.distance < 0 and each.owner in bounds.desk}

    at_first = touched(bounds.desk.targets)
    return any(touched(row) - at_first for row in motion.targets.tolist())
