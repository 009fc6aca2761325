"""What goes into the memory of a desk that is known by sight, and what comes out of it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from enum import Enum, StrEnum, auto
from typing import Any

from robot.world.things import COLORS, Kind, Point, Thing

SIZE_LIMITS = (0.001, 0.4)  # m


@dataclass(frozen=True)
class Sighting:
    thing: Thing  # with no id, names or flags
    is_clear: bool = True  # else it was partly hidden, and its size and place are guesses


class Exposure(Enum):
    """How much of a known thing a picture could show, if it is where it is believed to be."""

    WHOLE = auto()
    PART = auto()  # enough to be found, but not to be measured
    BESIDE_ARM = auto()  # the arm spoils the picture of it, but it has been found like that
    BEHIND_ARM = auto()
    HIDDEN = auto()

    @property
    def is_obscured(self) -> bool:
        return self not in (Exposure.WHOLE, Exposure.PART)


@dataclass(frozen=True)
class Sight:
    """All that one picture tells."""

    sightings: tuple[Sighting, ...]
    eye: Point  # where it was taken from
    exposure_of: Callable[[Thing], Exposure]
    is_steady: bool = True  # the arm stood still while it was taken
    has_arm_moved: bool = False  # since the picture before, and so may have uncovered something


class Happening(StrEnum):
    APPEARED = "appeared"
    GONE = "gone"
    MOVED = "moved"


@dataclass(frozen=True)
class Change:
    what: Happening
    thing: Thing  # as it is now, or as it was last known
    by_arm: bool = False


@dataclass(frozen=True)
class Correction:
    """What the user knows better than the camera. None leaves a field to the camera. Raises ValueError."""

    names: tuple[str, ...] | None = None
    color: str | None = None
    kind: Kind | None = None
    size: Point | None = None
    fragile: bool | None = None

    def __post_init__(self) -> None:
        if self.color is not None and self.color not in COLORS:
            raise ValueError(f"{self.color!r} is not a colour. Choose from {', '.join(COLORS)}.")
        least, most = SIZE_LIMITS
        if self.size is not None and not all(least <= extent <= most for extent in self.size):
            raise ValueError(f"{self.size} is not a size: each extent is from {least} to {most} m.")

    def after(self, earlier: Correction) -> Correction:
        return replace(earlier, **self._given())

    def applied_to(self, thing: Thing) -> Thing:
        """Its underside stays where it was."""
        return replace(thing, **self._given()).standing_at(*thing.xy, thing.bottom)

    def _given(self) -> dict[str, Any]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: value for name, value in values.items() if value is not None}


@dataclass(frozen=True)
class Acquaintance:
    """A thing as it was last known, and what it takes to know it again."""

    thing: Thing
    as_seen: Thing
    correction: Correction
