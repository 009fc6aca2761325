"""Seeded desks and sentences for measuring the hand. Changing what a seed gives means a new VERSION."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from robot.arm.simulation.physics import Mismatch
from robot.arm.so101 import PAN_AXIS_X
from robot.world.desk import Desk
from robot.world.things import WALL, Kind, Point, Thing, turned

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
    earlier: tuple[
        tuple[Thing, ...], ...
    ] = ()  # the desk as it is shown, step by step, before it is `things`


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
_AMONG_COVERS = Zone(0.15, 0.25, -95, 25)
_SPARE = Zone(0.15, 0.36, -80, 80)  # where a hand leaves a cover for a moment
_COVER_GAP = 0.015  # m
_PLAY = 0.004  # m, at least, between a hidden thing and its cover's wall
_COVER_COLORS = ("blue", "green", "yellow", "purple", "cyan")
_DECOYS = (("orange", Kind.CUBE), ("red", Kind.BALL), ("pink", Kind.CYLINDER))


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


def _hidden(rng: random.Random) -> Episode:
    """Two to five covers. The first hides the red cube, the second nothing, and the rest may hide decoys."""
    edge, count = rng.uniform(0.018, 0.028), rng.randint(2, 5)
    snug = edge * math.sqrt(2) + 2 * (WALL + _PLAY)
    widths = [rng.uniform(snug if index < 2 else 0.036, 0.072) for index in range(count)]
    covers: list[Thing] = []
    for color, width in zip(rng.sample(_COVER_COLORS, count), widths, strict=True):
        height = rng.uniform(edge + 0.007, 0.042) if width >= snug else rng.uniform(0.022, 0.03)
        cover = Thing(f"{color}_cover", Kind.COVER, color, (width, width, height), (0, 0, 0))
        covers.append(_AMONG_COVERS.free_place(cover, [BOX, *covers], _COVER_GAP, rng))
    cube = _under(covers[0], Thing("red_cube", Kind.CUBE, "red", (edge,) * 3, (0, 0, 0)), rng)
    decoys = [
        _under(cover, Thing(f"{color}_{kind}", kind, color, (0.015,) * 3, (0, 0, 0)), rng)
        for cover, (color, kind) in zip(covers[2:], rng.sample(_DECOYS, len(_DECOYS)), strict=False)
        if rng.random() < 0.6 and cover.size[0] > 0.04
    ]
    things = (BOX, *rng.sample(covers, count), cube, *decoys)
    expect = (("in", cube.id, BOX.id), *(("put_back", cover.id) for cover in covers))
    earlier = _past_of(cube, covers, things, rng)
    return Episode(things, "find the red cube and put it in the box", expect, earlier=earlier)


def _under(cover: Thing, thing: Thing, rng: random.Random) -> Thing:
    play, bearing = (
        max(cover.radius - WALL - _PLAY - thing.radius, 0) * rng.random(),
        rng.uniform(0, math.tau),
    )
    x, y = cover.xy[0] + play * math.cos(bearing), cover.xy[1] + play * math.sin(bearing)
    return replace(thing, orientation=turned(rng.uniform(-math.pi, math.pi))).standing_at(x, y)


def _past_of(
    cube: Thing, covers: Sequence[Thing], things: tuple[Thing, ...], rng: random.Random
) -> tuple[tuple[Thing, ...], ...]:
    """The cube was never seen; or it was covered, and then left there, slid along, or moved in secret."""
    past, desk = rng.choice(("unseen", "covered", "slid", "smuggled")), Desk(things)
    if past == "unseen":
        return ()
    cover = covers[past == "smuggled"]
    if past == "slid":
        cover = _SPARE.free_place(cover, things, 0.01, rng)
    if past != "covered":
        offset = (own - centre for own, centre in zip(cube.xy, covers[0].xy, strict=True))
        x, y = (at + (past == "slid") * by for at, by in zip(cover.xy, offset, strict=True))
        cube = cube.standing_at(x, y)
    aside = _SPARE.free_place(cover, (*things, cover), 0.01, rng)
    return desk.replacing(cube, aside).things, desk.replacing(cube, cover).things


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
    "hidden": _hidden,
}

# The others need a desk that can be seen, or change the simulated servos.
WITHOUT_SURPRISES = ("easy", "wide", "shapes", "clutter", "tower", "tower4")


def episode_for(suite: str, seed: int) -> Episode:
    return SUITES[suite](random.Random(f"{suite}/{seed}/v{VERSION}"))
