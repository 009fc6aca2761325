"""One run of the arm, as it is read back: a summary, and one row for each tick of the control loop.

Row `t` holds what was measured at the start of a tick, and the targets that were sent in that tick.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from robot.world.desk import Desk, Joints
from robot.world.things import Thing

VERSION = 1
RATE = 50  # Hz
UNITS = {"joints": "rad", "position": "m", "orientation": "quaternion wxyz", "calibration": "servo ticks"}
FRONT, WRIST = "front", "wrist"  # the cameras
NOTHING = -1  # in `Track.held`

Floats = NDArray[np.float32]


class Outcome(StrEnum):
    DONE = "done"
    PARTIAL = "partial"
    FAILED = "failed"
    CANCELLED = "cancelled"  # by the user, Stop included
    DISPLACED = "displaced"  # something else moved the arm; what the task did later is another episode
    CUT_SHORT = "cut_short"  # the recording ended early: a crash, or a disk that failed


class Source(StrEnum):
    """The origins of an episode, besides those that a command may have."""

    DUTY = "duty"
    TELEOPERATION = "teleoperation"
    REPLAY = "replay"
    DO = "do"
    COLLECT = "collect"


class EventKind(StrEnum):
    HALT = "halt"
    APPROVAL = "approval"
    REFUSAL = "refusal"
    SETBACK = "setback"
    WAIT = "wait"  # time was left out here, while the arm stood still


@dataclass(frozen=True)
class Event:
    tick: int  # the first row after it
    kind: EventKind
    code: str = ""  # for programs, such as a halt's cause
    text: str = ""  # in the language of the sentence


@dataclass(frozen=True)
class Span:
    """One use of a skill."""

    skill: str
    label: str  # in the language of the sentence
    start: int
    end: int  # exclusive
    thing: str | None = None
    went_well: bool = False
    is_learned: bool = False


@dataclass(frozen=True)
class ServoRange:
    """A joint's calibration, with the fields of `JointCalibration` and of LeRobot's files."""

    id: int
    drive_mode: int
    homing_offset: int
    range_min: int
    range_max: int


@dataclass(frozen=True, kw_only=True)
class Summary:
    """All but the rows."""

    version: int = VERSION
    id: str  # its folder's name; ids sort by age
    sentence: str
    origin: str
    started_at: datetime
    is_simulated: bool
    by_camera: bool = False
    joint_names: tuple[str, ...]
    rate: int = RATE
    units: Mapping[str, str] = field(default_factory=UNITS.copy)
    calibration: tuple[ServoRange, ...] | None = None  # of a real arm, in the order of `joint_names`
    outcome: Outcome = Outcome.CUT_SHORT
    reply: str = ""
    ticks: int = 0
    skills: tuple[Span, ...] = ()
    events: tuple[Event, ...] = ()
    cameras: tuple[str, ...] = ()  # those of which there is video

    @property
    def seconds(self) -> float:
        return self.ticks / self.rate

    @property
    def is_success(self) -> bool:
        return self.outcome is Outcome.DONE


@dataclass(frozen=True, eq=False)
class Track:
    """Where the things were at each tick."""

    things: tuple[Thing, ...]  # as last described
    poses: Floats  # ticks, things, (x, y, z, w, i, j, k); NaN while a thing was not there
    held: NDArray[np.int32]  # an index into `things` for each tick, or NOTHING

    def desk_at(self, tick: int, joints: Joints, targets: Joints) -> Desk:
        things = [
            replace(thing, position=(x, y, z), orientation=(w, i, j, k))
            for thing, (x, y, z, w, i, j, k) in zip(self.things, self.poses[tick].tolist(), strict=True)
            if not np.isnan(x)
        ]
        held = int(self.held[tick])
        return Desk(tuple(things), joints, targets, None if held == NOTHING else self.things[held].id)


@dataclass(frozen=True, eq=False)
class Episode:
    summary: Summary
    folder: Path
    state: Floats  # ticks, joints: as measured
    action: Floats  # ticks, joints: as commanded
    observed: Track  # what the task went by
    truth: Track | None  # of a simulated desk; it is `observed` itself unless the task went by a camera

    def desk_at(self, tick: int) -> Desk:
        """To draw: as it truly was if it was simulated, and otherwise as it was believed to be."""
        joints, targets = tuple(self.state[tick].tolist()), tuple(self.action[tick].tolist())
        return (self.truth or self.observed).desk_at(tick, joints, targets)


@dataclass(frozen=True)
class Picture:
    """One frame of a real camera."""

    tick: int  # the row that it belongs to; it stands until the next picture's
    jpeg: bytes
