"""First guesses at the solids behind a region of the map, good to a few millimetres."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import cv2
import numpy as np

from vision.desk.camera import Array
from vision.desk.overhead import Mask
from vision.desk.solids import PAD_HEIGHT, Shape, Solid

_ANGLES = np.arange(48) * 2 * math.pi / 48
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_YAWS = np.arange(36) * math.pi / 36
_LONG = (
    np.abs(np.cos(_ANGLES - _YAWS[:, None])) / 2
)  # how far a line of length one reaches, by yaw and direction
_WORST_MISFIT, _MISFIT_SLACK = 4.0, 1.5  # mm; the slack is beyond the best shape's misfit
_THIN = 18  # mm on the map; the outline of anything thinner says little about its height
_HIDDEN_WEIGHT = 0.03  # of a direction in which the solid may reach on, behind something else

# The least and most that each shape measures: its shorter side, its longer side and its height, in mm.
_LIMITS = {
    Shape.CUBE: ((13, 70), (13, 70), (13, 70)),
    Shape.BLOCK: ((5, 70), (12, 200), (3, 90)),
    Shape.CYLINDER: ((11, 90), (11, 90), (4, 130)),
    Shape.BALL: ((14, 80), (14, 80), (14, 80)),
    Shape.COVER: ((32, 100), (32, 100), (12, 90)),
    Shape.BOX: ((50, 260), (50, 320), (6, 100)),
    Shape.BOWL: ((55, 260), (55, 260), (8, 100)),
    Shape.PAD: ((36, 220), (45, 310), (0, 2)),
}


def is_plausible(solid: Solid, slack: float = 1.0) -> bool:
    """Whether things of its shape come in its size. A thing that stands on others seems larger."""
    sizes = (*sorted((solid.length, solid.width)), solid.height)
    limits = zip(sizes, _LIMITS[solid.shape], strict=True)
    return all(least / slack <= size <= most * slack for size, (least, most) in limits)


def is_nearly_cube(solid: Solid) -> bool:
    sizes = (solid.length, solid.width, solid.height)
    return solid.shape is Shape.BLOCK and max(sizes) - min(sizes) < max(3.5, 0.13 * max(sizes))


def from_outline(points: Array, is_open: Mask, eye: Array) -> list[Solid]:
    """Solids whose silhouette wraps an outline. Where it `is_open`, something else may hide more of them.

    How far an upright solid's silhouette reaches in a direction is linear in its position and size, so
    each shape and yaw takes only a small least-squares problem.
    """
    directions, turn = _directions_along(points)
    along = (points - eye[:2]) @ directions.T
    reach = along.max(axis=0) + 0.3
    is_sure = ~is_open[along.argmax(axis=0)]
    long, wide = _LONG[:18], _LONG[18:]
    lean = np.broadcast_to(np.maximum(reach, 0) / eye[2], long.shape)
    half = np.full_like(lean[:1], 0.5)

    def fitted(*terms: Array) -> list[float]:
        which, misfit, (x, y, *sizes) = _wrap(np.stack(terms, axis=-1), directions, reach, is_sure)
        return [misfit, x + eye[0], y + eye[1], turn + _YAWS[which], *sizes]

    misfit, x, y, yaw, edge = fitted(long + wide + lean)
    guesses = {Solid(Shape.CUBE, x, y, yaw, edge, edge, edge): misfit}
    misfit, x, y, yaw, length, width = fitted(long, wide)
    guesses[Solid(Shape.PAD, x, y, yaw, length, width, PAD_HEIGHT)] = misfit
    misfit, *numbers = fitted(long, wide, lean)
    block = Solid(Shape.BLOCK, *numbers)
    guesses |= dict.fromkeys([block, replace(block, shape=Shape.BOX), *_other_heights(block, eye)], misfit)
    misfit, x, y, _, across, height = fitted(half, lean[:1])
    for shape in (Shape.CYLINDER, Shape.BOWL, Shape.COVER):
        guesses[Solid(shape, x, y, 0, across, across, height + 4 * (shape is Shape.BOWL))] = misfit
    slope = reach / eye[2]
    misfit, x, y, _, across = fitted(half * (np.hypot(1, slope) + slope))
    guesses[Solid(Shape.BALL, x, y, 0, across, across, across)] = misfit
    most = min(_WORST_MISFIT, min(guesses.values()) + _MISFIT_SLACK)
    return [guess for guess, misfit in guesses.items() if misfit < most and is_plausible(guess, slack=1.15)]


def _wrap(terms: Array, directions: Array, reach: Array, is_sure: Mask) -> tuple[int, float, list[float]]:
    """The best of several sets of terms, its misfit, and the position and the sizes that go with it."""
    design = np.concatenate([np.broadcast_to(directions, (*terms.shape[:2], 2)), terms], axis=-1)
    weights = np.ones(terms.shape[:2])
    for _ in range(1 if is_sure.all() else 4):
        weighted = design.transpose(0, 2, 1) * weights[:, None]
        numbers = np.linalg.solve(weighted @ design + _likeness(terms.shape[-1]), weighted @ reach[:, None])
        excess = (design @ numbers)[..., 0] - reach
        weights = np.where(is_sure | (excess < 0), 1.0, _HIDDEN_WEIGHT)
    misfits = (weights * excess**2).mean(axis=1)
    best = int(np.argmin(misfits))
    return best, math.sqrt(misfits[best]), numbers[best, :, 0].tolist()


@cache
def _likeness(count: int) -> Array:
    """A weak pull that makes sizes alike where the outline leaves them open."""
    return np.pad(1e-3 * (np.eye(count) - 1 / count) + 1e-9 * np.eye(count), (2, 0))


def _other_heights(block: Solid, eye: Array) -> Iterator[Solid]:
    """Seen square on, a deep and low solid has much the same silhouette as a shallow and high one."""
    lean = (np.array([block.x, block.y]) - eye[:2]) / eye[2]
    cos, sin = math.cos(block.yaw), math.sin(block.yaw)
    along, across = abs(lean @ (cos, sin)), abs(lean @ (-sin, cos))
    narrow = min(block.length, block.width)
    shape, heights = (Shape.BOX, (12, 21, 30, 42)) if narrow > 60 else (Shape.BLOCK, (0.55 * narrow, narrow))
    for height in heights:
        more = height - block.height
        if abs(more) > 3:
            x, y = (block.x, block.y) - lean * more / 2
            yield Solid(
                shape, x, y, block.yaw, block.length - along * more, block.width - across * more, height
            )


def from_rim(outline: Array, eye: Array) -> list[Solid]:
    """A bowl whose rim a crescent of wall lies along."""
    (x, y), radius = cv2.minEnclosingCircle(outline.astype(np.float32))
    is_on_rim = np.hypot(*(outline - (x, y)).T) > radius - 2.5
    bowl = Solid(Shape.BOWL, x, y, 0, 2 * radius + 6, 2 * radius + 6, radius / 2).raised_to(radius / 2, eye)
    return [replace(bowl, base=0.0)] if is_on_rim.sum() > 1.8 * radius and is_plausible(bowl) else []


def from_side(face: Array, eye: Array) -> list[Solid]:
    """Solids that have a face, given by its outline, for a side."""
    reach = ((face - eye[:2]) @ _DIRECTIONS.T).max(axis=0) + 1.7
    terms = np.stack(np.broadcast_arrays(_LONG, np.maximum(reach, 0) / eye[2]), axis=-1)
    which, misfit, (x, y, length, height) = _wrap(terms, _DIRECTIONS, reach, np.ones(len(reach), bool))
    if misfit > _MISFIT_SLACK:
        return []
    yaw = _YAWS[which]
    away = np.array([-math.sin(yaw), math.cos(yaw)])
    away *= np.sign(away @ (x, y))
    options = [(Shape.CUBE, length, length)] if 0.4 * length < height < 1.4 * length else []
    if height < 0.8 * length:
        options.append((Shape.BLOCK, 1.2 * height, height))
    guesses = [
        Solid(shape, *(eye[:2] + (x, y) + away * width / 2), yaw, length, width, up)
        for shape, width, up in options
    ]
    return [guess for guess in guesses if is_plausible(guess)]


def as_block(points: Array, eye: Array) -> Solid:
    """The block that wraps any outline, taken to be no higher than it is wide."""
    directions, turn = _directions_along(points)
    reach = ((points - eye[:2]) @ directions.T).max(axis=0) + 0.3
    long, wide, lean = _LONG[:1], _LONG[18:19], np.maximum(reach, 0)[None] / eye[2]
    is_sure = np.ones(len(reach), bool)
    x, y, length, width, height = _wrap(np.stack([long, wide, lean], axis=-1), directions, reach, is_sure)[2]
    narrow = float(min(cv2.minAreaRect(points.astype(np.float32))[1]))
    height = 0.7 * narrow if narrow < _THIN else min(max(height, 5.0), 0.7 * narrow)
    terms = np.stack([long, wide], axis=-1)
    x, y, length, width = _wrap(terms, directions, reach - height * lean[0], is_sure)[2]
    return Solid(Shape.BLOCK, x + eye[0], y + eye[1], turn, max(length, 3), max(width, 3), height)


def _directions_along(points: Array) -> tuple[Array, float]:
    """Directions all round, the first along an outline's sides: a long thing needs its yaw exactly."""
    turn = math.radians(cv2.minAreaRect(points.astype(np.float32))[2])
    return np.column_stack([np.cos(_ANGLES + turn), np.sin(_ANGLES + turn)]), turn


