"""The calibrations that an arm could be given, each with what speaks against it. All of this may wait."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from app.storage.arm_calibrations import ArmCalibrations
from app.storage.database import StorageError
from robot.arm.hardware.calibration import ArmCalibration, CalibrationError
from robot.arm.hardware.findings import JOINTS, joint_phrase
from robot.arm.hardware.lerobot_files import Role, find_files, read_file
from robot.arm.hardware.plausibility import Doubts, doubts, is_blank
from robot.phrase import Phrase


@dataclass(frozen=True)
class Offer:
    path: Path | None  # None for what the servos store
    calibration: ArmCalibration | None  # None if it must not drive the arm
    remarks: tuple[Phrase, ...] = ()  # why not, or else what to know before using it
    is_legacy: bool = False


def offers_for(stored: ArmCalibration, role: Role, kept: ArmCalibrations) -> list[Offer]:
    """The servos' own first, then LeRobot's files."""
    return [_stored_offer(stored, kept), *(file_offer(path, stored) for path in find_files(role))]


def file_offer(path: Path, stored: ArmCalibration) -> Offer:
    try:
        file = read_file(path)
    except CalibrationError as error:
        return Offer(path, None, (error.reason,))
    if file.doubts:
        return Offer(path, None, by_joint(file.doubts), file.is_legacy)
    if file.calibration.matches(stored):
        fit = Phrase("arm_setup.offer.same")
    else:
        fit = Phrase("arm_setup.offer.differs")
    return Offer(path, file.calibration, (*file.assumptions, fit), file.is_legacy)


def by_joint(found: Doubts) -> tuple[Phrase, ...]:
    return tuple(
        Phrase("arm_setup.offer.doubt", joint=joint_phrase(servo_id), doubt=doubt)
        for servo_id, name in JOINTS.items()
        for doubt in found.get(name, ())
    )


def _stored_offer(stored: ArmCalibration, kept: ArmCalibrations) -> Offer:
    if is_blank(stored):
        return Offer(None, None, (Phrase("arm_setup.offer.blank"),))
    if found := doubts(stored):
        return Offer(None, None, by_joint(found))
    try:
        return Offer(None, kept.completing(stored), (Phrase("arm_setup.offer.sound"),))
    except StorageError as error:
        return Offer(None, None, (Phrase("arm_setup.storage", cause=error),))
