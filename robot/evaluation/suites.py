"""Seeded desks and sentences for measuring the hand. Changing what a seed gives means a new VERSION."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from robot.arm.simulation.physics import Mismatch
from robot.arm.so101 import PAN_AXIS_X
from robot.world.things import Kind, Point, Thing, turned

VERSION = 1

BOX = Thing("box", Kind.BOX, "gray", size=(0.11, 0.11, 0.03), position=(0.20, 0.17, 0.015))
_COLORS = ("red", "green", "blue", "yellow", "orange")

Form = tuple[Kind, Point]


class Upset(StrEnum):
    MOVED = "moved"  # the thing is dragged elsewhere while the hand is on its way to it
    DROPPED = "dropped"  # it is pulled out of the jaws in mid-air and falls


@dataclass(frozen=True)
class Episode:
    things: tuple[Thing, ...]
    sentence: str
    expect: tuple[tuple[str, ...], ...]  # facts for the judge, such as ("in", "red_cube", "box")
    upset: Upset | None = None
    mismatch: Mismatch | None = None


@dataclass(frozen=True)
class Zone:
    """A sector around the pan axis."""

    near: float  # m
    far: float
    first_degrees: float = -90
    last_degrees: float = 90

    def free_place(self, thing: Thing, others: Sequence[Thing], gap: float, rng: random.Random) -> Thing:
        """The thing at a random point, `gap` metres clear of the others whichever way they are turned."""
        while True:
            reach = rng.uniform(self.near, self.far)
            bearing = math.radians(rng.uniform(self.first_degrees, self.last_degrees))
            moved = thing.standing_at(PAN_AXIS_X + reach * math.cos(bearing), reach * math.sin(bearing))
            if all(math.dist(moved.xy, other.xy) > moved.radius + other.radius + gap for other in others):
                return moved


COMFORTABLE = Zone(0.15, 0.26)


def _cube(edge: float) -> Form:
    return Kind.CUBE, (edge, edge, edge)


def _lay_out(rng: random.Random, forms: Sequence[Form], zone: Zone, gap: float = 0.03) -> tuple[Thing, ...]:
    things = [BOX]
    for color, (kind, size) in zip(_COLORS, forms, strict=False):
        thing = Thing(f"{color}_{kind}", kind, color, size, (0, 0, 0), turned(rng.uniform(-math.pi, math.pi)))
        things.append(zone.free_place(thing, things, gap, rng))
    return tuple(things)


def _into_box(things: tuple[Thing, ...]) -> Episode:
    first, *more = things[1:]
    what = "all the cubes" if more else f"the {first.color} {first.kind}"
    return Episode(things, f"put {what} in the box", tuple(("in", thing.id, BOX.id) for thing in things[1:]))


def _easy(rng: random.Random) -> Episode:
    box, cube = _lay_out(rng, [_cube(0.03)], Zone(0.16, 0.25, -40, 40))
    return _into_box((box, replace(cube, orientation=turned(0))))


def _wide(rng: random.Random) -> Episode:
    return _into_box(_lay_out(rng, [_cube(0.03)], Zone(0.12, 0.32)))


def _shapes(rng: random.Random) -> Episode:
    forms = [
        *map(_cube, (0.015, 0.02, 0.035, 0.04, 0.05)),
        (Kind.BLOCK, (0.06, 0.02, 0.02)),
        (Kind.CYLINDER, (0.03, 0.03, 0.04)),
        (Kind.BALL, (0.03, 0.03, 0.03)),
    ]
    return _into_box(_lay_out(rng, [rng.choice(forms)], Zone(0.16, 0.25)))


def _clutter(rng: random.Random) -> Episode:
    return _into_box(_lay_out(rng, [_cube(0.025)] * 5, Zone(0.15, 0.26, -50, 5), gap=0.01))


def _tower(rng: random.Random, levels: int = 3) -> Episode:
    things = _lay_out(rng, [_cube(0.025)] * levels, COMFORTABLE)
    return Episode(things, "stack the cubes", (("tower", *(thing.id for thing in things[1:])),))


def _mismatch(rng: random.Random) -> Episode:
    physics = Mismatch(
        friction=rng.uniform(0.4, 1.4), mass=rng.uniform(0.5, 4), servo_gain=rng.uniform(0.15, 1.3)
    )
    return replace(rng.choice([_wide, _shapes, _tower])(rng), mismatch=physics)


SUITES: dict[str, Callable[[random.Random], Episode]] = {
    "easy": _easy,
    "wide": _wide,
    "shapes": _shapes,
    "clutter": _clutter,
    "tower": _tower,
    "tower4": lambda rng: _tower(rng, levels=4),
    "moved": lambda rng: replace(_wide(rng), upset=Upset.MOVED),
    "dropped": lambda rng: replace(_wide(rng), upset=Upset.DROPPED),
    "mismatch": _mismatch,
}

# The others need a desk that can be seen, or change the simulated servos.
WITHOUT_SURPRISES = ("easy", "wide", "shapes", "clutter", "tower", "tower4")


def episode_for(suite: str, seed: int) -> Episode:
    return SUITES[suite](random.Random(f"{suite}/{seed}/v{VERSION}"))
