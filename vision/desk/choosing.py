"""Chooses, among the solids fitted to a patch, the few that explain it best."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.desk.camera import Array
from vision.desk.fitting import Fit
from vision.desk.overhead import Chart, Mask, nearest
from vision.desk.patches import BLIND, DESK, SHADE, Patches
from vision.desk.solids import Shape

# Merit is counted in millimetres of edge that lie where the solid has them.
_OUTER_MISS, _INNER_MISS = 1.0, 0.3  # neighbouring faces may be lit alike, so an inner edge may not show
_COVERED = 0.12  # for each mm² of the patch
_SPILT = {DESK: 0.4, SHADE: 0.15, BLIND: 0.01}  # for each mm² of something else
_SPILT_ON_OTHERS = 0.02
_COSTS = {Shape.CUBE: 25, Shape.BALL: 25, Shape.CYLINDER: 32, Shape.BLOCK: 50, Shape.PAD: 40}
_USUAL_COST = 50
_LEAST_FOUND = 0.5  # of a solid's outline, where it is not hidden
_OPENINGS = 4  # first choices to follow up


@dataclass(frozen=True, eq=False)
class Choice:
    fits: list[Fit]
    merit: float
    corner: Array  # of the window that `rest` covers
    rest: Mask  # what the solids leave of the patch


def choose(fits: Sequence[Fit], label: int, patches: Patches, chart: Chart) -> Choice:
    """Takes the best solid again and again, each time for what those before it left unexplained."""
    table = _Table(fits, label, patches, chart)
    merits = table.merits(table.is_own, table.is_open)
    openings = [index for index in np.argsort(-merits)[:_OPENINGS] if merits[index] > 0]
    cubes = [index for index in np.argsort(-merits) if fits[index].solid.shape is Shape.CUBE]
    openings += [index for index in cubes[:1] if merits[index] > 0 and index not in openings]
    choices = [table.follow(int(index), merits[index]) for index in openings]
    return max(choices, key=lambda choice: choice.merit, default=Choice([], 0, table.corner, table.is_own))


class _Table:
    """What each fit covers, in pixels and in pieces of edge."""

    def __init__(self, fits: Sequence[Fit], label: int, patches: Patches, chart: Chart) -> None:
        rows, columns = patches.windows[label]
        top, left = max(rows.start - 12, 0), max(columns.start - 12, 0)
        labels = patches.labels[top : rows.stop + 12, left : columns.stop + 12]
        self._fits, self._chart, self.corner = fits, chart, np.array([left, top], float)
        self.is_own = labels == label
        self._silhouettes = [fit.solid.silhouette(chart) - self.corner for fit in fits]
        masks = [filled(polygon, labels.shape) for polygon in self._silhouettes]
        self._masks = np.array([mask[::2, ::2].ravel() for mask in masks], np.float32)

        spilt = np.select(
            [self.is_own, *(labels == key for key in _SPILT)], [0, *_SPILT.values()], _SPILT_ON_OTHERS
        )
        areas = np.array([cv2.contourArea(polygon.astype(np.float32)) for polygon in self._silhouettes])
        beyond = np.maximum(0.9 * areas - 4 * self._masks.sum(axis=1), 0)
        self._costs = 4 * self._masks @ spilt[::2, ::2].ravel().astype(np.float32) + _SPILT[SHADE] * beyond
        self._costs += [_COSTS.get(fit.solid.shape, _USUAL_COST) for fit in fits]

        self._owners = np.repeat(np.arange(len(fits)), [len(fit.points) for fit in fits])
        self._points = np.concatenate([fit.points for fit in fits]) - self.corner
        lengths, found = np.concatenate([(fit.lengths, fit.found) for fit in fits], axis=1)
        is_outer, is_hidden = np.concatenate([(fit.is_outer, fit.is_hidden) for fit in fits], axis=1)
        self.is_open = ~is_hidden
        self._worth = lengths * (found - (1 - found) * np.where(is_outer, _OUTER_MISS, _INNER_MISS))
        self._beyond_doubt = lengths * is_outer * (found - _LEAST_FOUND)

    def merits(self, rest: Mask, is_open: Mask) -> Array:
        covered = 4 * self._masks @ rest[::2, ::2].ravel().astype(np.float32)
        merits = self._summed(self._worth * is_open) + _COVERED * covered - self._costs
        return np.where(self._summed(self._beyond_doubt * is_open) > 0, merits, -1)

    def follow(self, index: int, merit: float) -> Choice:
        chosen, total, rest, is_open = [], 0.0, self.is_own, self.is_open
        while merit > 0:
            chosen.append(index)
            total += merit
            covered = filled(self._silhouettes[index], rest.shape, margin=1)
            rest = rest & ~covered
            is_open = is_open & ~nearest(self._claim(index, covered), self._points) & (self._owners != index)
            merits = self.merits(rest, is_open)
            if self._fits[index].solid.shape.is_fixed:
                is_open &= ~np.array([self._is_rival(each, covered) for each in range(len(merits))])[
                    self._owners
                ]
                merits = self.merits(rest, is_open)
            index = int(np.argmax(merits))
            merit = merits[index]
        return Choice([self._fits[index] for index in chosen], total, self.corner, rest)

    def _is_rival(self, index: int, covered: Mask) -> bool:
        """Whether a fit is another fixed solid in the place of the one that covers this."""
        mask = self._masks[index]
        return self._fits[index].solid.shape.is_fixed and mask @ covered[::2, ::2].ravel() > 0.3 * mask.sum()

    def _claim(self, index: int, covered: Mask) -> Mask:
        """Where a chosen solid accounts for any edge. A container leaves its inside to what it holds."""
        solid = self._fits[index].solid
        if not solid.shape.is_fixed:
            return covered
        inside = filled(solid.level(solid.top, self._chart) - self.corner, covered.shape, margin=-5)
        floor = np.zeros(covered.shape, np.uint8)
        inner = solid.grown(-3).level(3, self._chart) - self.corner
        cv2.polylines(floor, [inner.round().astype(np.int32)], True, 1, 3)
        return covered & (~inside | (floor > 0))

    def _summed(self, values: Array) -> NDArray[np.float64]:
        return np.bincount(self._owners, values, len(self._fits))


def filled(polygon: Array, shape: tuple[int, ...], margin: int = 0) -> Mask:
    """The pixels in a convex polygon, which a margin in millimetres widens or narrows."""
    mask = np.zeros(shape, np.uint8)
    corners = (polygon * 16).astype(np.int32)
    cv2.fillConvexPoly(mask, corners, 1, shift=4)
    if margin:
        cv2.polylines(mask, [corners], True, int(margin > 0), 2 * abs(margin), shift=4)
    return mask.view(bool)
