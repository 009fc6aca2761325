"""The things on a desk.

Lengths are metres. The origin is the arm's base, +x points away from the arm and +z up. The user faces
the arm from +x, so their left is -y.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Point = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]  # w, x, y, z

DENSITY = 700.0  # kg/m³
WALL = 0.003  # the thickness of a container's walls and floor
KNOB: Point = (0.016, 0.016, 0.02)  # stands on top of a cover, beyond the cover's size

COLORS: dict[str, Point] = {
    "red": (0.86, 0.2, 0.18),
    "orange": (0.96, 0.53, 0.14),
    "yellow": (0.97, 0.82, 0.18),
    "green": (0.2, 0.68, 0.34),
    "cyan": (0.18, 0.76, 0.82),
    "blue": (0.2, 0.44, 0.9),
    "purple": (0.56, 0.32, 0.8),
    "pink": (0.96, 0.56, 0.72),
    "brown": (0.5, 0.33, 0.2),
    "black": (0.1, 0.1, 0.11),
    "gray": (0.56, 0.58, 0.61),
    "white": (0.95, 0.95, 0.95),
}


class Kind(StrEnum):
    CUBE = "cube"
    BLOCK = "block"
    CYLINDER = "cylinder"
    BALL = "ball"
    COVER = "cover"
    BOX = "box"
    BOWL = "bowl"
    TRAY = "tray"
    PAD = "pad"

    @cached_property
    def is_container(self) -> bool:
        return self in (Kind.BOX, Kind.BOWL, Kind.TRAY)

    @cached_property
    def is_movable(self) -> bool:
        return not self.is_container and self is not Kind.PAD

    @property
    def is_round(self) -> bool:
        return self in (Kind.CYLINDER, Kind.BALL, Kind.COVER, Kind.BOWL)


def turned(yaw: float) -> Quaternion:
    """The orientation of an upright thing, turned by `yaw` radians."""
    return (math.cos(yaw / 2), 0.0, 0.0, math.sin(yaw / 2))


@dataclass(frozen=True)
class Thing:
    """One object, as it is at one moment."""

    id: str
    kind: Kind
    color: str  # a key of COLORS
    size: Point  # full outer extents along its own axes
    position: Point  # its centre
    orientation: Quaternion = (1.0, 0.0, 0.0, 0.0)
    names: tuple[str, ...] = ()
    mass: float | None = None  # kg; None follows from DENSITY
    fragile: bool = False
    hazard: bool = False

    @property
    def xy(self) -> tuple[float, float]:
        return self.position[:2]

    @cached_property
    def rotation(self) -> Array:
        """Its own axes, as columns."""
        if self.kind is Kind.BALL:
            return np.eye(3)  # a ball is the same whichever way it has rolled
        w, x, y, z = self.orientation
        return np.array(
            [
                [1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)],
                [2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)],
                [2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)],
            ]
        )

    @cached_property
    def _axes_by_slope(self) -> tuple[int, int, int]:
        """The two axes that lie flat, then the one that points up: a thing may have fallen over."""
        up = int(np.argmax(np.abs(self.rotation[2])))
        first, second = (axis for axis in range(3) if axis != up)
        return first, second, up

    @cached_property
    def extents(self) -> Point:
        """Its length along `yaw`, its width across that, and its height, as it lies now."""
        first, second, up = self._axes_by_slope
        return self.size[first], self.size[second], self.size[up]

    @cached_property
    def yaw(self) -> float:
        axis = self._axes_by_slope[0]
        return math.atan2(self.rotation[1, axis], self.rotation[0, axis])

    @property
    def up(self) -> Array:
        """The direction of whichever of its own axes points most nearly upwards."""
        axis = self.rotation[:, self._axes_by_slope[2]]
        return axis if axis[2] > 0 else -axis

    @cached_property
    def height(self) -> float:
        return self.extents[2]

    @cached_property
    def bottom(self) -> float:
        return self.position[2] - self.height / 2

    @cached_property
    def top(self) -> float:
        return self.position[2] + self.height / 2

    @property
    def floor(self) -> float:
        """The height at which something put on or in it comes to rest."""
        if self.kind is Kind.PAD:
            return 0.0  # a pad is only a mark
        return self.bottom + WALL if self.kind.is_container else self.top

    @cached_property
    def looks_round(self) -> bool:
        """Whether its outline from above is a circle. A fallen cylinder's is not."""
        return self.kind.is_round and self._axes_by_slope[2] == 2

    @cached_property
    def radius(self) -> float:
        """The radius of the smallest circle around its outline."""
        length, width, _ = self.extents
        return length / 2 if self.looks_round else math.hypot(length, width) / 2

    def distance_from(self, x: float, y: float) -> float:
        """How far a point on the desk lies outside its outline; negative inside."""
        dx, dy = x - self.position[0], y - self.position[1]
        length, width, _ = self.extents
        if self.looks_round:
            return math.hypot(dx, dy) - length / 2
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        along = abs(dx * cos + dy * sin) - length / 2
        across = abs(dy * cos - dx * sin) - width / 2
        return math.hypot(max(along, 0), max(across, 0)) + min(max(along, across), 0)

    def standing_at(self, x: float, y: float, floor: float = 0.0) -> Thing:
        """The same thing, moved so that its underside is at the height `floor`."""
        return replace(self, position=(x, y, floor + self.height / 2))
