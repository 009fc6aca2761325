"""Chooses, among the solids fitted to a patch, the few that explain it best."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.desk.camera import Array
from vision.desk.fitting import Fit
from vision.desk.overhead import Chart, Image, Mask, nearest
from vision.desk.patches import BLIND, DESK, Patches
from vision.desk.solids import Shape

# Merit is counted in millimetres of edge that lie where the solid has them.
_OUTER_MISS, _CREST_MISS, _INNER_MISS = (
    1.0,
    0.7,
    0.3,
)  # neighbouring faces may be lit alike, so an inner edge may not show
_COVERED = 0.12  # for each mm² of the patch
_SPILT_ON_DESK, _SPILT_ON_SHADE, _SPILT_ON_OTHERS = 0.4, 0.15, 0.02  # for each mm² of something else
_HIDDEN_COST, _BEARING, _UNCOVERED_COST = 100, 50, 20
_PROPPED = 0.3  # of an edge's worth
_BRIGHTER_THAN_FLOOR, _DARKER_THAN_WALLS = 0.2, -0.85  # in tone
_COSTS = {Shape.CUBE: 25, Shape.BALL: 25, Shape.CYLINDER: 32, Shape.BLOCK: 50, Shape.PAD: 30}
_USUAL_COST = 50
_LEAST_FOUND = 0.5  # of a solid's outline, where it is not hidden
_LEAST_COVERED = 0.3  # of its silhouette, unless its edges alone prove it
_ENOUGH_PROOF = {Shape.BLOCK: 0.75, Shape.PAD: 0.75, Shape.BOX: 0.6, Shape.BOWL: 0.6}
_OPENINGS, _OPENING_SHARE = 4, 0.4  # first choices to follow up, and their least share of the best merit


@dataclass(frozen=True, eq=False)
class Choice:
    merits: dict[Fit, float]
    corner: Array  # of the window that `rest` covers
    rest: Mask  # what the solids leave of the patch


def choose(
    fits: Sequence[Fit], label: int, patches: Patches, chart: Chart, others: Sequence[Solid]
) -> Choice:
    """Takes the best solid again and again, each time for what those before it left unexplained."""
    table = _Table(fits, label, patches, chart, others)
    merits = table.merits(table.wanted, table.is_open)
    least = max(_OPENING_SHARE * merits.max(), 0)
    openings = [index for index in np.argsort(-merits)[:_OPENINGS] if merits[index] > least]
    cubes = [index for index in np.argsort(-merits) if fits[index].solid.shape is Shape.CUBE]
    openings += [index for index in cubes[:1] if merits[index] > least and index not in openings]
    choices = [table.follow(int(index), merits[index]) for index in openings]
    return max(
        choices, key=lambda each: sum(each.merits.values()), default=Choice({}, table.corner, table.wanted)
    )


class _Table:
    """What each fit covers, in pixels and in pieces of edge."""

    def __init__(
        self, fits: Sequence[Fit], label: int, patches: Patches, chart: Chart, others: Sequence[Solid]
    ) -> None:
        window, self.corner = patches.around(label, margin=16)
        labels, is_distinct = patches.labels[window], patches.is_distinct[window]
        self._fits, self._chart, self._tones = fits, chart, patches.tones[window]
        is_own = labels == label
        self.wanted = is_own & is_distinct
        self._silhouettes = [fit.solid.silhouette(chart) - self.corner for fit in fits]
        masks = [filled(polygon, labels.shape) for polygon in self._silhouettes]
        self._masks = np.array([mask[::2, ::2].ravel() for mask in masks], np.float32)

        on_desk = _SPILT_ON_OTHERS if label in patches.desk_like else _SPILT_ON_DESK
        spilt = np.select(
            [is_own, labels == DESK, is_distinct | (labels == BLIND)],
            [0, on_desk, _SPILT_ON_OTHERS],
            _SPILT_ON_SHADE,
        )
        self._own_areas = self._areas_of(is_own | ~is_distinct & (labels != BLIND))
        areas = np.array([cv2.contourArea(polygon.astype(np.float32)) for polygon in self._silhouettes])
        beyond = np.maximum(0.9 * areas - 4 * self._masks.sum(axis=1), 0)
        self._costs = self._areas_of(spilt) + _SPILT_ON_SHADE * beyond
        self._costs += [_cost(fit) - _BEARING * _bears(fit.solid, others, chart.eye) for fit in fits]
        blind = self._areas_of(labels == BLIND) / areas
        self._costs[blind > [_most_blind(fit.solid) for fit in fits]] = np.inf

        self._owners = np.repeat(np.arange(len(fits)), [len(fit.points) for fit in fits])
        self._points = np.concatenate([fit.points for fit in fits]) - self.corner
        lengths, found = np.concatenate([(fit.lengths, fit.found) for fit in fits], axis=1)
        is_outer, is_hidden, is_crest = np.concatenate(
            [(fit.is_outer, fit.is_hidden, fit.is_crest) for fit in fits], axis=1
        )
        self.is_open = ~is_hidden
        self._worth = lengths * (
            found - (1 - found) * np.select([is_outer, is_crest], [_OUTER_MISS, _CREST_MISS], _INNER_MISS)
        )
        self._worth[np.concatenate([fit.is_propped for fit in fits])] *= _PROPPED
        self._beyond_doubt = lengths * is_outer * (found - _LEAST_FOUND)
        self._is_fixed = np.array([fit.solid.shape.is_fixed for fit in fits])
        self._has_relief = np.array(
            [_has_relief(fit, self._tones, mask) for fit, mask in zip(fits, masks, strict=True)]
        )
        # A pad has no relief. One with the desk's tint is told from a part of a shadow by being most of it.
        self._has_relief |= [fit.solid.shape is Shape.PAD for fit in fits] & (
            self._own_areas > 0.4 * is_own.sum()
        )
        self._enough_proof = np.array([_ENOUGH_PROOF.get(fit.solid.shape, 0.75) for fit in fits])
        # A top of the same colour as what is behind it has no far edge.
        needed = lengths * np.where(np.concatenate([fit.is_skyline for fit in fits]), found, 1)
        self._proof = lengths * found / (self._summed(needed) + 1)[self._owners]

    def merits(self, rest: Mask, is_open: Mask) -> Array:
        covered = self._areas_of(rest)
        merits = self._summed(self._worth * is_open) + _COVERED * covered - self._costs
        # A shadow has an outline too, but no top above its sides.
        stands_out = self._has_relief & (self._summed(self._proof * is_open) > self._enough_proof)
        is_outlined = self._summed(self._beyond_doubt * is_open) > 0
        is_backed = is_outlined & (covered > _LEAST_COVERED * self._own_areas)
        return np.select([is_backed, stands_out], [merits, merits - _UNCOVERED_COST], -1)

    def follow(self, index: int, merit: float) -> Choice:
        chosen, rest, is_open = {}, self.wanted, self.is_open
        is_barred = np.zeros(len(self._fits), bool)
        while merit > 0:
            fit = self._fits[index]
            chosen[fit] = merit
            covered = filled(self._silhouettes[index], rest.shape, margin=1)
            is_open = is_open & ~nearest(self._claim(fit.solid, covered), self._points)
            is_barred[index] = True
            if fit.solid.shape.is_fixed:
                is_barred |= self._is_fixed & (self._areas_of(covered) > 0.3 * self._own_areas)
                is_barred |= ~self._has_relief & (self._areas_of(covered) > 0.3 * self._own_areas)
                covered = covered & ~self._contents(covered & self.wanted)
            rest = rest & ~covered
            merits = np.where(is_barred, -1, self.merits(rest, is_open))
            index = int(np.argmax(merits))
            merit = merits[index]
        return Choice(chosen, self.corner, rest)

    def _contents(self, is_container: Mask) -> Mask:
        """What is of a container's tint, but cannot be of its material: white or black in grey."""
        if not is_container.any():
            return is_container
        lift = self._tones - np.percentile(self._tones[is_container][::5], 70)
        return np.asarray((lift > _BRIGHTER_THAN_FLOOR) | (lift < _DARKER_THAN_WALLS))

    def _areas_of(self, weights: NDArray[np.generic]) -> Array:
        """For each fit, a sum over its silhouette."""
        return np.asarray(4 * (self._masks @ weights[::2, ::2].ravel().astype(np.float32)), float)

    def _claim(self, solid: Solid, covered: Mask) -> Mask:
        """Where a chosen solid accounts for any edge. A container leaves its inside to what it holds."""
        if not solid.shape.is_fixed:
            return covered
        inside = filled(solid.level(solid.top, self._chart) - self.corner, covered.shape, margin=-5)
        floor = np.zeros(covered.shape, np.uint8)
        inner = solid.grown(-3).level(3, self._chart) - self.corner
        cv2.polylines(floor, [inner.round().astype(np.int32)], True, 1, 3)
        return covered & (~inside | (floor > 0))

    def _summed(self, values: Array) -> NDArray[np.float64]:
        return np.bincount(self._owners, values, len(self._fits))


