"""Keeps arm calibrations outside the servos: in the database, and as files for LeRobot."""

from __future__ import annotations

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from app.storage.database import Database, StorageError
from app.storage.files import write_atomically
from app.storage.records import decode, encode
from robot.arm.hardware.calibration import ArmCalibration, CalibrationError
from robot.arm.hardware.lerobot_files import Role, file_content, path_for, read_file
from robot.phrase import Phrase

VERSION = 1
_PREFIX = "arm_calibration."


@dataclass(frozen=True)
class _Kept:
    calibration: ArmCalibration
    version: int = VERSION


class ArmCalibrations:
    """Remembers what the servos cannot: which way the gripper counts. Every method raises StorageError.

    Each record is filed under what its servos store, so it follows the arm from port to port.
    """

    def __init__(self, database: Database) -> None:
        self._database = database

    def keep(self, calibration: ArmCalibration) -> None:
        """A damaged record of the same arm is set aside, and a newer Deskhand's is refused."""
        key = _key(calibration)
        with self._database.transaction():
            stored = self._database.recall(key, VERSION)
            if stored is not None and _decoded(stored) is None:
                self._database.remember(f"{key}.damaged", stored)
            self._database.remember(key, encode(_Kept(calibration)))

    def completing(self, from_servos: ArmCalibration) -> ArmCalibration:
        """The kept calibration that matches what the servos store, or else the one given."""
        stored = self._database.recall(_key(from_servos), VERSION)
        if stored is None:
            return from_servos
        kept = _decoded(stored)
        if kept is None or not kept.matches(from_servos):
            raise StorageError(Phrase("storage.entry.arm", path=self._database.path))
        return kept


def _key(calibration: ArmCalibration) -> str:
    stored = [(joint.homing_offset, joint.range_min, joint.range_max) for joint in calibration.joints]
    return _PREFIX + hashlib.sha256(json.dumps(stored).encode()).hexdigest()[:16]


def _decoded(stored: str) -> ArmCalibration | None:
    """None if it is damaged."""
    try:
        return decode(_Kept, stored).calibration
    except ValueError:
        return None


@dataclass(frozen=True)
class Saved:
    path: Path  # its stem is the id to give LeRobot
    backup: Path | None = None  # of a different file that had the name

    @property
    def report(self) -> tuple[Phrase, ...]:
        saved = Phrase("arm_calibration.saved.file", path=str(self.path), id=self.path.stem)
        if self.backup is None:
            return (saved,)
        return saved, Phrase("arm_calibration.saved.backup", path=str(self.backup))


def save_for_lerobot(calibration: ArmCalibration, role: Role, name: str) -> Saved:
    """Raises CalibrationError."""
    path, backup = path_for(role, name), None
    try:
        if path.exists() and not _holds(path, calibration):
            backups = (path.with_name(f"{path.name}.{number}.bak") for number in count(1))
            backup = next(each for each in backups if not each.exists())
            write_atomically(backup, path.read_bytes())
        write_atomically(path, file_content(calibration))
    except OSError as error:
        reason = Phrase("arm_calibration.saved.failed", path=str(path), cause=error.strerror)
        raise CalibrationError(reason) from error
    return Saved(path, backup)


def _holds(path: Path, calibration: ArmCalibration) -> bool:
    with suppress(CalibrationError):
        found = read_file(path)
        return not found.is_legacy and found.calibration == calibration
    return False
