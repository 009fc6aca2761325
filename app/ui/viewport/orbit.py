"""A camera that circles a point, and the geometry between its picture and the desk."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from robot.world.desk import DESK_X, DESK_Y, FENCE_HEIGHT
from robot.world.things import Array, Point, Thing

FIELD_OF_VIEW = 30.0  # degrees, top to bottom
AZIMUTH = 152.0  # degrees; at 180 the camera faces the arm squarely from +x
ELEVATION = -27.0
ELEVATION_RANGE = (-89.0, -3.0)
DISTANCE_RANGE = (0.15, 4.0)  # m

_HALF_HEIGHT = math.tan(math.radians(FIELD_OF_VIEW / 2))  # of the picture, one metre ahead


@dataclass(frozen=True)
class Orbit:
    """Angles are in degrees and mean what they do for MuJoCo's free camera."""

    target: Point = (0.15, 0.0, 0.05)
    distance: float = 1.0
    azimuth: float = AZIMUTH
    elevation: float = ELEVATION

    @cached_property
    def axes(self) -> Array:
        """Right, up and ahead, as rows."""
        azimuth, elevation = math.radians(self.azimuth), math.radians(self.elevation)
        level = math.cos(elevation)
        ahead = (level * math.cos(azimuth), level * math.sin(azimuth), math.sin(elevation))
        right = (math.sin(azimuth), -math.cos(azimuth), 0.0)
        return np.array([right, np.cross(right, ahead), ahead])

    @property
    def eye(self) -> Array:
        return np.asarray(self.target - self.distance * self.axes[2])

    def turned(self, azimuth: float, elevation: float) -> Orbit:
        limited = float(np.clip(self.elevation + elevation, *ELEVATION_RANGE))
        return replace(self, azimuth=self.azimuth + azimuth, elevation=limited)

    def zoomed(self, factor: float) -> Orbit:
        return replace(self, distance=float(np.clip(self.distance / factor, *DISTANCE_RANGE)))

    def panned(self, right: float, up: float) -> Orbit:
        """Moved by fractions of the picture's height, but never so far that the desk is lost."""
        shift = np.array([right, up]) @ self.axes[:2] * 2 * _HALF_HEIGHT * self.distance
        lowest, highest = (DESK_X[0], DESK_Y[0], -0.1), (DESK_X[1], DESK_Y[1], FENCE_HEIGHT)
        x, y, z = np.clip(self.target + shift, lowest, highest).tolist()
        return replace(self, target=(x, y, z))

    def framing(self, points: Sequence[Point], aspect: float, fill: float = 0.9) -> Orbit:
        """From the same direction, as close as shows every point within `fill` of the picture."""
        seen = np.array(points) @ self.axes.T
        across, depth = seen[:, :2], seen[:, 2:]
        slopes = np.array([aspect, 1.0]) * _HALF_HEIGHT * fill
        high, low = (across - slopes * depth).max(axis=0), (across + slopes * depth).min(axis=0)
        middle = float(depth.min() + depth.max()) / 2
        x, y, z = (np.append((high + low) / 2, middle) @ self.axes).tolist()
        return replace(self, target=(x, y, z), distance=float(((high - low) / (2 * slopes)).max()) + middle)


@dataclass(frozen=True)
class Lens:
    """An orbit's picture at one size. Pixels count from the top left."""

    orbit: Orbit
    width: int
    height: int

    @property
    def _focal_length(self) -> float:
        return max(self.height, 1) / 2 / _HALF_HEIGHT

    def pixel_of(self, point: Point) -> tuple[float, float] | None:
        """None for a point behind the camera."""
        right, up, ahead = (self.orbit.axes @ (point - self.orbit.eye)).tolist()
        if ahead <= 0:
            return None
        scale = self._focal_length / ahead
        return self.width / 2 + right * scale, self.height / 2 - up * scale

    def ray_through(self, x: float, y: float) -> Array:
        """The direction from the eye through a pixel."""
        offset = np.array([x - self.width / 2, self.height / 2 - y, self._focal_length])
        return np.asarray(offset @ self.orbit.axes)

    def point_at_height(self, x: float, y: float, height: float) -> tuple[float, float] | None:
        """Where the ray through a pixel meets a level plane; None beyond the horizon."""
        eye, ray = self.orbit.eye, self.ray_through(x, y)
        if (height - eye[2]) * ray[2] <= 0:
            return None
        point = eye + ray * (height - eye[2]) / ray[2]
        return float(point[0]), float(point[1])


def corners_of(things: Iterable[Thing]) -> list[Point]:
    """The corners of the upright boxes that hold the things."""
    return [
        (thing.position[0] + dx, thing.position[1] + dy, z)
        for thing in things
        for dx, dy in itertools.product((-thing.radius, thing.radius), repeat=2)
        for z in (thing.bottom, thing.top)
    ]
