"""The SO-101's kinematics in closed form. Lengths are metres and match resources/arm/so101.xml.

The shoulder, elbow and wrist pitch in one vertical plane, which the pan joint turns. Within that plane
a point has a radius from the pan axis and a height.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from robot.arm.kinematics import FINGERTIP, Frame, HandPose, Part, Toes, wrapped
from robot.world.desk import Joints
from robot.world.things import Point

HOME: Joints = (0.0, -0.75, 0.35, 1.3, -1.522, 0.0)
REST: Joints = (0.0, -1.72, 1.62, 0.5, -1.522, 0.0)  # the hand stays clear of what is on the desk

PAN_AXIS_X = 0.0388353
SHOULDER_RADIUS, SHOULDER_HEIGHT = 0.0303992, 0.1166
UPPER_ARM, UPPER_ARM_ELEVATION = math.hypot(0.028, 0.11257), math.atan2(0.11257, 0.028)
FOREARM, FOREARM_ELEVATION = math.hypot(0.1349, 0.0052), math.atan2(0.0052, 0.1349)
WRIST_TO_FINGERTIP = 0.0611 + 0.1044
ROLL_AXIS_SIDEWAYS = -0.000178  # from the arm's plane
ROLL_AT_ZERO = 0.04868  # rad
FIXED_PAD_OFFSET = -0.0079  # from the roll axis

# The moving jaw's pivot in the hand's frame, and the steps of its inner face: for each, how far it ends
# from the tip and how far it stands out from the line through the pivot.
JAW_PIVOT_X, JAW_PIVOT_Z = -0.081, 0.0281
JAW_LENGTH = 0.082
JAW_STEPS = ((0.01, 0.0123), (0.02, 0.0103), (0.06, 0.0083))

_REAL_STRAY = 0.006  # m; a degree of backlash in each joint lets the hand droop this far
_LIMIT_MARGIN = 0.01  # rad; a servo driven onto its end stop would count as stalled


class So101:
    """Implements `Kinematics`."""

    joint_names = ("shoulder_pan", "shoulder_lift", "elbow_flex", "wrist_flex", "wrist_roll", "gripper")
    limits: tuple[tuple[float, float], ...] = (
        (-1.91986, 1.91986),
        (-1.74533, 1.74533),
        (-1.69, 1.69),
        (-1.65806, 1.65806),
        (-2.74385, 2.84121),
        (-0.17453, 1.74533),
    )
    home = HOME
    rest = REST
    widest_grip = 0.062
    fingertip_width = 0.009
    toes = Toes(front=0.0646, inner=0.019, outer=0.033)

    def __init__(self, travel: Sequence[tuple[float, float]] | None = None) -> None:
        """A real arm has a `travel`, which narrows the limits wherever it falls short of the model's."""
        self.stray = 0.0 if travel is None else _REAL_STRAY
        self.limits = tuple(
            (max(low, least), min(high, most))
            for (low, high), (least, most) in zip(So101.limits, travel or So101.limits, strict=True)
        )

    def hand_frame(self, joints: Sequence[float]) -> Frame:
        origin, axes = _hand(joints)
        return Frame(np.array(origin), np.array(axes).T)

    def hand_pose(self, joints: Joints, anchor: Point = FINGERTIP) -> HandPose:
        origin, axes = _hand(joints)
        across = axes[2]
        tilt = math.pi / 2 - sum(joints[1:4])
        return HandPose(_place(origin, axes, anchor), tilt, math.atan2(across[1], across[0]), anchor)

    def extremities(self, joints: Sequence[float]) -> tuple[Point, ...]:
        origin, axes = _hand(joints)
        cos, sin = math.cos(joints[5]), math.sin(joints[5])
        stand_out = JAW_STEPS[0][1]
        moving_tip = (
            JAW_PIVOT_X + JAW_LENGTH * cos + stand_out * sin,
            0.0,
            JAW_PIVOT_Z + JAW_LENGTH * sin - stand_out * cos,
        )
        wrist = (-WRIST_TO_FINGERTIP, 0.0, -FIXED_PAD_OFFSET)
        return origin, _place(origin, axes, moving_tip), _place(origin, axes, wrist)

    def bearing(self, x: float, y: float) -> float:
        return math.atan2(y, x - PAN_AXIS_X)

    def solve(self, pose: HandPose, gripper: float) -> Joints | None:
        x, y, height = pose.point
        pitch = math.pi / 2 - pose.tilt
        cos_pitch, sin_pitch = math.cos(pitch), math.sin(pitch)
        along, sideways, across = pose.anchor
        along, across = along + WRIST_TO_FINGERTIP, across + FIXED_PAD_OFFSET
        distance, bearing = math.hypot(x - PAN_AXIS_X, y), self.bearing(x, y)

        # Given the roll, all else is exact. The roll for a heading depends a little on the pan, because the
        # anchor lies off the roll axis, so the two are refined in turn.
        azimuth = bearing
        for _ in range(4):
            turn = pose.heading - azimuth
            roll = math.atan2(-math.sin(turn) * sin_pitch, math.cos(turn))
            cos_roll, sin_roll = math.cos(roll), math.sin(roll)
            off_plane = ROLL_AXIS_SIDEWAYS + sideways * cos_roll - across * sin_roll
            if abs(off_plane) >= distance:
                return None
            azimuth = bearing - math.asin(off_plane / distance)

        in_plane = sideways * sin_roll + across * cos_roll
        radius = math.sqrt(distance**2 - off_plane**2)
        bends = _reach_wrist(
            radius - along * cos_pitch - in_plane * sin_pitch,
            height + along * sin_pitch - in_plane * cos_pitch,
        )
        if bends is None:
            return None
        lift, elbow = bends
        joints = (-azimuth, lift, elbow, pitch - lift - elbow, wrapped(ROLL_AT_ZERO - roll))
        for angle, (low, high) in zip(joints, self.limits, strict=False):
            if not low + _LIMIT_MARGIN <= angle <= high - _LIMIT_MARGIN:
                return None
        return (*joints, gripper)

    def gripper_for(self, gap: float, depth: float = 0.0) -> float:
        angles = []
        for ends_at, stand_out in JAW_STEPS:
            # Open, the jaws form a V, so each step is narrowest at its inner end.
            lever = JAW_LENGTH - min(depth, ends_at)
            sine = min((gap - JAW_PIVOT_Z) / math.hypot(lever, stand_out), 1.0)
            angles.append(math.asin(max(sine, -1.0)) + math.atan2(stand_out, lever))
            if ends_at >= depth:
                break
        low, high = self.limits[-1]
        return min(max(*angles, low), high)

    def turned(self, joints: Joints, part: Part, angle: float) -> Joints | None:
        index, sign = (0, -1) if part is Part.BASE else (4, 1)
        wanted, (low, high) = joints[index] + sign * angle, self.limits[index]
        is_within = low + _LIMIT_MARGIN <= wanted <= high - _LIMIT_MARGIN
        return (*joints[:index], wanted, *joints[index + 1 :]) if is_within else None

    def tucked(self, joints: Joints) -> Joints:
        return (joints[0], -0.9, -0.3, 1.2, joints[4], joints[5])

    def waving(self, joints: Joints) -> tuple[Joints, ...]:
        swings = (0.0, 0.3, -0.3, 0.3, -0.3, 0.0)
        return tuple((swing, -0.5, -0.1, -0.2, HOME[4] + swing, joints[5]) for swing in swings)


