"""Free places at which a thing would make a placement true, best first."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from robot.skills.releases import Spot
from robot.world.desk import ARM_FOOT, Desk, is_on_desk_top
from robot.world.facts import At, Back, Beside, In, On, OnDesk, Placement
from robot.world.outlines import fits_under, gap_between, half_span, margin_inside
from robot.world.things import WALL, Kind, Thing

MOST_SPOTS = 30
JAW_ROOM = 0.012  # m beside a thing, into which a jaw fits with ease
_GRID = 0.006  # m between the spots tried inside a container
_OVER_THE_EDGE = 0.005  # m from a thing's centre to the edge of what it stands on
_FOOT_ROOM = 0.035  # m; the shoulder swings round the foot


def spots_for(
    placement: Placement, desk: Desk, *, more_to_come: bool = False, keep_away: Sequence[Thing] = ()
) -> list[Spot]:
    """With `more_to_come`, a container is packed from its corners. `keep_away` are outlines to stay off."""
    thing = desk[placement.thing]
    match placement:
        case In():
            container = desk[placement.container]
            contents = [other for other in desk.contents_of(container) if other.id != thing.id]
            return _within(thing, container, contents, more_to_come) or _on_pile(container, contents)
        case On():
            base = desk[placement.base]
            if base.kind.is_movable and fits_under(base, thing):
                return [Spot(*base.xy, base.bottom)]
            occupants = [other for other in desk.on_top_of(base) if other.id != thing.id]
            if occupants or more_to_come:
                spots = _within(thing, base, occupants, more_to_come)
                if spots or occupants:
                    return spots
            # A pad is only a mark, so any of it will do if its middle is out of reach.
            off_centre = _within(thing, base, [], pack=False) if base.kind is Kind.PAD else []
            return [Spot(*base.xy, base.floor, base.yaw), *off_centre]
        case Back():
            return [] if in_the_way_at(placement, desk) else [Spot(placement.x, placement.y, placement.floor)]
        case At():
            is_free = not in_the_way_at(placement, desk)
            return [Spot(placement.x, placement.y, yaw=thing.yaw)] if is_free else []
        case Beside():
            return list(islice(_beside(placement, desk), MOST_SPOTS))
        case OnDesk():
            return free_spots(thing, desk, keep_away)


def in_the_way_at(placement: At, desk: Desk) -> list[Thing]:
    """What stands where the thing is to go."""
    moved = desk[placement.thing].standing_at(placement.x, placement.y)
    if isinstance(placement, Back):
        cover = moved.standing_at(*moved.xy, placement.floor)
        level = (
            each for each in desk.others(cover) if each.kind.is_movable and each.top > cover.bottom + WALL
        )
        return [each for each in level if gap_between(cover, each) < 0 and margin_inside(each, cover) < 0]
    return [other for other in _solid(desk.others(moved)) if gap_between(moved, other) < 0.001]


def room_around(thing: Thing, obstacles: Iterable[Thing]) -> float:
    """The clear distance from a thing to the nearest obstacle or the arm's foot, up to a few centimetres."""
    if not is_on_desk_top(*thing.xy, margin=thing.radius):
        return -1.0
    room = min(gap_between(thing, ARM_FOOT) - _FOOT_ROOM, 0.04)
    for other in obstacles:
        if math.dist(thing.xy, other.xy) - thing.radius - other.radius < room:
            room = min(room, gap_between(thing, other))
    return room


def free_spots(thing: Thing, desk: Desk, keep_away: Sequence[Thing] = ()) -> list[Spot]:
    """On the bare desk, close to where the thing is now, and if possible with room to pick it up again."""
    obstacles = [*desk.others(thing), *keep_away]
    roomy: list[Spot] = []
    tight: list[Spot] = []
    for x, y in _outwards_from(*thing.xy):
        room = room_around(thing.standing_at(x, y), obstacles)
        if room > 0.004:
            (roomy if room > 1.5 * JAW_ROOM else tight).append(Spot(x, y))
        if len(roomy) == MOST_SPOTS:
            break
    return (roomy + tight)[:MOST_SPOTS]


