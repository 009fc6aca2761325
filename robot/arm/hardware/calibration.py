"""What ties a servo's ticks to the model's angles, in LeRobot's terms.

A servo subtracts its homing offset itself, so the ticks here are as it reports them and the offset takes
no part in any conversion.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from robot.arm.feetech import table
from robot.arm.feetech.bus import ServoBus
from robot.arm.feetech.errors import BusError
from robot.arm.feetech.table import TICKS_PER_TURN, Register
from robot.arm.hardware.findings import joint_phrase
from robot.arm.so101 import So101
from robot.phrase import Phrase, PhraseError
from robot.world.desk import Joints

SERVO_IDS = (1, 2, 3, 4, 5, 6)  # in the order of So101.joint_names
WRIST_ROLL, GRIPPER = 4, 5  # indices into that order
LAST_TICK = TICKS_PER_TURN - 1
LARGEST_OFFSET = 2047  # eleven bits and a sign
RADIANS_PER_TICK = math.tau / TICKS_PER_TURN
CLOSED = So101.limits[GRIPPER][0]  # rad


class CalibrationError(PhraseError):
    """A calibration cannot be read, made or stored."""


@dataclass(frozen=True)
class JointCalibration:
    id: int
    drive_mode: int  # 1 mirrors the gripper, which is then closed at range_max; other joints ignore it
    homing_offset: int
    range_min: int
    range_max: int

    @classmethod
    def centred(cls, servo_id: int, low: int, high: int, drive_mode: int = 0) -> JointCalibration:
        """Puts the encoder's wrap opposite a travel given in its own ticks, which may lie beyond one turn."""
        shift = (low + high) // 2 - LAST_TICK // 2
        if abs(shortest(shift)) > LARGEST_OFFSET:  # exactly half a turn does not fit the register
            shift += 1
        return cls(servo_id, drive_mode, int(shortest(shift)), max(low - shift, 0), high - shift)

    @classmethod
    def full_turn(cls, servo_id: int, zero: int) -> JointCalibration:
        """As LeRobot does for the wrist's roll, given the encoder's own ticks at angle zero."""
        return cls.centred(servo_id, zero - LAST_TICK // 2, zero + TICKS_PER_TURN // 2)

    @property
    def midpoint(self) -> float:
        return (self.range_min + self.range_max) / 2

    @property
    def span(self) -> int:
        return self.range_max - self.range_min

    @property
    def stored(self) -> dict[Register, int]:
        """The part that lives in the servo."""
        return {
            table.HOMING_OFFSET: self.homing_offset,
            table.MIN_POSITION: self.range_min,
            table.MAX_POSITION: self.range_max,
        }


@dataclass(frozen=True)
class ArmCalibration:
    joints: tuple[JointCalibration, ...]  # in the order of So101.joint_names

    def angles(self, ticks: Sequence[int]) -> Joints:
        """The model's angles. A reading from beyond the encoder's wrap counts as the nearer way round."""
        return tuple(
            middle + sign * shortest(tick - joint.midpoint) * RADIANS_PER_TICK
            for tick, (joint, middle, sign) in zip(ticks, self._scales(), strict=True)
        )

    def ticks(self, angles: Sequence[float]) -> tuple[int, ...]:
        """Goal positions, each kept within its joint's range."""
        goals = []
        for angle, (joint, middle, sign) in zip(angles, self._scales(), strict=True):
            wanted = round(joint.midpoint + sign * (angle - middle) / RADIANS_PER_TICK)
            goals.append(min(max(wanted, joint.range_min), joint.range_max))
        return tuple(goals)

    @property
    def limits(self) -> tuple[tuple[float, float], ...]:
        """Each joint's travel in radians, low then high. It may exceed the model's."""
        return tuple(
            (middle - joint.span * RADIANS_PER_TICK / 2, middle + joint.span * RADIANS_PER_TICK / 2)
            for joint, middle, _ in self._scales()
        )

    def matches(self, other: ArmCalibration) -> bool:
        """Whether the servos would store the same for both."""
        return [(j.id, j.stored) for j in self.joints] == [(j.id, j.stored) for j in other.joints]

    def _scales(self) -> Iterator[tuple[JointCalibration, float, int]]:
        """Each joint, the angle at the middle of its range, and which way its ticks run."""
        for joint in self.joints[:GRIPPER]:
            yield joint, 0.0, 1
        gripper = self.joints[GRIPPER]
        yield gripper, CLOSED + gripper.span * RADIANS_PER_TICK / 2, -1 if gripper.drive_mode else 1


@dataclass(frozen=True)
class Connection:
    port: str
    calibration: ArmCalibration


def shortest(ticks: float) -> float:
    """The same turn of a shaft, from -2048 up to 2048."""
    return (ticks + TICKS_PER_TURN / 2) % TICKS_PER_TURN - TICKS_PER_TURN / 2


def read_calibration(bus: ServoBus) -> ArmCalibration:
    """What the servos store. They have no place for drive_mode, which is given as 0."""
    registers = (table.HOMING_OFFSET, table.MIN_POSITION, table.MAX_POSITION)
    return ArmCalibration(
        tuple(JointCalibration(id_, 0, *(bus.read(id_, each) for each in registers)) for id_ in SERVO_IDS)
    )


def write_calibration(bus: ServoBus, calibration: ArmCalibration) -> None:
    """Store it in a limp arm's servos, whole or not at all, and have them hold positions within one turn.

    Raises CalibrationError, whose reason says whether the servos hold their old values.
    """
    if not all(_fits(joint, id_) for joint, id_ in zip(calibration.joints, SERVO_IDS, strict=True)):
        raise CalibrationError(Phrase("arm_calibration.write.unfit"))
    try:
        # A new offset moves the goal under a servo that is holding, and the arm would jump.
        if any(bus.read(id_, table.TORQUE_ENABLE) for id_ in SERVO_IDS):
            raise CalibrationError(Phrase("arm_calibration.write.torque_on"))
        old = {
            joint.id: {each: bus.read(joint.id, each) for each in (*joint.stored, table.PHASE, table.MODE)}
            for joint in calibration.joints
        }
    except BusError as error:
        raise CalibrationError(Phrase("arm_calibration.write.not_begun", cause=error.reason)) from error

    touched = {}
    try:
        for joint in calibration.joints:
            touched[joint.id] = old[joint.id]
            phase = old[joint.id][table.PHASE] & ~table.MULTI_TURN
            _store(bus, joint.id, {**joint.stored, table.PHASE: phase, table.MODE: table.POSITION_MODE})
        refresh_goals(bus)
    except (BusError, CalibrationError) as error:
        _restore(bus, touched, error.reason)
        raise CalibrationError(Phrase("arm_calibration.write.restored", cause=error.reason)) from error
    except BaseException:
        _restore(bus, touched, Phrase("arm_calibration.write.interrupted"))
        raise


def refresh_goals(bus: ServoBus) -> None:
    """Aim each limp servo at where it is, so that a program that just turns torque on causes no jump.

    Writing a goal can itself turn torque on, so the servo is allowed no force until it is off again.
    """
    for id_ in SERVO_IDS:
        if bus.read(id_, table.TORQUE_ENABLE):
            continue
        # A limit of zero is left from an attempt that was cut short.
        limit = bus.read(id_, table.TORQUE_LIMIT) or bus.read(id_, table.MAX_TORQUE)
        try:
            bus.write(id_, table.TORQUE_LIMIT, 0)
            bus.write(id_, table.GOAL_POSITION, bus.read(id_, table.POSITION))
        finally:
            bus.write(id_, table.TORQUE_ENABLE, 0)
            bus.write(id_, table.TORQUE_LIMIT, limit)


def _fits(joint: JointCalibration, servo_id: int) -> bool:
    is_ranged = 0 <= joint.range_min < joint.range_max <= LAST_TICK
    return joint.id == servo_id and is_ranged and abs(joint.homing_offset) <= LARGEST_OFFSET


def _store(bus: ServoBus, servo_id: int, values: Mapping[Register, int]) -> None:
    with bus.unlocked(servo_id):
        for register, value in values.items():
            bus.write(servo_id, register, value)
    if any(bus.read(servo_id, register) != value for register, value in values.items()):
        raise CalibrationError(Phrase("arm_calibration.write.not_kept", joint=joint_phrase(servo_id)))


def _restore(bus: ServoBus, old: Mapping[int, Mapping[Register, int]], cause: Phrase) -> None:
    """Tries every servo. Raises CalibrationError naming those that could not be put back."""
    lost = []
    for servo_id, values in old.items():
        try:
            _store(bus, servo_id, values)
        except (BusError, CalibrationError):
            lost.append(joint_phrase(servo_id))
    with suppress(BusError):  # the failure that is being reported already says what is wrong with the bus
        refresh_goals(bus)
    if lost:
        raise CalibrationError(Phrase("arm_calibration.write.not_restored", cause=cause, joints=tuple(lost)))
