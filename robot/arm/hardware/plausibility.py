"""Whether a calibration could be a real SO-101's."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

from robot.arm.feetech.table import TICKS_PER_TURN
from robot.arm.hardware.calibration import (
    GRIPPER,
    LARGEST_OFFSET,
    LAST_TICK,
    SERVO_IDS,
    WRIST_ROLL,
    ArmCalibration,
    JointCalibration,
)
from robot.arm.so101 import So101
from robot.phrase import Phrase
from robot.world.desk import Joints

Doubts = dict[str, tuple[Phrase, ...]]  # by joint name; the sentences do not repeat it


class Travel(NamedTuple):
    """Degrees from stop to stop."""

    least: int
    usual: int
    most: int


# The bounds leave 15° or more around both the model's ranges and those in owners' files.
TRAVELS = (
    Travel(175, 200, 270),
    Travel(180, 205, 245),
    Travel(170, 195, 235),
    Travel(170, 200, 245),
    Travel(290, 340, 360),
    Travel(80, 125, 170),
)
_BARELY = 20  # degrees that a joint may move while others are being swept
_OVERTRAVEL = 15  # degrees by which a real stop may lie beyond a sound range


def degrees(ticks: float) -> int:
    return round(ticks * 360 / TICKS_PER_TURN)


def is_blank(calibration: ArmCalibration) -> bool:
    """As from the factory, or as a LeRobot calibration leaves the servos when it is broken off."""
    return all(joint.span == LAST_TICK for joint in calibration.joints)


def doubts(calibration: ArmCalibration) -> Doubts:
    """What is wrong with each joint that is suspect. Empty for a sound calibration."""
    found = {name: tuple(_doubts(calibration, index)) for index, name in enumerate(So101.joint_names)}
    return {name: reasons for name, reasons in found.items() if reasons}


def out_of_reach(calibration: ArmCalibration, angles: Joints) -> Doubts:
    """Joints that lie where this calibration says they cannot, as when it is another arm's."""
    found: Doubts = {}
    for name, angle, (low, high) in zip(So101.joint_names, angles, calibration.limits, strict=True):
        beyond = round(math.degrees(max(low - angle, angle - high)))
        if beyond > _OVERTRAVEL:
            found[name] = (_doubt("beyond", beyond=beyond),)
    return found


def _doubts(calibration: ArmCalibration, index: int) -> Iterator[Phrase]:
    joint = calibration.joints[index]
    if joint.id != SERVO_IDS[index]:
        is_shared = sum(other.id == joint.id for other in calibration.joints) > 1
        yield _doubt("repeated_id" if is_shared else "wrong_id", id=joint.id, expected=SERVO_IDS[index])
    if joint.drive_mode not in ((0, 1) if index == GRIPPER else (0,)):
        yield _doubt("drive_mode", mode=joint.drive_mode)
    if abs(joint.homing_offset) > LARGEST_OFFSET:
        yield _doubt("offset", offset=joint.homing_offset, most=LARGEST_OFFSET)
    # LeRobot gives the roll the whole turn, so there it proves nothing.
    is_untouched = index != WRIST_ROLL and joint.homing_offset == 0 and joint.span == LAST_TICK
    if is_untouched or is_blank(calibration):
        yield _doubt("factory")
    elif doubt := _range_doubt(joint, TRAVELS[index]):
        yield doubt


def _range_doubt(joint: JointCalibration, travel: Travel) -> Phrase | None:
    low, high, span = joint.range_min, joint.range_max, degrees(joint.span)
    if not (0 <= low <= LAST_TICK and 0 <= high <= LAST_TICK):
        return _doubt("outside", low=low, high=high, last=LAST_TICK)
    if low > high:
        return _doubt("reversed", low=low, high=high)
    if span < travel.least:
        return _doubt("unswept" if span < _BARELY else "partly_swept", span=span, usual=travel.usual)
    if span > travel.most:
        return _doubt("too_wide", span=span, usual=travel.usual)
    return None


def _doubt(key: str, /, **values: object) -> Phrase:
    return Phrase(f"arm_calibration.doubt.{key}", **values)
