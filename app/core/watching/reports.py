"""What watching tells a front end about itself."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto

from vision.reading.lines import Line


class Status(StrEnum):
    """Of one eye. Pictures are taken only while it is STARTING or WATCHING."""

    OFF = auto()
    ABSENT = auto()  # there is no such eye here
    PAUSED = auto()
    NO_RULE = auto()
    WINDOW_MODE = auto()  # it waits for a floating mode
    NO_VISION_MODEL = auto()  # which every rule needs
    RUN_ELSEWHERE = auto()
    CONDITIONS = auto()  # those of every rule hold it back
    BLIND = auto()  # the lookout's `trouble` says why
    STARTING = auto()
    WATCHING = auto()


@dataclass(frozen=True)
class Trial:
    """Of one rule on one picture."""

    is_there: bool  # what the rule names
    lines: Sequence[Line]  # all that were read in its area
    hits: Sequence[Line]  # those with a keyword and no veto
