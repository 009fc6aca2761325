"""Chooses, among the solids fitted to a patch, the few that explain it best.

Merit is counted in millimetres of edge that lie where the solid has them.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.desk.camera import Array
from vision.desk.fitting import PROPPED, Fit
from vision.desk.masks import Mask, area_of, filled, nearest, quantile, shared_area
from vision.desk.overhead import Chart
from vision.desk.patches import BLIND, DESK, Patches
from vision.desk.priors import cost_of, is_seen_enough, would_bear
from vision.desk.solids import WALL, Shape, Solid

# What a millimetre of edge costs that does not show. Neighbouring faces may be lit alike.
_OUTER_MISS, _CREST_MISS, _INNER_MISS = 1.0, 0.7, 0.3
_CREST_WORTH = 1.4  # it is what tells a solid from a flat shape with the same outline
_COVERED = 0.12  # merit for each mm² of the patch
_ON_DESK, _ON_SHADE, _ON_OTHERS = 0.4, 0.15, 0.02  # cost for each mm² of something else
_UNBACKED_COST = 20  # of a solid that only its edges show

_LEAST_FOUND = 0.5  # of the outline, and
_LEAST_COVERED = 0.3  # of the silhouette, for the patch to back a solid
_ENOUGH_PROOF, _ENOUGH_FOR_CONTAINERS = 0.75, 0.6  # of all its edges, for one that it does not back
_BRIGHTER_THAN_FLOOR, _DARKER_THAN_WALLS = 0.2, -0.85  # in tone

_OPENINGS = 4  # first choices to follow up
_OPENING_SHARE = 0.4  # of the best merit, that each must have


@dataclass(frozen=True, eq=False)
class Choice:
    merits: dict[Fit, float]
    corner: Array  # of the window that `rest` covers
    rest: Mask  # what the solids leave of the patch


def choose(fits: Sequence[Fit], patches: Patches, chart: Chart, others: Sequence[Fit]) -> Choice:
    """Takes the best fit again and again, each time for what those before it left unexplained.

    The fits are all for one patch. `others` are the movable ones chosen so far, which they may bear.
    """
    table = _Table(fits, patches, chart, others)
    merits = table.merits(table.wanted, table.is_open)
    least = max(_OPENING_SHARE * merits.max(), 0)
    ranked = [index for index in np.argsort(-merits).tolist() if merits[index] > least]
    best_cube = [index for index in ranked if fits[index].solid.shape is Shape.CUBE][:1]
    choices = [table.follow(index, merits[index]) for index in dict.fromkeys(ranked[:_OPENINGS] + best_cube)]
    nothing = Choice({}, table.corner, table.wanted)
    best = max(choices, key=lambda choice: sum(choice.merits.values()), default=nothing)
    return replace(
        best, merits={fit: merit for fit, merit in best.merits.items() if table.is_seen_enough(fit)}
    )


def _is_bearing(fit: Fit, others: Sequence[Fit], eye: Array) -> bool:
    # One that would hide all of it is no load, but another reading of the same pixels.
    loads = (other for other in others if would_bear(fit.solid, other.solid, eye))
    return any(
        shared_area(fit.silhouette, load.silhouette) < 0.85 * area_of(fit.silhouette) for load in loads
    )


def _shows_two_sides(fit: Fit) -> bool:
    corner = fit.found[~fit.is_outer & ~fit.is_crest & ~fit.is_hidden]
    return bool(corner.sum() > max(0.7 * len(corner), 1))


class _Table:
    """What each fit covers, in pixels and in pieces of edge."""

    def __init__(self, fits: Sequence[Fit], patches: Patches, chart: Chart, others: Sequence[Fit]) -> None:
        label = fits[0].patch
        window, self.corner = patches.around(label, margin=16)
        labels, is_distinct = patches.labels[window], patches.is_distinct[window]
        is_own, is_blind = labels == label, labels == BLIND
        self._fits, self._chart, self._tones = fits, chart, patches.survey.tones[window]
        self.wanted = is_own & is_distinct
        halved = labels[::2, ::2].shape
        self._masks = np.array(
            [filled((fit.silhouette - self.corner) / 2, halved).ravel() for fit in fits], np.float32
        )
        self._shown_areas = self._areas_of(is_own | ~is_distinct & ~is_blind)

        spilt = np.full(labels.shape, _ON_SHADE, np.float32)
        spilt[labels == DESK] = _ON_OTHERS if label >= patches.first_desk_like else _ON_DESK
        spilt[is_distinct | is_blind] = _ON_OTHERS
        spilt[is_own] = 0
        areas = np.array([area_of(fit.silhouette) for fit in fits])
        beyond_window = np.maximum(0.9 * areas - 4 * self._masks.sum(axis=1), 0)
        self._costs = self._areas_of(spilt) + _ON_SHADE * beyond_window
        is_bearing = np.array([_is_bearing(fit, others, chart.eye) for fit in fits])
        self._costs += [
            cost_of(fit.solid, fit.hidden, bears) for fit, bears in zip(fits, is_bearing, strict=True)
        ]
        self._blind = self._areas_of(is_blind) / areas

        self._is_fixed = np.array([fit.solid.shape.is_fixed for fit in fits])
        self._has_relief = np.array([self._is_shaded(fit) for fit in fits])
        # A pad has no relief. One with the desk's tint is told from a part of a shadow by being most of it.
        is_pad = np.array([fit.solid.shape is Shape.PAD for fit in fits])
        self._has_relief |= is_pad & (self._shown_areas > 0.4 * is_own.sum())
        # Nor has a cube whose top is under its load. The corner between its sides tells it from a shadow.
        self._has_relief |= is_bearing & [_shows_two_sides(fit) for fit in fits]
        self._enough_proof = np.where(self._is_fixed & ~is_pad, _ENOUGH_FOR_CONTAINERS, _ENOUGH_PROOF)

        self._owners = np.repeat(np.arange(len(fits)), [len(fit.points) for fit in fits])
        self._points = np.concatenate([fit.points for fit in fits]) - self.corner
        lengths, found = np.hstack([(fit.lengths, fit.found) for fit in fits])
        marks = [(fit.is_outer, fit.is_skyline, fit.is_crest, fit.is_hidden, fit.is_propped) for fit in fits]
        is_outer, is_skyline, is_crest, is_hidden, is_propped = np.hstack(marks)
        self.is_open = ~is_hidden
        misses = np.where(is_outer, _OUTER_MISS, np.where(is_crest, _CREST_MISS, _INNER_MISS))
        self._worth = (
            lengths
            * (found - (1 - found) * misses)
            * np.where(is_propped, PROPPED, np.where(is_crest, _CREST_WORTH, 1))
        )
        self._surplus = lengths * is_outer * (found - _LEAST_FOUND)
        # A top may be of one colour with what is behind it, or lie under a load.
        is_excused = is_skyline | is_bearing[self._owners] & (is_hidden | is_crest)
        needed = lengths * np.where(is_excused, found * ~is_hidden, 1)
        self._proof = lengths * found / (self._summed(needed) + 1)[self._owners]

    def merits(self, rest: Mask, is_open: Mask) -> Array:
        """For what is left of the patch, and the pieces of edge that nothing hides or accounts for."""
        covered = self._areas_of(rest)
        merits = self._summed(self._worth * is_open) + _COVERED * covered - self._costs
        is_backed = (self._summed(self._surplus * is_open) > 0) & (
            covered > _LEAST_COVERED * self._shown_areas
        )
        # A shadow has an outline too, but no top above its sides.
        stands_out = self._has_relief & (self._summed(self._proof * is_open) > self._enough_proof)
        return np.where(is_backed, merits, np.where(stands_out, merits - _UNBACKED_COST, -1))

    def follow(self, index: int, merit: float) -> Choice:
        chosen, rest, is_open = {}, self.wanted, self.is_open
        is_barred = np.zeros(len(self._fits), bool)
        while merit > 0:
            fit = self._fits[index]
            chosen[fit], is_barred[index] = merit, True
            covered = claimed = filled(fit.silhouette - self.corner, rest.shape, margin=1)
            if fit.solid.shape.is_fixed:
                is_inside = self._areas_of(covered) > _LEAST_COVERED * self._shown_areas
                is_barred |= is_inside & (self._is_fixed | ~self._has_relief)
                claimed = covered & ~self._room_in(fit.solid)
                covered = covered & ~self._contents(covered & self.wanted)
            rest, is_open = rest & ~covered, is_open & ~nearest(claimed, self._points)
            merits = np.where(is_barred, -1, self.merits(rest, is_open))
            index = int(merits.argmax())
            merit = merits[index]
        return Choice(chosen, self.corner, rest)

    def is_seen_enough(self, fit: Fit) -> bool:
        return is_seen_enough(fit.solid, self._blind[self._fits.index(fit)], fit.hidden)

    def _is_shaded(self, fit: Fit) -> bool:
        """Whether it is shaded as a solid is. Among shadows and wood grain, small ones turn up by chance."""
        solid = fit.solid
        if solid.narrow < (12 if solid.shape is Shape.BLOCK else 17):
            return False
        if solid.shape is Shape.BALL:
            tones = self._tones[filled(fit.silhouette - self.corner, self._tones.shape, margin=-2)]
            return quantile(tones, 0.85) - quantile(tones, 0.15) > 0.15
        return fit.relief > (0.5 if solid.shape.is_fixed else 0.7)

    def _room_in(self, container: Solid) -> Mask:
        """Where an edge may belong to what a container holds: in its opening, but not round its floor."""
        room = filled(container.level(container.top, self._chart) - self.corner, self._tones.shape, margin=-5)
        floor = container.grown(-WALL).level(WALL, self._chart) - self.corner
        cv2.polylines(room.view(np.uint8), [floor.round().astype(np.int32)], True, 0, 3)
        return room

    def _contents(self, is_container: Mask) -> Mask:
        """What is of a container's tint, but cannot be of its material: white or black in grey."""
        lifts = self._tones - quantile(self._tones[is_container][::5], 0.7)
        return np.asarray((lifts > _BRIGHTER_THAN_FLOOR) | (lifts < _DARKER_THAN_WALLS))

    def _areas_of(self, weights: NDArray[np.generic]) -> Array:
        """For each fit, a sum over its silhouette. Every other pixel is enough."""
        return np.asarray(4 * (self._masks @ weights[::2, ::2].astype(np.float32).ravel()), float)

    def _summed(self, values: Array) -> Array:
        return np.asarray(np.bincount(self._owners, values, len(self._fits)), float)
