"""Moves guessed solids until their edges lie on the picture's, and measures how much of them does."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vision.desk.camera import Array
from vision.desk.edges import Edges, Guess, turned
from vision.desk.masks import Mask, nearest
from vision.desk.overhead import Chart, Overhead
from vision.desk.patches import Patches
from vision.desk.priors import is_nearly_cube, is_plausible
from vision.desk.solids import WALL, Shape, Solid
from vision.desk.wires import Role

PROPPED = 0.3  # how much an edge counts that may be something else's

_ROUGH, _FINE = (5, 4), (3, 2, 2)  # mm to either side that edges are sought, step by step
_HOPELESS = 0.3  # of the outline near any edge, after the rough steps
_NEAR_OUTLINE, _NEAR_SEAM = 0.9, 1.4  # mm between an edge and where the solid has it
_LEAST_RELIEF = 0.06  # in tone
_UNLIT = 0.4  # how much a crest counts whose top is no brighter than its side
_DAMPING = np.diag([0.02, 0.02, 4.0, 0.05, 0.05, 0.05])
_BATCH = 150  # solids; OpenCV samples at most 32,767 rows at once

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
    """A solid for a patch. It stands on the desk, or looks as if it did. Arrays are as in `Edges`."""

    solid: Solid
    patch: int
    silhouette: Array
    outline_found: float  # the share that shows of the outline that is not hidden
    relief: float  # the share of its crest that shows, with the top brighter than the side
    points: Array
    lengths: Array  # mm
    found: Array  # from 0 to 1: how clearly the picture has an edge there
    is_outer: Mask
    is_skyline: Mask
    is_crest: Mask
    is_hidden: Mask
    is_propped: Mask

    @property
    def hidden(self) -> float:
        """The share of its edges that something else hides."""
        return np.count_nonzero(self.is_hidden) / len(self.is_hidden)


def fit_all(guesses: Sequence[Guess], overhead: Overhead, patches: Patches) -> list[Fit]:
    """The fits that come to something. Many go at once, since NumPy is slow in small doses."""
    fits = []
    for start in range(0, len(guesses), _BATCH):
        batch = guesses[start : start + _BATCH]
        edges = Edges(batch, overhead, patches)
        rows = zip(*_refined(batch, edges, _ROUGH, overhead.chart), strict=True)
        hopeful = distinct(
            [guess for guess, hope in rows if hope > _HOPELESS and is_plausible(guess[0], 1.15)], 1.0
        )
        if hopeful:
            edges = Edges(hopeful, overhead, patches)
            fits += _measured(
                _refined(hopeful, edges, _FINE, overhead.chart)[0], edges, patches, overhead.chart
            )
    return fits


def distinct(guesses: Sequence[Guess], slack: float, known: Sequence[Guess] = ()) -> list[Guess]:
    """Without those that are within some millimetres of an earlier one or a known one."""
    kept: dict[tuple[Shape, int], list[Solid]] = {}
    for solid, label in known:
        kept.setdefault((solid.shape, label), []).append(solid)
    new = []
    for solid, label in guesses:
        others = kept.setdefault((solid.shape, label), [])
        if not any(solid.is_like(other, slack) for other in others):
            others.append(solid)
            new.append((solid, label))
    return new


def _refined(
    guesses: Sequence[Guess], edges: Edges, reaches: Sequence[int], chart: Chart
) -> tuple[list[Guess], Array]:
    """Steps of Gauss-Newton. Also gives the share of each outline that was near an edge in the last."""
    ties = np.array([_TIES[solid.shape] for solid, _ in guesses])
    for reach in reaches:
        points = edges.points()
        flat = chart.flatten(points)
        offsets, clarities = edges.search(flat, reach)
        targets = flat + offsets[:, None] * edges.normals
        is_shown = ~edges.is_hidden(targets) & ~_misleads(edges, flat, reach)
        nearness = clarities * is_shown / (1 + (offsets / (0.35 * reach)) ** 2)
        weights = (
            nearness * np.minimum(edges.lengths / 4, 1) * np.where(edges.is_propped(targets), PROPPED, 1)
        )
        rows = _derivatives(edges, points, flat, chart)
        weighted = rows * weights[:, None]
        normal = edges.summed(weighted[:, :, None] * rows[:, None]) + _DAMPING
        target = edges.summed(weighted * offsets[:, None])[..., None]
        free = np.linalg.solve(ties.mT @ normal @ ties + 1e-9 * np.eye(6), ties.mT @ target)
        edges.numbers += (ties @ free)[..., 0]
        edges.numbers[:, 3:] = np.maximum(edges.numbers[:, 3:], 1.0)
    outline = edges.lengths * (edges.is_outer & is_shown)
    moved = zip(guesses, edges.numbers.tolist(), strict=True)
    return [(Solid(solid.shape, *numbers), label) for (solid, label), numbers in moved], _share(
        edges, nearness, outline
    )


def _misleads(edges: Edges, flat: Array, reach: int) -> Mask:
    """Pieces that a wrong edge is likely to draw, and that the solid can be placed without."""
    may_be_loaded = edges.is_cube & edges.is_skyline & edges.is_own(flat + 3 * edges.normals)
    return np.asarray(may_be_loaded | (edges.wire.role == Role.LIP) & (reach >= WALL))


def _derivatives(edges: Edges, points: Array, flat: Array, chart: Chart) -> Array:
    """How far each piece moves along its normal with each of its solid's numbers."""
    numbers, eye = edges.numbers[edges.owners], chart.eye
    pull = edges.normals * chart.magnification(points[:, 2:])
    arm = points[:, :2] - numbers[:, :2]
    turn = arm[:, 0] * pull[:, 1] - arm[:, 1] * pull[:, 0]
    rise = np.einsum("ij,ij->i", flat - eye[:2], pull) / eye[2]
    return np.column_stack(
        [pull, turn, turned(np.column_stack([pull, rise]), -numbers[:, 2]) * edges.wire.share]
    )


