"""Makes a different desk for every seed, with everything in easy reach of the arm."""

from __future__ import annotations

import math
from collections.abc import Sequence
from random import Random

from robot.world.desk import ARM_FOOT
from robot.world.outlines import gap_between
from robot.world.things import Kind, Point, Thing, turned

PAN_AXIS = (0.0388, 0.0)  # m
MOVABLE_REACH = (0.14, 0.25)  # m from the pan axis
FIXED_REACH = (0.15, 0.26)
WIDEST_BEARING = math.radians(85)
FREE_SPACE = 0.035  # m around each thing

_TRIES_PER_THING = 100
_MOVABLE_COLORS = ("red", "orange", "yellow", "green", "blue", "purple", "pink")
_FIXED_COLORS = ("gray", "white", "brown", "cyan", "black")
_CONTAINER_SIZES: dict[Kind, Point] = {
    Kind.BOX: (0.11, 0.11, 0.03),
    Kind.BOWL: (0.11, 0.11, 0.03),
    Kind.TRAY: (0.12, 0.1, 0.012),
}
_PAD_SIZE = (0.06, 0.06, 0.001)
_ORIGIN = (0.0, 0.0, 0.0)


def random_desk(seed: int) -> tuple[Thing, ...]:
    """One or two containers, perhaps a pad, and three to five things to move, each of its own colour."""
    random = Random(seed)
    while True:  # a choice that does not fit is dropped whole, so that no desk comes out bare
        placed: list[Thing] = []
        for thing in (*_choose_fixed(random), *_choose_movable(random)):
            if (standing := _place(thing, placed, random)) is None:
                break
            placed.append(standing)
        else:
            return tuple(placed)


def _choose_fixed(random: Random) -> list[Thing]:
    shapes = random.sample(list(_CONTAINER_SIZES.items()), random.randint(1, 2))
    if random.random() < 0.6:
        shapes.append((Kind.PAD, _PAD_SIZE))
    colors = random.sample(_FIXED_COLORS, len(shapes))
    return [
        Thing(kind.value, kind, color, size, _ORIGIN)
        for (kind, size), color in zip(shapes, colors, strict=True)
    ]


def _choose_movable(random: Random) -> list[Thing]:
    things = []
    for color in random.sample(_MOVABLE_COLORS, random.randint(3, 5)):
        kind = random.choices((Kind.CUBE, Kind.BLOCK, Kind.CYLINDER, Kind.BALL), weights=(5, 2, 2, 1))[0]
        width = random.randint(22, 32) / 1000
        length = random.randint(40, 55) / 1000 if kind is Kind.BLOCK else width
        height = random.randint(28, 40) / 1000 if kind is Kind.CYLINDER else width
        yaw = 0.0 if kind.is_round else math.radians(random.randint(-90, 90))
        things.append(Thing(f"{color}_{kind}", kind, color, (length, width, height), _ORIGIN, turned(yaw)))
    return things


def _place(thing: Thing, others: Sequence[Thing], random: Random) -> Thing | None:
    nearest, furthest = MOVABLE_REACH if thing.kind.is_movable else FIXED_REACH
    for _ in range(_TRIES_PER_THING):
        distance = random.uniform(nearest, furthest)
        bearing = random.uniform(-WIDEST_BEARING, WIDEST_BEARING)
        x, y = PAN_AXIS[0] + distance * math.cos(bearing), PAN_AXIS[1] + distance * math.sin(bearing)
        standing = thing.standing_at(x, y)
        if all(gap_between(standing, other) >= FREE_SPACE for other in (ARM_FOOT, *others)):
            return standing
    return None
