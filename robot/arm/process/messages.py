"""What the app and its control process say to each other, pickled over a private pair of pipes."""

from __future__ import annotations

import pickle
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, TYPE_CHECKING, Any

from robot.arm.hardware.status import ArmStatus
from robot.arm.motion import Motion
from robot.arm.samples import Sample
from robot.phrase import Phrase
from robot.safety.guard import Halt
from robot.world.desk import Desk, Joints
from robot.world.things import Thing

if TYPE_CHECKING:
    from robot.arm.hardware.calibration import Connection


@dataclass(frozen=True)
class Setup:
    """The first message."""

    desk: Desk
    connection: Connection | None = None  # to a real arm


@dataclass(frozen=True)
class Engage:
    """From now on the app must keep sending pulses."""

    speed: float  # rad/s
    wants_samples: bool = False


@dataclass(frozen=True)
class Disengage:
    pass


@dataclass(frozen=True)
class Pulse:
    pass


@dataclass(frozen=True)
class Play:
    motion: Motion
    source: str
    may_batch_samples: bool = False


@dataclass(frozen=True)
class Steer:
    goal: Joints
    source: str


@dataclass(frozen=True)
class Brake:
    pass


@dataclass(frozen=True)
class Stop:
    pass


@dataclass(frozen=True)
class Reset:
    pass


@dataclass(frozen=True)
class Relocate:
    things: tuple[Thing, ...]


@dataclass(frozen=True)
class LayOut:
    """All that is on a real arm's desk."""

    things: tuple[Thing, ...]


@dataclass(frozen=True)
class SetTorque:
    is_on: bool


Order = Engage | Disengage | Pulse | Play | Steer | Brake | Stop | Reset | Relocate | LayOut | SetTorque


@dataclass(frozen=True)
class Report:
    orders_taken: int  # how many orders had been acted on when this was made
    made_at: float  # s on the system's monotonic clock
    desk: Desk
    halt: Halt | None
    is_moving: bool
    is_at_rest: bool
    status: ArmStatus | None  # of a real arm
    problem: Phrase | None  # why its torque was last not switched, or else why it cannot be reached
    samples: tuple[Sample, ...] = ()  # of every tick since the last that were sent


def send(pipe: IO[bytes], message: Setup | Order | Report) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def receive(pipe: IO[bytes]) -> Iterator[Any]:
    """Messages, until the other end is gone. It may have died in the middle of one."""
    while True:
        try:
            yield pickle.load(pipe)
        except (EOFError, OSError, pickle.UnpicklingError):
            return
