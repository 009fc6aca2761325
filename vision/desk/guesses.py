"""First guesses at the solids behind a region of the map, good to a few millimetres."""

from __future__ import annotations

import math
from dataclasses import replace

import cv2
import numpy as np

from vision.desk.camera import Array
from vision.desk.masks import Mask, area_of
from vision.desk.solids import WALL, Shape, Solid
from vision.desk.wrapping import wrap, wrap_wall

_WORST_MISFIT = 4.0  # mm
_MISFIT_SLACK = 1.5  # mm beyond the best shape's
_FACE_MARGIN = 1.6  # mm; an even face ends where the slope of its edges begins
_BOX_HEIGHTS = (12, 21, 30, 42)  # mm; a fit finds its way from one of these to any between


def from_outline(points: Array, is_open: Mask, eye: Array) -> list[Solid]:
    """Solids whose silhouette is an outline. Where it `is_open`, something else may hide more of them."""
    misfits = wrap(points, is_open, eye)
    most = min(_WORST_MISFIT, min(misfits.values()) + _MISFIT_SLACK)
    guesses = [solid for solid, misfit in misfits.items() if misfit < most]
    for solid in list(guesses):
        if solid.shape is Shape.BLOCK:
            guesses += [replace(solid, shape=Shape.BOX), *_other_heights(solid, eye)]
        elif solid.shape is Shape.CYLINDER:
            bowl = replace(solid, shape=Shape.BOWL, height=solid.height + 4)  # its rounded foot hides some
            guesses += [bowl, replace(solid, shape=Shape.COVER)]
    return guesses


def from_top(face: Array, eye: Array) -> list[Solid]:
    """Solids that have a face, given by its outline, for their top."""
    (x, y), (length, width), degrees = cv2.minAreaRect(face.astype(np.float32))
    filling = area_of(face) / max(length * width, 1)
    length, width = length + 2 * _FACE_MARGIN, width + 2 * _FACE_MARGIN
    is_even, edge = max(length, width) < 1.2 * min(length, width), (length + width) / 2
    options = []
    if filling > 0.8 and is_even:
        options.append((Shape.CUBE, edge, edge, edge))
    if filling > 0.8:
        options += [(Shape.BLOCK, length, width, share * min(length, width)) for share in (0.6, 0.95)]
    if 0.68 < filling < 0.86 and is_even:
        options += [(Shape.CYLINDER, edge, edge, share * edge) for share in (0.5, 1.0, 1.4)]
    return [_hung(Solid(shape, x, y, math.radians(degrees), *sizes), eye) for shape, *sizes in options]


def from_side(face: Array, eye: Array) -> list[Solid]:
    """Solids that have a face, given by its outline, for a side."""
    wall, misfit = wrap_wall(face, eye, _FACE_MARGIN)
    if misfit > _MISFIT_SLACK:
        return []
    guesses = []
    if 0.4 * wall.length < wall.height < 1.4 * wall.length:
        guesses.append(replace(wall, shape=Shape.CUBE, width=wall.length, height=wall.length))
    if wall.height < 0.8 * wall.length:
        guesses.append(replace(wall, width=1.2 * wall.height))
    away = math.copysign(0.5, (wall.y - eye[1]) * math.cos(wall.yaw) - (wall.x - eye[0]) * math.sin(wall.yaw))
    return [guess.shifted(0, away * guess.width) for guess in guesses]


def from_rim(outline: Array, eye: Array) -> list[Solid]:
    """A bowl whose rim a crescent of wall lies along."""
    (x, y), radius = cv2.minEnclosingCircle(outline.astype(np.float32))
    if (np.hypot(*(outline - (x, y)).T) > radius - 2.5).sum() < 1.8 * radius:
        return []
    return [_hung(Solid(Shape.BOWL, x, y, 0, 2 * radius + 6, 2 * radius + 6, radius / 2), eye)]


