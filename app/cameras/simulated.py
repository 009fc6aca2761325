"""A camera over a simulated desk: colour pictures only, with a webcam's flaws if asked for.

A camera owns a GL context, so it is made, used and closed on one thread.
"""

from __future__ import annotations

import importlib
import math
import os
import sys
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import cv2
import mujoco
import numpy as np
from numpy.typing import NDArray

from robot.arm.looks.room import DESK_CENTRE, SUNLIGHT
from robot.arm.looks.stage import Stage, appearance_of
from robot.world.desk import Desk
from robot.world.things import Point
from vision.desk.camera import Calibration, Lens
from vision.frames import Frame

_GL_BY_SYSTEM = {"linux": ("egl", "osmesa", "glfw"), "darwin": ("cgl", "glfw")}
_SHADOW_PIXELS = 2048
_SAMPLES = 4  # per pixel


class RenderingError(RuntimeError):
    """This computer cannot draw off screen."""


@dataclass(frozen=True)
class Conditions:
    """The room and the sensor. By default, the desk as the window shows it."""

    sunlight: Point = SUNLIGHT  # the way that the light which casts shadows travels
    sun_strength: float = 1.0  # and so the depth of the shadows
    tint: Point = (1.0, 1.0, 1.0)  # gains of red, green and blue: the light's colour
    desk_color: Point | None = None  # in place of the wood's; the grain stays
    exposure: float = 1.0
    blur: float = 0.5  # pixels, as a standard deviation
    noise: float = 1.5  # levels of 255, as a standard deviation


class SimulatedCamera:
    """Raises RenderingError. The noise differs from picture to picture, in a way that `seed` fixes."""

    def __init__(self, seed: int = 0) -> None:
        self._gl = _open_gl()
        self._random = np.random.default_rng(seed)
        self._stage: Stage | None = None
        self._staged: object = None  # what the stage was built for
        self._context: mujoco.MjrContext | None = None

    def picture(self, desk: Desk, calibration: Calibration, conditions: Conditions | None = None) -> Frame:
        """Without joints, the arm is at home."""
        conditions = conditions or Conditions()
        pinhole, bending = _unbent(calibration.lens)
        self._gl.make_current()
        stage = self._stage_for(desk)
        _aim(stage, desk, calibration, pinhole)
        _light(stage.scene, conditions)
        pixels = self._render(stage, pinhole)
        if bending is not None:
            pixels = np.asarray(cv2.remap(pixels, bending[0], bending[1], cv2.INTER_LINEAR), np.uint8)
        return self._sensed(pixels, conditions)

    def close(self) -> None:
        self._gl.make_current()
        self._free_context()
        self._gl.free()

    def _stage_for(self, desk: Desk) -> Stage:
        wanted = appearance_of(desk.things)
        if self._stage is None or wanted != self._staged:
            self._free_context()
            self._stage, self._staged = Stage(desk.things), wanted
            quality = self._stage.model.vis.quality
            quality.shadowsize, quality.offsamples = _SHADOW_PIXELS, _SAMPLES
        return self._stage

    def _free_context(self) -> None:
        if self._context is not None:
            self._context.free()
            self._context = None

    def _render(self, stage: Stage, lens: Lens) -> Frame:
        if self._context is None:
            try:
                self._context = mujoco.MjrContext(stage.model, mujoco.mjtFontScale.mjFONTSCALE_50)
            except mujoco.FatalError as error:  # with no display, GLFW seems to open and fails only here
                raise RenderingError(str(error)) from error
        context = self._context
        if (lens.width, lens.height) != (context.offWidth, context.offHeight):
            mujoco.mjr_resizeOffscreen(lens.width, lens.height, context)
        mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, context)
        area = mujoco.MjrRect(0, 0, lens.width, lens.height)
        mujoco.mjr_render(area, stage.scene, context)
        pixels = np.empty((lens.height, lens.width, 3), np.uint8)
        mujoco.mjr_readPixels(pixels, None, area, context)
        return np.ascontiguousarray(pixels[::-1])

    def _sensed(self, pixels: Frame, conditions: Conditions) -> Frame:
        light = pixels * (conditions.exposure * np.array(conditions.tint)).astype(np.float32)
        if conditions.blur:
            light = cv2.GaussianBlur(light, (0, 0), conditions.blur)
        if conditions.noise:
            light += conditions.noise * self._random.standard_normal(light.shape, np.float32)
        return np.asarray(np.clip(light + 0.5, 0, 255), np.uint8)


