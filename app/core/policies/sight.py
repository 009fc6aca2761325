"""The pictures that a policy is shown: always of the desk that the arm works on."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING

import numpy as np

from app.cameras.identity import WEBCAM
from app.cameras.source import CameraError
from app.core.cameras import Cameras
from app.core.policies.registration import Registration
from robot.arm.link import ArmLink
from robot.phrase import Phrase
from robot.policies.error import MismatchError, PolicyError
from robot.policies.fit import Camera, Facts, Size, camera_phrase, check_size
from robot.world.desk import Desk
from vision.frames import Frame
from vision.worker import Worker, WorkerError

if TYPE_CHECKING:
    from app.core.policies.easel import Easel


class Sight:
    def __init__(self, body: ArmLink, cameras: Cameras) -> None:
        self._body, self._cameras = body, cameras
        self._easel = Worker(_new_easel, name="The policy's camera", environment={"MUJOCO_GL": "disable"})

    async def pictures(self, policy: Registration, facts: Facts) -> dict[str, Frame]:
        """By the checkpoint's names for them. Raises PolicyError."""
        desk, pictures = self._body.desk, {}
        for name, camera in policy.cameras.items():
            try:
                if self._body.is_simulated:
                    size = facts.pictures[name]
                    pictures[name] = await self._easel.call(_draw, desk, camera, size, facts.is_lenient)
                else:
                    pictures[name] = await self._photograph(name, policy, facts)
            except (CameraError, WorkerError) as error:
                why = error.reason if isinstance(error, CameraError) else str(error).rstrip(".")
                raise PolicyError(
                    Phrase("policies.error.no_picture", camera=camera_phrase(camera), why=why)
                ) from error
        return pictures

    async def _photograph(self, name: str, policy: Registration, facts: Facts) -> Frame:
        cameras, camera, size = self._cameras, policy.cameras[name], facts.pictures[name]
        is_desk = camera is Camera.DESK
        if not (cameras.identity if is_desk else cameras.wrist_identity).startswith(WEBCAM):
            raise MismatchError(
                Phrase("policies.mismatch.no_webcam", name=name, camera=camera_phrase(camera))
            )
        picture = await (cameras.picture() if is_desk else cameras.wrist_picture())
        if facts.is_lenient:
            return picture
        height, width, _ = picture.shape
        check_size(name, size, camera, (width, height))
        return await asyncio.to_thread(_shrunk, picture, size)

    def close(self) -> None:
        self._easel.close()


def _shrunk(picture: Frame, size: Size) -> Frame:
    from PIL import Image

    return np.asarray(Image.fromarray(picture).resize(size, Image.Resampling.BOX))


# These keep OpenCV and the GL driver out of the app's process.


def _new_easel() -> Easel:
    from app.core.policies.easel import Easel

    return Easel()


def _draw(easel: Easel, desk: Desk, camera: Camera, size: Size, keeps_shape: bool) -> Frame:
    return easel.draw(desk, camera, size, keeps_shape=keeps_shape)