def _has_relief(fit: Fit, tones: Image, is_inside: Mask) -> bool:
    """Whether it is shaded as a solid is. Among shadows and wood grain, small ones turn up by chance."""
    solid = fit.solid
    if min(solid.length, solid.width) < (12 if solid.shape is Shape.BLOCK else 17):
        return False
    if solid.shape is Shape.BALL:
        core = tones[cv2.erode(is_inside.view(np.uint8), np.ones((5, 5))) > 0]
        return bool(core.size and np.ptp(np.percentile(core, (15, 85))) > 0.15)
    return fit.relief > (0.5 if solid.shape.is_fixed else 0.7)


def _most_blind(solid: Solid) -> float:
    """The share that may be out of sight. Any corner that sticks out from behind the arm fits a small thing."""
    return 0.65 if solid.shape.is_fixed else 0.5 if max(solid.length, solid.width) > 19 else 0.1


def _cost(fit: Fit) -> float:
    """The freer and the rarer a shape, the more it must explain."""
    solid = fit.solid
    cost, narrow = _COSTS.get(solid.shape, _USUAL_COST), min(solid.length, solid.width)
    if solid.height > (1.3 if solid.shape is Shape.BLOCK else 2) * narrow:
        cost *= 2  # things seldom stand on end, but cubes are often stacked
    if solid.shape is Shape.CYLINDER and solid.height < 0.35 * narrow:
        cost += 15  # a ball's dark rim passes for the side of a disc
    if solid.shape in (Shape.BLOCK, Shape.PAD):
        cost += _HIDDEN_COST * fit.is_hidden.mean()  # any part of a cube passes for one of these
    return cost


def _bears(solid: Solid, others: Sequence[Solid], eye: Array) -> bool:
    """Whether it is a cube just where one would have to be for some other solid to stand on it."""
    if solid.shape is not Shape.CUBE:
        return False
    raised = (
        other.raised_to(solid.top, eye)
        for other in others
        if abs(other.x - solid.x) + abs(other.y - solid.y) < 80
    )
    return any(math.hypot(each.x - solid.x, each.y - solid.y) < 0.15 * solid.length for each in raised)


def filled(polygon: Array, shape: tuple[int, ...], margin: int = 0) -> Mask:
    """The pixels in a convex polygon, which a margin in millimetres widens or narrows."""
    mask = np.zeros(shape, np.uint8)
    corners = (polygon * 16).astype(np.int32)
    cv2.fillConvexPoly(mask, corners, 1, shift=4)
    if margin:
        cv2.polylines(mask, [corners], True, int(margin > 0), 2 * abs(margin), shift=4)
    return mask.view(bool)
