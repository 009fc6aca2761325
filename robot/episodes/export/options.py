"""What an export can be asked for, and how it says no."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from robot.arm.hardware.units import Unit
from robot.phrase import PhraseError

USUAL_RATE = 30  # frames a second, as LeRobot records; it merges only data sets of one rate
USUAL_WIDTH = 320  # px


class Arm(StrEnum):
    ANY = "any"
    REAL = "real"
    SIMULATED = "simulated"


@dataclass(frozen=True, kw_only=True)
class Options:
    ids: tuple[str, ...] = ()  # or their beginnings or ends; none means all
    starred_only: bool = False
    successes_only: bool = False
    arm: Arm = Arm.ANY
    by_skill: bool = False
    video: bool = True
    width: int = USUAL_WIDTH  # H.264 needs both sides to be even
    height: int | None = None  # without one, each camera keeps its shape
    rate: int = USUAL_RATE
    unit: Unit = Unit.DEGREES
    overwrite: bool = False


class ExportError(PhraseError):
    """Nothing was written."""


class BadRequestError(ExportError):
    """The folder or an id cannot be used."""


class OccupiedError(BadRequestError):
    """The folder holds a data set, which `overwrite` would replace."""
