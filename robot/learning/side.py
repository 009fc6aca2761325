"""The desk as the policy sees it: from one side of the thing, wherever that lies and however it is turned."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from robot.arm.kinematics import PAD_CENTRE, HandPose, Kinematics, wrapped
from robot.world.desk import Desk, Joints
from robot.world.things import Array, Point, Thing

# A stance is the hand relative to the thing: metres outwards, leftwards and up from the middle of its top,
# radians of turn from the side and of tilt, and radians of gripper beyond where it would touch.
OUT, LEFT, UP, TURN, TILT, OPENING = range(6)
STANCE = 6
OBSERVED = 23  # the length of an observation

_UNITS = np.array([0.01, 0.01, 0.02, 0.15, 0.2, 0.12])
_EXTRA_TILTS = tuple(math.radians(degrees) for degrees in (*range(8), -2, -5, 9, 11, 14, 17, 20, 25, 30))
_JAW = 0.015  # m beyond a side, where a jaw would stand
_AMPLE = 0.04  # m of room for a jaw


def squashed(stances: Array) -> Array:
    """Linear near the thing and logarithmic far from it, so that a network is precise where that counts."""
    numbers: Array = np.arcsinh(stances / _UNITS)
    return numbers


def unsquashed(numbers: Array) -> Array:
    stances: Array = np.sinh(np.clip(numbers, -6, 6)) * _UNITS
    return stances


@dataclass(frozen=True)
class Side:
    """One of the four ways in which the jaws can close across a thing with a square or oblong outline."""

    arm: Kinematics
    thing: Thing
    quarter: int  # turns from the thing's own x to the direction from the fixed jaw to the moving one

    @classmethod
    def all_of(cls, arm: Kinematics, thing: Thing) -> list[Side]:
        return [cls(arm, thing, quarter) for quarter in range(4)]

    @classmethod
    def nearest(cls, arm: Kinematics, thing: Thing, heading: float) -> Side:
        return cls(arm, thing, round((heading - thing.yaw) / (math.pi / 2)) % 4)

    @property
    def heading(self) -> float:
        return self.thing.yaw + self.quarter * math.pi / 2

    @property
    def width(self) -> float:
        return self.thing.extents[self.quarter % 2]

    @cached_property
    def touching(self) -> float:
        """The gripper's angle with both jaws on the thing."""
        return self.arm.gripper_for(self.width)

    @cached_property
    def _bearing(self) -> float:
        return self.arm.bearing(*self.thing.xy)

    @cached_property
    def _turn(self) -> float:
        return wrapped(self.heading - self._bearing)

    @property
    def _anchor(self) -> Point:
        return -PAD_CENTRE, 0.0, self.width / 2

    def stance(self, joints: Joints) -> Array:
        pose, thing = self.arm.hand_pose(joints, self._anchor), self.thing
        x, y, z = pose.point
        dx, dy = x - thing.position[0], y - thing.position[1]
        cos, sin = math.cos(self._bearing), math.sin(self._bearing)
        # Not wrapped, because the wrist cannot take the short way round through its end stop.
        turn = wrapped(pose.heading - self.arm.bearing(x, y)) - self._turn
        out, left = dx * cos + dy * sin, dy * cos - dx * sin
        return np.array([out, left, z - thing.top, turn, pose.tilt, joints[-1] - self.touching])

    def joints(self, stance: Array) -> Joints | None:
        """Where the hand cannot keep its tilt it gives way, as it does on a scripted line."""
        out, left, up, turn, tilt, opening = stance.tolist()
        cos, sin = math.cos(self._bearing), math.sin(self._bearing)
        x, y = (
            self.thing.position[0] + out * cos - left * sin,
            self.thing.position[1] + out * sin + left * cos,
        )
        heading = self.arm.bearing(x, y) + self._turn + turn
        pose = HandPose((x, y, self.thing.top + up), tilt, heading, self._anchor)
        low, high = self.arm.limits[-1]
        gripper = min(max(self.touching + opening, low), high)
        solved = (self.arm.solve(replace(pose, tilt=tilt + extra), gripper) for extra in _EXTRA_TILTS)
        return next(filter(None, solved), None)

    def observe(self, desk: Desk) -> Array:
        """All that the policy is told, each number scaled to about one."""
        thing, stance = self.thing, self.stance(desk.targets)
        reach = thing.position[0] * math.cos(self._bearing) + thing.position[1] * math.sin(self._bearing)
        sizes = (self.width, thing.extents[1 - self.quarter % 2], thing.height)
        return np.array(
            [
                *squashed(stance),
                *(stance[[OUT, LEFT, TURN]] / (0.15, 0.15, 1.5)),
                desk.held == thing.id,
                (desk.joints[-1] - desk.targets[-1]) / 0.1,
                thing.bottom / 0.03,
                (reach - 0.24) / 0.05,
                self._bearing / 1.5,
                self._turn / 1.5,
                math.cos(self._turn),
                math.sin(self._turn),
                *((size - 0.03) / 0.01 for size in sizes),
                *(1 - self._room(desk, direction) / _AMPLE for direction in (-1, 1)),
                self.arm.stray / 0.006,
            ]
        )

    def _room(self, desk: Desk, direction: int) -> float:
        """From where one of the jaws would stand to the nearest neighbour."""
        (x, y), distance = self.thing.xy, direction * (self.width / 2 + _JAW)
        x, y = x + distance * math.cos(self.heading), y + distance * math.sin(self.heading)
        solid = (other for other in desk.others(self.thing) if other.floor > 0)
        return min([_AMPLE, *(other.distance_from(x, y) for other in solid)])
