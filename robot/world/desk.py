"""The desk at one moment, and how the things on it relate."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from robot.world.outlines import gap_between, hides
from robot.world.recollection import Recollection
from robot.world.things import Kind, Thing

DESK_X = (-0.15, 0.45)  # m
DESK_Y = (-0.40, 0.40)
FENCE_HEIGHT = 0.45
TOUCHING = 0.004  # m; faces this close count as resting on each other
_ON_THE_DESK = 0.002  # m; an underside this low rests on nothing else
BYSTANDER_SLACK = 0.005  # m that a thing may shift and still count as unmoved
AWAY = (-1.0, 0.0, -1.0)  # where what is gone is said to be, so that no fact holds of it

# Where the arm's foot stands and its shoulder swings: nothing else can be there.
ARM_FOOT = Thing("arm", Kind.BLOCK, "black", size=(0.096, 0.111, 0.07), position=(0.017, 0.0, 0.035))

Joints = tuple[float, ...]  # rad, in the arm's own order


def is_on_desk_top(x: float, y: float, margin: float = 0.0) -> bool:
    return DESK_X[0] + margin <= x <= DESK_X[1] - margin and DESK_Y[0] + margin <= y <= DESK_Y[1] - margin


@dataclass(frozen=True)
class Desk:
    """One observation: every thing, and the arm. Look things up by id: `desk["red_cube"]`."""

    things: tuple[Thing, ...]
    joints: Joints = ()  # as measured
    targets: Joints = ()  # as last commanded
    held: str | None = None  # the id of what is in the hand
    # The rest is empty for the true state.
    unseen: tuple[str, ...] = ()  # ids of things that were let go of and have not been seen since
    gone: tuple[Thing, ...] = ()  # no longer on the desk, but a task under way may still look them up
    recollection: Recollection = field(default=Recollection(), compare=False)

    @cached_property
    def _by_id(self) -> dict[str, Thing]:
        return {thing.id: thing for thing in self.things}

    def __getitem__(self, thing_id: str) -> Thing:
        try:
            return self._by_id[thing_id]
        except KeyError:
            return {thing.id: thing for thing in self.gone}[thing_id]

    def __contains__(self, thing_id: object) -> bool:
        return thing_id in self._by_id

    def replacing(self, *changed: Thing) -> Desk:
        by_id = {thing.id: thing for thing in changed}
        return replace(self, things=tuple(by_id.get(thing.id, thing) for thing in self.things))

    def others(self, thing: Thing) -> Iterable[Thing]:
        """Everything but `thing` and what is in the hand."""
        return (other for other in self.things if other.id not in (thing.id, self.held))

    @cached_property
    def _by_kind(self) -> dict[Kind, list[Thing]]:
        """Each relation below looks only at the kinds that it can hold of, which keeps a full desk quick."""
        return {kind: [thing for thing in self.things if thing.kind is kind] for kind in Kind}

    def rests_on(self, upper: Thing, lower: Thing) -> bool:
        """Whether `upper` bears on the movable thing `lower`."""
        return (
            abs(upper.bottom - lower.top) < TOUCHING
            and lower.kind.is_movable
            and self.held not in (upper.id, lower.id)
            and upper.position[2] > lower.top
            and gap_between(upper, lower) < -0.001
        )

    def base_of(self, thing: Thing) -> Thing | None:
        """The movable thing that it stands on, else the pad."""
        if thing.id == self.held or not thing.kind.is_movable:
            return None
        if thing.bottom < _ON_THE_DESK:
            below = [pad for pad in self._by_kind[Kind.PAD] if pad.distance_from(*thing.xy) < 0]
        else:
            below = [other for other in self.others(thing) if self.rests_on(thing, other)]
        return min(below, key=lambda other: math.dist(other.xy, thing.xy), default=None)

    def beneath(self, thing: Thing) -> list[Thing]:
        """The movable things that bear its weight, all the way down."""
        lower = [other for other in self.others(thing) if self.rests_on(thing, other)]
        return [*lower, *(deeper for other in lower for deeper in self.beneath(other))]

    def on_top_of(self, base: Thing) -> tuple[Thing, ...]:
        """What stands directly on a movable thing or a pad."""
        if base.kind is Kind.PAD:
            return tuple(other for other in self.others(base) if self.base_of(other) == base)
        return tuple(other for other in self._raised if other.id != base.id and self.rests_on(other, base))

    @cached_property
    def _raised(self) -> list[Thing]:
        return [thing for thing in self.things if thing.bottom >= _ON_THE_DESK]

    def container_of(self, thing: Thing) -> Thing | None:
        """The container that it lies in, also as part of a pile, but not while perched on the rim."""
        if thing.id == self.held or not thing.kind.is_movable:
            return None
        for container in self._containers:
            if container.distance_from(*thing.xy) < 0:
                is_sunk = thing.bottom < max(container.top - 0.002, container.floor + 0.001)
                if is_sunk or self.base_of(thing) is not None:
                    return container
        return None

    def with_container(self, thing: Thing) -> tuple[Thing, ...]:
        """A camera makes out what is in a container only while it makes out the container."""
        container = self.container_of(thing)
        return (thing,) if container is None else (thing, container)

    @cached_property
    def _containers(self) -> list[Thing]:
        return [thing for thing in self.things if thing.kind.is_container]

    def contents_of(self, container: Thing) -> tuple[Thing, ...]:
        return tuple(self._contents.get(container.id, ()))

    @cached_property
    def _contents(self) -> dict[str, list[Thing]]:
        contents: dict[str, list[Thing]] = {}
        for thing in self.things:
            if container := self.container_of(thing):
                contents.setdefault(container.id, []).append(thing)
        return contents

    def cover_of(self, thing: Thing) -> Thing | None:
        """The cover that stands over it."""
        for cover in self.covers:
            if hides(cover, thing) and cover.id not in (thing.id, self.held):
                return cover
        return None

    @property
    def covers(self) -> list[Thing]:
        return self._by_kind[Kind.COVER]

    def under(self, cover: Thing) -> tuple[Thing, ...]:
        return tuple(thing for thing in self.things if self.cover_of(thing) == cover)

    def is_on_desk(self, thing: Thing) -> bool:
        """Whether it lies on the desk itself. A pad is part of the desk."""
        return (
            thing.id != self.held
            and abs(thing.bottom) < TOUCHING
            and is_on_desk_top(*thing.xy)
            and self.container_of(thing) is None
        )

    def moved_since(self, earlier: Desk, slack: float = BYSTANDER_SLACK) -> tuple[Thing, ...]:
        """The things that have appeared, or have shifted by more than `slack` metres."""
        return tuple(
            thing
            for thing in self.things
            if thing.id not in earlier or math.dist(thing.position, earlier[thing.id].position) > slack
        )