def _open_gl() -> Any:
    """The first kind of context that works, whatever MUJOCO_GL was when MuJoCo was imported."""
    failures = []
    for kind in _GL_BY_SYSTEM.get(sys.platform, ("glfw",)):
        if kind in ("egl", "osmesa"):
            os.environ["PYOPENGL_PLATFORM"] = kind
        try:
            context = importlib.import_module(f"mujoco.{kind}").GLContext(1, 1)
            context.make_current()
        except Exception as error:  # each driver's binding fails in a way of its own
            failures.append(f"{kind}: {error}")
            for name in [name for name in sys.modules if name.partition(".")[0] == "OpenGL"]:
                del sys.modules[name]  # PyOpenGL binds to one platform when it is imported
        else:
            return context
    raise RenderingError("; ".join(failures))


@lru_cache(maxsize=2)
def _unbent(lens: Lens) -> tuple[Lens, NDArray[np.float32] | None]:
    """A lens without distortion that sees all that this one does, and where each pixel lies in its view."""
    if not any(lens.distortion):
        return lens, None
    pixels = np.stack(np.meshgrid(np.arange(lens.width), np.arange(lens.height)), axis=-1)
    straight = lens.slopes_of(pixels) * lens.focal
    low, high = np.floor(straight.min(axis=(0, 1))), np.ceil(straight.max(axis=(0, 1)))
    width, height = (high - low + 1).astype(int).tolist()
    columns_and_rows = np.ascontiguousarray(np.moveaxis(straight - low, -1, 0), np.float32)
    return Lens(width, height, lens.focal, (-low[0], -low[1])), columns_and_rows


def _aim(stage: Stage, desk: Desk, calibration: Calibration, lens: Lens) -> None:
    _, down, ahead = calibration.axes
    camera = mujoco.MjvCamera()  # places the light that shines from the camera's side of the room
    camera.lookat, camera.distance = calibration.eye + ahead, 1.0
    camera.azimuth = math.degrees(math.atan2(ahead[1], ahead[0]))
    camera.elevation = math.degrees(math.atan2(ahead[2], math.hypot(ahead[0], ahead[1])))
    stage.show(desk, camera)
    for eye in stage.scene.camera:
        eye.pos, eye.forward, eye.up = calibration.eye, ahead, -down
        per_column, per_row = (eye.frustum_near / focal for focal in lens.focal)
        eye.frustum_width = lens.width / 2 * per_column  # half of it, despite the name
        eye.frustum_center = ((lens.width - 1) / 2 - lens.centre[0]) * per_column
        eye.frustum_top = (lens.centre[1] + 0.5) * per_row
        eye.frustum_bottom = eye.frustum_top - lens.height * per_row


def _light(scene: mujoco.MjvScene, conditions: Conditions) -> None:
    for light in scene.lights[: scene.nlight]:
        if light.castshadow:
            light.dir = np.array(conditions.sunlight) / np.linalg.norm(conditions.sunlight)
            light.pos = DESK_CENTRE - light.dir
            light.diffuse = light.diffuse * conditions.sun_strength
    if conditions.desk_color is not None:
        desk_top = next(geom for geom in scene.geoms[: scene.ngeom] if geom.texid >= 0)
        desk_top.rgba[:3] = conditions.desk_color
