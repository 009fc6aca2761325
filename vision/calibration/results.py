"""What calibrating and checking come to. Plain data, so that the app can hold it without OpenCV."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum, auto

from vision.desk.camera import Calibration

GOOD, FAIR = 3.0, 6.0  # mm on the desk; the jaws forgive the first, and often the second
TILE = 36  # the side of the patch that a probe reads, in pixels of a picture 640 wide


class Grade(StrEnum):
    GOOD = auto()
    FAIR = auto()
    POOR = auto()


@dataclass(frozen=True)
class Accuracy:
    """Root mean squares over points that were left out of the fit in turn."""

    pixels: float
    millimetres: float  # along the desk
    worst: float  # mm

    @property
    def grade(self) -> Grade:
        if self.millimetres <= GOOD:
            return Grade.GOOD
        return Grade.FAIR if self.millimetres <= FAIR else Grade.POOR


@dataclass(frozen=True)
class Slip:
    """A click that disagrees with all the others, and was left out."""

    number: int
    pixels: float


@dataclass(frozen=True)
class Solution:
    calibration: Calibration
    accuracy: Accuracy
    slip: Slip | None = None


class Flaw(StrEnum):
    FEW_POINTS = auto()
    ONE_PLANE = auto()
    BUNCHED = auto()
    MIRRORED = auto()
    NO_FIT = auto()
    FEW_VIEWS = auto()
    UNTILTED = auto()
    LITTLE_SHEET = auto()


class DegenerateError(Exception):
    """The input cannot determine a camera."""

    def __init__(self, flaw: Flaw) -> None:
        super().__init__(flaw)
        self.flaw = flaw


@dataclass(frozen=True)
class Probe:
    """How brightness varies along one line through the picture, averaged across it."""

    x: int
    y: int
    angle: float  # rad
    profile: str  # signed bytes, in hexadecimal

    def __post_init__(self) -> None:
        if len(bytes.fromhex(self.profile)) != TILE:
            raise ValueError(f"A profile has {TILE} bytes.")


@dataclass(frozen=True)
class Signature:
    """Enough of the background to measure a shift by. No picture can be made from it."""

    probes: tuple[Probe, ...]


class Verdict(StrEnum):
    STILL = auto()
    MOVED = auto()
    STRANGE = auto()  # a background with plenty of texture is nowhere to be found
    UNSURE = auto()  # too little of the background shows, or has any texture


@dataclass(frozen=True)
class Steadiness:
    verdict: Verdict
    millimetres: float = 0.0  # by which things on the desk now seem displaced
