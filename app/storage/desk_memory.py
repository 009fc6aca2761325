"""What is remembered of the real desk from one run to the next."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from app.storage.database import Database
from app.storage.records import decode, encode
from robot.world.memory import Memory, from_json, to_json
from robot.world.recollection import Sense
from robot.world.sightings import Acquaintance
from robot.world.things import Thing

# What a camera has seen and what a person has laid out have no ids in common, so they are kept apart.
KEYS = {Sense.CAMERA: "memory.seen_desk", Sense.TOLD: "memory.laid_out_desk"}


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


def load(database: Database, sense: Sense) -> Kept:
    """Raises StorageError, also if a later version wrote it, and ValueError if it is damaged."""
    if (text := database.recall(KEYS[sense])) is None:
        return Kept(Memory())
    stored = decode(_Stored, text)
    memory = from_json(stored.memory)
    if {each.id for each in memory} != {each.id for each in stored.things}:
        raise ValueError("its beliefs and its things do not match")
    return Kept(memory, stored.things, stored.acquaintances)


def save(database: Database, sense: Sense, kept: Kept) -> None:
    """Raises StorageError."""
    database.remember(KEYS[sense], encode(_Stored(1, to_json(kept.memory), kept.things, kept.acquaintances)))
