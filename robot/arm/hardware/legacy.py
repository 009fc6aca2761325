"""Converts the calibration files that LeRobot wrote before June 2025.

The servos had no offset then. The user held the arm stretched out (zero), then with every joint a quarter
turn on, and the file maps the encoder's own ticks so that the second pose reads exactly 90°:
degrees = (±ticks + homing_offset) × 180/2048. Today's angles all rise with the ticks, so only the place
of each zero carries over, never the sign.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from robot.arm.feetech.table import TICKS_PER_TURN
from robot.arm.hardware.calibration import (
    GRIPPER,
    RADIANS_PER_TICK,
    SERVO_IDS,
    WRIST_ROLL,
    ArmCalibration,
    JointCalibration,
    shortest,
)
from robot.arm.hardware.plausibility import Doubts, degrees
from robot.arm.so101 import ROLL_AT_ZERO, So101
from robot.phrase import Phrase

ASSUMPTIONS = tuple(
    Phrase(f"arm_calibration.legacy.{key}") for key in ("converted", "zero", "ranges", "roll")
)

_STRETCHED_OUT = (0.0, math.pi / 2, -math.pi / 2, 0.0, ROLL_AT_ZERO)  # the old zero in today's angles
_ONLY_WAY = {1: -1, 2: 1}  # from there, the shoulder and elbow have room for a quarter turn in one direction
_QUARTER = TICKS_PER_TURN // 4
_SLOPPY = 30  # degrees by which two poses held by eye may miss a quarter turn


@dataclass(frozen=True)
class LegacyJoint:
    homing_offset: int
    drive_mode: int
    start_pos: int  # the encoder's ticks in the first pose
    end_pos: int  # in the second; negated under drive_mode 1

    @property
    def sign(self) -> int:
        return -1 if self.drive_mode else 1


def convert(joints: Sequence[LegacyJoint]) -> tuple[ArmCalibration, Doubts]:
    """The calibration under ASSUMPTIONS, and the joints for which it cannot be right."""
    converted = []
    doubts: Doubts = {}
    for index, joint in enumerate(joints[:GRIPPER]):
        second_pose = joint.sign * (_QUARTER - joint.homing_offset)
        # Measured again, because drive_mode came out wrong if the encoder wrapped between the poses.
        turn = shortest(second_pose - joint.start_pos)
        way = 1 if turn > 0 else -1
        zero = second_pose - way * _QUARTER - round(_STRETCHED_OUT[index] / RADIANS_PER_TICK)
        converted.append(_around(zero, index))
        name = So101.joint_names[index]
        if abs(degrees(abs(turn) - _QUARTER)) > _SLOPPY:
            doubts[name] = (Phrase("arm_calibration.doubt.legacy_poses", turn=degrees(abs(turn))),)
        elif way != _ONLY_WAY.get(index, way):
            doubts[name] = (Phrase("arm_calibration.doubt.legacy_backwards"),)
    return ArmCalibration((*converted, _gripper(joints[GRIPPER]))), doubts


def _around(zero: int, index: int) -> JointCalibration:
    """The old format has no ranges, so the model's stand in."""
    if index == WRIST_ROLL:
        return JointCalibration.full_turn(SERVO_IDS[index], zero)
    reach = round(So101.limits[index][1] / RADIANS_PER_TICK)
    return JointCalibration.centred(SERVO_IDS[index], zero - reach, zero + reach)


def _gripper(joint: LegacyJoint) -> JointCalibration:
    closed = joint.start_pos
    opened = closed + int(shortest(abs(joint.end_pos) - closed))
    return JointCalibration.centred(
        SERVO_IDS[GRIPPER], min(closed, opened), max(closed, opened), drive_mode=int(opened < closed)
    )
