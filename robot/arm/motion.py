"""Joint targets over time, and how waypoints are blended into them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from robot.world.desk import Joints
from robot.world.things import Array

TICK = 0.02  # s; the control loop runs at 50 Hz
DEFAULT_SPEED = 2.0  # rad/s
MAX_ACCELERATION = 16.0  # rad/s²

_SPEED_RESERVE = 0.97  # a servo that has lagged catches up a little faster than it is told to
_GRIPPER_SPEED_SHARE = 0.9  # its torque is limited, and friction takes most of it at full speed


@dataclass(frozen=True, eq=False)
class Motion:
    """One row of joint targets per tick. The first row is where the arm must already be."""

    targets: Array

    @property
    def seconds(self) -> float:
        return (len(self.targets) - 1) * TICK

    @property
    def end(self) -> Joints:
        return tuple(self.targets[-1].tolist())

    @property
    def moves_gripper(self) -> bool:
        return bool(np.ptp(self.targets[:, -1]) > 1e-6)


@dataclass(frozen=True)
class Waypoint:
    joints: Joints
    seconds: float = 0.0  # the least time to take from the waypoint before


def blend(start: Joints, waypoints: Sequence[Waypoint], speed: float) -> Motion:
    """A motion from rest to rest that rounds the corners between waypoints instead of stopping at them.

    The straight lines between waypoints are timed at the speed limit and then averaged over a sliding
    window. An average is never faster than its fastest part, and it turns a jump in velocity into a ramp
    as long as the window, so the window's length sets the acceleration.
    """
    points = np.array([start, *(waypoint.joints for waypoint in waypoints)])
    speeds = np.full(len(start), speed * _SPEED_RESERVE)
    speeds[-1] *= _GRIPPER_SPEED_SHARE
    durations = np.maximum(
        (np.abs(np.diff(points, axis=0)) / speeds).max(axis=1),
        [max(waypoint.seconds, 1e-6) for waypoint in waypoints],
    )
    times = np.concatenate([[0.0], np.cumsum(durations)])
    ticks = np.arange(math.ceil(times[-1] / TICK) + 1) * TICK
    lines = np.column_stack([np.interp(ticks, times, joint) for joint in points.T])

    window = 3
    while True:
        targets = _averaged(lines, window)
        at_rest = np.concatenate([targets[:1], targets, targets[-1:]])
        excess = np.abs(np.diff(at_rest, n=2, axis=0)).max() / TICK**2 / MAX_ACCELERATION
        if excess <= 1:
            return Motion(targets)
        window = max(window + 1, math.floor(window * excess))


def _averaged(rows: Array, window: int) -> Array:
    padded = np.concatenate([rows[:1].repeat(window, axis=0), rows, rows[-1:].repeat(window - 1, axis=0)])
    sums = np.cumsum(padded - rows[0], axis=0)
    averaged: Array = (sums[window:] - sums[:-window]) / window + rows[0]
    averaged[-1] = rows[-1]  # exactly, whatever the rounding: the next motion starts here
    return averaged
