"""Pose, focal length and radial distortion from clicks on the fingertip.

A dozen clicks cannot tell a shifted centre from a turned camera, so the centre is the picture's middle.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.calibration.judging import is_invertible, misses, require_plausible, rms
from vision.calibration.results import Accuracy, DegenerateError, Flaw, Slip, Solution
from vision.calibration.touches import FEWEST_TOUCHES, Touch
from vision.desk.camera import Array, Calibration, Lens, as_vector

_LEAST_DEPTH = 0.01  # m by which the points stand off their best plane, as a root mean square
_LEAST_SPREAD = 0.025  # of the picture's width, likewise off their best line
_GUESSES = (0.5, 0.85, 1.6)  # focal lengths, in widths
_CLICK = 0.0012  # of the width: how well a careful click is placed
_USUAL_BENDING = 0.2  # k1 is drawn to zero as by one click's worth at this much
_SLIP = 3.5  # times the others' held-out error
_LEAST_SLIP = 0.005  # of the width
_HOPELESS = 0.02  # of the width
_PATIENCE = 100  # evaluations for one fit


@dataclass(frozen=True, eq=False)
class _Clicks:
    """A camera is eight numbers: rotation, translation, focal length in widths, and k1."""

    size: tuple[int, int]
    points: Array
    pixels: Array

    def without(self, index: int) -> _Clicks:
        return _Clicks(self.size, np.delete(self.points, index, 0), np.delete(self.pixels, index, 0))

    def camera(self, numbers: Array) -> Calibration:
        width, height = self.size
        focal, k1 = float(numbers[6] * width), float(numbers[7])
        bending = (k1, k1**2, 0.0, 0.0, 0.0)  # k1 alone would fold the corners of a wide lens back
        lens = Lens(width, height, (focal, focal), ((width - 1) / 2, (height - 1) / 2), bending)
        return Calibration(lens, as_vector(numbers[:3]), as_vector(numbers[3:6]))

    def residuals(self, numbers: Array) -> Array:
        off = (self.camera(numbers).project(self.points) - self.pixels) / (_CLICK * self.size[0])
        return np.append(off.ravel(), numbers[7] / _USUAL_BENDING)

    def cost(self, numbers: Array) -> float:
        return rms(self.residuals(numbers))

    def guess(self, focal: float) -> Array:
        slopes = (self.pixels - np.array(self.size) / 2) / (focal * self.size[0])
        _, rotation, shift = cv2.solvePnP(self.points, slopes, np.eye(3), None, flags=cv2.SOLVEPNP_SQPNP)
        return np.array([*rotation.ravel(), *shift.ravel(), focal, 0.0])

    def fit(self, start: Array | None = None) -> Array:
        from scipy.optimize import least_squares

        start = min(map(self.guess, _GUESSES), key=self.cost) if start is None else start
        return np.asarray(least_squares(self.residuals, start, method="lm", max_nfev=_PATIENCE).x)

    def held_out(self, numbers: Array) -> tuple[Array, Array]:
        """Each click's error in pixels and in millimetres, by a fit to all the others."""
        in_pixels, on_desk = [], []
        for index, (point, pixel) in enumerate(zip(self.points, self.pixels, strict=True)):
            camera = self.camera(self.without(index).fit(numbers))
            in_pixels.append(np.linalg.norm(camera.project(point) - pixel))
            on_desk.append(misses(camera, point[None], pixel[None])[0])
        return np.array(in_pixels), np.array(on_desk)


def solve_touches(touches: Sequence[Touch], size: tuple[int, int]) -> Solution:
    """Raises DegenerateError."""
    if len(touches) < FEWEST_TOUCHES:
        raise DegenerateError(Flaw.FEW_POINTS)
    points, pixels = np.array([each.point for each in touches]), np.array([each.pixel for each in touches])
    clicks = _Clicks(size, points, pixels)
    _require_spread(clicks)
    try:
        return _solve(clicks, touches)
    except cv2.error as error:
        raise DegenerateError(Flaw.NO_FIT) from error


def _solve(clicks: _Clicks, touches: Sequence[Touch]) -> Solution:
    width = clicks.size[0]
    fits = [clicks.without(index).fit() for index in range(len(touches))]
    suspect = min(range(len(touches)), key=lambda index: clicks.without(index).cost(fits[index]))
    mirrored = replace(clicks, pixels=np.abs(clicks.pixels - (width - 1, 0))).without(suspect)
    best = clicks.without(suspect).cost(fits[suspect])
    if best > max(2 * mirrored.cost(mirrored.fit()), 1):
        raise DegenerateError(Flaw.MIRRORED)
    if _CLICK * best > _HOPELESS:
        raise DegenerateError(Flaw.NO_FIT)

    clicks = replace(clicks, points=_nearer_ends(touches, clicks.camera(fits[suspect])))
    others = clicks.without(suspect)
    numbers = others.fit(fits[suspect])
    in_pixels, on_desk = others.held_out(numbers)
    off = float(
        np.linalg.norm(clicks.camera(numbers).project(clicks.points[suspect]) - clicks.pixels[suspect])
    )
    slip = (
        Slip(touches[suspect].number, off) if off > max(_SLIP * rms(in_pixels), _LEAST_SLIP * width) else None
    )
    if slip is None:
        numbers = clicks.fit(numbers)
        in_pixels, on_desk = clicks.held_out(numbers)
    else:
        _require_spread(others)

    calibration = clicks.camera(numbers)
    require_plausible(calibration)
    if not is_invertible(calibration.lens):
        raise DegenerateError(Flaw.NO_FIT)
    return Solution(calibration, Accuracy(rms(in_pixels), rms(on_desk), float(on_desk.max())), slip)


def _require_spread(clicks: _Clicks) -> None:
    def thickness(cloud: Array) -> float:
        return float(np.sqrt(max(np.linalg.eigvalsh(np.cov(cloud.T))[0], 0)))

    if thickness(clicks.points) < _LEAST_DEPTH:
        raise DegenerateError(Flaw.ONE_PLANE)
    if thickness(clicks.pixels) < _LEAST_SPREAD * clicks.size[0]:
        raise DegenerateError(Flaw.BUNCHED)


def _nearer_ends(touches: Sequence[Touch], camera: Calibration) -> Array:
    """Seen from the side, neither end of the seam is nearer, and people click its middle."""
    points, seams = np.array([each.point for each in touches]), np.array([each.seam for each in touches])
    towards = camera.eye - points
    lengths = np.linalg.norm(towards, axis=1) * np.linalg.norm(seams, axis=1)
    facing = np.sum(towards * seams, axis=1) / np.maximum(lengths, 1e-12)
    return np.asarray(points + seams * np.clip(2 * facing, -1, 1)[:, None])
