"""Which thing is which: pairs what is seen with what is known, and with the names that a scene gives."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from robot.world.outlines import gap_between
from robot.world.things import Thing

A = TypeVar("A")
B = TypeVar("B")

_SAME_SIZE = 0.3  # of the longest side
_SHADES = ({"white", "gray"}, {"gray", "black"}, {"orange", "brown"})
_NEARBY = 0.01  # m beyond a thing's own radius


def pair_off(firsts: Iterable[A], seconds: Sequence[B], cost: Callable[[A, B], float | None]) -> dict[A, B]:
    """The cheapest pairs first, each member once. A cost of None rules a pair out."""
    costs = [(cost(first, second), first, second) for first in firsts for second in seconds]
    pairs: dict[A, B] = {}
    for _, first, second in sorted((each for each in costs if each[0] is not None), key=lambda c: c[0] or 0):
        if first not in pairs and second not in pairs.values():
            pairs[first] = second
    return pairs


def is_same_shape(one: Thing, other: Thing) -> bool:
    """Whichever way up. Kinds are too easily mistaken to count, beyond whether the arm could move it."""
    first, second = sorted(one.size), sorted(other.size)
    difference = max(abs(a - b) for a, b in zip(first, second, strict=True))
    return one.kind.is_movable == other.kind.is_movable and difference < _SAME_SIZE * max(*first, *second)


def could_be_shade_of(color: str, other: str) -> bool:
    return color == other or any({color, other} == pair for pair in _SHADES)


def looks_like(one: Thing, other: Thing) -> bool:
    return one.color == other.color and is_same_shape(one, other)


def labelled(things: Mapping[int, Thing], scene: Sequence[Thing], taken: Iterable[str]) -> dict[int, Thing]:
    """Newly seen things with the ids, names and flags of the scene's that they are. Nothing else is used.

    A flag also goes to whatever is first seen in a flagged thing's place, which may be a part of it.
    """
    free = [label for label in scene if label.id not in set(taken)]
    pairs = pair_off(things, free, lambda key, label: _label_cost(things[key], label))
    named = {}
    for key, thing in things.items():
        if label := pairs.get(key):
            thing = replace(thing, id=label.id, names=label.names, fragile=label.fragile, hazard=label.hazard)
        if not (label and looks_like(thing, label)):
            there = [each for each in free if gap_between(thing, each) < 0 and _is_same_sort(thing, each)]
            thing = with_flags_of(there, thing)
        named[key] = thing
    return named


def with_flags_of(others: Iterable[Thing], thing: Thing) -> Thing:
    """It keeps its own as well."""
    group = (thing, *others)
    return replace(
        thing, fragile=any(each.fragile for each in group), hazard=any(each.hazard for each in group)
    )


def could_be_part_of(thing: Thing, whole: Thing) -> bool:
    return _is_same_sort(thing, whole) and could_be_shade_of(thing.color, whole.color)


def shows_through(thing: Thing, glass: Thing) -> bool:
    """Whether it may be the glass's own foot or rim, which a detector takes for one more thing."""
    return could_be_part_of(thing, glass) and glass.distance_from(*thing.xy) < 0


def _is_same_sort(one: Thing, other: Thing) -> bool:
    return one.kind.is_movable == other.kind.is_movable


def _label_cost(thing: Thing, label: Thing) -> float | None:
    distance = math.dist(thing.position, label.position)
    is_in_place = distance < label.radius + _NEARBY
    agreements = (thing.color == label.color) + is_same_shape(thing, label)
    if is_in_place and (agreements or _is_same_sort(thing, label)):
        return distance + 2 - agreements
    return distance + 1.5 if looks_like(thing, label) else None