def from_floor(face: Array, eye: Array) -> list[Solid]:
    """Containers that show a face as their floor: between the foot of the far wall and the near rim."""
    (x, y), sides, degrees = cv2.minAreaRect(face.astype(np.float32))
    is_round = cv2.contourArea(cv2.convexHull(face.astype(np.float32))) < 0.87 * sides[0] * sides[1]
    length, width = (side + 2 * (WALL + _FACE_MARGIN) for side in sides)
    floor = Solid(Shape.BOX, x, y, math.radians(degrees), length, width, 0)
    along, across = _lean_of(floor, eye)
    guesses = []
    for height in _BOX_HEIGHTS:
        hidden = height - WALL
        guess = replace(
            floor, length=length + abs(along) * hidden, width=width + abs(across) * hidden, height=height
        )
        if is_round:
            diameter = max(length, width) + 0.1 * math.hypot(along, across) * hidden + WALL
            guess = replace(guess, shape=Shape.BOWL, length=diameter, width=diameter)
        guesses.append(guess.shifted(-along * hidden / 2, -across * hidden / 2))
    return guesses


def from_curve(blob: Array, eye: Array) -> list[Solid]:
    """Balls in the middle of a region with no even face."""
    (x, y), sides, _ = cv2.minAreaRect(blob.astype(np.float32))
    balls = (
        Solid(Shape.BALL, x, y, 0, across, across, across) for across in (min(sides) - 3, min(sides) - 8)
    )
    return [replace(ball.raised_to(ball.height / 2, eye), base=0.0) for ball in balls]


def rivals_of(solid: Solid, eye: Array) -> list[Solid]:
    """What a chosen solid may really be: a container of another height, or cubes side by side."""
    match solid.shape:
        case Shape.BOWL:
            return [replace(solid, height=solid.height + 3)]
        case Shape.BOX | Shape.PAD:
            return _other_heights(solid, eye)
        case Shape.BLOCK:
            along, across = (solid.length - solid.narrow) / 2, (solid.width - solid.narrow) / 2
            return [_cube_in(solid).shifted(side * along, side * across) for side in (-1, 1)]
    return []


def stacked_with(solid: Solid, eye: Array) -> list[Solid]:
    """Cubes under and on a solid, where little of them would show."""
    if solid.shape not in (Shape.CUBE, Shape.BLOCK):
        return []
    return [replace(_cube_in(solid), base=level * solid.narrow).raised_to(0, eye) for level in (-2, -1, 1)]


def _cube_in(solid: Solid) -> Solid:
    return replace(solid, shape=Shape.CUBE, length=solid.narrow, width=solid.narrow, height=solid.narrow)


def _hung(solid: Solid, eye: Array) -> Solid:
    """The solid on the desk whose top appears where this one's footprint is."""
    return replace(solid.raised_to(solid.height, eye), base=0.0)


def _lean_of(solid: Solid, eye: Array) -> tuple[float, float]:
    """How far its top seems to move along its own axes with each millimetre of height."""
    x, y = (((solid.x, solid.y) - eye[:2]) / eye[2]).tolist()
    cos, sin = math.cos(solid.yaw), math.sin(solid.yaw)
    return x * cos + y * sin, y * cos - x * sin


def _other_heights(solid: Solid, eye: Array) -> list[Solid]:
    """Seen square on, a deep and low solid has much the same silhouette as a shallow and high one."""
    along, across = _lean_of(solid, eye)
    is_box = solid.narrow > 60
    guesses = []
    for height in _BOX_HEIGHTS if is_box else (0.55 * solid.narrow, solid.narrow):
        more = height - solid.height
        length, width = solid.length - abs(along) * more, solid.width - abs(across) * more
        guess = replace(
            solid, shape=Shape.BOX if is_box else Shape.BLOCK, length=length, width=width, height=height
        )
        guesses.append(guess.shifted(-along * more / 2, -across * more / 2))
    return guesses
