"""Each camera's calibration, by the camera's identity. No picture is kept."""

from __future__ import annotations

import json
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum, auto

from app.storage.database import Database, StorageError
from app.storage.records import decode, encode
from vision.calibration.results import Accuracy, Signature
from vision.desk.camera import Calibration

VERSION = 1
_PREFIX = "calibration."


class Method(StrEnum):
    SHEET = auto()
    TOUCH = auto()
    EXACT = auto()  # the simulated camera's own, which nobody had to measure


@dataclass(frozen=True)
class Calibrated:
    calibration: Calibration
    method: Method
    accuracy: Accuracy
    at: datetime
    signature: Signature
    mount: Calibration | None = None  # where a simulated camera really is, once it has been nudged
    version: int = VERSION


class CalibrationStore:
    """Every method raises StorageError."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, identity: str) -> Calibrated | None:
        stored = self._database.recall(_PREFIX + identity)
        if stored is None:
            return None
        try:
            if json.loads(stored)["version"] > VERSION:
                raise StorageError("This camera's calibration is from a newer Deskhand. Update Deskhand.")
            return decode(Calibrated, stored)
        except (ValueError, KeyError, TypeError):
            raise StorageError(
                f"{self._database.path} holds a damaged calibration. Calibrate the camera again."
            ) from None

    def keep(self, identity: str, record: Calibrated) -> None:
        self._database.remember(_PREFIX + identity, encode(record))

    def forget(self, identity: str) -> None:
        self._database.execute("DELETE FROM remembered WHERE key = ?", _PREFIX + identity)
