"""What the user wants, with every name bound to a real thing."""

from __future__ import annotations

from dataclasses import dataclass

from robot.arm.kinematics import Part
from robot.world.facts import Held, Placement, Row, Tower
from robot.world.things import Point


@dataclass(frozen=True)
class _Gesture:
    """A movement that is wanted for its own sake and moves nothing on the desk."""

    @property
    def subjects(self) -> tuple[str, ...]:
        return ()


@dataclass(frozen=True)
class PointAt(_Gesture):
    thing: str


@dataclass(frozen=True)
class Wave(_Gesture):
    pass


@dataclass(frozen=True)
class GoHome(_Gesture):
    pass


@dataclass(frozen=True)
class SetGripper(_Gesture):
    """Opening a hand that holds something puts that thing down first."""

    is_open: bool


@dataclass(frozen=True)
class MoveHand(_Gesture):
    """Shift the hand by a distance in the desk's axes, in metres."""

    dx: float
    dy: float
    dz: float


@dataclass(frozen=True)
class TurnPart(_Gesture):
    """Anticlockwise as seen from above, in radians. The base then swings to the user's right."""

    part: Part
    angle: float


@dataclass(frozen=True)
class ShowTip(_Gesture):
    """Hold the closed fingertips at a point, for a camera to see."""

    point: Point


Gesture = PointAt | Wave | GoHome | SetGripper | MoveHand | TurnPart | ShowTip
Aim = Placement | Held | Tower | Row | Gesture


@dataclass(frozen=True)
class Goal:
    """Aims that should all be met. The planner may take them in any order unless they are `ordered`."""

    aims: tuple[Aim, ...]
    ordered: bool = False
    keep_off: frozenset[str] = frozenset()  # ids that must not be moved, not even as blockers
