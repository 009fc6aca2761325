"""Turns shots into pictures with MuJoCo. It runs in the drawing process, whose GL context is current."""

from __future__ import annotations

import math
from dataclasses import dataclass

import mujoco
import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage

from app.ui.viewport import marks
from app.ui.viewport.orbit import FIELD_OF_VIEW
from app.ui.viewport.shot import Picture, Shot
from robot.arm.looks.body import Body
from robot.arm.looks.skin import load_skin
from robot.arm.looks.skin_folder import SkinError
from robot.arm.looks.stage import Stage, appearance_of
from robot.phrase import Phrase

DRAFT_PIXELS = 600_000  # the most that software GL is asked to fill while things move
CRISP_PIXELS = 9_000_000
SUPERSAMPLING = 2


@dataclass(frozen=True)
class Quality:
    shadow_size: int  # pixels along the shadow map
    samples: int  # per pixel; multisampling is too slow without a GPU


DRAFT, CRISP, ACCELERATED = Quality(1024, 0), Quality(3072, 0), Quality(4096, 4)


class Studio:
    def __init__(self, accelerated: bool) -> None:
        self._accelerated = accelerated
        self._stage: Stage | None = None
        self._staged: object = None  # what the stage was built for
        self._contexts: dict[Quality, mujoco.MjrContext] = {}
        self._skin_folder = ""
        self._skin: Body | None = None

    def draw(self, shot: Shot) -> Picture:
        problem = self._choose_skin(shot.look.skin_folder)
        stage = self._stage_for(shot)
        camera = mujoco.MjvCamera()
        camera.lookat, camera.distance = shot.orbit.target, shot.orbit.distance
        camera.azimuth, camera.elevation = shot.orbit.azimuth, shot.orbit.elevation
        stage.show(shot.desk, camera, shadows=shot.look.shadows)
        marks.add_marks(stage, shot)

        quality = ACCELERATED if self._accelerated else CRISP if shot.crisp else DRAFT
        scale = _scale_for(shot.size, DRAFT_PIXELS if quality is DRAFT else CRISP_PIXELS)
        if quality.samples:
            scale = min(scale, 1)
        image = self._render(stage, quality, *(max(1, round(side * scale)) for side in shot.size))
        if scale > 1:
            smoothly = Qt.TransformationMode.SmoothTransformation
            image = image.scaled(*shot.size, Qt.AspectRatioMode.IgnoreAspectRatio, smoothly)
        return Picture(bytes(image.constBits()), image.width(), image.height(), problem)

    def close(self) -> None:
        while self._contexts:
            self._contexts.popitem()[1].free()

    def _choose_skin(self, folder: str) -> Phrase | None:
        """Says what is wrong with a folder once, when it is chosen."""
        if folder != self._skin_folder:
            self._skin_folder, self._skin = folder, None
            try:
                self._skin = load_skin(folder) if folder else None
            except SkinError as error:
                return error.reason
        return None

    def _stage_for(self, shot: Shot) -> Stage:
        wanted = (appearance_of(shot.desk.things), shot.look.dark, shot.look.skin_folder)
        if self._stage is None or wanted != self._staged:
            self.close()
            self._stage = Stage(shot.desk.things, dark=shot.look.dark, skin=self._skin)
            self._stage.model.vis.global_.fovy = FIELD_OF_VIEW
            self._staged = wanted
        return self._stage

    def _render(self, stage: Stage, quality: Quality, width: int, height: int) -> QImage:
        if quality not in self._contexts:
            settings = stage.model.vis.quality
            settings.shadowsize, settings.offsamples = quality.shadow_size, quality.samples
            self._contexts[quality] = mujoco.MjrContext(stage.model, mujoco.mjtFontScale.mjFONTSCALE_50)
        context = self._contexts[quality]
        mujoco.mjr_resizeOffscreen(width, height, context)
        mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, context)
        area = mujoco.MjrRect(0, 0, width, height)
        mujoco.mjr_render(area, stage.scene, context)
        pixels = np.empty((height, width, 3), np.uint8)
        mujoco.mjr_readPixels(pixels, None, area, context)
        image = QImage(pixels.data, width, height, 3 * width, QImage.Format.Format_RGB888)
        return image.convertToFormat(QImage.Format.Format_RGB32).flipped()


def _scale_for(size: tuple[int, int], most_pixels: int) -> float:
    """Supersampled if the budget allows, else at full size, else as large as it does allow."""
    affordable = math.sqrt(most_pixels / math.prod(size))
    return SUPERSAMPLING if affordable >= SUPERSAMPLING else min(affordable, 1)
