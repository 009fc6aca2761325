"""What the control loop keeps of each tick for whoever records it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from robot.world.desk import Desk, Joints
from robot.world.things import Thing


class Sample(NamedTuple):
    """It is made fifty times a second, so it is as plain as can be."""

    measured: bytes  # float64, before the tick: the joints, then each movable thing's pose
    things: tuple[Thing, ...]  # a movable thing's own pose is out of date
    held: str | None
    targets: Joints  # as sent in the tick

    @property
    def joints(self) -> Joints:
        return tuple(np.frombuffer(self.measured, count=len(self.targets)).tolist())


SampleListener = Callable[[Sequence[Sample]], None]


def poses_of(things: Iterable[Thing]) -> list[float]:
    """The position and the orientation of each movable thing, in one row."""
    movable = (thing for thing in things if thing.kind.is_movable)
    return [number for thing in movable for number in (*thing.position, *thing.orientation)]


def measurements_of(desk: Desk) -> bytes:
    return np.array([*desk.joints, *poses_of(desk.things)]).tobytes()
