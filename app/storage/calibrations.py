"""Each camera's calibration, by the camera's identity. No picture is kept."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum, auto

from app.storage.database import Database, StorageError
from app.storage.records import decode, encode
from robot.phrase import Phrase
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
        stored = self._database.recall(_PREFIX + identity, VERSION)
        if stored is None:
            return None
        try:
            return decode(Calibrated, stored)
        except ValueError:
            raise StorageError(Phrase("storage.entry.camera", path=self._database.path)) from None

    def keep(self, identity: str, record: Calibrated) -> None:
        self._database.remember(_PREFIX + identity, encode(record))

    def forget(self, identity: str) -> None:
        self._database.recall(_PREFIX + identity, VERSION)  # refuses a newer one
        self._database.execute("DELETE FROM remembered WHERE key = ?", _PREFIX + identity)
