"""What is known of the arm on a port, before anything is written to it."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from app.core.arm_setup.line import Line
from app.core.arm_setup.offers import Offer, file_offer, offers_for
from app.storage.arm_calibrations import ArmCalibrations
from robot.arm.hardware.calibration import ArmCalibration, read_calibration
from robot.arm.hardware.diagnosis import Diagnosis, diagnose
from robot.arm.hardware.findings import Severity, Trouble
from robot.arm.hardware.lerobot_files import Role

_CURED_BY_NUMBERING = {Trouble.UNNUMBERED, Trouble.SHARED_ID, Trouble.STRAY_ID, Trouble.OTHER_RATE}
_CURED_BY_WRITING = {Trouble.WRONG_MODE, Trouble.MULTI_TURN}  # a calibration


@dataclass
class Examination:
    diagnosis: Diagnosis
    stored: ArmCalibration | None = None  # None while a fault bars the way
    offers: list[Offer] = field(default_factory=list)
    choice: Offer | None = None  # None is to calibrate now

    @property
    def is_passed(self) -> bool:
        return self.stored is not None

    @property
    def needs_numbering(self) -> bool:
        return any(finding.kind in _CURED_BY_NUMBERING for finding in self.diagnosis.findings)

    @property
    def usable(self) -> ArmCalibration | None:
        """The chosen calibration, if the arm can be driven by it without anything being written."""
        chosen = self.choice.calibration if self.choice else None
        if chosen and self.stored and chosen.matches(self.stored) and self.diagnosis.is_sound:
            return chosen
        return None

    async def add_file(self, line: Line, path: Path) -> None:
        if self.stored is not None:
            self.choice = await line.call(file_offer, path, self.stored)
            self.offers = [*(offer for offer in self.offers if offer.path != path), self.choice]


async def examine(line: Line, port: str, role: Role, kept: ArmCalibrations) -> Examination:
    """Raises BusError if the arm goes away between the diagnosis and the reading of its calibration."""
    await line.release()
    diagnosis = await line.call(diagnose, port)
    faults = {finding.kind for finding in diagnosis.findings if finding.severity is Severity.PROBLEM}
    if faults - _CURED_BY_WRITING:
        return Examination(diagnosis)
    stored = await line.on_bus(port, read_calibration)
    offers = await line.call(offers_for, stored, role, kept)
    return Examination(diagnosis, stored, offers, offers[0] if offers[0].calibration else None)
