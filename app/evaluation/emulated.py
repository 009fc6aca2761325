"""The emulated SO-101 as the real arm of a headless Companion, on its virtual time."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from robot.arm.emulator.emulator import Emulator
from robot.arm.emulator.url import stepped_port
from robot.arm.hardware.calibration import ArmCalibration, Connection, JointCalibration
from robot.arm.local import LocalArm
from robot.arm.motion import TICK


def calibration_of(emulator: Emulator) -> ArmCalibration:
    return ArmCalibration(tuple(JointCalibration(**each) for each in emulator.calibration.values()))


@contextmanager
def wired(emulator: Emulator, arm: LocalArm) -> Iterator[Connection]:
    """What to connect `arm` to. Meanwhile each of its ticks is one of the emulator's too."""

    def step() -> None:
        emulator.step(TICK)

    arm.after_tick.insert(0, step)
    try:
        with stepped_port(emulator) as url:
            yield Connection(url, calibration_of(emulator))
    finally:
        arm.after_tick.remove(step)