Axes = tuple[Point, Point, Point]


def _hand(joints: Sequence[float]) -> tuple[Point, Axes]:
    """The hand's origin and axes. In plain floats, as the guard needs them fifty times a second."""
    pan, lift, elbow, flex, roll = joints[:5]
    upper, lower = UPPER_ARM_ELEVATION - lift, FOREARM_ELEVATION - lift - elbow
    radius = SHOULDER_RADIUS + UPPER_ARM * math.cos(upper) + FOREARM * math.cos(lower)
    height = SHOULDER_HEIGHT + UPPER_ARM * math.sin(upper) + FOREARM * math.sin(lower)
    cos_pan, sin_pan = math.cos(-pan), math.sin(-pan)
    cos_pitch, sin_pitch = math.cos(lift + elbow + flex), math.sin(lift + elbow + flex)
    cos_roll, sin_roll = math.cos(ROLL_AT_ZERO - roll), math.sin(ROLL_AT_ZERO - roll)

    def panned(outward: float, sideways: float, up: float) -> Point:
        return outward * cos_pan - sideways * sin_pan, outward * sin_pan + sideways * cos_pan, up

    axes = (
        panned(cos_pitch, 0.0, -sin_pitch),
        panned(sin_roll * sin_pitch, cos_roll, sin_roll * cos_pitch),
        panned(cos_roll * sin_pitch, -sin_roll, cos_roll * cos_pitch),
    )
    x, y, z = panned(radius, ROLL_AXIS_SIDEWAYS, height)
    return _place((x + PAN_AXIS_X, y, z), axes, (WRIST_TO_FINGERTIP, 0.0, FIXED_PAD_OFFSET)), axes


def _place(origin: Point, axes: Axes, local: Point) -> Point:
    (first, second, third), (a, b, c) = axes, local
    return (
        origin[0] + a * first[0] + b * second[0] + c * third[0],
        origin[1] + a * first[1] + b * second[1] + c * third[1],
        origin[2] + a * first[2] + b * second[2] + c * third[2],
    )


def _reach_wrist(radius: float, height: float) -> tuple[float, float] | None:
    """The shoulder and elbow angles that put the wrist at a point of the arm's plane, elbow up."""
    radius, height = radius - SHOULDER_RADIUS, height - SHOULDER_HEIGHT
    cos_bend = (radius**2 + height**2 - UPPER_ARM**2 - FOREARM**2) / (2 * UPPER_ARM * FOREARM)
    if not abs(cos_bend) <= 1:
        return None
    bend = math.acos(cos_bend)
    upper = math.atan2(height, radius) + math.atan2(FOREARM * math.sin(bend), UPPER_ARM + FOREARM * cos_bend)
    lift = wrapped(UPPER_ARM_ELEVATION - upper)
    return lift, FOREARM_ELEVATION - UPPER_ARM_ELEVATION + bend
