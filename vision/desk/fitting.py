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
from vision.desk.solids import Shape, Solid, joined, wire_of

_SEARCHES = ((5, 4), (3, 2, 2))  # mm to either side of an edge, step by step; what shows is redone between
_FAINTEST_EDGE = 0.012  # in tone to the millimetre
_NEAR_ENOUGH = 0.9  # mm between an edge and where the solid has it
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
        self._faintest = max(_FAINTEST_EDGE, patches.grain)

        wires = [wire_of(solid, eye) for solid in solids]
        self._wire = joined(wires)
        self._owners = np.repeat(np.arange(len(solids)), [len(wire.share) for wire in wires])
        sight = _turned(eye - self._points(), -self._numbers[self._owners, 2])
        first, second = (
            (face * sight).sum(axis=1) > 0 for face in (self._wire.first_face, self._wire.second_face)
        )
        shown = first | second
        self._wire, self._owners, self._is_outer = (
            self._wire[shown],
            self._owners[shown],
            (first != second)[shown],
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

    def step(self, reach: int) -> None:
        """One step of Gauss-Newton, towards the nearest edges."""
        chart, points = self._overhead.chart, self._points()
        flat = chart.flatten(points)
        offsets, strengths = self._nearest_edges(flat, reach)
        weights = self._clarity(strengths) * ~self._is_hidden(flat + offsets[:, None] * self._normals)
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
        found = self._clarity(strengths) / (1 + (offsets / _NEAR_ENOUGH) ** 4)
        columns = (flat, self._lengths, found, self._is_outer, self._is_hidden(flat))
        ends = [*self._starts[1:], len(flat)]
        return [
            Fit(solid, int(label), *(column[start:end] for column in columns))
            for solid, label, start, end in zip(self.solids(), self._labels, self._starts, ends, strict=True)
        ]

    def _points(self) -> Array:
        numbers = self._numbers[self._owners]
        points = _turned(self._wire.share * numbers[:, 3:] + self._wire.shift, numbers[:, 2])
        points[:, :2] += numbers[:, :2]
        return points

    def _nearest_edges(self, flat: Array, reach: int) -> tuple[Array, Array]:
        """For each piece: how far out along its normal the likeliest edge lies, and how strong that is."""
        steps = np.arange(-reach - 2, reach + 3, dtype=np.float32)
        spots = flat.astype(np.float32)[:, None] + steps[:, None] * self._normals.astype(np.float32)[:, None]
        tones = sample(self._overhead.tones, spots)
        change = tones[:, 2:] - tones[:, :-2]
        slopes = np.sqrt(np.einsum("ijk,ijk->ij", change, change)) / 2
        before, here, after = slopes[:, :-2], slopes[:, 1:-1], slopes[:, 2:]
        is_peak = (here >= before) & (here >= after)
        appeal = is_peak * here / (here + 3 * self._faintest) / (1 + (steps[2:-2] / reach) ** 2)
        best = np.arange(len(flat)), appeal.argmax(axis=1)
        low, peak, high = before[best], here[best], after[best]
        between = np.clip((high - low) / (2 * (2 * peak - low - high) + 1e-9), -0.5, 0.5)
        return best[1] - reach + between, peak * is_peak[best]

    def _clarity(self, strengths: Array) -> Array:
        return np.clip(strengths / self._faintest - 0.7, 0, 1)

    def _is_hidden(self, flat: Array) -> Mask:
        """Whether the arm or another patch lies where the solid's own surface should."""
        own = self._labels[self._owners]
        inside = nearest(self._patches.labels, flat - 1.5 * self._normals)
        outside = nearest(self._patches.labels, flat + 1.5 * self._normals)
        is_covered = (inside >= BLIND) & (inside != own) & (self._is_outer | (outside != own))
        return np.asarray(is_covered | (outside == BLIND))


def _facing(solid: Solid, eye: Array) -> Solid:
    return (
        replace(solid, yaw=math.atan2(eye[1] - solid.y, eye[0] - solid.x)) if solid.shape.is_round else solid
    )


def _turned(vectors: Array, angles: Array) -> Array:
    cos, sin, (x, y, z) = np.cos(angles), np.sin(angles), vectors.T
    return np.column_stack([cos * x - sin * y, sin * x + cos * y, z])
