"""The shapes that the detector knows. Lengths are the map's millimetres."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from enum import StrEnum

import cv2
import numpy as np

from vision.desk.camera import Array
from vision.desk.overhead import Chart

WALL = 3.0  # of a container, and its floor
KNOB_RADIUS, KNOB_HEIGHT = 8.0, 20.0
PAD_HEIGHT = 1.0


def circle(count: int) -> Array:
    angles = (np.arange(count) + 0.5) * 2 * math.pi / count
    return np.column_stack([np.cos(angles), np.sin(angles)])


SQUARE = np.array([(0.5, 0.5), (-0.5, 0.5), (-0.5, -0.5), (0.5, -0.5)])
_DISC = circle(24) / 2


class Shape(StrEnum):
    CUBE = "cube"
    BLOCK = "block"
    CYLINDER = "cylinder"
    BALL = "ball"
    COVER = "cover"
    BOX = "box"  # or a tray, which is a low one
    BOWL = "bowl"
    PAD = "pad"

    @property
    def is_round(self) -> bool:
        return self in (Shape.CYLINDER, Shape.BALL, Shape.COVER, Shape.BOWL)

    @property
    def is_fixed(self) -> bool:
        return self in (Shape.BOX, Shape.BOWL, Shape.PAD)


@dataclass(frozen=True)
class Solid:
    shape: Shape
    x: float
    y: float
    yaw: float
    length: float
    width: float
    height: float
    base: float = 0.0  # the height of its underside

    @property
    def numbers(self) -> tuple[float, ...]:
        """What fitting adjusts."""
        return self.x, self.y, self.yaw, self.length, self.width, self.height

    @property
    def top(self) -> float:
        return self.base + self.height

    @property
    def narrow(self) -> float:
        return min(self.length, self.width)

    def distance_to(self, other: Solid) -> float:
        """Between their middles, seen from above."""
        return math.hypot(self.x - other.x, self.y - other.y)

    def is_like(self, other: Solid, slack: float) -> bool:
        """Whether they differ by some millimetres at most, whichever side each calls its length."""
        if self.distance_to(other) > slack or abs(self.height - other.height) > slack:
            return False
        quarters = 0.0 if self.shape.is_round else (self.yaw - other.yaw) / (math.pi / 2)
        length, width = (other.width, other.length) if round(quarters) % 2 else (other.length, other.width)
        turn = abs(quarters - round(quarters)) * max(length, width)
        return max(abs(self.length - length), abs(self.width - width), turn) <= slack

    def shifted(self, along: float, across: float) -> Solid:
        """Moved along its own axes."""
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return replace(self, x=self.x + along * cos - across * sin, y=self.y + along * sin + across * cos)

    def raised_to(self, base: float, eye: Array) -> Solid:
        """The solid that looks exactly the same from the eye, but stands at another height."""
        scale = float((eye[2] - base) / (eye[2] - self.base))
        x, y = (eye[:2] + ((self.x, self.y) - eye[:2]) * scale).tolist()
        length, width, height = self.length * scale, self.width * scale, self.height * scale
        return replace(self, x=x, y=y, length=length, width=width, height=height, base=base)

    def grown(self, margin: float) -> Solid:
        """Wider by a margin on every side."""
        return replace(self, length=self.length + 2 * margin, width=self.width + 2 * margin)

    def footprint(self) -> Array:
        """Its outline from straight above."""
        corners = _DISC if self.shape.is_round else SQUARE
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        axes = np.array([(self.length * cos, self.length * sin), (-self.width * sin, self.width * cos)])
        return np.asarray(corners @ axes + (self.x, self.y))

    def level(self, height: float, chart: Chart) -> Array:
        """Where its outline at some height appears on the map."""
        nadir = chart.eye[:2]
        return np.asarray(nadir + (self.footprint() - nadir) * chart.magnification(height))

    def silhouette(self, chart: Chart) -> Array:
        """A convex polygon on the map."""
        if self.shape is Shape.BALL:
            centre = np.array([self.x, self.y, self.base + self.height / 2])
            sight = (chart.eye - centre) / np.linalg.norm(chart.eye - centre)
            across = np.array([-sight[1], sight[0] + 1e-9, 0.0])
            across /= np.linalg.norm(across)
            return chart.flatten(centre + self.height * _DISC @ [across, np.cross(sight, across)])
        levels = [self.level(self.base, chart), self.level(self.top, chart)]
        if self.shape is Shape.COVER:
            knob = replace(self, length=2 * KNOB_RADIUS, width=2 * KNOB_RADIUS)
            levels.append(knob.level(self.top + KNOB_HEIGHT, chart))
        return np.asarray(cv2.convexHull(np.concatenate(levels).astype(np.float32))[:, 0], dtype=float)
