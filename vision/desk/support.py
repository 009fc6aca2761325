"""Finds what each solid stands on, and with that its true place and size.

One picture cannot tell a thing on the desk from a smaller one nearer the camera. But things do not
float, do not pass through each other, and hide only what is behind them.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from vision.desk.camera import Array
from vision.desk.fitting import Fit
from vision.desk.masks import area_of, depths_in, filled, shared_area, window_round
from vision.desk.patches import Patches
from vision.desk.solids import KNOB_RADIUS, WALL, Shape, Solid

_CLASHING = 0.12  # of the smaller footprint: with so much shared, one must be on the other
_EXCLUDING = 0.25  # and with so much, one of them is not there
_ALIKE = 0.8  # of the larger silhouette
_SLACK = 4.0  # mm in height
_OVERHANG = 2.0  # mm that a middle may seem to lie outside what bears it


def settle(merits: Mapping[Fit, float], patches: Patches, eye: Array) -> dict[Fit, Solid]:
    """Each fit's solid at the height of what bears it. Of two that cannot both be, the worse is left out."""
    fits: list[Fit] = []
    for fit in sorted(merits, key=merits.__getitem__, reverse=True):
        if not any(_look_alike(fit, other) for other in fits):
            fits.append(fit)
    while True:
        placed = _stacked(fits, patches, eye)
        pairs = [(a, b) for a, b in itertools.combinations(placed, 2) if _exclude(placed[a], placed[b])]
        if not pairs:
            return _with_covers(placed)
        fits.remove(min(itertools.chain(*pairs), key=merits.__getitem__))


def _stacked(fits: Sequence[Fit], patches: Patches, eye: Array) -> dict[Fit, Solid]:
    def turn(fit: Fit) -> tuple[bool, float]:
        """Containers come first. Whatever else bears a solid appears nearer to the spot below the camera."""
        return not fit.solid.shape.is_fixed, math.hypot(fit.solid.x - eye[0], fit.solid.y - eye[1])

    placed: dict[Fit, Solid] = {}
    for fit in sorted(fits, key=turn):
        solid = fit.solid
        for other, below in sorted(placed.items(), key=lambda pair: pair[1].top):
            if solid.shape.is_fixed or below.shape in (Shape.PAD, Shape.BALL):
                continue
            raised = solid.raised_to(WALL if below.shape.is_fixed else below.top, eye)
            if raised.base > solid.base and _is_over(raised, below):
                is_borne = (
                    below.shape.is_fixed or _clash(solid, below, _CLASHING) or _hides(fit, other, patches)
                )
                solid = raised if is_borne else solid
        placed[fit] = solid
    return placed


def _with_covers(placed: dict[Fit, Solid]) -> dict[Fit, Solid]:
    """A wide cylinder with a knob of its own material in the middle is a cover, whatever the knob's shape."""
    for (fit, lid), (other, knob) in itertools.permutations(list(placed.items()), 2):
        is_lid = (
            lid.shape in (Shape.CYLINDER, Shape.COVER) and knob.base == lid.top and fit.patch == other.patch
        )
        if is_lid and knob.length < min(lid.length / 2, 2.5 * KNOB_RADIUS) and lid.distance_to(knob) < 5:
            placed[fit] = replace(lid, shape=Shape.COVER)
            placed.pop(other, None)
    return placed


def _look_alike(first: Fit, second: Fit) -> bool:
    """Whether they are one thing, found in two of its colours."""
    if not _are_near(first.solid, second.solid):
        return False
    larger = max(area_of(first.silhouette), area_of(second.silhouette))
    return shared_area(first.silhouette, second.silhouette) > _ALIKE * larger


def _exclude(first: Solid, second: Solid) -> bool:
    """Whether they would pass through each other. The first is the container, if only one is."""
    if not _are_near(first, second):
        return False
    if not first.shape.is_fixed or second.shape.is_fixed:
        return _clash(first, second, _EXCLUDING)
    if first.shape is Shape.PAD or second.base > first.top - _SLACK:
        return False
    depths = depths_in(first.footprint(), second.footprint())
    return bool(depths.max() > WALL + 2 and depths.min() < -1)


def _clash(first: Solid, second: Solid, share: float) -> bool:
    if min(first.top, second.top) - max(first.base, second.base) < _SLACK:
        return False
    one, other = first.footprint(), second.footprint()
    return shared_area(one, other) > share * min(area_of(one), area_of(other))


def _are_near(first: Solid, second: Solid) -> bool:
    return 2 * first.distance_to(second) < first.length + first.width + second.length + second.width


def _is_over(upper: Solid, lower: Solid) -> bool:
    if not _are_near(upper, lower):
        return False
    return bool(
        depths_in(lower.footprint(), np.array([(upper.x, upper.y)]))[0]
        > (0 if lower.shape.is_fixed else -_OVERHANG)
    )


def _hides(front: Fit, back: Fit, patches: Patches) -> bool:
    """Whether the first one's colour, or else its edges, show where their silhouettes overlap."""
    if front.patch == back.patch:
        found = front.found[depths_in(back.silhouette, front.points) > 2]
        return bool(found.sum() > 0.4 * len(found))
    window, corner = window_round(front.silhouette)
    labels = patches.labels[window]
    shared = labels[
        filled(front.silhouette - corner, labels.shape) & filled(back.silhouette - corner, labels.shape)
    ]
    return bool((shared == front.patch).sum() > 2 * (shared == back.patch).sum() + 30)
