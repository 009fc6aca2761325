"""Draws a simulated desk for a policy, just as the export does. It lives in a process of its own."""

from __future__ import annotations

from dataclasses import replace

from app.cameras.simulated import RenderingError
from app.cameras.source import CameraError
from app.cameras.wrist import mount_on
from app.core.exporting.studio import _CLEAN, _QuickCamera
from robot.arm.so101 import So101
from robot.phrase import Phrase
from robot.policies.fit import Camera, Size
from robot.world.desk import Desk
from vision.desk.camera import STANDARD
from vision.frames import Frame


class Easel:
    def __init__(self) -> None:
        self._camera: _QuickCamera | None = None

    def draw(self, desk: Desk, camera: Camera, size: Size, *, keeps_shape: bool) -> Frame:
        """If it `keeps_shape`, only the width counts. Raises CameraError."""
        mount = mount_on(So101(), desk.joints) if camera is Camera.WRIST else STANDARD
        if keeps_shape:  # a fine-tuned SmolVLA names its base's square pictures, not those it was trained on
            size = size[0], round(size[0] * mount.lens.height / mount.lens.width)
        try:
            self._camera = self._camera or _QuickCamera()
            return self._camera.picture(desk, replace(mount, lens=mount.lens.resized(*size)), _CLEAN)
        except RenderingError as error:
            raise CameraError(Phrase("eyes.no_gl", cause=str(error))) from error

    def close(self) -> None:
        if self._camera is not None:
            self._camera.close()
