"""Puts the sheet into a simulated camera's pictures, where an obliging hand would hold it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache, lru_cache

import cv2
import numpy as np

from vision.calibration.markers import ink
from vision.calibration.sheet import CORNERS, PAPER, Placement, flat
from vision.calibration.views import CORNER_OF, LEANING_OF, Wish
from vision.desk.camera import Array, Calibration, Lens, as_vector
from vision.desk.detection import Hull
from vision.frames import Frame

_DOTS = 6  # per millimetre of the drawing
_BLACK, _WHITE = 35, 235
_LEANING = math.radians(33)
_BLUR, _NOISE = 0.7, 1.5  # pixels and levels, as standard deviations


def held(lens: Lens, wish: Wish, random: np.random.Generator) -> Calibration:
    """The camera in the sheet's axes. No two holds are the same."""
    aim = 0.29 + 0.42 * np.array(CORNER_OF.get(wish, (0.5, 0.5))) + random.uniform(-0.02, 0.02, 2)
    right, lower = _LEANING * np.array(LEANING_OF.get(wish, (0, 0))) + random.uniform(-0.12, 0.12, 2)
    rotation = np.array([lower, -right, random.uniform(-0.1, 0.1)])
    share = 0.3 if wish in CORNER_OF else 0.38  # of the picture's width that the corners span
    distance = np.ptp(CORNERS[:, 0]) / 1000 * lens.focal[0] / (share * lens.width)
    centre = distance * np.append(lens.slopes_of(aim * (lens.width, lens.height)), 1.0)
    translation = centre - cv2.Rodrigues(rotation)[0] @ flat(CORNERS).mean(axis=0)
    return Calibration(lens, as_vector(rotation), as_vector(translation))


def with_held_sheet(frame: Frame, pose: Calibration, random: np.random.Generator) -> Frame:
    return _pasted(frame, pose, flat(PAPER), [], random)


def with_laid_sheet(
    frame: Frame, mount: Calibration, placement: Placement, arm: Sequence[Hull], random: np.random.Generator
) -> Frame:
    """It covers what is on the desk, as if that had been cleared, and lies under the arm."""
    return _pasted(frame, mount, placement.points(PAPER), [mount.project(hull) for hull in arm], random)


def _pasted(
    frame: Frame, camera: Calibration, paper: Array, in_front: list[Array], random: np.random.Generator
) -> Frame:
    seen = paper @ camera.axes.T + camera.translation
    dots = (PAPER - PAPER[0]) * _DOTS - 0.5
    onto = cv2.getPerspectiveTransform(
        (seen[:, :2] / seen[:, 2:]).astype(np.float32), dots.astype(np.float32)
    )
    where = cv2.perspectiveTransform(_rays(camera.lens), onto)
    shrinking = _DOTS * 1000 * seen[:, 2].mean() / camera.lens.focal[0]
    drawing = cv2.GaussianBlur(_drawing(), (0, 0), 0.4 * shrinking)  # or the edges would alias
    shade = cv2.remap(drawing, where[..., 0], where[..., 1], cv2.INTER_LINEAR)
    is_paper = (shade >= _BLACK - 1).astype(np.uint8)
    for outline in in_front:
        cv2.fillConvexPoly(is_paper, cv2.convexHull(outline.round().astype(np.int32)), (0,))
    noise = _NOISE * random.standard_normal(shade.shape, np.float32)
    light = cv2.GaussianBlur(shade.astype(np.float32), (0, 0), _BLUR) + noise
    picture = frame.copy()
    np.copyto(
        picture, np.clip(light + 0.5, 0, 255).astype(np.uint8)[..., None], where=is_paper[..., None] > 0
    )
    return picture


@lru_cache(maxsize=1)
def _rays(lens: Lens) -> Array:
    pixels = np.stack(np.meshgrid(np.arange(lens.width), np.arange(lens.height)), axis=-1)
    return lens.slopes_of(pixels).astype(np.float32)


@cache
def _drawing() -> Frame:
    width, height = (np.ptp(PAPER, axis=0) * _DOTS).astype(int)
    drawing = np.full((height, width), _WHITE, np.uint8)
    for left, top, across, down in ink():
        edges = (np.array([(left, top), (left + across, top + down)]) - PAPER[0]) * _DOTS
        (x0, y0), (x1, y1) = edges.round().astype(int)
        drawing[y0:y1, x0:x1] = _BLACK
    return drawing
