"""What the app and its control process say to each other, pickled over a private pair of pipes."""

from __future__ import annotations

import pickle
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any

from robot.arm.motion import Motion
from robot.safety.guard import Halt
from robot.world.desk import Desk
from robot.world.things import Thing


@dataclass(frozen=True)
class Engage:
    """From now on the app must keep sending pulses."""

    speed: float  # rad/s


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


@dataclass(frozen=True)
class Brake:
    pass


@dataclass(frozen=True)
class Stop:
    halt: Halt


@dataclass(frozen=True)
class Reset:
    pass


@dataclass(frozen=True)
class Relocate:
    things: tuple[Thing, ...]


Order = Engage | Disengage | Pulse | Play | Brake | Stop | Reset | Relocate


@dataclass(frozen=True)
class Report:
    orders_taken: int  # how many orders had been acted on when this was made
    made_at: float  # s on the system's monotonic clock
    desk: Desk
    halt: Halt | None
    is_moving: bool
    is_at_rest: bool


def send(pipe: IO[bytes], message: Desk | Order | Report) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def receive(pipe: IO[bytes]) -> Iterator[Any]:
    """Messages, until the other end is gone. It may have died in the middle of one."""
    while True:
        try:
            yield pickle.load(pipe)
        except (EOFError, OSError, pickle.UnpicklingError):
            return
