"""The edges of each shape, cut into short pieces."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields
from enum import IntEnum, auto
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vision.desk.camera import Array
from vision.desk.solids import KNOB_HEIGHT, KNOB_RADIUS, SQUARE, WALL, Shape, Solid, circle

_WORN = 0.4  # mm; edges are a little rounded, which takes this much off each of their faces
_BOWL_FOOT = 2.8  # likewise
_UP = np.array([0.0, 0.0, 1.0])


class Role(IntEnum):
    FOOT = auto()  # where a side meets the ground
    TOP = auto()  # where it meets the top
    POST = auto()  # an upright edge
    LIP = auto()  # the inner edge of a container's rim
    OTHER = auto()


@dataclass(frozen=True, eq=False)
class Wire:
    """Pieces of edge in solids' own axes, one to a row. A piece lies at `share` × size + `shift`."""

    role: NDArray[np.int_]
    share: Array
    shift: Array
    step: Array  # from one end of it to the other, also as a share of the size
    faces: Array  # the normals of the two faces that meet in it

    def __getitem__(self, rows: NDArray[np.intp]) -> Wire:
        return Wire(*(getattr(self, field.name).take(rows, axis=0) for field in fields(self)))


def joined(wires: Sequence[Wire]) -> Wire:
    return Wire(*(np.concatenate([getattr(wire, field.name) for wire in wires]) for field in fields(Wire)))


def wire_of(solid: Solid, eye: Array) -> Wire:
    """All its edges, seen or not. A round solid must be turned so that its x axis points at the camera."""
    if solid.shape is Shape.BALL:
        return _ball(round(math.atan2(eye[2], math.hypot(eye[0] - solid.x, eye[1] - solid.y)), 2))
    return _upright(solid.shape)


@cache
def _upright(shape: Shape) -> Wire:
    points, steps, outward = _ring(shape.is_round, 10 if shape.is_fixed else 6)
    if shape is Shape.PAD:
        return _pieces(Role.OTHER, points + _UP / 2, 0.0, steps, (_UP, -_UP))
    foot = _BOWL_FOOT if shape is Shape.BOWL else _WORN
    wires = [
        _pieces(Role.FOOT, points, foot * (_UP - outward), steps, (-_UP, outward)),
        _pieces(Role.TOP, points + _UP, -_WORN * (_UP + outward), steps, (_UP, outward)),
        _posts(shape.is_round),
    ]
    if shape.is_fixed:
        wires.append(_pieces(Role.LIP, points + _UP, -WALL * outward, steps, (-outward, -outward)))
        wires.append(_pieces(Role.OTHER, points, WALL * (_UP - outward), steps, (-outward, -outward)))
    if shape is Shape.COVER:
        middle, knob, knob_steps = np.tile(_UP, (len(points), 1)), KNOB_RADIUS * outward, 0.3 * steps
        wires.append(_pieces(Role.OTHER, middle, knob + KNOB_HEIGHT * _UP, knob_steps, (_UP, _UP)))
        wires.append(_pieces(Role.OTHER, middle, knob, knob_steps, (outward, outward)))
    return joined(wires)


@cache
def _ball(elevation: float) -> Wire:
    """Its outline, for an eye that high above the horizon."""
    sight = np.array([math.cos(elevation), 0.0, math.sin(elevation)])
    outward = circle(32) @ np.array([(0, 1, 0), np.cross(sight, (0, 1, 0))])
    steps = np.cross(sight, outward) * math.pi / 32
    return _pieces(Role.OTHER, (outward + _UP) / 2, 0.0, steps, (sight, -sight))


def _ring(is_round: bool, per_side: int) -> tuple[Array, Array, Array]:
    """Points round an outline of size one, the steps between them, and the outward normals."""
    if is_round:
        outward = np.pad(circle(4 * per_side), ((0, 0), (0, 1)))
        return outward / 2, np.cross(_UP, outward) * math.pi / (4 * per_side), outward
    outward = np.repeat([(1.0, 0, 0), (0, 1, 0), (-1, 0, 0), (0, -1, 0)], per_side, axis=0)
    along = np.cross(_UP, outward)
    spread = np.tile(np.linspace(-0.38, 0.38, per_side), 4)[:, None]  # clear of corners, which are rounded
    return outward / 2 + along * spread, along / per_side, outward


def _posts(is_round: bool) -> Wire:
    """The upright edges: four corners, or the two lines where a round wall turns out of sight."""
    heights = np.linspace(0.2, 0.8, 4)[:, None] * _UP
    posts = []
    for x, y in [(0, -0.5), (0, 0.5)] if is_round else SQUARE.tolist():
        faces = np.array([(1, 0, 0), (-1, 0, 0)] if is_round else [(2 * x, 0, 0), (0, 2 * y, 0)])
        share, shift = heights + np.array([x, y, 0]), -_WORN * faces.sum(axis=0)
        posts.append(_pieces(Role.POST, share, shift, _UP / len(heights), (faces[0], faces[1])))
    return joined(posts)


def _pieces(role: Role, share: Array, shift: ArrayLike, step: ArrayLike, faces: tuple[Array, Array]) -> Wire:
    shifts, steps, *normals = (np.broadcast_to(each, share.shape) for each in (shift, step, *faces))
    return Wire(np.full(len(share), role), share, shifts, steps, np.stack(normals, axis=1))
