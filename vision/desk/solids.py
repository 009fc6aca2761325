"""The shapes that the detector knows, and the edges that each shows. Lengths are the map's millimetres."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from enum import StrEnum
from functools import cache

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from vision.desk.camera import Array
from vision.desk.overhead import Chart

WALL = 3.0  # of a container, and its floor
KNOB_RADIUS, KNOB_HEIGHT = 8.0, 20.0
PAD_HEIGHT = 1.0

_WORN = 0.4  # edges are a little rounded, which takes this much off each of their faces
_BOWL_FOOT = 2.8  # likewise
_UP = np.array([0.0, 0.0, 1.0])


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
        corners = _ROUND_PLAN if self.shape.is_round else _SQUARE_PLAN
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return np.asarray(corners * (self.length, self.width) @ [[cos, sin], [-sin, cos]] + (self.x, self.y))

    def level(self, height: float, chart: Chart) -> Array:
        """Where its outline at some height appears on the map."""
        nadir = chart.eye[:2]
        return np.asarray(nadir + (self.footprint() - nadir) / (1 - height / chart.eye[2]))

    def silhouette(self, chart: Chart) -> Array:
        """A convex polygon on the map."""
        if self.shape is Shape.BALL:
            centre = np.array([self.x, self.y, self.base + self.height / 2])
            sight = (chart.eye - centre) / np.linalg.norm(chart.eye - centre)
            across = np.array([-sight[1], sight[0] + 1e-9, 0.0])
            across /= np.linalg.norm(across)
            return chart.flatten(centre + self.height * _ROUND_PLAN @ [across, np.cross(sight, across)])
        levels = [self.level(self.base, chart), self.level(self.top, chart)]
        if self.shape is Shape.COVER:
            knob = replace(self, length=2 * KNOB_RADIUS, width=2 * KNOB_RADIUS)
            levels.append(knob.level(self.top + KNOB_HEIGHT, chart))
        return np.asarray(cv2.convexHull(np.concatenate(levels).astype(np.float32))[:, 0], dtype=float)


def _circle(count: int) -> Array:
    angles = (np.arange(count) + 0.5) * 2 * math.pi / count
    return np.column_stack([np.cos(angles), np.sin(angles)])


_SQUARE_PLAN = np.array([(0.5, 0.5), (-0.5, 0.5), (-0.5, -0.5), (0.5, -0.5)])
_ROUND_PLAN = _circle(24) / 2


@dataclass(frozen=True, eq=False)
class Wire:
    """Short pieces of edge in solids' own axes, one to a row. A piece lies at `share` × size + `shift`."""

    share: Array
    shift: Array
    step: Array  # from one end of it to the other, also as a share of the size
    first_face: Array  # the normals of the two faces that meet in it
    second_face: Array

    def __getitem__(self, rows: NDArray[np.generic]) -> Wire:
        return Wire(*(getattr(self, field.name)[rows] for field in fields(self)))


def joined(wires: Sequence[Wire]) -> Wire:
    return Wire(*(np.concatenate([getattr(wire, field.name) for wire in wires]) for field in fields(Wire)))


def wire_of(solid: Solid, eye: Array) -> Wire:
    """All its edges, seen or not. A round solid must be turned so that its x axis points at the camera."""
    if solid.shape is Shape.BALL:
        return _ball(round(math.atan2(eye[2], math.hypot(eye[0] - solid.x, eye[1] - solid.y)), 2))
    return _upright(solid.shape)


def _pieces(
    share: Array, shift: ArrayLike, step: ArrayLike, faces: tuple[ArrayLike, ArrayLike], worn: float = _WORN
) -> Wire:
    shift, step, first, second = (np.broadcast_to(each, share.shape) for each in (shift, step, *faces))
    return Wire(share, shift - worn * (first + second), step, first, second)


def _ring(is_round: bool, per_side: int) -> tuple[Array, Array, Array]:
    """Points round an outline of size one, the steps between them, and the outward normals."""
    if is_round:
        outward = np.pad(_circle(4 * per_side), ((0, 0), (0, 1)))
        return outward / 2, np.cross(_UP, outward) * math.pi / (4 * per_side), outward
    outward = np.repeat([(1.0, 0, 0), (0, 1, 0), (-1, 0, 0), (0, -1, 0)], per_side, axis=0)
    along = np.cross(_UP, outward)
    spread = np.tile(np.linspace(-0.38, 0.38, per_side), 4)[:, None]  # clear of corners, which are rounded
    return outward / 2 + along * spread, along / per_side, outward


def _posts(is_round: bool, per_post: int = 4) -> Wire:
    """The upright edges: four corners, or the two lines where a round wall turns out of sight."""
    heights = np.linspace(0.2, 0.8, per_post)[:, None] * _UP
    if is_round:
        posts = [((0.0, y / 2, 0.0), ((1, 0, 0), (-1, 0, 0))) for y in (-1, 1)]
    else:
        posts = [((x, y, 0.0), ((2 * x, 0, 0), (0, 2 * y, 0))) for x, y in _SQUARE_PLAN]
    return joined([_pieces(heights + foot, 0.0, _UP / per_post, faces) for foot, faces in posts])


@cache
def _upright(shape: Shape) -> Wire:
    points, steps, outward = _ring(shape.is_round, 10 if shape.is_fixed else 6)
    if shape is Shape.PAD:
        return _pieces(points + _UP / 2, 0.0, steps, (_UP, -_UP))
    wires = [
        _pieces(points, 0.0, steps, (-_UP, outward), _BOWL_FOOT if shape is Shape.BOWL else _WORN),
        _pieces(points + _UP, 0.0, steps, (_UP, outward)),
        _posts(shape.is_round),
    ]
    if shape.is_fixed:
        wires.append(_pieces(points + _UP, -WALL * outward, steps, (-outward, -outward), worn=0))
        wires.append(_pieces(points, WALL * (_UP - outward), steps, (-outward, -outward), worn=0))
    if shape is Shape.COVER:
        lid, knob, knob_steps = 0 * points + _UP, KNOB_RADIUS * outward, steps * 0.3
        wires.append(_pieces(lid, knob + KNOB_HEIGHT * _UP, knob_steps, (_UP, _UP), worn=0))
        wires.append(_pieces(lid, knob, knob_steps, (outward, outward), worn=0))
    return joined(wires)


@cache
def _ball(elevation: float) -> Wire:
    sight = np.array([math.cos(elevation), 0.0, math.sin(elevation)])
    outward = _circle(32) @ [(0, 1, 0), np.cross(sight, (0, 1, 0))]
    return _pieces((outward + _UP) / 2, 0.0, np.cross(sight, outward) * math.pi / 32, (sight, -sight))
