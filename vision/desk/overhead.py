"""The picture, redrawn as the desk's own map at one pixel to the millimetre.

Lens and tilt drop out of it: a level face keeps its true shape, and height shows as a lean away from the
spot below the camera. The detector works in its coordinates: a column is x, a row is y, all in millimetres.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import ArrayLike

from vision.desk.camera import Array, Calibration
from vision.desk.detection import Area, Hull, Outline
from vision.desk.masks import Image, Mask
from vision.frames import Frame

MM = 1000.0  # to the metre
_EDGE_MARGIN = 6  # mm of the area's border that are left out, since a desk's edge is rounded or worn
_ARM_MARGIN = 3  # mm around the arm, for blur and for play in its joints
_HIGHEST_SHARE = 0.9  # of the camera's height; what is higher would lean out to infinity
DARK_LEVEL = 24.0  # added to colours that are compared by ratio, or the noise in black would be magnified


@dataclass(frozen=True, eq=False)
class Chart:
    """Where the map lies on the desk and in the camera's picture."""

    calibration: Calibration
    origin: Array  # m; where its first pixel lies
    sources: Image  # for each of its pixels, the picture's column; then its row
    is_seen: Mask
    depths: Image  # how far each pixel is from the border of what is seen
    eye: Array  # the camera, in map coordinates

    def magnification(self, heights: Array | float) -> Array:
        """How much larger things at some heights appear, and how much further from below the camera."""
        return np.asarray(1 / (1 - np.minimum(heights / self.eye[2], _HIGHEST_SHARE)))

    def flatten(self, points: Array) -> Array:
        """Where points above the desk appear on the map."""
        return np.asarray(
            self.eye[:2] + (points[..., :2] - self.eye[:2]) * self.magnification(points[..., 2:])
        )

    def to_metres(self, points: ArrayLike) -> Array:
        return np.asarray(np.asarray(points) / MM + self.origin)

    def to_outline(self, polygon: Array) -> Outline:
        """A polygon on the map, in the picture's pixels."""
        on_desk = self.to_metres(np.column_stack([polygon, np.zeros(len(polygon))]))
        return tuple((x, y) for x, y in self.calibration.project(on_desk).round(1).tolist())


@dataclass(frozen=True, eq=False)
class Overhead:
    chart: Chart
    colors: Frame
    light: Image  # the colours, a little smoothed, plus DARK_LEVEL
    is_arm: Mask
    is_blind: Mask  # behind the arm, or out of the picture


def look_down(frame: Frame, chart: Chart, arm_hulls: Iterable[Hull]) -> Overhead:
    # Averaging over what becomes one pixel of the map takes out much of the noise.
    smoothed = cv2.GaussianBlur(frame, (0, 0), 0.35 * chart.calibration.lens.focal[0] / chart.eye[2])
    across, down = chart.sources
    colors = np.asarray(
        cv2.remap(smoothed, across, down, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE), np.uint8
    )
    light = np.asarray(cv2.GaussianBlur(colors + np.float32(DARK_LEVEL), (3, 3), 0.6), np.float32)
    arm = np.zeros(chart.is_seen.shape, np.uint8)
    for hull in arm_hulls:
        corners = chart.flatten((np.array(hull) - chart.origin) * MM)
        polygon = cv2.convexHull(corners.round().astype(np.int32))
        cv2.fillConvexPoly(arm, polygon, 1)
        cv2.polylines(arm, [polygon], True, 1, 2 * _ARM_MARGIN)
    is_arm = (arm > 0) & chart.is_seen
    return Overhead(chart, colors, light, is_arm, is_arm | ~chart.is_seen)


@lru_cache(maxsize=2)
def chart_of(calibration: Calibration, area: Area) -> Chart:
    """Raises ValueError if the camera sees none of the area."""
    xs, ys = (np.arange(low * MM + _EDGE_MARGIN, high * MM - _EDGE_MARGIN) / MM for low, high in area)
    points = np.stack([*np.meshgrid(xs, ys), np.zeros((len(ys), len(xs)))], axis=-1)
    sources, lens = calibration.project(points), calibration.lens
    is_seen = np.asarray(((sources >= 1) & (sources <= (lens.width - 2, lens.height - 2))).all(axis=-1))
    if any(lens.distortion):  # its polynomial folds what is far outside the view back into the picture
        seen = points @ calibration.axes.T + calibration.translation
        widest = np.linalg.norm(lens.slopes_of([(0, 0), (lens.width, lens.height)]), axis=-1).max()
        is_seen &= np.hypot(seen[..., 0], seen[..., 1]) < 1.1 * widest * seen[..., 2]
    if calibration.eye[2] <= 0 or not is_seen.any():
        raise ValueError("By its calibration, the camera does not look at the desk. Calibrate it again.")
    left, top, width, height = cv2.boundingRect(is_seen.astype(np.uint8))
    window = np.s_[top : top + height, left : left + width]
    origin = points[top, left].copy()
    eye = (calibration.eye - origin) * MM
    is_seen = is_seen[window].copy()
    across_and_down = np.ascontiguousarray(np.moveaxis(sources[window], -1, 0), np.float32)
    depths = cv2.distanceTransform(np.pad(is_seen, 1).view(np.uint8), cv2.DIST_L2, 3)[1:-1, 1:-1]
    return Chart(calibration, origin, across_and_down, is_seen, np.asarray(depths, np.float32), eye)