def _outwards_from(x: float, y: float) -> Iterator[tuple[float, float]]:
    """Points on ever wider rings, within the band in front of the arm where the hand works best."""
    yield x, y
    for radius in np.arange(0.03, 0.4, 0.025).tolist():
        count = round(math.tau * radius / 0.03)
        for index in range(count):
            angle = math.tau * index / count
            point = (x + radius * math.cos(angle), y + radius * math.sin(angle))
            if point[0] > 0.05 and 0.14 < math.hypot(*point) < 0.29:
                yield point


def _solid(things: Iterable[Thing]) -> list[Thing]:
    return [thing for thing in things if thing.kind is not Kind.PAD]


def _within(thing: Thing, area: Thing, occupants: list[Thing], pack: bool) -> list[Spot]:
    """Spots on the floor of a container, or on top of a pad or a thing, beside what is there."""
    half_width = min(thing.extents[:2]) / 2
    inset = half_width + WALL + 0.001 if area.kind.is_container else _OVER_THE_EDGE
    length, width, _ = area.extents
    step = max(_GRID, max(length, width) / 24)
    cos, sin = math.cos(area.yaw), math.sin(area.yaw)
    ranked = []
    for along in _centred_range(length / 2 - inset, step):
        for across in _centred_range(width / 2 - inset, step):
            x, y = area.xy[0] + along * cos - across * sin, area.xy[1] + along * sin + across * cos
            to_edge = -area.distance_from(x, y) - inset
            to_occupant = min((other.distance_from(x, y) - half_width for other in occupants), default=1.0)
            if to_edge < -1e-9 or to_occupant < 0.002:
                continue
            if pack:
                room = min(to_edge, JAW_ROOM) + min(to_occupant, JAW_ROOM)
                rank = (-round(room, 3), -math.hypot(along, across))
            else:
                rank = (-round(min(to_edge, to_occupant), 3), math.hypot(along, across))
            ranked.append((rank, Spot(x, y, area.floor, area.yaw)))
    ranked.sort(key=lambda pair: pair[0])
    return _thinned((spot for _, spot in ranked), apart=1.2 * step)


def _centred_range(half: float, step: float) -> list[float]:
    count = math.floor(half / step) if half >= 0 else -1
    return [index * step for index in range(-count, count + 1)]


def _thinned(spots: Iterable[Spot], apart: float) -> list[Spot]:
    kept: list[Spot] = []
    for spot in spots:
        if all(math.hypot(spot.x - other.x, spot.y - other.y) > apart for other in kept):
            kept.append(spot)
            if len(kept) == MOST_SPOTS:
                break
    return kept


def _on_pile(container: Thing, contents: list[Thing]) -> list[Spot]:
    """A full container takes more on top of whatever in it does not stand far above the rim."""
    sturdy = [other for other in contents if not (other.fragile or other.hazard or other.kind is Kind.BALL)]
    low = [other for other in sturdy if other.top < container.top + 0.01]
    low.sort(key=lambda other: math.dist(other.xy, container.xy))
    return [Spot(*other.xy, other.top, other.yaw) for other in low]


def _beside(placement: Beside, desk: Desk) -> Iterator[Spot]:
    thing, landmark = desk[placement.thing], desk[placement.landmark]
    if placement.side is None:
        towards = math.atan2(thing.xy[1] - landmark.xy[1], thing.xy[0] - landmark.xy[0])
        swings = [0, *(sign * degrees for degrees in range(30, 180, 30) for sign in (1, -1)), 180]
    else:
        towards = math.atan2(placement.side.value[1], placement.side.value[0])
        swings = [0, 12, -12, 24, -24, 32, -32]
    obstacles = _solid(desk.others(thing))
    for gap in (0.016, 0.026, 0.008, 0.036):
        for swing in swings:
            heading = towards + math.radians(swing)
            distance = half_span(landmark, heading) + half_span(thing, heading) + gap
            x, y = (
                landmark.xy[0] + distance * math.cos(heading),
                landmark.xy[1] + distance * math.sin(heading),
            )
            moved = thing.standing_at(x, y)
            if room_around(moved, obstacles) > 0.003 and placement.holds(
                replace(desk, held=None).replacing(moved)
            ):
                yield Spot(x, y, yaw=thing.yaw)
