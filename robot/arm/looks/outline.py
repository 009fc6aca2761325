"""Flat outlines with rounded corners, from which solids are made. Points are complex numbers."""

from __future__ import annotations

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Corner = Sequence[float]  # two coordinates, then its radius if it has one of its own
Points = NDArray[np.complex128]

ARC_STEP = math.radians(23)


@dataclass(frozen=True)
class Outline:
    """Runs anticlockwise. Each point has the direction that faces outwards there."""

    points: Points
    normals: Points


def rounded(corners: Sequence[Corner], radius: float) -> Outline:
    """A closed outline. Corners without a radius of their own get `radius`, as one smooth-shaded facet."""
    spots = [complex(*corner[:2]) for corner in corners]
    if sum(_cross(spots[index - 1], spot) for index, spot in enumerate(spots)) < 0:
        return rounded(corners[::-1], radius)
    points, normals = [], []
    for index, (corner, spot) in enumerate(zip(corners, spots, strict=True)):
        arriving, leaving = spot - spots[index - 1], spots[(index + 1) % len(spots)] - spot
        turn, heading = cmath.phase(leaving / arriving), arriving / abs(arriving)
        has_own_radius = len(corner) > 2
        bend = math.copysign(corner[2] if has_own_radius else radius, turn)
        outward = heading * -1j
        centre = spot - heading * bend * math.tan(turn / 2) - outward * bend
        steps = max(1, math.ceil(abs(turn) / ARC_STEP)) if has_own_radius else 1
        for step in range(steps + 1):
            normals.append(outward * cmath.rect(1, turn * step / steps))
            points.append(centre + bend * normals[-1])
    return Outline(np.array(points), np.array(normals))


def triangulate(points: Points) -> list[tuple[int, int, int]]:
    """Indices of triangles that fill an anticlockwise polygon, found by clipping its ears."""
    spots: list[complex] = points.tolist()
    tiny = 1e-9 * float(np.abs(points - points[0]).max())
    left = [index for index, spot in enumerate(spots) if abs(spot - spots[index - 1]) > tiny]
    triangles = []
    while len(left) > 2:
        for place in range(len(left)):
            ear = left[place - 2], left[place - 1], left[place]
            if _is_ear([spots[index] for index in ear], [spots[index] for index in left if index not in ear]):
                triangles.append(ear)
                del left[place - 1]
                break
        else:
            raise ValueError("The outline crosses itself: is a corner's radius too large for its sides?")
    return triangles


def _is_ear(ear: list[complex], others: list[complex]) -> bool:
    a, b, c = ear
    if _cross(b - a, c - b) < -1e-9 * abs(b - a) * abs(c - b):
        return False
    return not any(
        _cross(b - a, spot - a) > 0 and _cross(c - b, spot - b) > 0 and _cross(a - c, spot - c) >= 0
        for spot in others
    )


def _cross(first: complex, second: complex) -> float:
    return (first.conjugate() * second).imag
