"""Our radians to and from the units of LeRobot's data sets and policies."""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray

from robot.arm.feetech.table import TICKS_PER_TURN
from robot.arm.hardware.calibration import GRIPPER, LAST_TICK, ArmCalibration
from robot.arm.so101 import So101

JOINT_NAMES = tuple(f"{name}.pos" for name in So101.joint_names)


class Unit(StrEnum):
    """Of the five arm joints. The gripper always runs from 0, closed, to 100."""

    DEGREES = "degrees"  # LeRobot's default from 0.4.4
    RANGE = "range"  # -100 to 100 over each joint's travel, its default before


@dataclass(frozen=True)
class Units:
    """Converts six joints, or an array with six to a row. As in LeRobot, only degrees are not clamped."""

    unit: Unit = Unit.DEGREES
    calibration: ArmCalibration | None = None  # a real arm's; without one, the travel is the model's limits

    def to_lerobot(self, radians: ArrayLike) -> NDArray[np.float64]:
        zero, scale = self._scales()
        return self._clamped((np.asarray(radians, np.float64) - zero) * scale)

    def to_radians(self, values: ArrayLike) -> NDArray[np.float64]:
        zero, scale = self._scales()
        return self._clamped(np.asarray(values, np.float64)) / scale + zero

    def _scales(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """For each joint, the angle at which LeRobot reads zero, and its units to a radian."""
        low, high = np.array(self.calibration.limits if self.calibration else So101.limits).T
        zero, scale = (low + high) / 2, 200 / (high - low)
        if self.unit is Unit.DEGREES:
            # LeRobot takes a servo's turn to be one tick shorter than it is.
            zero[:], scale[:] = 0.0, math.degrees(TICKS_PER_TURN / LAST_TICK if self.calibration else 1.0)
        elif self.calibration:
            scale *= [-1 if joint.drive_mode else 1 for joint in self.calibration.joints]
        zero[GRIPPER], scale[GRIPPER] = low[GRIPPER], 100 / (high[GRIPPER] - low[GRIPPER])
        return zero, scale

    def _clamped(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        reach = math.inf if self.unit is Unit.DEGREES else 100.0
        return np.clip(values, [-reach] * GRIPPER + [0.0], [reach] * GRIPPER + [100.0])
