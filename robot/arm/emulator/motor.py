"""What lies between a servo's firmware and its joint: the motor's ratings, its drive and its encoder."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

from robot.arm.emulator.registers import TICKS_PER_TURN

TICKS_PER_RADIAN = TICKS_PER_TURN / math.tau


@dataclass(frozen=True)
class Motor:
    rated_volts: float
    usual_supply: float  # V
    highest_volts: float  # the factory's alarm limit
    stall_torque: float  # N m at the rated voltage
    stall_current: float  # A at the rated voltage


MOTOR_12V = Motor(12.0, 12.0, 14.0, 3.35, 2.7)
MOTOR_7V4 = Motor(7.4, 5.0, 8.0, 1.91, 2.5)


class Drive(NamedTuple):
    """How a servo pulls on its shaft: a damped spring to `angle`, as strong as `torque` at most."""

    angle: float  # rad, of the model
    stiffness: float  # N m/rad
    damping: float  # N m s/rad
    torque: float  # N m


@dataclass(frozen=True)
class Horn:
    """How a servo happens to be screwed to its joint."""

    zero: int  # what the encoder reads at the model's zero
    sign: int = 1  # -1 if the ticks fall as the model's angle rises

    def ticks(self, angle: float) -> float:
        """Not wrapped."""
        return self.zero + self.sign * angle * TICKS_PER_RADIAN

    def angle(self, ticks: float) -> float:
        return self.sign * (ticks - self.zero) / TICKS_PER_RADIAN
