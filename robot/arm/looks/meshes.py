"""Small smooth-shaded meshes: outlines that are extruded, or swept round like a pot on a lathe."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from robot.arm.looks.outline import Corner, Outline, Points, rounded, triangulate
from robot.world.things import Array


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles that run anticlockwise when seen from outside. Both arrays are triangle × corner × xyz."""

    corners: Array
    normals: Array

    def placed(self, matrix: ArrayLike, shift: ArrayLike = (0, 0, 0)) -> Mesh:
        """Turned, mirrored or evenly scaled by a matrix, then shifted."""
        linear = np.asarray(matrix, dtype=float)
        determinant = float(np.linalg.det(linear))
        order = slice(None, None, 1 if determinant > 0 else -1)
        corners, normals = self.corners[:, order] @ linear.T, self.normals[:, order] @ linear.T
        return Mesh(corners + np.asarray(shift), normals / abs(determinant) ** (1 / 3))


def merged(meshes: Iterable[Mesh]) -> Mesh:
    corners, normals = zip(*((mesh.corners, mesh.normals) for mesh in meshes), strict=True)
    return Mesh(np.concatenate(corners), np.concatenate(normals))


def extruded(corners: Sequence[Corner], low: float, high: float, bevel: float) -> Mesh:
    """An outline in x and y, filled from z = `low` to `high`, with every edge softened by `bevel`."""
    outline = rounded(corners, bevel)
    inset = outline.points - outline.normals * bevel
    rings = [(inset, low), (outline.points, low + bevel), (outline.points, high - bevel), (inset, high)]
    flat = 0 * outline.normals
    facing = [(flat, -1.0), (outline.normals, 0.0), (outline.normals, 0.0), (flat, 1.0)]
    return _skin(np.array([_lift(*ring) for ring in rings]), np.array([_lift(*ring) for ring in facing]))


def swept(
    profile: Sequence[Corner], bevel: float, core: tuple[float, float] = (0, 0), sides: int = 32
) -> Mesh:
    """A profile of radius and height, carried round the z axis, or round a rectangle of half-sizes `core`.

    The profile starts and ends at radius zero, and runs up the outside.
    """
    first, *middle, last = profile
    outline = rounded([(*first, 0), *middle, (*last, 0)], bevel)
    keep = np.abs(outline.points.real) > 1e-12
    points = np.concatenate([[complex(*first)], outline.points[keep], [complex(*last)]])
    normals = np.concatenate([[-1j], outline.normals[keep], [1j]])
    path = _round_trip(core, sides)
    rings = [_lift(path.points + path.normals * point.real, point.imag) for point in points]
    return _skin(np.array(rings), np.array([_lift(path.normals * each.real, each.imag) for each in normals]))


def ribbon(lower: Array, upper: Array) -> Mesh:
    """The flat-shaded strip between two rings of points, with its triangles in order along it."""
    corners = _between(lower, upper)
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    return Mesh(
        corners, np.repeat(normals[:, None], 3, axis=1) / np.linalg.norm(normals, axis=1)[:, None, None]
    )


def _round_trip(core: tuple[float, float], sides: int) -> Outline:
    """Each corner of a rectangle, once for each direction in its quarter of the circle."""
    quarter = np.exp(1j * np.linspace(0, math.pi / 2, sides // 4 + 1))
    corners = [complex(x * core[0], y * core[1]) for x, y in ((1, 1), (-1, 1), (-1, -1), (1, -1))]
    return Outline(
        np.repeat(corners, len(quarter)), np.concatenate([quarter * 1j**turn for turn in range(4)])
    )


def _lift(points: Points, height: float) -> Array:
    return np.column_stack([points.real, points.imag, np.full(len(points), height)])


def _between(lower: Array, upper: Array) -> Array:
    next_lower, next_upper = np.roll(lower, -1, axis=0), np.roll(upper, -1, axis=0)
    return np.stack([lower, next_upper, upper, lower, next_lower, next_upper], axis=1).reshape(-1, 3, 3)


def _skin(rings: Array, normals: Array) -> Mesh:
    """Join each ring to the next, close both ends, and leave out triangles that have no area."""
    cap = np.array(triangulate(rings[0, :, 0] + 1j * rings[0, :, 1]), dtype=int).reshape(-1, 3)

    def triangles(values: Array) -> Array:
        walls = map(_between, values[:-1], values[1:])
        return np.concatenate([values[0][cap[:, ::-1]], *walls, values[-1][cap]])

    corners = triangles(rings)
    areas = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1)
    solid = areas > 1e-8 * areas.max()
    return Mesh(corners[solid], triangles(normals)[solid])
