"""The calibration of the camera in use, and whether it still holds. It is `companion.calibration`."""

from __future__ import annotations

from collections.abc import Callable
from enum import StrEnum, auto

from app.core.bulletin import Bulletin
from app.perception.eyes import Eyes
from app.storage.calibrations import Calibrated, CalibrationStore
from robot.phrase import Phrase

SIMULATED = "simulated"  # the simulated camera's identity


class Standing(StrEnum):
    MISSING = auto()  # never calibrated
    SOUND = auto()
    UNSURE = auto()  # calibrated, but the picture cannot show whether the camera has moved
    STRANGE = auto()  # the background is gone: the camera is covered, or has moved far
    MOVED = auto()

    @property
    def is_trusted(self) -> bool:
        """Whether the arm may act on the poses that the camera gives."""
        return self in (Standing.SOUND, Standing.UNSURE)


class Keeper:
    def __init__(self, eyes: Eyes, store: CalibrationStore, bulletin: Bulletin) -> None:
        self.identity = SIMULATED
        self.record: Calibrated | None = None
        self.standing = Standing.SOUND
        self._eyes, self._store, self._bulletin = eyes, store, bulletin
        self._listeners: list[Callable[[], None]] = []

    def use(self, identity: str) -> None:
        """Call it after `Eyes.use`. It gives the eyes that camera's stored calibration."""
        self.identity, self.record = identity, None
        with self._bulletin.reporting_storage_errors():
            self.record = self._store.get(identity)
        if self.record is not None:
            self._eyes.calibration = self.record.calibration
        is_known = self.record is not None or self._eyes.source is self._eyes.simulated
        self.standing = Standing.SOUND if is_known else Standing.MISSING
        for listener in tuple(self._listeners):
            listener()

    @property
    def summary(self) -> Phrase:
        """The standing in a sentence or two, with the error and the date."""
        return Phrase(f"calibration.standing.{self.standing}")

    def subscribe(self, listener: Callable[[], None]) -> Callable[[], None]:
        """It is called when `standing` or `summary` changes. Returns a function that unsubscribes."""
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)
