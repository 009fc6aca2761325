"""How an arm was put together and set up: which servos, at what angles, with what in their memory."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from random import Random
from typing import TypedDict

from robot.arm.emulator import registers as reg
from robot.arm.emulator.motor import MOTOR_7V4, MOTOR_12V, TICKS_PER_RADIAN, Horn
from robot.arm.emulator.registers import TICKS_PER_TURN, Register
from robot.arm.emulator.servo import Servo
from robot.arm.so101 import So101

IDS = (1, 2, 3, 4, 5, 6)
WRIST_ROLL, GRIPPER = 5, 6

_FIRMWARE = (3, 10)
_MIDDLE = 2047
_BY_EYE = 60  # ticks by which a careful person misses the middle of a joint's travel


class Setup(StrEnum):
    NEW = "new"  # as they leave the factory: all have id 1
    UNCALIBRATED = "uncalibrated"  # numbered, and no more
    CALIBRATED = "calibrated"
    LEROBOT = "lerobot"  # calibrated, and then used as LeRobot's follower


@dataclass(frozen=True)
class Variant:
    setup: Setup = Setup.CALIBRATED
    reversed_gripper: bool = False
    low_voltage: bool = False  # 7.4 V servos on a 5 V supply, as in every leader
    multi_turn: bool = False  # Phase bit 4 is set
    firmware: Mapping[int, tuple[int, int]] = field(default_factory=dict)  # by servo, where not 3.10
    horns: Mapping[int, int] = field(default_factory=dict)  # encoder ticks at the model's zero; else seeded


class TrueCalibration(TypedDict):
    """One joint's entry in a LeRobot calibration file."""

    id: int
    drive_mode: int
    homing_offset: int
    range_min: int
    range_max: int


def assemble(number: int, variant: Variant, angle: float, random: Random) -> tuple[Servo, TrueCalibration]:
    """The servo of joint `number`, and what a careful calibration of it finds."""
    zero, slip = random.randrange(TICKS_PER_TURN), random.randint(-_BY_EYE, _BY_EYE)
    is_reversed = number == GRIPPER and variant.reversed_gripper
    horn = Horn(variant.horns.get(number, zero), -1 if is_reversed else 1)
    calibration = _calibrate(number, horn, slip)
    motor = MOTOR_7V4 if variant.low_voltage else MOTOR_12V
    return Servo(motor, horn, _settings(number, variant, calibration), angle), calibration


def _calibrate(number: int, horn: Horn, slip: int) -> TrueCalibration:
    low, high = So101.limits[number - 1]
    # The wrist's roll is not swept, so its zero is wherever it was held: here, exactly right.
    middle = round(horn.ticks(0.0 if number == WRIST_ROLL else (low + high) / 2))
    held = middle if number == WRIST_ROLL else middle + slip
    offset = min(held % TICKS_PER_TURN - _MIDDLE, _MIDDLE)
    centre, reach = (middle - offset) % TICKS_PER_TURN, round((high - low) / 2 * TICKS_PER_RADIAN)
    first, last = (0, TICKS_PER_TURN - 1) if number == WRIST_ROLL else (centre - reach, centre + reach)
    return TrueCalibration(
        id=number, drive_mode=int(horn.sign < 0), homing_offset=offset, range_min=first, range_max=last
    )


def _settings(number: int, variant: Variant, calibration: TrueCalibration) -> dict[Register, int]:
    major, minor = variant.firmware.get(number, _FIRMWARE)
    settings = {reg.FIRMWARE_MAJOR: major, reg.FIRMWARE_MINOR: minor}
    if variant.multi_turn:
        settings[reg.PHASE] = reg.FACTORY_SETTINGS[reg.PHASE] | reg.MULTI_TURN
    if variant.setup != Setup.NEW:
        settings[reg.ID] = number
    if variant.setup in (Setup.CALIBRATED, Setup.LEROBOT):
        settings[reg.HOMING_OFFSET] = calibration["homing_offset"]
        settings[reg.MIN_POSITION] = calibration["range_min"]
        settings[reg.MAX_POSITION] = calibration["range_max"]
    if variant.setup == Setup.LEROBOT:
        settings |= {reg.RETURN_DELAY: 0, reg.P_GAIN: 16}
        if number == GRIPPER:
            settings |= {reg.MAX_TORQUE: 500, reg.PROTECTION_CURRENT: 250, reg.OVERLOAD_THRESHOLD: 25}
    return settings
