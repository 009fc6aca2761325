"""The points to which the fingertip goes, and the user's click at each."""

from __future__ import annotations

import math
from dataclasses import dataclass

from vision.desk.camera import Vector

FEWEST_TOUCHES = 8

# Reach in metres, bearing in degrees and height in metres: three arcs, each swept at changing heights.
_ROUND = (
    (0.19, 0, 0.02),
    (0.20, -35, 0.08),
    (0.22, -62, 0.02),
    (0.29, -42, 0.12),
    (0.33, -38, 0.02),
    (0.27, -18, 0.02),
    (0.34, -14, 0.08),
    (0.26, 0, 0.12),
    (0.35, 2, 0.02),
    (0.33, 18, 0.12),
    (0.26, 20, 0.02),
    (0.33, 38, 0.02),
    (0.29, 44, 0.08),
    (0.22, 62, 0.02),
    (0.21, 35, 0.12),
)
STATIONS: tuple[Vector, ...] = tuple(
    (round(reach * math.cos(math.radians(turn)), 3), round(reach * math.sin(math.radians(turn)), 3), height)
    for reach, turn, height in _ROUND
)


@dataclass(frozen=True)
class Touch:
    number: int  # as the user knows it
    point: Vector  # the middle of the line where the fingertips meet, by the joints as measured
    seam: Vector  # from there to one end of that line; a camera sees the nearer end
    pixel: tuple[float, float]
