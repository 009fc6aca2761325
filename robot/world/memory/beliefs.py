"""The records that a memory takes in and holds.

A place is simply a thing that others are in, on or under. Times are in the caller's unit: seconds on the
desk, steps in a game.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum, auto

Position = tuple[float, float, float]


class Relation(StrEnum):
    IN = auto()
    ON = auto()
    UNDER = auto()


@dataclass(frozen=True)
class Where:
    relation: Relation
    place: str  # an id


@dataclass(frozen=True)
class Seen:
    """One thing in an observation."""

    id: str
    kind: str
    where: Where | None = None  # None: it stands by itself, on the desk or in the room
    color: str = ""
    position: Position | None = None
    states: frozenset[str] | None = None  # such as "open" or "hot"; None if they could not be told


@dataclass(frozen=True)
class Belief:
    id: str
    kind: str
    last_seen: float
    where: Where | None = None
    color: str = ""
    position: Position | None = None
    states: frozenset[str] = frozenset()
    is_missing: bool = False  # it is no longer at `where` and `position`, and has not been seen since
    visited: float | None = None  # when all that it holds or hides was last seen
    names: tuple[str, ...] = ()  # taught by the user


@dataclass(frozen=True)
class Action:
    """Something that was done or tried, with its effects on `thing`. A failed one has none."""

    verb: str
    thing: str  # an id
    at: float
    takes: bool = False  # it is now in the hand
    puts: bool = False  # it is now out of the hand, at `where` and `position`
    where: Where | None = None
    position: Position | None = None
    gains: frozenset[str] = frozenset()  # states
    loses: frozenset[str] = frozenset()
    has_failed: bool = False


@dataclass(frozen=True)
class Contradiction:
    """A thing was not where it was believed to be."""

    believed: Belief
    corrected: Belief
