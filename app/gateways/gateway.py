"""What every gateway has in common."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from robot.phrase import Phrase


class Health(StrEnum):
    OFF = "off"
    STARTING = "starting"
    UP = "up"
    DOWN = "down"


@dataclass(frozen=True)
class Standing:
    health: Health
    detail: Phrase | None = None  # where it listens, or why it is down and what to do


Report = Callable[[Standing], None]  # call it on the Companion's loop


class Gateway(Protocol):
    """Made as `Kind(companion, its settings, report)`. A change of settings closes it and makes another."""

    async def start(self) -> None:
        """Returns soon and raises nothing: trouble is reported, and tried again where that makes sense."""

    async def close(self) -> None: ...
