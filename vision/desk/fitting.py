"""Moves guessed solids until their edges lie on the picture's, and measures how much of them does."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from vision.desk.camera import Array
from vision.desk.overhead import Mask, Overhead, nearest, sample
from vision.desk.patches import BLIND, Patches
from vision.desk.solids import WALL, Shape, Solid, joined, wire_of

_SEARCHES = ((5, 4), (3, 2, 2))  # mm to either side of an edge, step by step; what shows is redone between
_FAINTEST_EDGE = 0.012  # in tone to the millimetre
_NEAR_ENOUGH = (0.9, 1.4)  # mm between an edge and where the solid has it: against another material, or not
_THINNEST_FACE = 2.2  # mm on the map
_DIMMING = 0.7  # of a change in brightness
_MEAN = np.full(3, 1 / 3, np.float32)
_LEAST_RELIEF = 0.06  # in tone
_DAMPING = np.diag([0.02, 0.02, 4.0, 0.05, 0.05, 0.05])

# How a step in each free number changes x, y, yaw, length, width and height.
_X, _Y, _YAW, _LENGTH, _WIDTH, _HEIGHT = np.eye(6)
_ROUND = (_X, _Y, _LENGTH + _WIDTH, _HEIGHT)
_FREEDOMS = {
    Shape.CUBE: (_X, _Y, _YAW, _LENGTH + _WIDTH + _HEIGHT),
    Shape.BLOCK: (_X, _Y, _YAW, _LENGTH, _WIDTH, _HEIGHT),
    Shape.BOX: (_X, _Y, _YAW, _LENGTH, _WIDTH, _HEIGHT),
    Shape.PAD: (_X, _Y, _YAW, _LENGTH, _WIDTH),
    Shape.BALL: (_X, _Y, _LENGTH + _WIDTH + _HEIGHT),
    Shape.CYLINDER: _ROUND,
    Shape.COVER: _ROUND,
    Shape.BOWL: _ROUND,
}
_TIES = {shape: np.pad(free, ((0, 6 - len(free)), (0, 0))).T for shape, free in _FREEDOMS.items()}


@dataclass(frozen=True, eq=False)
class Fit:
    """A solid for a patch, with one row for each piece of its edges that faces the camera."""

    solid: Solid
    patch: int
    points: Array
    lengths: Array  # mm
    found: Array  # from 0 to 1: how clearly the picture has an edge there
    is_outer: Mask
    is_hidden: Mask
    is_skyline: Mask  # the far edge of its top
    is_crest: Mask  # the near edge of its top
    is_propped: Mask  # a side that ends at something else, whose own edge this may be
    relief: float  # the share of the edge between its top and its sides that shows, with the top the brighter

    @property
    def outline_found(self) -> float:
        """The share that shows of the outline that is not hidden."""
        lengths = self.lengths * (self.is_outer & ~self.is_hidden)
        return float(lengths @ self.found / (lengths.sum() + 1))


def fit_all(guesses: Sequence[tuple[Solid, int]], overhead: Overhead, patches: Patches) -> list[Fit]:
    """Fit solids, each to the patch given with it. All go at once, since NumPy is slow in small doses."""
    if not guesses:
        return []
    solids, labels = [solid for solid, _ in guesses], np.array([label for _, label in guesses])
    for reaches in _SEARCHES:
        edges = _Edges(solids, labels, overhead, patches)
        for reach in reaches:
            edges.step(reach)
        solids = edges.solids()
    return edges.fits()


class _Edges:
    """The visible pieces of many solids' edges."""

    def __init__(
        self, solids: Sequence[Solid], labels: NDArray[np.int_], overhead: Overhead, patches: Patches
    ) -> None:
        self._overhead, self._patches, self._labels = overhead, patches, labels
        eye = overhead.chart.eye
        self._shapes = [solid.shape for solid in solids]
        self._numbers = np.array([_facing(solid, eye).numbers for solid in solids])
        self._ties = np.array([_TIES[shape] for shape in self._shapes])
        self._faintest = max(_FAINTEST_EDGE, 1.3 * patches.grain)

        wires = [wire_of(solid, eye) for solid in solids]
        self._wire = joined(wires)
        self._owners = np.repeat(np.arange(len(solids)), [len(wire.share) for wire in wires])
        sight = _turned(eye - self._points(), -self._numbers[self._owners, 2])
        first, second = (
            (face * sight).sum(axis=1) for face in (self._wire.first_face, self._wire.second_face)
        )
        is_outer = (first > 0) != (second > 0)
        # Beside a face that is seen edge on, an inner edge cannot be told from the outline.
        sizes = self._numbers[self._owners, 3:]
        extents = np.where(self._wire.share[:, 2] % 1 == 0, sizes[:, 2], sizes[:, :2].min(axis=1))
        shown = is_outer | (np.minimum(first, second) / sight[:, 2] * extents > _THINNEST_FACE)
        self._wire, self._owners, self._is_outer = (
            self._wire[shown],
            self._owners[shown],
            is_outer[shown],
        )
        self._starts = np.searchsorted(self._owners, np.arange(len(solids)))

        points, numbers = self._points(), self._numbers[self._owners]
        flat = overhead.chart.flatten(points)
        along = (
            overhead.chart.flatten(points + _turned(self._wire.step * numbers[:, 3:], numbers[:, 2])) - flat
        )
        self._lengths = np.hypot(*along.T) + 1e-6
        normals = along[:, ::-1] * (1, -1) / self._lengths[:, None]
        middles = overhead.chart.flatten(numbers[:, [0, 1, 5]] * (1, 1, 0.5))
        self._normals = normals * np.where(((flat - middles) * normals).sum(axis=1) < 0, -1, 1)[:, None]

        self._is_fixed = np.array([shape.is_fixed for shape in self._shapes])[self._owners]
        self._is_cube = np.array([shape is Shape.CUBE for shape in self._shapes])[self._owners]
        self._is_skyline = self._is_outer & (self._wire.first_face[:, 2] == 1) & (self._wire.share[:, 2] == 1)
        # An outline against another tint is told by that from the shadows and the rims beside it.
        own = labels[self._owners]
        is_tinted = ~np.isin(own, list(patches.desk_like)) & (
            nearest(patches.labels, flat + 4 * self._normals) != own
        )
        self._dimming = np.float32(_DIMMING) * (self._is_outer & is_tinted)[:, None, None]
        self._is_crest = ~self._is_outer & (self._wire.first_face[:, 2] > self._wire.second_face[:, 2])
        self._downhill = normals * np.sign(((eye[:2] - flat) * normals).sum(axis=1))[:, None]

    def step(self, reach: int) -> None:
        """One step of Gauss-Newton, towards the nearest edges."""
        chart, points = self._overhead.chart, self._points()
        flat = chart.flatten(points)
        offsets, strengths = self._nearest_edges(flat, reach)
        targets = flat + offsets[:, None] * self._normals
        weights = (
            self._clarity(strengths) * ~self._is_hidden(targets) * np.where(self._is_propped(targets), 0.3, 1)
        )
        # A cube may bear another of its colour, and its other edges are enough to place it.
        is_shared = nearest(self._patches.labels, flat + 3 * self._normals) == self._labels[self._owners]
        if reach >= WALL:  # a rim's inner edge would be drawn to its outer one
            weights *= self._is_outer | self._is_crest | ~self._is_fixed | (self._wire.share[:, 2] < 1)
        weights *= ~(self._is_cube & self._is_skyline & is_shared)
        weights *= np.minimum(self._lengths, 4) / 4 / (1 + (offsets / (0.35 * reach)) ** 2)

        numbers = self._numbers[self._owners]
        scale = 1 / (1 - np.minimum(points[:, 2] / chart.eye[2], 0.9))
        pull = self._normals * scale[:, None]
        arm = points[:, :2] - numbers[:, :2]
        rise = ((flat - chart.eye[:2]) * pull).sum(axis=1) / chart.eye[2]
        own_pull = _turned(np.column_stack([pull, rise]), -numbers[:, 2])
        turn = arm[:, 0] * pull[:, 1] - arm[:, 1] * pull[:, 0]
        rows = np.column_stack([pull, turn, own_pull * self._wire.share])

        weighted = rows * weights[:, None]
        normal = np.add.reduceat(weighted[:, :, None] * rows[:, None], self._starts) + _DAMPING
        target = np.add.reduceat(weighted * offsets[:, None], self._starts)[..., None]
        ties, transposed = self._ties, self._ties.transpose(0, 2, 1)
        free = np.linalg.solve(transposed @ normal @ ties + 1e-9 * np.eye(6), transposed @ target)
        self._numbers += (ties @ free)[..., 0]
        self._numbers[:, 3:] = np.maximum(self._numbers[:, 3:], 1.0)

    def solids(self) -> list[Solid]:
        return [
            Solid(shape, *numbers)
            for shape, numbers in zip(self._shapes, self._numbers.tolist(), strict=True)
        ]

    def fits(self) -> list[Fit]:
        flat = self._overhead.chart.flatten(self._points())
        offsets, strengths = self._nearest_edges(flat, 2)
        is_seam = nearest(self._patches.labels, flat + 3 * self._normals) == self._labels[self._owners]
        found = self._clarity(strengths) / (
            1 + (offsets / np.where(self._is_outer & ~is_seam, *_NEAR_ENOUGH)) ** 4
        )
        is_hidden, is_propped = self._is_hidden(flat), self._is_propped(flat)
        above, below = (flat + side * self._downhill for side in (-2, 2))
        is_lit = nearest(self._patches.tones, above) - nearest(self._patches.tones, below) > _LEAST_RELIEF
        is_lit &= ~self._patches.is_foreign(above, self._labels[self._owners])
        crests = self._lengths * (self._is_crest & ~is_hidden)
        shown = np.add.reduceat(crests * found * is_lit, self._starts)
        reliefs = shown / (np.add.reduceat(crests, self._starts) + 1)
        found *= np.where(self._is_crest & ~is_lit & ~is_propped, 0.4, 1)
        columns = (
            flat,
            self._lengths,
            found,
            self._is_outer,
            is_hidden,
            self._is_skyline,
            self._is_crest,
            is_propped,
        )
        ends = [*self._starts[1:], len(flat)]
        rows = zip(self.solids(), self._labels.tolist(), self._starts, ends, reliefs.tolist(), strict=True)
        return [
            Fit(solid, label, *(column[start:end] for column in columns), relief)
            for solid, label, start, end, relief in rows
        ]

    def _points(self) -> Array:
        numbers = self._numbers[self._owners]
        points = _turned(self._wire.share * numbers[:, 3:] + self._wire.shift, numbers[:, 2])
        points[:, :2] += numbers[:, :2]
        return points

    def _nearest_edges(self, flat: Array, reach: int) -> tuple[Array, Array]:
        """For each piece: how far out along its normal the likeliest edge lies, and how strong that is."""
        steps = np.arange(-reach - 4, reach + 5, dtype=np.float32)
        spots = flat.astype(np.float32)[:, None] + steps[:, None] * self._normals.astype(np.float32)[:, None]
        light = sample(self._overhead.light, spots)
        change = (light[:, 2:] - light[:, :-2]) / (light[:, reach + 1, None] + light[:, reach + 7, None])
        change -= self._dimming * (change @ _MEAN)[..., None]
        slopes = np.sqrt(np.einsum("ijk,ijk->ij", change, change))
        before, here, after = slopes[:, 2:-4], slopes[:, 3:-3], slopes[:, 4:-2]
        # The steady slope of a curved face's shading is no edge.
        peaks = (
            (here - np.minimum(slopes[:, :-6], slopes[:, 6:])).clip(0) * (here >= before) * (here >= after)
        )
        appeal = (
            peaks
            / (peaks + np.where(self._is_outer, 8, 3)[:, None] * self._faintest)
            / (1 + (steps[4:-4] / reach) ** 2)
        )
        best = np.arange(len(flat)), appeal.argmax(axis=1)
        low, peak, high = before[best], here[best], after[best]
        between = np.clip((high - low) / (2 * np.abs(2 * peak - low - high) + 1e-9), -0.5, 0.5)
        return best[1] - reach + between, peaks[best]

    def _clarity(self, strengths: Array) -> Array:
        return np.clip(strengths / self._faintest - 0.7, 0, 1)

    def _is_propped(self, flat: Array) -> Mask:
        is_foot, own = self._wire.first_face[:, 2] == -1, self._labels[self._owners]
        beyond = flat + np.where(is_foot, 2, -2)[:, None] * self._downhill
        return np.asarray(
            (is_foot | self._is_crest & ~self._is_fixed) & self._patches.is_foreign(beyond, own)
        )

    def _is_hidden(self, flat: Array) -> Mask:
        """Whether the arm or another patch lies where the solid's own surface should."""
        own = self._labels[self._owners]
        inner, outer = flat - 1.5 * self._normals, flat + 1.5 * self._normals
        is_inner, is_outer = (self._patches.is_foreign(side, own) for side in (inner, outer))
        is_covered = np.where(self._is_outer, is_inner | is_outer & self._is_fixed, is_inner & is_outer)
        return np.asarray(is_covered | (nearest(self._patches.labels, outer) == BLIND))


def _facing(solid: Solid, eye: Array) -> Solid:
    return (
        replace(solid, yaw=math.atan2(eye[1] - solid.y, eye[0] - solid.x)) if solid.shape.is_round else solid
    )


def _turned(vectors: Array, angles: Array) -> Array:
    cos, sin, (x, y, z) = np.cos(angles), np.sin(angles), vectors.T
    return np.column_stack([cos * x - sin * y, sin * x + cos * y, z])
