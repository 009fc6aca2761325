"""The memory of the desk, as the Companion keeps it and a panel shows it. It is `companion.memory`."""

from __future__ import annotations

import asyncio
import logging
from dataclasses import dataclass, replace

from app.core.bulletin import Bulletin
from app.core.clock import Clock
from app.core.events import Event, Notice, TraceRecorded
from app.core.wording import Wording
from app.perception.eyes import Eyes
from app.storage import desk_memory
from app.storage.database import Database, StorageError
from app.storage.desk_memory import Kept
from robot.world.memory import Memory, Relation
from robot.world.recollection import Basis, Sense
from robot.world.sightings import Acquaintance, Correction
from robot.world.things import Thing

log = logging.getLogger(__name__)

SAVE_DELAY = 2.0  # s, in which more may change


@dataclass(frozen=True)
class Entry:
    """One row of the tree."""

    thing: Thing
    depth: int
    relation: Relation | None  # to the row above it in the tree
    basis: Basis
    age: float  # s since it was last seen
    names: tuple[str, ...]  # those that were taught
    is_unopened: bool  # a cover that has never been lifted


class Remembering:
    """A simulated desk is forgotten with the desk. The real one is stored, if there is a database."""

    def __init__(self, eyes: Eyes, database: Database | None, bulletin: Bulletin, clock: Clock) -> None:
        self._eyes, self._awareness = eyes, eyes.arm.awareness
        self._database, self._bulletin, self._clock = database, bulletin, clock
        self._kept: dict[Sense, Kept] = {}  # each is read when it is first needed
        self._unreadable: set[Sense] = set()  # these are left as they are
        self._real: Sense | None = None  # how the real desk is known; None while it is simulated
        self._saving: asyncio.Task[None] | None = None
        self._awareness.on_news = self._save_soon
        self._awareness.on_other_sense = self._turn_to
        eyes.on_correction = self._save
        eyes.acquainted = lambda: self._load(Sense.CAMERA).acquaintances
        bulletin.subscribe(self._on_event)

    def entries(self) -> list[Entry]:
        unopened = self._eyes.arm.desk.recollection.unopened
        awareness, now = self._awareness, self._clock.now().timestamp()
        memory, things = awareness.memory, awareness.things
        return [
            Entry(
                things[belief.id],
                depth,
                belief.where.relation if belief.where and depth else None,
                awareness.basis_of(belief.id),
                now - belief.last_seen,
                belief.names,
                belief.id in unopened,
            )
            for depth, belief in memory.tree()
        ]

    def forget(self, thing_id: str) -> None:
        """Its place and its taught names. What the camera page says of it stays, such as a fragile mark."""
        self._awareness.forget(thing_id)
        self._eyes.arm.on_change()

    def forget_name(self, name: str) -> None:
        self._awareness.unteach(name)
        self._eyes.arm.on_change()

    def follow_arm(self) -> None:
        """Another arm has another desk."""
        self._turn_to(Sense.CAMERA if self._eyes.by_camera else Sense.TOLD)

    def _turn_to(self, sense: Sense) -> None:
        real = None if self._eyes.arm.is_simulated else sense
        if real is not self._real:
            self._save()
            self._real, kept = real, Kept(Memory()) if real is None else self._load(real)
            self._awareness.start_afresh(kept.memory, kept.things)

    def close(self) -> None:
        self._save()
        self._database = None

    def _on_event(self, event: Event) -> None:
        if isinstance(event, TraceRecorded):
            self._save()

    def _save_soon(self) -> None:
        if self._real is not None and self._database is not None and self._saving is None:
            self._saving = asyncio.create_task(self._save_later())

    async def _save_later(self) -> None:
        await self._clock.sleep(SAVE_DELAY)
        self._saving = None
        if not self._eyes.is_arm_busy():  # a slow disk would halt it, and the task's end saves anyway
            self._save()

    def _load(self, sense: Sense) -> Kept:
        if sense not in self._kept:
            self._kept[sense] = Kept(Memory())
            try:
                if self._database is not None:
                    self._kept[sense] = desk_memory.load(self._database, sense)
            except (StorageError, ValueError) as error:
                log.error("The memory of the real desk cannot be read: %s", error)
                self._unreadable.add(sense)
                self._bulletin.publish(Notice(Wording(self._bulletin.language).text("memory.unreadable")))
        return self._kept[sense]

    def _save(self) -> None:
        if self._saving is not None:
            self._saving.cancel()
            self._saving = None
        changed: dict[Sense, Kept] = {}
        if self._real is not None:
            things, memory = self._awareness.as_observed, self._awareness.memory
            changed[self._real] = replace(self._load(self._real), memory=memory, things=things)
        if (acquaintances := self._eyes.acquaintances) is not None:
            kept = changed.get(Sense.CAMERA) or self._load(Sense.CAMERA)
            worth_keeping = tuple(each for each in acquaintances if _matters(each, kept.memory))
            changed[Sense.CAMERA] = replace(kept, acquaintances=worth_keeping)
        self._kept |= changed
        for sense in changed.keys() - self._unreadable:
            if self._database is not None:
                with self._bulletin.reporting_storage_errors():
                    desk_memory.save(self._database, sense, changed[sense])


def _matters(known: Acquaintance, memory: Memory) -> bool:
    """Whether anything would be lost if it were taken for a stranger."""
    name = known.thing.id
    if known.correction != Correction():
        return True
    if name not in memory:
        return False
    belief = memory[name]
    is_covered = belief.where is not None and belief.where.relation is Relation.UNDER
    return bool(belief.names or is_covered or belief.visited is not None or memory.contents(name))