def _measured(fitted: Sequence[Guess], edges: Edges, patches: Patches, chart: Chart) -> list[Fit]:
    flat = chart.flatten(edges.points())
    offsets, clarities = edges.search(flat, 2)
    is_sharp = edges.is_outer & ~edges.is_own(flat + 3 * edges.normals)
    found = clarities / (1 + (offsets / np.where(is_sharp, _NEAR_OUTLINE, _NEAR_SEAM)) ** 4)
    is_hidden, is_propped = edges.is_hidden(flat), edges.is_propped(flat)

    above, below, tones = flat - 2 * edges.downhill, flat + 2 * edges.downhill, patches.survey.tones
    is_lit = nearest(tones, above) - nearest(tones, below) > _LEAST_RELIEF
    is_lit &= ~patches.is_foreign(above, edges.labels)
    reliefs = _share(edges, found * is_lit, edges.lengths * (edges.is_crest & ~is_hidden))
    outlines = _share(edges, found, edges.lengths * (edges.is_outer & ~is_hidden))
    found *= np.where(edges.is_crest & ~is_lit & ~is_propped, _UNLIT, 1)

    columns: list[NDArray[Any]] = [flat, edges.lengths, found]
    columns += [edges.is_outer, edges.is_skyline, edges.is_crest, is_hidden, is_propped]
    fits, ends = [], [*edges.starts[1:], len(flat)]
    for index, (solid, label) in enumerate(fitted):
        if outlines[index] > _HOPELESS and is_plausible(solid) and not is_nearly_cube(solid):
            own = [column[edges.starts[index] : ends[index]] for column in columns]
            fits.append(Fit(solid, label, solid.silhouette(chart), outlines[index], reliefs[index], *own))
    return fits


def _share(edges: Edges, values: Array, lengths: Array) -> Array:
    """For each solid, the mean of values over some lengths of its edges; zero if it has none."""
    return edges.summed(values * lengths) / (edges.summed(lengths) + 1)
