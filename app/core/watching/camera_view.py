"""The desk camera, as a lookout sees through it."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING

from app.cameras.source import CameraError
from app.core.cameras import Cameras
from app.core.watching.viewpoints import BlindError, Snapshot
from app.perception.eyes import Eyes
from app.perception.observer import hulls_of
from robot.phrase import Phrase
from robot.world.desk import Desk
from vision.desk.camera import Calibration
from vision.frames import Frame
from vision.watching.gate import Gate

if TYPE_CHECKING:
    from vision.camera.gate import Silhouette


class CameraView:
    """Implements `Viewpoint`. It needs no calibration, except to know the arm's own motion."""

    def __init__(self, cameras: Cameras, eyes: Eyes) -> None:
        self._cameras, self._eyes = cameras, eyes
        self._arm: Silhouette = ()  # in the last picture

    async def look(self) -> Snapshot:
        before = self._eyes.arm.desk
        try:
            frame = await self._cameras.picture()
        except CameraError as error:
            raise BlindError(Phrase("camera.sentence", clause=error.reason)) from error
        desks = () if self._cameras.objection else (before, self._eyes.arm.desk)
        self._arm = await asyncio.to_thread(silhouette_of, desks, self._eyes.calibration, frame)
        return Snapshot(frame)

    def new_gate(self) -> Gate:
        from vision.camera.gate import CameraGate  # slow to import

        return CameraGate(lambda: self._arm)

    def release(self) -> None:
        if not self._eyes.is_watching:
            self._eyes.source.close()


def silhouette_of(desks: tuple[Desk, ...], calibration: Calibration, frame: Frame) -> Silhouette:
    """Of the arm and its load, in each posture that it may have had while the picture was taken."""
    scale = frame.shape[1] / calibration.lens.width
    return [calibration.project(hull) * scale for desk in desks for hull in hulls_of(desk)]
