"""Statements about the desk that can be checked by looking. Goals, preconditions and effects are facts.

Things are named by id. `subjects` are the things that may be moved to make the fact true.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import Enum
from itertools import pairwise

import numpy as np

from robot.world.desk import TOUCHING, Desk
from robot.world.outlines import gap_between

PLACE_TOLERANCE = 0.005  # m
NEAR = 0.045  # m between outlines
SIDE_CONE = 0.8  # cosine of the widest angle at which a thing is still "to the left"
ROW_PITCH_SLACK = 0.06  # m between the outlines of neighbours in a row


class Side(Enum):
    """A direction on the desk as the user sees it, with its unit vector."""

    LEFT = (0.0, -1.0)
    RIGHT = (0.0, 1.0)
    FRONT = (1.0, 0.0)
    BEHIND = (-1.0, 0.0)


@dataclass(frozen=True)
class _AboutOne:
    thing: str

    @property
    def subjects(self) -> tuple[str, ...]:
        return (self.thing,)


@dataclass(frozen=True)
class Held(_AboutOne):
    def holds(self, desk: Desk) -> bool:
        return desk.held == self.thing


@dataclass(frozen=True)
class In(_AboutOne):
    container: str

    def holds(self, desk: Desk) -> bool:
        return desk.container_of(desk[self.thing]) == desk[self.container]


@dataclass(frozen=True)
class On(_AboutOne):
    """On a pad or on a movable thing. A cover is also on what it stands over."""

    base: str

    def holds(self, desk: Desk) -> bool:
        thing, base = desk[self.thing], desk[self.base]
        return desk.base_of(thing) == base or desk.cover_of(base) == thing


@dataclass(frozen=True)
class OnDesk(_AboutOne):
    """Anywhere on the bare desk: put down, taken out of a container, or taken off a pad or a stack."""

    def holds(self, desk: Desk) -> bool:
        thing = desk[self.thing]
        return desk.is_on_desk(thing) and desk.base_of(thing) is None


@dataclass(frozen=True)
class Beside(_AboutOne):
    """On the desk close to a landmark, on one side of it or, with no side, on any."""

    landmark: str
    side: Side | None = None

    def holds(self, desk: Desk) -> bool:
        thing, landmark = desk[self.thing], desk[self.landmark]
        if not desk.is_on_desk(thing) or not -0.001 < gap_between(thing, landmark) < NEAR:
            return False
        offset = np.subtract(thing.xy, landmark.xy)
        if np.linalg.norm(offset) > (max(thing.extents[:2]) + max(landmark.extents[:2])) / 2 + NEAR:
            return False  # off a corner, a small gap no longer looks close
        return self.side is None or bool(offset @ self.side.value > SIDE_CONE * np.linalg.norm(offset))


@dataclass(frozen=True)
class At(_AboutOne):
    """On the desk with its centre at a point."""

    x: float
    y: float

    def holds(self, desk: Desk) -> bool:
        thing = desk[self.thing]
        return desk.is_on_desk(thing) and math.dist(thing.xy, (self.x, self.y)) < PLACE_TOLERANCE


@dataclass(frozen=True)
class Back(At):
    """A cover where it stood, over whatever is there."""

    floor: float

    def holds(self, desk: Desk) -> bool:
        thing = desk[self.thing]
        is_down = thing.id != desk.held and abs(thing.bottom - self.floor) < TOUCHING
        return is_down and math.dist(thing.xy, (self.x, self.y)) < PLACE_TOLERANCE


@dataclass(frozen=True)
class Tower:
    """Stacked on each other: bottom first if `ordered`, else in any order."""

    subjects: tuple[str, ...]
    ordered: bool = False

    def holds(self, desk: Desk) -> bool:
        levels = self.subjects
        if not self.ordered:
            levels = tuple(sorted(levels, key=lambda name: desk[name].position[2]))
        return all(On(upper, lower).holds(desk) for lower, upper in pairwise(levels))


@dataclass(frozen=True)
class Row:
    """Side by side on one straight line: in sequence if `ordered`, else in any order."""

    subjects: tuple[str, ...]
    ordered: bool = False

    def holds(self, desk: Desk) -> bool:
        things = [desk[name] for name in self.subjects]
        if not all(desk.is_on_desk(thing) for thing in things):
            return False
        points = np.array([thing.xy for thing in things])
        points -= points.mean(axis=0)
        along, across = np.linalg.svd(points)[2]
        order = np.argsort(points @ along * math.copysign(1, along[1]))  # left to right
        if self.ordered and list(order) != list(range(len(things))):
            return False
        is_close = all(gap_between(things[a], things[b]) < ROW_PITCH_SLACK for a, b in pairwise(order))
        return is_close and bool(np.abs(points @ across).max() < PLACE_TOLERANCE)


@dataclass(frozen=True)
class Clear(_AboutOne):
    """Nothing stands on it or over it."""

    def holds(self, desk: Desk) -> bool:
        thing = desk[self.thing]
        return not desk.on_top_of(thing) and desk.cover_of(thing) is None


@dataclass(frozen=True)
class HandFree:
    subjects: tuple[str, ...] = ()

    def holds(self, desk: Desk) -> bool:
        return desk.held is None


Placement = In | On | OnDesk | Beside | At
Fact = Placement | Held | Tower | Row | Clear | HandFree


def landmark_of(fact: object) -> str | None:
    """The thing in, on or beside which a placement puts its subject."""
    match fact:
        case In(_, landmark) | On(_, landmark) | Beside(_, landmark):
            return landmark
    return None
