"""What is remembered of the real desk from one run to the next."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from app.storage.database import Database
from app.storage.records import decode, encode
from robot.world.memory import Memory, from_json, to_json
from robot.world.sightings import Acquaintance
from robot.world.things import Thing

KEY = "memory.real_desk"


@dataclass(frozen=True)
class Kept:
    memory: Memory
    things: tuple[Thing, ...] = ()  # as they were last known
    acquaintances: tuple[Acquaintance, ...] = ()  # for a camera to know them again


@dataclass(frozen=True)
class _Stored:
    version: Literal[1]
    memory: str  # in the memory's own format
    things: tuple[Thing, ...]
    acquaintances: tuple[Acquaintance, ...]


def load(database: Database) -> Kept:
    """Raises StorageError, and ValueError if it is damaged or a later version wrote it."""
    if (text := database.recall(KEY)) is None:
        return Kept(Memory())
    stored = decode(_Stored, text)
    memory = from_json(stored.memory)
    if {each.id for each in memory} != {each.id for each in stored.things}:
        raise ValueError("its beliefs and its things do not match")
    return Kept(memory, stored.things, stored.acquaintances)


def save(database: Database, kept: Kept) -> None:
    """Raises StorageError."""
    database.remember(KEY, encode(_Stored(1, to_json(kept.memory), kept.things, kept.acquaintances)))
