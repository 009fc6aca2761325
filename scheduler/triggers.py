"""What makes a duty due. Each trigger is plain data, checked when it is made, with a `type` tag for JSON."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from enum import StrEnum, auto
from functools import lru_cache
from typing import Literal

from cronsim import CronSim, CronSimError

SHORTEST_PERIOD = 1.0  # s
LONGEST_WAIT = 366 * 86400.0  # s
RULE_COOLDOWN = 30.0  # s; what a new rule on the screen or the camera starts with


class DutyError(ValueError):
    """A duty or an item that cannot be made as given. `key` names the sentence that says why."""

    def __init__(self, key: str, /, **values: object) -> None:
        super().__init__(key, values)
        self.key, self.values = key, values


@dataclass(frozen=True)
class Every:
    """Counts real seconds, so a change of the clocks does not stretch it."""

    seconds: float
    type: Literal["every"] = "every"

    def __post_init__(self) -> None:
        if not SHORTEST_PERIOD <= self.seconds <= LONGEST_WAIT:
            raise DutyError("duty.invalid.period")

    def next_after(self, moment: datetime, previous: datetime | None = None) -> datetime:
        """Stays in step with the `previous` time that it was due, however late that ran."""
        previous = previous or moment
        period = timedelta(seconds=self.seconds)
        return previous + period * (max((moment - previous) // period, 0) + 1)


@dataclass(frozen=True)
class Once:
    at: datetime
    type: Literal["once"] = "once"

    def __post_init__(self) -> None:
        if self.at.tzinfo is None:
            raise DutyError("duty.invalid.zone")
        object.__setattr__(self, "at", self.at.astimezone(UTC))


@lru_cache(maxsize=4096)  # every stored duty is checked again whenever another process has written
def _is_cron(expression: str) -> bool:
    try:
        return len(expression.split()) == 5 and bool(next(CronSim(expression, datetime(2000, 1, 1))))
    except (CronSimError, StopIteration, ValueError):
        return False


@dataclass(frozen=True)
class Cron:
    """Five fields, in local time. A time that daylight saving skips or repeats runs once."""

    expression: str
    type: Literal["cron"] = "cron"

    def __post_init__(self) -> None:
        if not _is_cron(self.expression):
            raise DutyError("duty.invalid.cron", expression=self.expression)

    @property
    def names_a_time_of_day(self) -> bool:
        """As "0 18 * * 1-5" does, and "*/10 * * * *" does not."""
        return all(part.isdigit() for field in self.expression.split()[:2] for part in field.split(","))

    def next_after(self, moment: datetime, zone: tzinfo) -> datetime:
        times = (each.astimezone(UTC) for each in CronSim(self.expression, moment.astimezone(zone)))
        return next(each for each in times if each > moment)  # in a repeated hour, the first may be past


@dataclass(frozen=True)
class OnEvent:
    """Due `delay` seconds after the last such event, unless the other one comes first."""

    event: str
    delay: float = 0.0
    cancelled_by: str | None = None
    type: Literal["event"] = "event"

    def __post_init__(self) -> None:
        if not 0 <= self.delay <= LONGEST_WAIT:
            raise DutyError("duty.invalid.period")


@dataclass(frozen=True)
class FileChange:
    """The file is written, made or removed. For a folder, an entry is added, removed or renamed."""

    path: str  # absolute
    type: Literal["file"] = "file"

    def __post_init__(self) -> None:
        if not self.path.strip() or "\0" in self.path:
            raise DutyError("duty.invalid.path")


@dataclass(frozen=True)
class ProcessEnd:
    """A process id ends once. A name ends each time that the last process of that name does."""

    process: int | str
    type: Literal["process"] = "process"

    def __post_init__(self) -> None:
        is_sound = 0 < self.process < 2**31 if isinstance(self.process, int) else self.process.strip()
        if not is_sound:
            raise DutyError("duty.invalid.process")


class Eye(StrEnum):
    SCREEN = auto()
    CAMERA = auto()


@dataclass(frozen=True)
class OnSight:
    """Text appears, or something that a vision model judges to fit the description."""

    keywords: tuple[str, ...] = ()
    needs_all: bool = False  # of the keywords; else any one
    vetoes: tuple[str, ...] = ()
    description: str = ""
    area: tuple[int, int, int, int] | None = None  # left, top, width and height, in the picture's pixels
    on_disappear: bool = False
    eye: Eye = Eye.SCREEN
    type: Literal["sight"] = "sight"

    def __post_init__(self) -> None:
        has_blank = not all(word.strip() for word in (*self.keywords, *self.vetoes))
        if has_blank or not (self.keywords or self.description.strip()):
            raise DutyError("duty.invalid.nothing_to_see")
        if self.area is not None and (min(self.area[:2]) < 0 or min(self.area[2:]) <= 0):
            raise DutyError("duty.invalid.area")


class Change(StrEnum):
    APPEARS = auto()
    GOES = auto()
    MOVES = auto()  # by any hand but the arm's
    HOLDS = auto()  # a statement comes true, or true of one more thing


@dataclass(frozen=True)
class DeskEvent:
    change: Change
    words: str = ""  # the things, such as "a red cube", or empty for any; for HOLDS, the statement
    type: Literal["desk"] = "desk"

    def __post_init__(self) -> None:
        if self.change is Change.HOLDS and not self.words.strip():
            raise DutyError("duty.invalid.nothing_to_see")


Observed = OnSight | DeskEvent  # the application looks out for these
Trigger = Every | Once | Cron | OnEvent | FileChange | ProcessEnd | Observed
