"""Finds the thing under the pointer, and where a dragged thing would stand."""

from __future__ import annotations

import math

import numpy as np

from app.ui.viewport.orbit import Lens
from robot.world.desk import DESK_X, DESK_Y, Desk
from robot.world.outlines import half_span
from robot.world.things import Array, Thing

_Span = tuple[float, float]  # where a ray enters and leaves, in lengths of its direction
_MISS: _Span = (math.inf, -math.inf)


def thing_at(desk: Desk, lens: Lens, x: float, y: float) -> Thing | None:
    """The nearest thing at a pixel. The arm hides nothing, so what is behind it stays in reach."""
    eye, ray = lens.orbit.eye, lens.ray_through(x, y)
    hits = [(depth, thing) for thing in desk.things if (depth := _depth_of(thing, eye, ray)) is not None]
    return min(hits, key=lambda hit: hit[0])[1] if hits else None


def set_down(desk: Desk, thing: Thing, x: float, y: float) -> Thing:
    """The thing at the nearest spot on the desk top, standing on whatever is there."""
    reach_x, reach_y = half_span(thing, 0), half_span(thing, math.pi / 2)
    x = min(max(x, DESK_X[0] + reach_x), DESK_X[1] - reach_x)
    y = min(max(y, DESK_Y[0] + reach_y), DESK_Y[1] - reach_y)
    if not thing.kind.is_movable:
        return thing.standing_at(x, y, thing.bottom)
    below = [
        other.floor
        for other in desk.others(thing)
        if other.distance_from(x, y) < 0 and not desk.rests_on(other, thing)
    ]
    return thing.standing_at(x, y, max(below, default=0.0))


def _depth_of(thing: Thing, eye: Array, ray: Array) -> float | None:
    start, step = (eye - thing.position) @ thing.rotation, ray @ thing.rotation
    half = np.array(thing.size) / 2
    spans = [_through_slab(start[axis], step[axis], half[axis]) for axis in range(3)]
    if thing.kind.is_round:
        spans.append(_through_tube(start[:2], step[:2], half[0]))
    enters, leaves = max(span[0] for span in spans), min(span[1] for span in spans)
    if not 0 < enters <= leaves:
        return None
    through_opening = thing.kind.is_container and enters == spans[2][0]
    return leaves if through_opening else enters


def _through_slab(start: float, step: float, half: float) -> _Span:
    if step == 0:
        return (-math.inf, math.inf) if abs(start) <= half else _MISS
    middle, reach = -start / step, half / abs(step)
    return middle - reach, middle + reach


def _through_tube(start: Array, step: Array, radius: float) -> _Span:
    speed = float(step @ step)
    middle = -float(start @ step) / speed if speed else 0.0
    room = radius**2 - float(np.square(start + middle * step).sum())
    if room < 0:
        return _MISS
    reach = math.sqrt(room / speed) if speed else math.inf
    return middle - reach, middle + reach
