"""Finds spots for things that share a container, a pad, a base or a cover."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from robot.world.outlines import half_span, margin_inside
from robot.world.things import WALL, Array, Kind, Thing

# Tried in turn, so that the jaws get as much room as there is (m).
_CLEARANCES = (0.035, 0.03, 0.025, 0.02, 0.017, 0.014, 0.011, 0.008, 0.005, 0.002, 0.0005)
_GRID_POINTS = 121  # along each side


def wall_of(host: Thing) -> float:
    return WALL if host.kind.is_container or host.kind is Kind.COVER else 0.0


def spread(
    things: Sequence[Thing], host: Thing, present: Sequence[Thing], floor: float
) -> list[Thing] | None:
    """`things` within the outline of `host`, clear of those `present`; None if there is no room."""
    wall = wall_of(host)
    if len(things) == 1 and not present:
        centred = things[0].standing_at(*host.xy, floor)
        return [centred] if not wall or margin_inside(centred, host) >= wall - 1e-9 else None
    largest_first = sorted(things, key=lambda thing: -thing.radius)
    for clearance in _CLEARANCES:
        plan = _FloorPlan(host, clearance, edge=wall + clearance if wall else 0.0)
        for other in present:
            plan.take(other)
        placed = []
        for thing in largest_first:
            if (spot := plan.first_free(thing)) is None:
                break
            placed.append(thing.standing_at(*spot, floor))
            plan.take(placed[-1])
        else:
            return placed
    return None


class _FloorPlan:
    """The host's outline along its own axes, with a rectangle for each thing that is there."""

    def __init__(self, host: Thing, clearance: float, edge: float) -> None:
        self._host = host
        self._clearance = clearance
        self._room = np.array(host.extents[:2]) / 2 - edge
        cos, sin = math.cos(host.yaw), math.sin(host.yaw)
        self._axes = np.array([[cos, -sin], [sin, cos]])
        self._centres: Array = np.empty((0, 2))
        self._halves: Array = np.empty((0, 2))

    def take(self, thing: Thing) -> None:
        centre = np.subtract(thing.xy, self._host.xy) @ self._axes
        self._centres = np.vstack([self._centres, centre])
        self._halves = np.vstack([self._halves, self._halves_of(thing)])

    def first_free(self, thing: Thing) -> tuple[float, float] | None:
        """The free spot nearest to one corner, which leaves the most room for the rest."""
        halves = self._halves_of(thing)
        play = self._room - halves
        if (play < 0).any():
            return None
        grid = np.linspace(-play, play, _GRID_POINTS)  # a column for each axis
        is_close = np.abs(grid[:, None] - self._centres) < halves + self._halves + self._clearance
        # A spot is taken if one thing is close along both axes; the product counts such things.
        close_along, close_across = is_close.transpose(2, 0, 1).astype(np.float32, order="C")
        is_free = close_along @ close_across.T == 0
        if self._host.looks_round:
            corner, rim = (0.0, thing.radius) if thing.looks_round else (halves, 0.0)
            along, across = (np.abs(grid) + corner).T
            is_free &= np.hypot(along[:, None], across) + rim <= self._room[0]
        if not is_free.any():
            return None
        row, column = divmod(int(is_free.argmax()), _GRID_POINTS)
        x, y = self._axes @ (grid[row, 0], grid[column, 1]) + self._host.xy
        return round(float(x), 5), round(float(y), 5)

    def _halves_of(self, thing: Thing) -> Array:
        heading = self._host.yaw
        return np.array([half_span(thing, heading), half_span(thing, heading + math.pi / 2)])
