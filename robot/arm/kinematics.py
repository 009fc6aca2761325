"""What the rest of Deskhand needs to know about an arm's geometry, whichever arm it is.

The hand's frame has its origin at the inner edge of the fixed fingertip. Its +x runs out along the fingers
and its +z across the gap to the moving jaw.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from robot.phrase import Phrase
from robot.world.desk import Joints
from robot.world.things import Array, Point

FINGERTIP: Point = (0.0, 0.0, 0.0)
PAD_CENTRE = 0.005  # m from the fingertip back to the middle of the gripping pad


class Part(StrEnum):
    """What a person can ask to have turned."""

    BASE = "base"
    WRIST = "wrist"


@dataclass(frozen=True)
class HandPose:
    """Asks for the point `anchor` of the hand's frame to be at `point` on the desk."""

    point: Point
    tilt: float  # rad from straight down; positive points the fingers away from the base
    heading: float  # rad; the direction from the fixed to the moving jaw, seen from above
    anchor: Point = FINGERTIP


@dataclass(frozen=True)
class Frame:
    origin: Array
    axes: Array  # as columns

    def local(self, point: Point) -> Point:
        x, y, z = ((point - self.origin) @ self.axes).tolist()
        return x, y, z


@dataclass(frozen=True)
class Toes:
    """The two feet at the front of the base, against which a marker sheet is laid. In metres."""

    front: float  # x
    inner: float  # from the centre line to either side
    outer: float


class Kinematics(Protocol):
    """An arm with a two-jawed hand. The last joint is always the gripper."""

    @property
    def joint_names(self) -> tuple[str, ...]: ...

    @property
    def limits(self) -> tuple[tuple[float, float], ...]: ...

    @property
    def home(self) -> Joints: ...

    @property
    def rest(self) -> Joints:
        """Folded up, so that it has nowhere to fall when its motors are switched off."""

    @property
    def widest_grip(self) -> float:
        """The width in metres of the widest thing that the hand can hold."""

    @property
    def fingertip_width(self) -> float:
        """In metres, along the hand's y."""

    @property
    def stray(self) -> float:
        """How many metres the hand may be from where it is sent, for which plans leave room."""

    @property
    def toes(self) -> Toes: ...

    def hand_frame(self, joints: Sequence[float]) -> Frame: ...

    def hand_pose(self, joints: Joints, anchor: Point = FINGERTIP) -> HandPose: ...

    def extremities(self, joints: Sequence[float]) -> tuple[Point, ...]:
        """The points of the arm that can reach furthest in any direction."""

    def solve(self, pose: HandPose, gripper: float) -> Joints | None:
        """The joints for a pose, or None if it is out of reach."""

    def bearing(self, x: float, y: float) -> float:
        """The direction in rad in which the hand tilts when it is over this point."""

    def gripper_for(self, gap: float, depth: float = 0.0) -> float:
        """The gripper angle that leaves `gap` metres between the jaws, as far in as `depth` from the tips."""

    def turned(self, joints: Joints, part: Part, angle: float) -> Joints | None:
        """With one part turned anticlockwise as seen from above, or None if it cannot turn that far."""

    def tucked(self, joints: Joints) -> Joints:
        """A posture facing the same way with the hand high and drawn in, in which it is safe to swing."""

    def waving(self, joints: Joints) -> tuple[Joints, ...]:
        """The postures of a wave."""


def joint_phrase(joint: str) -> Phrase:
    return Phrase(f"bus.joint.{joint}")


def with_gripper(joints: Joints, gripper: float) -> Joints:
    return (*joints[:-1], gripper)


def wrapped(angle: float) -> float:
    """The same angle between -pi and pi."""
    return math.remainder(angle, math.tau)
