"""Which cameras are in use, and the one way to their pictures."""

from __future__ import annotations

from app.cameras.identity import SIMULATED
from app.perception.eyes import Eyes
from vision.frames import Frame


class Cameras:
    def __init__(self, eyes: Eyes) -> None:
        self.identity = SIMULATED  # of the desk camera; its calibration is stored under this
        self._eyes = eyes

    @property
    def is_simulated(self) -> bool:
        return self.identity == SIMULATED

    async def picture(self) -> Frame:
        """From the desk camera, calibrated or not. Raises CameraError. An idle camera closes by itself."""
        return await self._eyes.source.picture()
