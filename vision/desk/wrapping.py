"""Wraps solids round an outline.

How far an upright solid's silhouette reaches in a direction is linear in its position and its size, once
its yaw is given. So each shape at each yaw is a small least-squares problem, and all are solved at once.
"""

from __future__ import annotations

import math

import cv2
import numpy as np

from vision.desk.camera import Array
from vision.desk.masks import Mask
from vision.desk.solids import PAD_HEIGHT, Shape, Solid

_ANGLES = np.arange(32) * 2 * math.pi / 32
_YAWS = np.arange(24) * math.pi / 24
_QUARTER = len(_YAWS) // 2
_LINE = np.abs(np.cos(_ANGLES - _YAWS[:, None])) / 2  # the reach of a line of length one, by yaw and angle
_LONG, _WIDE = _LINE[:_QUARTER], _LINE[_QUARTER:]
_HIDDEN_WEIGHT = 0.03  # of a direction in which the solid may reach on, behind something else
_THIN = 18  # mm on the map; the outline of anything thinner says little about its height

# Where the outline leaves a block's sizes open, a weak pull makes them alike.
_LIKENESS = np.pad(1e-3 * (np.eye(3) - 1 / 3), (2, 0))


class _Reach:
    """How far an outline reaches from the spot below the camera, in directions all round."""

    def __init__(self, points: Array, eye: Array, margin: float) -> None:
        self.eye = eye
        _, sides, degrees = cv2.minAreaRect(points.astype(np.float32))
        self.narrow, self.turn = min(sides), math.radians(degrees)  # a long thing needs its yaw exactly
        self.directions = np.column_stack([np.cos(_ANGLES + self.turn), np.sin(_ANGLES + self.turn)])
        along = (points - eye[:2]) @ self.directions.T
        self.furthest, self.reach = along.argmax(axis=0), along.max(axis=0) + margin
        self.lean = np.maximum(self.reach, 0) / eye[2]  # what each millimetre of height adds

    def solve(
        self, terms: Array, is_open: Mask | None = None, pull: Array | float = 0.0
    ) -> tuple[Array, Array]:
        """For each set of terms (set × size × direction): x, y and the sizes, and the misfit in mm."""
        places = np.broadcast_to(self.directions.T, (len(terms), 2, len(_ANGLES)))
        design = np.concatenate([places, terms], axis=1)
        steadying = pull + 1e-9 * np.eye(design.shape[1])
        weights = np.ones((len(terms), 1, len(_ANGLES)))
        for _ in range(3 if is_open is not None and is_open.any() else 1):
            weighted = design * weights
            numbers = np.linalg.solve(weighted @ design.mT + steadying, weighted @ self.reach[:, None])
            excess = numbers.mT @ design - self.reach
            if is_open is not None:
                weights = np.where(is_open & (excess > 0), _HIDDEN_WEIGHT, 1.0)
        numbers[:, :2, 0] += self.eye[:2]
        return numbers[..., 0], np.sqrt((weights * excess**2).mean(axis=(1, 2)))


def wrap(points: Array, is_open: Mask, eye: Array) -> dict[Solid, float]:
    """A cube, a pad, a block, a cylinder and a ball, each with its misfit in mm.

    At points that are open, something else may hide more of the solid.
    """
    outline = _Reach(points, eye, margin=0.3)
    lean, slope = outline.lean, outline.reach / eye[2]
    terms = np.zeros((3 * _QUARTER + 2, 3, len(_ANGLES)))
    cubes, pads, blocks = (slice(start, start + _QUARTER) for start in range(0, 3 * _QUARTER, _QUARTER))
    terms[cubes, 0] = _LONG + _WIDE + lean
    terms[pads, 0], terms[pads, 1] = _LONG, _WIDE
    terms[blocks, 0], terms[blocks, 1], terms[blocks, 2] = _LONG, _WIDE, lean
    terms[-2, 0], terms[-2, 1] = 0.5, lean
    terms[-1, 0] = (np.hypot(1, slope) + slope) / 2
    pull = np.zeros((len(terms), 5, 5))
    pull[blocks] = _LIKENESS
    numbers, misfits = outline.solve(terms, is_open[outline.furthest], pull)

    def best(rows: slice) -> list[float]:
        which = int(misfits[rows].argmin())
        return [misfits[rows][which], outline.turn + _YAWS[which], *numbers[rows][which].tolist()]

    misfit, yaw, x, y, edge, *_ = best(cubes)
    solids = {Solid(Shape.CUBE, x, y, yaw, edge, edge, edge): misfit}
    misfit, yaw, x, y, length, width, _ = best(pads)
    solids[Solid(Shape.PAD, x, y, yaw, length, width, PAD_HEIGHT)] = misfit
    misfit, yaw, x, y, length, width, height = best(blocks)
    solids[Solid(Shape.BLOCK, x, y, yaw, length, width, height)] = misfit
    x, y, across, height, _ = numbers[-2].tolist()
    solids[Solid(Shape.CYLINDER, x, y, 0, across, across, height)] = misfits[-2]
    x, y, across, *_ = numbers[-1].tolist()
    solids[Solid(Shape.BALL, x, y, 0, across, across, across)] = misfits[-1]
    return solids


def wrap_wall(points: Array, eye: Array, margin: float) -> tuple[Solid, float]:
    """An upright face, as a block of no width, and its misfit."""
    outline = _Reach(points, eye, margin)
    numbers, misfits = outline.solve(np.stack([_LINE, np.broadcast_to(outline.lean, _LINE.shape)], axis=1))
    which = int(misfits.argmin())
    x, y, length, height = numbers[which].tolist()
    return Solid(Shape.BLOCK, x, y, outline.turn + _YAWS[which], length, 0, height), misfits[which]


def wrap_block(points: Array, eye: Array) -> Solid:
    """The block round an outline of any shape, taken to be lower than it is wide."""
    outline = _Reach(points, eye, margin=0.3)
    height = 0.7 * outline.narrow
    if outline.narrow >= _THIN:
        seeming = outline.solve(np.array([[_LONG[0], _WIDE[0], outline.lean]]), pull=_LIKENESS)[0][0, -1]
        height = min(max(float(seeming), 5.0), height)
    outline.reach -= height * outline.lean
    x, y, length, width = outline.solve(np.array([[_LONG[0], _WIDE[0]]]))[0][0].tolist()
    return Solid(Shape.BLOCK, x, y, outline.turn, max(length, 3), max(width, 3), height)
