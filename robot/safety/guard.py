"""The last check before the motors. It trusts nothing that was planned or rehearsed."""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import StrEnum

from robot.arm.backend import Reading
from robot.arm.kinematics import Kinematics, joint_phrase
from robot.arm.motion import DEFAULT_SPEED, TICK
from robot.phrase import Phrase
from robot.world.desk import DESK_X, DESK_Y, FENCE_HEIGHT, Joints

MAX_STEP = 0.3  # rad between a joint and its target
STALL_LOAD = 0.8  # share of a servo's greatest torque
STALL_ERROR = 0.03  # rad
STALL_SECONDS = 0.3
_STALL_TICKS = round(STALL_SECONDS / TICK)
_ROUNDING = 1e-9

# The source of motions that have passed rehearsal and the policy gate, or the checks of manual control.
TASKS = "tasks"


class Cause(StrEnum):
    """Why the arm is halted."""

    STOP = "stop"
    NO_PULSE = "no_pulse"
    SLEPT = "slept"
    CONTROL_LOST = "control_lost"
    BLIND = "blind"  # the camera gives no picture; this alone clears by itself
    SOURCE = "source"
    NOT_FINITE = "not_finite"
    JOINT_LIMIT = "joint_limit"
    SPEED = "speed"
    STEP = "step"
    FENCE = "fence"
    DESK = "desk"
    STALL = "stall"
    # The rest befall only a real arm.
    LIMP = "limp"  # its motors are off; this ends when they are switched on, not by a reset
    FOUND_HOLDING = "found_holding"  # its motors were already on when it was connected
    LINK_LOST = "link_lost"
    SERVO_SILENT = "servo_silent"
    TORQUE_LOST = "torque_lost"
    VOLTAGE = "voltage"
    OVERHEAT = "overheat"
    OVERLOAD = "overload"
    SERVO_FAULT = "servo_fault"


@dataclass(frozen=True)
class Halt:
    cause: Cause
    detail: str = ""  # the source at fault, or the joints, with commas between them
    others: tuple[Halt, ...] = ()  # what else is wrong at the same time

    @property
    def reason(self) -> Phrase:
        is_at_joints = self.detail and self.cause not in (Cause.SOURCE, Cause.BLIND)
        detail = tuple(map(joint_phrase, self.detail.split(", "))) if is_at_joints else self.detail
        reason = Phrase(f"halt.{self.cause}", detail=detail)
        for other in self.others:
            reason = Phrase("halt.and_also", first=reason, second=other.reason)
        return reason


class Guard:
    """Judges each tick's targets and readings. The control loop latches whatever it finds."""

    def __init__(
        self, arm: Kinematics, speed: float = DEFAULT_SPEED, sources: frozenset[str] = frozenset({TASKS})
    ) -> None:
        self.speed = speed  # rad/s
        self._arm = arm
        self._sources = sources
        self._stalled_ticks = [0] * len(arm.joint_names)

    def check_source(self, source: str) -> Halt | None:
        return None if source in self._sources else Halt(Cause.SOURCE, source)

    def check_targets(self, targets: Joints, previous: Joints, reading: Reading) -> Halt | None:
        names = self._arm.joint_names
        if len(targets) != len(names) or not all(map(math.isfinite, targets)):
            return Halt(Cause.NOT_FINITE)
        furthest = self.speed * TICK + _ROUNDING
        for name, (low, high), target, before in zip(names, self._arm.limits, targets, previous, strict=True):
            # A joint that was pushed past a limit may still come back.
            if not min(low, before) - _ROUNDING <= target <= max(high, before) + _ROUNDING:
                return Halt(Cause.JOINT_LIMIT, name)
            if abs(target - before) > furthest:
                return Halt(Cause.SPEED, name)
        # The gripper is left out: it grips by aiming past what it holds.
        for name, target, angle in zip(names[:-1], targets, reading.joints, strict=False):
            if abs(target - angle) > MAX_STEP:
                return Halt(Cause.STEP, name)
        return self._check_workspace(targets, previous)

    def check_reading(self, reading: Reading, targets: Joints) -> Halt | None:
        """Finds a joint that strains without getting where it should: something is in its way."""
        if not all(map(math.isfinite, reading.joints + reading.loads)):
            return Halt(Cause.NOT_FINITE)
        for index, name in enumerate(self._arm.joint_names[:-1]):
            is_straining = abs(reading.loads[index]) > STALL_LOAD
            if is_straining and abs(targets[index] - reading.joints[index]) > STALL_ERROR:
                self._stalled_ticks[index] = min(self._stalled_ticks[index] + 1, _STALL_TICKS)
                if self._stalled_ticks[index] == _STALL_TICKS:
                    return Halt(Cause.STALL, name)
            else:  # a real load is noisy, so one low reading does not start the count afresh
                self._stalled_ticks[index] = max(self._stalled_ticks[index] - 1, 0)
        return None

    def _check_workspace(self, targets: Joints, previous: Joints) -> Halt | None:
        below, outside = self._trespass(targets)
        if not (below or outside):
            return None
        # An arm that is already out of bounds may move, as long as it gets no further out.
        was_below, was_outside = self._trespass(previous)
        if below > was_below + _ROUNDING:
            return Halt(Cause.DESK)
        return Halt(Cause.FENCE) if outside > was_outside + _ROUNDING else None

    def _trespass(self, joints: Joints) -> tuple[float, float]:
        """How many metres the arm would be below the desk, and outside the fence."""
        below = outside = 0.0
        for x, y, z in self._arm.extremities(joints):
            below = max(below, -z)
            outside = max(outside, DESK_X[0] - x, x - DESK_X[1], DESK_Y[0] - y, y - DESK_Y[1])
            outside = max(outside, z - FENCE_HEIGHT)
        return below, outside
