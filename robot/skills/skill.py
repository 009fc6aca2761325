"""The contract that every skill keeps, whether it is scripted or learned."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from robot.arm.motion import Motion
from robot.phrase import Phrase
from robot.world.desk import Desk
from robot.world.facts import Fact, landmark_of


class SkillName(StrEnum):
    PICK = "pick"
    PLACE = "place"
    HOME = "home"
    GRIPPER = "gripper"
    POINT = "point"
    WAVE = "wave"
    MOVE_HAND = "move_hand"
    TURN = "turn"


@dataclass(frozen=True)
class Action:
    """What one use of a skill promises. The planner, the gate and the executor see only this."""

    skill: str
    label: Phrase
    thing: str | None = None  # the only thing that it may touch or move
    preconditions: tuple[Fact, ...] = ()
    effects: tuple[Fact, ...] = ()
    is_learned: bool = False  # it decides as it goes, so it ends near where its rehearsal did, not just there
    caution: Phrase | None = None  # a reason to ask the user first

    @property
    def concerns(self) -> frozenset[str]:
        """The ids of the things that its effects speak of."""
        names = (name for effect in self.effects for name in (*effect.subjects, landmark_of(effect)))
        return frozenset(filter(None, names))


class Skill(Protocol):
    @property
    def action(self) -> Action: ...

    def motions(self, look: Callable[[], Desk]) -> Iterator[Motion]:
        """Each motion is played to its end before the next is asked for, so a skill may look in between."""


@dataclass(frozen=True)
class Scripted:
    """A skill whose motions were all worked out beforehand."""

    action: Action
    script: tuple[Motion, ...]

    def motions(self, look: Callable[[], Desk]) -> Iterator[Motion]:
        return iter(self.script)
