"""Finds what each solid stands on, and with that its true place and size.

One picture cannot tell a thing on the desk from a smaller one nearer the camera. But things do not
float, do not pass through each other, and hide only what is behind them.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import cv2
import numpy as np

from vision.desk.camera import Array
from vision.desk.choosing import filled
from vision.desk.fitting import Fit
from vision.desk.overhead import Chart
from vision.desk.patches import Patches
from vision.desk.solids import WALL, Shape, Solid

_CLASH = 0.12  # of the smaller footprint, in which two solids cannot both be
_EXCLUDING = 0.25


def settle(merits: Mapping[Fit, float], patches: Patches, chart: Chart) -> dict[Fit, Solid]:
    """Each fit's solid at the height of what bears it. Of two that cannot both be, the worse is left out."""
    fits: list[Fit] = []
    for fit in sorted(merits, key=merits.__getitem__, reverse=True):
        if not any(_look_alike(fit.solid, other.solid, chart) for other in fits):
            fits.append(fit)
    while True:
        placed = _stacked(fits, patches, chart)
        pairs = itertools.combinations(placed, 2)
        losers = [
            min(pair, key=merits.__getitem__) for pair in pairs if _exclude(*map(placed.__getitem__, pair))
        ]
        if not losers:
            return _with_covers(placed)
        fits.remove(min(losers, key=merits.__getitem__))


def _look_alike(first: Solid, second: Solid, chart: Chart) -> bool:
    """Whether they are one thing, found in two of its colours."""
    if math.hypot(first.x - second.x, first.y - second.y) > first.length / 2:
        return False
    shared, *areas = _areas(first.silhouette(chart), second.silhouette(chart))
    return shared > 0.8 * max(areas)


def _with_covers(placed: dict[Fit, Solid]) -> dict[Fit, Solid]:
    """A wide cylinder with a knob of its own material in the middle is a cover, whatever the knob's shape."""
    for (fit, lid), (other, knob) in itertools.permutations(list(placed.items()), 2):
        is_lid = (
            lid.shape in (Shape.CYLINDER, Shape.COVER) and knob.base == lid.top and fit.patch == other.patch
        )
        if (
            is_lid
            and knob.length < min(lid.length / 2, 20)
            and math.dist((lid.x, lid.y), (knob.x, knob.y)) < 5
        ):
            placed[fit] = replace(lid, shape=Shape.COVER)
            placed.pop(other, None)
    return placed


def _exclude(first: Solid, second: Solid) -> bool:
    """Whether they would pass through each other. The first is the container, if there is one."""
    if math.hypot(first.x - second.x, first.y - second.y) > first.length + first.width + second.length:
        return False
    if not first.shape.is_fixed or second.shape.is_fixed:
        return _clash(first, second, _EXCLUDING)
    if first.shape is Shape.PAD or second.base > first.top - 4:
        return False
    wall = first.footprint().astype(np.float32)
    depths = [cv2.pointPolygonTest(wall, corner, True) for corner in second.footprint().tolist()]
    return max(depths) > 5 and min(depths) < -1


def _stacked(fits: Sequence[Fit], patches: Patches, chart: Chart) -> dict[Fit, Solid]:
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
    return placed


def _is_over(upper: Solid, lower: Solid) -> bool:
    return cv2.pointPolygonTest(lower.footprint().astype(np.float32), (upper.x, upper.y), True) > -2


def _clash(first: Solid, second: Solid, share: float = _CLASH) -> bool:
    if min(first.top, second.top) - max(first.base, second.base) < 4:
        return False
    shared, *areas = _areas(first.footprint(), second.footprint())
    return shared > share * min(areas)


def _areas(first: Array, second: Array) -> tuple[float, float, float]:
    """The area that two convex polygons share, and their own."""
    one, other = first.astype(np.float32), second.astype(np.float32)
    return cv2.intersectConvexConvex(one, other)[0], cv2.contourArea(one), cv2.contourArea(other)


def _hides(front: Fit, back: Fit, patches: Patches, chart: Chart) -> bool:
    """Whether the first one's colour, or else its edges, show where their silhouettes overlap."""
    first, second = front.solid.silhouette(chart), back.solid.silhouette(chart)
    if front.patch == back.patch:
        polygon = second.astype(np.float32)
        is_shared = [cv2.pointPolygonTest(polygon, point, True) > 2 for point in front.points.tolist()]
        return any(is_shared) and bool(front.found[is_shared].mean() > 0.4)
    left, top = np.maximum(first.min(axis=0), 0).astype(int)
    right, bottom = first.max(axis=0).astype(int)
    labels = patches.labels[top : bottom + 1, left : right + 1]
    shared = labels[filled(first - (left, top), labels.shape) & filled(second - (left, top), labels.shape)]
    return bool((shared == front.patch).sum() > 2 * (shared == back.patch).sum() + 30)
