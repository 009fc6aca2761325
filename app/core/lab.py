"""The desk lab: choosing, editing, saving and going back to simulated desks."""

from __future__ import annotations

import asyncio
import itertools
import json
import math
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from app.core.companion import Companion
from app.core.trace import Phase, Trace
from app.storage.files import write_atomically
from robot.phrase import Phrase
from robot.world.desk import ARM_FOOT, Desk
from robot.world.scene import SceneError, dump_scene, load_scene, parse_scene
from robot.world.scene_fields import Relation
from robot.world.things import Kind, Point, Thing

LARGEST_SEED = 2**31 - 1
_SHORT_SEEDS = 100_000  # a rolled seed is easy to note down and pass on
_UNMOVED = 0.0002  # m; a form rounds positions by less than this
_UNTURNED = 0.1  # degrees
_ROOM = 0.02  # m around a suggested spot
_SPOTS = [(x / 100, y / 100) for x in range(6, 30, 2) for y in range(-22, 23, 2)]
_EASIEST_SPOT = (0.22, 0.0)
USUAL_SIZES: dict[Kind, Point] = {
    Kind.CUBE: (0.025, 0.025, 0.025),
    Kind.BLOCK: (0.045, 0.025, 0.025),
    Kind.CYLINDER: (0.025, 0.025, 0.035),
    Kind.BALL: (0.028, 0.028, 0.028),
    Kind.COVER: (0.055, 0.055, 0.035),
    Kind.BOX: (0.11, 0.11, 0.03),
    Kind.BOWL: (0.11, 0.11, 0.03),
    Kind.TRAY: (0.12, 0.1, 0.012),
    Kind.PAD: (0.06, 0.06, 0.001),
}

Fields = dict[str, Any]  # one object of a scene file


@dataclass(frozen=True)
class Blueprint:
    """What can be edited of a thing. Lengths are metres."""

    kind: Kind
    color: str
    size: Point
    xy: tuple[float, float]
    yaw_deg: float = 0.0
    names: tuple[str, ...] = ()
    mass: float | None = None  # kg; None follows from the size
    fragile: bool = False
    hazard: bool = False

    @classmethod
    def of(cls, thing: Thing) -> Blueprint:
        size = thing.size if thing.kind.is_round else thing.extents
        yaw = math.degrees(thing.yaw)
        return cls(
            thing.kind, thing.color, size, thing.xy, yaw, thing.names, thing.mass, thing.fragile, thing.hazard
        )

    def has_moved_from(self, earlier: Blueprint) -> bool:
        return math.dist(self.xy, earlier.xy) > _UNMOVED or abs(self.yaw_deg - earlier.yaw_deg) > _UNTURNED

    def as_fields(self) -> Fields:
        return {
            "kind": self.kind.value,
            "color": self.color,
            "size": list(self.size),
            "position": list(self.xy),
            "yaw_deg": self.yaw_deg,
            "names": list(self.names),
            "mass": self.mass,
            "fragile": self.fragile,
            "hazard": self.hazard,
        }


def suggested(things: Sequence[Thing], kind: Kind, color: str) -> Blueprint:
    """A new thing of the usual size, on a free spot in easy reach if there is one."""
    thing = Thing("new", kind, color, USUAL_SIZES[kind], (0.0, 0.0, 0.0))
    spots = sorted(_SPOTS, key=lambda spot: math.dist(spot, _EASIEST_SPOT))
    taken = [(other.xy, other.radius + thing.radius + _ROOM) for other in (ARM_FOOT, *things)]
    free = (spot for spot in spots if all(math.dist(spot, centre) > reach for centre, reach in taken))
    return Blueprint(kind, color, thing.size, next(free, _EASIEST_SPOT))


def with_added(things: Sequence[Thing], blueprint: Blueprint) -> tuple[Thing, ...]:
    """The new thing comes last. Like the other edits, this raises SceneError if the desk could not exist."""
    taken, stem = {thing.id.casefold() for thing in things}, f"{blueprint.color}_{blueprint.kind}"
    ids = itertools.chain([stem], (f"{stem}_{number}" for number in itertools.count(2)))
    added = {"id": next(each for each in ids if each not in taken), **blueprint.as_fields()}
    return parse_scene({"objects": [*_objects(things).values(), added]})


def with_changed(things: Sequence[Thing], thing_id: str, blueprint: Blueprint) -> tuple[Thing, ...]:
    """What is on, in or under the thing moves with it."""
    objects = _objects(things)
    fields = objects[thing_id]
    dx, dy = (new - old for new, old in zip(blueprint.xy, fields["position"], strict=True))
    if math.hypot(dx, dy) > _UNMOVED or not blueprint.kind.is_movable:
        _take_relation(fields)
    for guest in _all_guests(objects, thing_id):
        guest["position"] = [guest["position"][0] + dx, guest["position"][1] + dy]
    if blueprint.kind is not Kind.CYLINDER:
        fields.pop("lying", None)
    fields.update(blueprint.as_fields())
    return parse_scene({"objects": list(objects.values())})


