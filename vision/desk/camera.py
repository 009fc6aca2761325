"""How a camera sees the desk: its lens, and where it stands."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

Vector = tuple[float, float, float]
Array = NDArray[np.float64]

_UNDISTORTING_STEPS = 12
_NEAREST = 1e-3  # m; what is nearer than this, or behind the camera, is projected as if it were this near


@dataclass(frozen=True)
class Lens:
    """OpenCV's pinhole model, in pixels. The middle of the top left pixel is (0, 0)."""

    width: int
    height: int
    focal: tuple[float, float]
    centre: tuple[float, float]
    distortion: tuple[float, ...] = (0.0, 0.0, 0.0, 0.0, 0.0)  # k1, k2, p1, p2, k3

    def pixels_of(self, slopes: ArrayLike) -> Array:
        """Where rays land. A ray's slopes are x/z and y/z in the camera's axes."""
        rays = np.asarray(slopes, dtype=float)
        if any(self.distortion):
            scale, shift = self._bending(rays)
            rays = rays * scale + shift
        return np.asarray(rays * self.focal + self.centre)

    def slopes_of(self, pixels: ArrayLike) -> Array:
        """The inverse of `pixels_of`."""
        rays = bent = (np.asarray(pixels, dtype=float) - self.centre) / self.focal
        for _ in range(_UNDISTORTING_STEPS if any(self.distortion) else 0):
            scale, shift = self._bending(rays)
            rays = (bent - shift) / scale
        return np.asarray(rays)

    def resized(self, width: int, height: int) -> Lens:
        """The same lens, for the same picture scaled to another size."""
        across, down = width / self.width, height / self.height
        focal = (self.focal[0] * across, self.focal[1] * down)
        centre = ((self.centre[0] + 0.5) * across - 0.5, (self.centre[1] + 0.5) * down - 0.5)
        return Lens(width, height, focal, centre, self.distortion)

    def _bending(self, rays: Array) -> tuple[Array, Array]:
        k1, k2, p1, p2, k3 = (*self.distortion, 0.0, 0.0, 0.0, 0.0, 0.0)[:5]
        x, y = rays[..., :1], rays[..., 1:]
        square = x * x + y * y
        shift = (2 * p1 * x * y + p2 * (square + 2 * x * x), p1 * (square + 2 * y * y) + 2 * p2 * x * y)
        return 1 + square * (k1 + square * (k2 + square * k3)), np.concatenate(shift, axis=-1)


@dataclass(frozen=True)
class Calibration:
    """The pose takes a point from the arm's axes to the camera's: x right, y down and z ahead.

    Points and pixels may be single, or arrays of any shape with their coordinates last.
    """

    lens: Lens
    rotation: Vector  # axis times angle, in radians
    translation: Vector  # m

    @cached_property
    def axes(self) -> Array:
        """The rotation as a matrix. Its rows are the camera's right, down and ahead, in the arm's axes."""
        angle = math.hypot(*self.rotation)
        cross = np.cross(np.eye(3), np.array(self.rotation) / (angle or 1.0))
        return np.asarray(np.eye(3) + math.sin(angle) * cross + (1 - math.cos(angle)) * cross @ cross)

    @cached_property
    def eye(self) -> Array:
        """Where the camera stands, in the arm's axes."""
        return np.asarray(-self.axes.T @ self.translation)

    def project(self, points: ArrayLike) -> Array:
        """The pixels at which points appear."""
        seen = np.asarray(points, dtype=float) @ self.axes.T + self.translation
        return self.lens.pixels_of(seen[..., :2] / np.maximum(seen[..., 2:], _NEAREST))

    def rays(self, pixels: ArrayLike) -> Array:
        """The directions from the eye through pixels, each reaching one metre ahead of the camera."""
        return np.asarray(self.lens.slopes_of(pixels) @ self.axes[:2] + self.axes[2])

    def on_plane(self, pixels: ArrayLike, height: float = 0.0) -> Array:
        """The points at a height above the desk that pixels show; far away for those above the horizon."""
        rays = self.rays(pixels)
        return np.asarray(self.eye + rays * (height - self.eye[2]) / np.minimum(rays[..., 2:], -1e-6))


def as_vector(values: ArrayLike) -> Vector:
    x, y, z = np.asarray(values, dtype=float).tolist()
    return x, y, z


# A 720p webcam with a 60° view, on a stand across the desk from the arm: at (0.55, 0, 0.55), facing
# (0.2, 0, 0). Steeper, and heights would be hard to see; flatter, and things would hide each other.
STANDARD = Calibration(
    Lens(1280, 720, focal=(1100.0, 1100.0), centre=(639.5, 359.5)),
    rotation=(1.900136, 1.900136, -0.553321),
    translation=(0.0, -0.168732, 0.759295),
)
