"""The edges that many solids turn to the camera, and the picture's edges nearest to them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from vision.desk.camera import Array
from vision.desk.masks import Mask, nearest
from vision.desk.overhead import Overhead
from vision.desk.patches import BLIND, Patches
from vision.desk.solids import Shape, Solid
from vision.desk.wires import Role, joined, wire_of

Guess = tuple[Solid, int]  # with the label of the patch that it is to explain

_FAINTEST = 0.012  # the slope of an edge, in tone to the millimetre
_THINNEST_FACE = 2.2  # mm on the map; beside a thinner one, an inner edge cannot be told from the outline
_DIMMING = 0.7  # of a change in brightness
_FLANK = 3  # mm from an edge, where its slope has died away
_MEAN = np.full(3, 1 / 3, np.float32)


class Edges:
    """Each array has a row for each short piece of edge, solid after solid; `numbers` one for each solid."""

    def __init__(self, guesses: Sequence[Guess], overhead: Overhead, patches: Patches) -> None:
        self._overhead, self._patches, eye = overhead, patches, overhead.chart.eye
        solids = [_facing(solid, eye) for solid, _ in guesses]
        self.numbers = np.array([solid.numbers for solid in solids])
        wires = [wire_of(solid, eye) for solid in solids]
        self.wire = joined(wires)
        self.owners = np.repeat(np.arange(len(solids)), [len(wire.share) for wire in wires])
        self.is_outer = self._drop_unseen()
        self.starts = np.searchsorted(self.owners, np.arange(len(solids)))

        self.labels = np.array([label for _, label in guesses])[self.owners]
        self.is_fixed = np.array([solid.shape.is_fixed for solid in solids])[self.owners]
        self.is_cube = np.array([solid.shape is Shape.CUBE for solid in solids])[self.owners]
        self.is_skyline = (self.wire.role == Role.TOP) & self.is_outer  # the far edge of a top
        self.is_crest = (self.wire.role == Role.TOP) & ~self.is_outer  # and its near edge

        points, numbers, flatten = self.points(), self.numbers[self.owners], overhead.chart.flatten
        flat = flatten(points)
        along = flatten(points + turned(self.wire.step * numbers[:, 3:], numbers[:, 2])) - flat
        self.lengths = np.hypot(*along.T) + 1e-6
        across = along[:, ::-1] * (1, -1) / self.lengths[:, None]
        self.normals = _towards(across, flat - flatten(numbers[:, [0, 1, 5]] * (1, 1, 0.5)))
        self.downhill = _towards(across, eye[:2] - flat)

        # Against another tint, that tells an outline from the shadows and the rims beside it.
        is_desk_like = self.labels >= patches.first_desk_like
        is_tinted = self.is_outer & ~is_desk_like & ~self.is_own(flat + 4 * self.normals)
        self._dimming = np.float32(_DIMMING) * is_tinted[:, None]
        survey = patches.survey
        unrest = np.where(is_desk_like & self.is_outer, survey.grain, survey.noise)
        self._faintest = np.maximum(_FAINTEST, np.where(is_tinted, 0.9, 1.3) * unrest)

    def points(self) -> Array:
        numbers = self.numbers[self.owners]
        points = turned(self.wire.share * numbers[:, 3:] + self.wire.shift, numbers[:, 2])
        points[:, :2] += numbers[:, :2]
        return points

    def summed(self, values: Array) -> Array:
        """For each solid, the sum over its pieces."""
        return np.add.reduceat(values, self.starts)

    def search(self, flat: Array, reach: int) -> tuple[Array, Array]:
        """How far out along each normal the likeliest edge lies, and how clear it is, from 0 to 1."""
        steps = np.arange(-reach - _FLANK - 1, reach + _FLANK + 2, dtype=np.float32)
        (x, y), (out_x, out_y) = (
            flat.astype(np.float32).T[..., None],
            self.normals.astype(np.float32).T[..., None],
        )
        light = cv2.remap(
            self._overhead.light,
            x + steps * out_x,
            y + steps * out_y,
            cv2.INTER_LINEAR,
            None,
            cv2.BORDER_REPLICATE,
        )
        level = light[:, reach + 1] + light[:, -reach - 2]
        change = (light[:, 2:] - light[:, :-2]) / level[:, None]
        squares = np.einsum("ijk,ijk->ij", change, change)
        dimmed = 3 * self._dimming * (2 - self._dimming) * (change @ _MEAN) ** 2
        slopes = np.sqrt(np.maximum(squares - dimmed, 0))

        count = 2 * reach + 1
        before, here, after = (slopes[:, _FLANK + side :][:, :count] for side in (-1, 0, 1))
        steady = np.minimum(slopes[:, :count], slopes[:, -count:])  # a curved face's shading is no edge
        peaks = np.maximum(here - steady, 0) * ((here >= before) & (here >= after))
        # An outline is the strongest edge around; an inner edge is the nearest that shows at all.
        enough = (np.where(self.is_outer, 8, 3) * self._faintest).astype(np.float32)[:, None]
        appeal = peaks / (peaks + enough) / (1 + (steps[_FLANK + 1 :][:count] / reach) ** 2)
        best = np.arange(len(flat)), appeal.argmax(axis=1)
        low, peak, high = before[best], here[best], after[best]
        between = np.clip((high - low) / (2 * np.abs(2 * peak - low - high) + 1e-9), -0.5, 0.5)
        return best[1] - reach + between, np.clip(peaks[best] / self._faintest - 0.7, 0, 1)

    def is_own(self, flat: Array) -> Mask:
        return np.asarray(nearest(self._patches.labels, flat) == self.labels)

    def is_hidden(self, flat: Array) -> Mask:
        """Whether the arm or another patch lies where the solid's own surface should."""
        sides = flat + np.array([-1.5, 1.5])[:, None, None] * self.normals
        inside, outside = self._patches.is_foreign(sides, self.labels)
        is_covered = np.where(self.is_outer, inside | outside & self.is_fixed, inside & outside)
        return np.asarray(is_covered | (nearest(self._patches.labels, sides[1]) == BLIND))

    def is_propped(self, flat: Array) -> Mask:
        """Whether a side ends at something else, above or below, whose own edge this may be."""
        is_foot = self.wire.role == Role.FOOT
        is_beside = self._patches.is_foreign(
            flat + np.where(is_foot, 2, -2)[:, None] * self.downhill, self.labels
        )
        return np.asarray(is_beside & (is_foot | self.is_crest & ~self.is_fixed))

    def _drop_unseen(self) -> Mask:
        """Keeps the pieces that face the camera, and tells which of them are on a silhouette."""
        numbers = self.numbers[self.owners]
        sight = turned(self._overhead.chart.eye - self.points(), -numbers[:, 2])
        first, second = np.einsum("ifk,ik->fi", self.wire.faces, sight) / sight[:, 2]
        is_outer = (first > 0) != (second > 0)
        extents = np.where(
            self.wire.role == Role.POST, np.minimum(numbers[:, 3], numbers[:, 4]), numbers[:, 5]
        )
        shown = np.flatnonzero(is_outer | (np.minimum(first, second) * extents > _THINNEST_FACE))
        self.wire, self.owners = self.wire[shown], self.owners[shown]
        return np.asarray(is_outer[shown])


def turned(vectors: Array, angles: Array) -> Array:
    """About the upright."""
    cos, sin, (x, y, z) = np.cos(angles), np.sin(angles), vectors.T
    return np.column_stack([cos * x - sin * y, sin * x + cos * y, z])


def _towards(directions: Array, others: Array) -> Array:
    """Each direction or its opposite, whichever is nearer the other."""
    return np.asarray(directions * np.copysign(1, np.einsum("ij,ij->i", directions, others))[:, None])


def _facing(solid: Solid, eye: Array) -> Solid:
    if not solid.shape.is_round:
        return solid
    return replace(solid, yaw=math.atan2(eye[1] - solid.y, eye[0] - solid.x))