def without(things: Sequence[Thing], thing_id: str) -> tuple[Thing, ...]:
    """What rested on the thing takes its place."""
    objects = _objects(things)
    relation = _take_relation(objects.pop(thing_id))
    for guest in _guests(objects, thing_id):
        _take_relation(guest)
        guest.update(relation)
    return parse_scene({"objects": list(objects.values())})


def _objects(things: Sequence[Thing]) -> dict[str, Fields]:
    try:
        scene = dump_scene(things)
    except SceneError as error:
        raise SceneError(Phrase("scene.unsettled", problem=error.reason.values["problem"])) from error
    return {fields["id"]: fields for fields in json.loads(scene)["objects"]}


def _take_relation(fields: Fields) -> Fields:
    return {relation.value: fields.pop(relation) for relation in Relation if relation in fields}


def _guests(objects: dict[str, Fields], host: str) -> list[Fields]:
    return [fields for fields in objects.values() if any(fields.get(each) == host for each in Relation)]


def _all_guests(objects: dict[str, Fields], host: str) -> Iterator[Fields]:
    for guest in _guests(objects, host):
        yield guest
        yield from _all_guests(objects, guest["id"])


def roll_seed() -> int:
    return random.randrange(_SHORT_SEEDS)


def newest_with_steps(traces: Sequence[Trace]) -> Trace | None:
    """Of traces that come newest first, the one that "the same sentence again" means."""
    return next((trace for trace in traces if trace.counts()[Phase.STEP]), None)


@dataclass(frozen=True)
class Setup:
    """A desk as it was laid out, which is where things are put back to."""

    source: str | None  # a preset's name or a file's path; None for the desk of a replayed task
    things: tuple[Thing, ...]
    seed: int = 0  # of a random desk
    is_edited: bool = False


@dataclass(frozen=True)
class Snapshot:
    desk: Desk
    setup: Setup


class Lab:
    """Whatever changes the desk also ends every task. `on_change` is called after each change."""

    def __init__(self, companion: Companion, setup: Setup, on_change: Callable[[], None]) -> None:
        self.setup = setup
        self.snapshot: Snapshot | None = None
        self._companion, self._on_change = companion, on_change
        self._one_at_a_time = asyncio.Lock()  # or the second of two quick edits would undo the first

    async def open(self, source: str, seed: int = 0) -> None:
        """Raises SceneError."""
        async with self._one_at_a_time:
            things = await asyncio.to_thread(load_scene, source, seed=seed)
            await self._lay_out(Setup(source, things, seed))

    def note_laid_out(self, setup: Setup) -> None:
        """A gateway has put this on the desk."""
        self.setup = setup
        self._on_change()

    async def save(self, path: Path) -> None:
        """Write the desk as it is now. Raises SceneError."""
        scene = await asyncio.to_thread(dump_scene, self._companion.desk.things)
        try:
            await asyncio.to_thread(write_atomically, path, scene.encode())
        except OSError as error:
            raise SceneError(Phrase("scene.unwritable", file=path, cause=error.strerror)) from error

    async def put_back(self) -> None:
        async with self._one_at_a_time:
            await self._lay_out(self.setup)

    def take_snapshot(self) -> None:
        self.snapshot = Snapshot(self._companion.desk, self.setup)
        self._on_change()

    async def restore(self) -> None:
        """Go back to the snapshot, the arm's pose and grip included."""
        async with self._one_at_a_time:
            if self.snapshot is not None:
                await self._lay_out(self.snapshot.setup, self.snapshot.desk)

    async def add(self, blueprint: Blueprint) -> None:
        """Raises SceneError, as `change` and `remove` do, and then leaves the desk as it was."""
        async with self._one_at_a_time:
            await self._edit(lambda things: with_added(things, blueprint))
            self._companion.select(self.setup.things[-1].id)

    async def change(self, thing_id: str, blueprint: Blueprint) -> None:
        async with self._one_at_a_time:
            if thing_id in self._companion.desk:
                await self._edit(lambda things: with_changed(things, thing_id, blueprint))
                self._companion.select(thing_id)

    async def remove(self, thing_id: str) -> None:
        async with self._one_at_a_time:
            if thing_id in self._companion.desk:
                await self._edit(lambda things: without(things, thing_id))

    async def replay(self, trace: Trace) -> None:
        if _inventory(trace.desk.things) != _inventory(self.setup.things):
            self.setup = Setup(None, trace.desk.things)
            self._on_change()
        await self._companion.replay(trace)

    async def _edit(self, edit: Callable[[Sequence[Thing]], tuple[Thing, ...]]) -> None:
        things = await asyncio.to_thread(edit, self._companion.desk.things)
        await self._lay_out(replace(self.setup, things=things, is_edited=True))

    async def _lay_out(self, setup: Setup, desk: Desk | None = None) -> None:
        await self._companion.set_desk(desk or setup.things)
        self.setup = setup
        self._on_change()


def _inventory(things: Sequence[Thing]) -> set[tuple[object, ...]]:
    return {(thing.id, thing.kind, thing.color, thing.size) for thing in things}