def from_neighbour(solid: Solid, eye: Array) -> list[Solid]:
    """Cubes that a block may really be, and cubes under or on a solid, where little of them would show."""
    if solid.shape is Shape.BOWL:
        return [solid, replace(solid, height=solid.height + 3)]
    if solid.shape in (Shape.BOX, Shape.PAD):
        return [guess for guess in _other_heights(solid, eye) if is_plausible(guess)]
    if solid.shape not in (Shape.CUBE, Shape.BLOCK):
        return []
    edge = min(solid.length, solid.width)
    cube = replace(solid, shape=Shape.CUBE, length=edge, width=edge, height=edge)
    guesses = [replace(cube, base=level * edge).raised_to(0, eye) for level in (-2, -1, 1)]
    if solid.shape is Shape.BLOCK:
        along, across = (solid.length - edge) / 2, (solid.width - edge) / 2
        cos, sin = math.cos(solid.yaw), math.sin(solid.yaw)
        dx, dy = along * cos - across * sin, along * sin + across * cos
        guesses += [replace(cube, x=solid.x + side * dx, y=solid.y + side * dy) for side in (-1, 1)]
    return [guess for guess in guesses if is_plausible(guess)]


def from_top(face: Array, eye: Array) -> list[Solid]:
    """Solids that have a face, given by its outline, for their top."""
    outline = face.astype(np.float32)
    (x, y), (length, width), degrees = cv2.minAreaRect(outline)
    filled = cv2.contourArea(outline) / max(length * width, 1)
    length, width = length + 3, width + 3  # a face ends where the slope of its edges begins
    is_even = max(length, width) < 1.2 * min(length, width)
    edge = (length + width) / 2
    options = []
    if filled > 0.8 and is_even:
        options.append((Shape.CUBE, edge, edge, edge))
    if filled > 0.8:
        options += [(Shape.BLOCK, length, width, share * min(length, width)) for share in (0.6, 0.95)]
    if 0.68 < filled < 0.86 and is_even:
        options += [(Shape.CYLINDER, edge, edge, share * edge) for share in (0.5, 1.0, 1.4)]
    guesses = [
        Solid(shape, x, y, math.radians(degrees), *sizes, base=0).raised_to(sizes[2], eye)
        for shape, *sizes in options
    ]
    return [replace(guess, base=0.0) for guess in guesses if is_plausible(guess)]
