"""Turns shots into pictures with MuJoCo. It runs in the drawing process, whose GL context is current."""

from __future__ import annotations

import cmath
import math
import time
from collections.abc import Generator, Iterator
from dataclasses import dataclass

import mujoco
import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage

from app.ui.viewport import marks
from app.ui.viewport.orbit import FIELD_OF_VIEW
from app.ui.viewport.pace import Pace
from app.ui.viewport.shot import Picture, Shot
from robot.arm.looks.body import Body
from robot.arm.looks.skin import load_skin
from robot.arm.looks.skin_folder import SkinError
from robot.arm.looks.stage import Stage, appearance_of
from robot.phrase import Phrase

MOST_PIXELS = 9_000_000
CRISP_PASSES = 16
SKIN_PASSES = 4  # with the maker's CAD on software GL
SUN_RADIUS = 0.045  # rad; the larger, the softer the shadows
GOLDEN_RATIO = (1 + math.sqrt(5)) / 2

Pixels = NDArray[np.uint8]  # RGB, bottom row first


@dataclass(frozen=True)
class Quality:
    shadow_size: int  # pixels along the shadow map
    samples: int  # per pixel; multisampling is too slow without a GPU


SOFTWARE_DRAFT = Quality(shadow_size=1024, samples=0)
SOFTWARE_CRISP = Quality(shadow_size=2048, samples=0)
ACCELERATED = Quality(shadow_size=4096, samples=4)


class Studio:
    def __init__(self, accelerated: bool) -> None:
        self._accelerated = accelerated
        self._pace = Pace()
        self._stage: Stage | None = None
        self._staged: object = None  # what the stage was built for
        self._contexts: dict[Quality, mujoco.MjrContext] = {}
        self._skin_folder = ""
        self._skin: Body | None = None
        self._problem: Phrase | None = None  # told with the next picture

    def draw(self, shot: Shot) -> Iterator[Picture | None]:
        """None after each pass of a slow picture, where it can be given up; last, the picture."""
        stage = self._stage_for(shot)
        if shot.crisp:
            pixels = yield from self._crisp(stage, shot)
        else:
            pixels = self._draft(stage, shot)
        height, width, _ = pixels.shape
        image = QImage(pixels.data, width, height, 3 * width, QImage.Format.Format_RGB888)
        image = image.flipped().convertToFormat(QImage.Format.Format_RGB32)
        problem, self._problem = self._problem, None
        yield Picture(bytes(image.constBits()), width, height, problem)

    def close(self) -> None:
        while self._contexts:
            self._contexts.popitem()[1].free()

    def _crisp(self, stage: Stage, shot: Shot) -> Generator[None, None, Pixels]:
        """The average of several pictures, each with the camera and the sun shifted a little."""
        quality = ACCELERATED if self._accelerated else SOFTWARE_CRISP
        passes = SKIN_PASSES if self._skin and not self._accelerated else CRISP_PASSES
        width, height = _full_size(shot)
        total = np.full((height, width, 3), passes // 2, np.uint16)
        for index in range(passes):
            _fill_scene(stage, shot)
            _jitter(stage.scene, index, passes, height)
            total += self._render(stage, quality, width, height)
            yield
        return (total // passes).astype(np.uint8)

    def _draft(self, stage: Stage, shot: Shot) -> Pixels:
        """As much as can be drawn in time."""
        _fill_scene(stage, shot)
        if self._accelerated:
            return self._render(stage, ACCELERATED, *_full_size(shot))
        stage.leave_out_grain()
        began = time.perf_counter()
        pixels = self._render(stage, SOFTWARE_DRAFT, *_scaled(shot.size, self._pace.scale_for(shot.size)))
        if self._skin is None:  # a skin is slow for its triangles, which fewer pixels would not help
            self._pace.note(time.perf_counter() - began)
        return pixels

    def _stage_for(self, shot: Shot) -> Stage:
        folder = shot.look.skin_folder
        if folder != self._skin_folder:
            self._skin_folder, self._skin = folder, None
            try:
                self._skin = load_skin(folder) if folder else None
            except SkinError as error:
                self._problem = error.reason
        wanted = (appearance_of(shot.desk.things), shot.look.dark, folder)
        if self._stage is None or wanted != self._staged:
            self.close()
            self._stage = Stage(shot.desk.things, dark=shot.look.dark, skin=self._skin)
            self._stage.model.vis.global_.fovy = FIELD_OF_VIEW
            self._staged = wanted
        return self._stage

    def _render(self, stage: Stage, quality: Quality, width: int, height: int) -> Pixels:
        if quality not in self._contexts:
            settings = stage.model.vis.quality
            settings.shadowsize, settings.offsamples = quality.shadow_size, quality.samples
            settings.numslices, settings.numstacks = 8, 4  # only the small marks are MuJoCo's own shapes
            self._contexts[quality] = mujoco.MjrContext(stage.model, mujoco.mjtFontScale.mjFONTSCALE_50)
        context = self._contexts[quality]
        if width > context.offWidth or height > context.offHeight:
            mujoco.mjr_resizeOffscreen(max(width, context.offWidth), max(height, context.offHeight), context)
        mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, context)
        area = mujoco.MjrRect(0, 0, width, height)
        mujoco.mjr_render(area, stage.scene, context)
        pixels = np.empty((height, width, 3), np.uint8)
        mujoco.mjr_readPixels(pixels, None, area, context)
        return pixels


def _full_size(shot: Shot) -> tuple[int, int]:
    return _scaled(shot.size, min(1, math.sqrt(MOST_PIXELS / math.prod(shot.size))))


def _scaled(size: tuple[int, int], scale: float) -> tuple[int, int]:
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def _fill_scene(stage: Stage, shot: Shot) -> None:
    camera = mujoco.MjvCamera()
    camera.lookat, camera.distance = shot.orbit.target, shot.orbit.distance
    camera.azimuth, camera.elevation = shot.orbit.azimuth, shot.orbit.elevation
    stage.show(shot.desk, camera, shadows=shot.look.shadows)
    marks.add_marks(stage, shot)


def _jitter(scene: mujoco.MjvScene, index: int, passes: int, height: int) -> None:
    """Spread the passes evenly over a pixel, and over the disc of the sun."""
    first, second = (index + 0.5) / passes, index * GOLDEN_RATIO % 1
    for eye in scene.camera:
        pixel = (eye.frustum_top - eye.frustum_bottom) / height
        eye.frustum_center += (first - 0.5) * pixel
        eye.frustum_top += (second - 0.5) * pixel
        eye.frustum_bottom += (second - 0.5) * pixel
    spot = cmath.rect(SUN_RADIUS * math.sqrt(first), math.tau * second)
    for light in scene.lights[: scene.nlight]:
        if light.castshadow:
            direction = light.dir + np.array([spot.real, spot.imag, 0])
            light.dir = direction / np.linalg.norm(direction)
