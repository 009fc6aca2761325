"""Free points on the desk, for places that name no landmark: "on the left", "aside"."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator

from robot.planning.grounding.meanings import impossible
from robot.world.desk import ARM_FOOT, Desk
from robot.world.things import Thing

Spot = tuple[float, float]

EASY_REACH = (0.13, 0.29)  # m from the arm's base
STEP = 0.01  # m between the points tried
ELBOW_ROOM = 0.022  # m left around a thing for the jaws
BY_THE_ARM = 0.2  # m from the arm's base
STRAIGHT_AHEAD = 0.045  # m to either side of the arm's centre line


def _spots() -> Iterator[Spot]:
    farthest = round(EASY_REACH[1] / STEP)
    for along in range(4, farthest + 1):
        for across in range(-farthest, farthest + 1):
            if EASY_REACH[0] <= math.hypot(along, across) * STEP <= EASY_REACH[1]:
                yield round(along * STEP, 3), round(across * STEP, 3)


def free_spot(thing: Thing, desk: Desk, near: Spot, allowed: Callable[[Spot], bool] = lambda _: True) -> Spot:
    """The allowed point nearest to `near` where there is room for the thing."""
    obstacles = (ARM_FOOT, *desk.others(thing))
    for spot in sorted(filter(allowed, _spots()), key=lambda spot: math.dist(spot, near)):
        if all(other.distance_from(*spot) > thing.radius + ELBOW_ROOM for other in obstacles):
            return spot
    raise impossible("no_room", thing=thing)


def spot_aside(thing: Thing, desk: Desk) -> Spot:
    """A free point close by, but well clear of where the thing is now."""
    distance = max(0.07, 2 * thing.radius + ELBOW_ROOM)
    return free_spot(thing, desk, thing.xy, lambda spot: math.dist(spot, thing.xy) > distance)


def spot_ahead_of_arm(thing: Thing, desk: Desk) -> Spot:
    return free_spot(thing, desk, (EASY_REACH[0], 0.0), lambda spot: abs(spot[1]) < STRAIGHT_AHEAD)


def spot_by_arm(thing: Thing, desk: Desk) -> Spot:
    return free_spot(thing, desk, (EASY_REACH[0], 0.0), lambda spot: math.hypot(*spot) < BY_THE_ARM)
