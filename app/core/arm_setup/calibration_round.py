"""One calibration from the first stage to the saved file, or back to the old values."""

from __future__ import annotations

from dataclasses import dataclass

from app.core.arm_setup.line import Line
from app.storage.arm_calibrations import ArmCalibrations, save_for_lerobot
from app.storage.database import StorageError
from robot.arm.feetech.bus import ServoBus
from robot.arm.feetech.errors import BusError
from robot.arm.hardware.calibrating import POSTURES, Calibrating, Sample, Stage
from robot.arm.hardware.calibration import (
    ArmCalibration,
    CalibrationError,
    read_calibration,
    write_calibration,
)
from robot.arm.hardware.lerobot_files import Role
from robot.phrase import Phrase
from robot.world.desk import Joints

DEFAULT_NAME = "deskhand"
_EACH_POSTURE = 2.5  # s for which each picture of a tour is shown


@dataclass(frozen=True)
class Overwrite:
    """A write that was begun and not seen to end, so that the servos may hold some of each."""

    old: ArmCalibration
    new: ArmCalibration

    def undo(self, bus: ServoBus) -> None:
        """Another arm on the same port is left alone. Raises BusError and CalibrationError."""
        now = read_calibration(bus)
        is_this_arm = all(
            value in (old.stored[register], new.stored[register])
            for joint, old, new in zip(now.joints, self.old.joints, self.new.joints, strict=True)
            for register, value in joint.stored.items()
        )
        if not is_this_arm:
            raise CalibrationError(Phrase("arm_setup.undo.other_arm"))
        if not now.matches(self.old):
            write_calibration(bus, self.old)


class CalibrationRound:
    def __init__(self, line: Line, procedure: Calibrating, old: ArmCalibration) -> None:
        self.sample = Sample(procedure.stage)
        self.stages = procedure.stages[:-1]  # those that ask something of the user
        self.name = DEFAULT_NAME  # the arm's id in LeRobot
        self.overwrite: Overwrite | None = None
        self._line, self._procedure, self._old = line, procedure, old

    @property
    def stage(self) -> Stage:
        return self.sample.stage

    @property
    def result(self) -> ArmCalibration | None:
        """Once it is in the servos."""
        return self._procedure.calibration if self._procedure.stage is Stage.DONE else None

    def posture_at(self, seconds: float) -> Joints:
        """What to picture."""
        postures = POSTURES[self.stage]
        return postures[int(seconds / _EACH_POSTURE) % len(postures)]

    async def refresh(self) -> None:
        self.sample = await self._line.call(self._procedure.sample)

    async def advance(self) -> Phrase | None:
        """Returns why it cannot go on."""
        if self.stage is Stage.CONFIRM and (new := self._procedure.calibration):
            self.overwrite = Overwrite(self._old, new)
        refusal = await self._line.call(self._procedure.advance)
        if self.result is None:
            await self.refresh()
        else:
            self.overwrite = None
        return refusal

    async def back(self) -> None:
        await self._line.call(self._procedure.back)
        await self.refresh()

    async def cancel(self) -> None:
        await self._line.call(self._procedure.cancel)


async def undo(line: Line, port: str, overwrite: Overwrite) -> Phrase | None:
    """Returns why the old values are not back."""
    try:
        await line.on_bus(port, overwrite.undo)
    except (BusError, CalibrationError) as error:
        return Phrase("arm_setup.undo.failed", cause=error.reason)
    return None


def save(
    calibration: ArmCalibration, role: Role, name: str, kept: ArmCalibrations
) -> tuple[list[Phrase], list[Phrase]]:
    """What was done and what failed. The servos have the calibration either way."""
    done, failed = [Phrase("arm_setup.written")], []
    try:
        kept.keep(calibration)
    except StorageError as error:
        failed.append(Phrase("arm_setup.storage", cause=error))
    try:
        done += save_for_lerobot(calibration, role, name).report
    except CalibrationError as error:
        failed.append(error.reason)
    return done, failed
