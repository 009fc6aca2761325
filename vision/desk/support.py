"""Finds what each solid stands on, and with that its true place and size.

One picture cannot tell a thing on the desk from a smaller one nearer the camera. But things do not
float, do not pass through each other, and hide only what is behind them.
"""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from vision.desk.camera import Array
from vision.desk.choosing import filled
from vision.desk.fitting import Fit
from vision.desk.overhead import Chart
from vision.desk.patches import Patches
from vision.desk.solids import WALL, Shape, Solid

_CLASH = 0.12  # of the smaller footprint, in which two solids cannot both be


def settle(fits: Sequence[Fit], patches: Patches, chart: Chart) -> list[Solid]:
    """The fits' solids, in their order, each at the height of what bears it."""
    eye, placed = chart.eye, dict[Fit, Solid]()

    def turn(fit: Fit) -> tuple[bool, float]:
        """Whatever bears a solid appears nearer to the spot below the camera."""
        return not fit.solid.shape.is_fixed, float(np.hypot(fit.solid.x - eye[0], fit.solid.y - eye[1]))

    for fit in sorted(fits, key=turn):
        solid = fit.solid
        for other, below in sorted(placed.items(), key=lambda pair: pair[1].top):
            if solid.shape.is_fixed or below.shape in (Shape.PAD, Shape.BALL):
                continue
            if below.shape.is_fixed:
                inside = solid.raised_to(WALL, eye)
                solid = inside if solid.base < WALL and _is_over(inside, below) else solid
            elif _is_over(raised := solid.raised_to(below.top, eye), below) and (
                _clash(solid, below) or _hides(fit, other, patches, chart)
            ):
                solid = raised
        placed[fit] = solid
    return [placed[fit] for fit in fits]


def _is_over(upper: Solid, lower: Solid) -> bool:
    return cv2.pointPolygonTest(lower.footprint().astype(np.float32), (upper.x, upper.y), True) > -2


def _clash(first: Solid, second: Solid) -> bool:
    if min(first.top, second.top) - max(first.base, second.base) < 4:
        return False
    return overlap(first.footprint(), second.footprint()) > _CLASH


def overlap(first: Array, second: Array) -> float:
    """The share of the smaller of two convex polygons that the other covers."""
    polygons = first.astype(np.float32), second.astype(np.float32)
    return cv2.intersectConvexConvex(*polygons)[0] / max(min(map(cv2.contourArea, polygons)), 1)


def _hides(front: Fit, back: Fit, patches: Patches, chart: Chart) -> bool:
    """Whether the first one's colour shows where their silhouettes overlap."""
    first, second = front.solid.silhouette(chart), back.solid.silhouette(chart)
    left, top = np.maximum(first.min(axis=0), 0).astype(int)
    right, bottom = first.max(axis=0).astype(int)
    labels = patches.labels[top : bottom + 1, left : right + 1]
    shared = labels[filled(first - (left, top), labels.shape) & filled(second - (left, top), labels.shape)]
    return bool((shared == front.patch).sum() > 2 * (shared == back.patch).sum() + 30)
