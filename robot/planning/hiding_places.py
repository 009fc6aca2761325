"""The covers of a desk, as candidates for the search policy."""

from __future__ import annotations

import math
from collections.abc import Sequence

from robot.search.policy import Candidate
from robot.world.things import WALL, Thing

_LIFTING = 0.3  # m of travel that take as long as lifting a cover and putting it back
_FRAGILE = 100.0  # times the cost, since the user has to be asked
_NEARBY = 0.1  # m from where a thing was last known, at which a cover is half as likely


def could_hide(cover: Thing, thing: Thing) -> bool:
    """Whichever way up. The cover's walls are not counted, which allows for a camera's error."""
    least, middle, _ = sorted(thing.size)
    across = middle if thing.kind.is_round else math.hypot(least, middle)
    return least < cover.height and across < 2 * cover.radius


def candidate_for(cover: Thing, hand: tuple[float, float], last_known: Sequence[Thing]) -> Candidate:
    """A roomy cover could hide more, and a thing that has gone missing has seldom gone far."""
    likelihood = (cover.radius - WALL) ** 2 * (cover.height - WALL)
    if last_known:
        likelihood /= 1 + min(math.dist(cover.xy, each.xy) for each in last_known) / _NEARBY
    cost = (_LIFTING + math.dist(hand, cover.xy)) * (_FRAGILE if cover.fragile else 1.0)
    return Candidate(cover.id, cover.kind, likelihood, cost)
