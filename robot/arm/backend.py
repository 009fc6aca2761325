"""The one interface behind which every arm sits, simulated or real."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

from robot.world.desk import Joints


@dataclass(frozen=True)
class Reading:
    joints: Joints
    loads: tuple[float, ...]  # signed share of each servo's greatest torque, -1 to 1


class Backend(Protocol):
    @property
    def targets(self) -> Joints:
        """What the servos were last told."""

    def read(self) -> Reading: ...

    def write(self, targets: Joints) -> None:
        """Have the servos reach `targets` over the coming tick. Only the control loop calls this."""
