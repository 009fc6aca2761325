"""What sets a desk as it is known apart from the desk as it is."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum, auto


class Sense(StrEnum):
    """How the desk is observed."""

    DIRECT = auto()  # the simulation's own state, less what is covered
    CAMERA = auto()
    TOLD = auto()  # not at all: a person has laid it out


class Basis(StrEnum):
    """Why a thing is believed to be where it is."""

    IN_SIGHT = auto()
    SEEN = auto()  # until a cover came over it
    INFERRED = auto()  # its cover has been slid since
    TOLD = auto()
    MISSING = auto()


@dataclass(frozen=True)
class Recollection:
    """Ages are seconds, by id. The default hides nothing and recalls nothing."""

    sense: Sense = Sense.DIRECT
    last_seen: dict[str, float] = field(default_factory=dict)  # of what is covered or missing
    inferred: tuple[str, ...] = ()
    looked_under: dict[str, float] = field(default_factory=dict)  # of covers
    unopened: tuple[str, ...] = ()  # covers that may hide anything
