"""First guesses at the solids behind a region of the map, good to a few millimetres."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from vision.desk.camera import Array
from vision.desk.overhead import Mask
from vision.desk.solids import PAD_HEIGHT, Shape, Solid

_ANGLES = np.arange(48) * 2 * math.pi / 48
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_YAWS = np.arange(18) * math.pi / 36
_HIDDEN_WEIGHT = 0.03  # of a direction in which the solid may reach on, behind something else

# The least and most that each shape measures: its shorter side, its longer side and its height, in mm.
_LIMITS = {
    Shape.CUBE: ((11, 70), (11, 70), (11, 70)),
    Shape.BLOCK: ((5, 70), (12, 200), (3, 90)),
    Shape.CYLINDER: ((11, 90), (11, 90), (4, 130)),
    Shape.BALL: ((11, 80), (11, 80), (11, 80)),
    Shape.COVER: ((32, 120), (32, 120), (12, 90)),
    Shape.BOX: ((50, 260), (50, 320), (6, 100)),
    Shape.BOWL: ((55, 260), (55, 260), (8, 100)),
    Shape.PAD: ((32, 220), (32, 310), (0, 2)),
}


def is_plausible(solid: Solid, slack: float = 1.0) -> bool:
    """Whether things of its shape come in its size. A thing that stands on others seems larger."""
    sizes = (*sorted((solid.length, solid.width)), solid.height)
    limits = zip(sizes, _LIMITS[solid.shape], strict=True)
    return all(least / slack <= size <= most * slack for size, (least, most) in limits)


def from_outline(points: Array, is_open: Mask, eye: Array) -> list[Solid]:
    """Solids whose silhouette wraps an outline. Where it `is_open`, something else may hide more of them.

    How far an upright solid's silhouette reaches in a direction is linear in its position and size, so
    each shape and yaw takes only a small least-squares problem.
    """
    along = (points - eye[:2]) @ _DIRECTIONS.T
    reach = along.max(axis=0) + 0.3
    is_sure = along[~is_open].max(axis=0, initial=-math.inf) > reach - 1
    lean = np.maximum(reach, 0) / eye[2]
    turns = _ANGLES - _YAWS[:, None]
    long, wide, lean = np.broadcast_arrays(np.abs(np.cos(turns)) / 2, np.abs(np.sin(turns)) / 2, lean)
    half = np.full_like(lean[:1], 0.5)

    def fitted(*terms: Array) -> tuple[float, ...]:
        which, (x, y, *sizes) = _wrap(np.stack(terms, axis=-1), reach, is_sure)
        return (x + eye[0], y + eye[1], _YAWS[which], *sizes)

    x, y, yaw, edge = fitted(long + wide + lean)
    guesses = [Solid(Shape.CUBE, x, y, yaw, edge, edge, edge)]
    block = Solid(Shape.BLOCK, *fitted(long, wide, lean))
    guesses += [block, replace(block, shape=Shape.BOX)]
    guesses.append(Solid(Shape.PAD, *fitted(long, wide), PAD_HEIGHT))
    x, y, _, across, height = fitted(half, lean[:1])
    guesses += [Solid(shape, x, y, 0, across, across, height) for shape in (Shape.CYLINDER, Shape.BOWL)]
    guesses.append(Solid(Shape.COVER, x, y, 0, across, across, height))
    slope = reach / eye[2]
    x, y, _, across = fitted(half * (np.hypot(1, slope) + slope))
    guesses.append(Solid(Shape.BALL, x, y, 0, across, across, across))
    guesses += _other_heights(block, eye)
    return [guess for guess in guesses if is_plausible(guess, slack=1.15)]


def _wrap(terms: Array, reach: Array, is_sure: Mask) -> tuple[int, list[float]]:
    """The best of several sets of terms, with the position and the sizes that fit it."""
    design = np.concatenate([np.broadcast_to(_DIRECTIONS, (*terms.shape[:2], 2)), terms], axis=-1)
    count = terms.shape[-1]
    alike = np.zeros((count + 2, count + 2))  # where the outline leaves it open, sizes are alike
    alike[2:, 2:] = 1e-3 * (np.eye(count) - 1 / count) + 1e-9 * np.eye(count)
    weights = np.ones(terms.shape[:2])
    for _ in range(1 if is_sure.all() else 4):
        weighted = design.transpose(0, 2, 1) * weights[:, None]
        numbers = np.linalg.solve(weighted @ design + alike, weighted @ reach[:, None])
        excess = (design @ numbers)[..., 0] - reach
        weights = np.where(is_sure | (excess < 0), 1.0, _HIDDEN_WEIGHT)
    best = int(np.argmin((weights * excess**2).sum(axis=1)))
    return best, numbers[best, :, 0].tolist()


def _other_heights(block: Solid, eye: Array) -> Iterator[Solid]:
    """Seen square on, a deep and low solid has much the same silhouette as a shallow and high one."""
    lean = (np.array([block.x, block.y]) - eye[:2]) / eye[2]
    cos, sin = math.cos(block.yaw), math.sin(block.yaw)
    along, across = abs(lean @ (cos, sin)), abs(lean @ (-sin, cos))
    narrow = min(block.length, block.width)
    shape, heights = (Shape.BOX, (12, 30)) if narrow > 60 else (Shape.BLOCK, (0.55 * narrow, narrow))
    for height in heights:
        more = height - block.height
        if abs(more) > 3:
            x, y = (block.x, block.y) - lean * more / 2
            yield Solid(
                shape, x, y, block.yaw, block.length - along * more, block.width - across * more, height
            )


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
