"""Picks among things by comparing them: the biggest, the second from the left, the nearest."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from robot.language.matching import MEASURES, SAME_PLACE, placed
from robot.language.request import Extreme, Rank
from robot.world.things import Thing

Viewpoint = tuple[float, float]

ARM: Viewpoint = (0.0, 0.0)
USER: Viewpoint = (0.7, 0.0)  # m; across the desk from the arm


def ranked(
    things: Sequence[Thing], rank: Rank, viewpoints: Sequence[Viewpoint], count: int | None
) -> list[Thing]:
    """The `count` winners, with any that tie. With no count, the better half: "the big cubes".

    Nearness is judged from each viewpoint, so if they disagree there are too many winners.
    """
    if not things or rank.nth < 1:
        return []
    if rank.extreme in (Extreme.NEAREST, Extreme.FARTHEST):
        sign = 1 if rank.extreme is Extreme.NEAREST else -1
        winners = [_best(things, _distance_from(each, sign), SAME_PLACE, rank, count) for each in viewpoints]
        return [thing for thing in things if any(thing in each for each in winners)]
    measure, slack = MEASURES[rank.extreme]
    if rank.extreme is Extreme.MIDDLE:
        axis = max(range(3), key=lambda axis: _spread(things, axis))
        measure = lambda thing: thing.position[axis]  # noqa: E731
    if rank.extreme in (Extreme.MIDDLE, Extreme.MEDIUM):
        return placed(things, measure, slack, range((len(things) - 1) // 2, len(things) // 2 + 1))
    return _best(things, measure, slack, rank, count)


def _distance_from(viewpoint: Viewpoint, sign: int) -> Callable[[Thing], float]:
    return lambda thing: sign * math.dist(thing.xy, viewpoint)


def _spread(things: Sequence[Thing], axis: int) -> float:
    values = [thing.position[axis] for thing in things]
    return max(values) - min(values)


def _best(
    things: Sequence[Thing], measure: Callable[[Thing], float], slack: float, rank: Rank, count: int | None
) -> list[Thing]:
    if count is not None:
        return placed(things, measure, slack, range(rank.nth - 1, rank.nth - 1 + count))
    values = [measure(thing) for thing in things]
    if max(values) - min(values) < slack:
        return list(things)
    if rank.extreme in (Extreme.LEFTMOST, Extreme.RIGHTMOST) and min(values) < 0 < max(values):
        return [thing for thing in things if measure(thing) < 0]  # on that half of the desk
    return [thing for thing in things if measure(thing) < (min(values) + max(values) - slack) / 2]
