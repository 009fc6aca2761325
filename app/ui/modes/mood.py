"""Which of its looks the ball wears."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum, auto

from app.core.events import Activity
from robot.arm.hardware.status import Torque


class Mood(StrEnum):
    IDLE = auto()
    THINKING = auto()
    MOVING = auto()
    WATCHING = auto()
    NEEDS_YOU = auto()
    HALTED = auto()
    LIMP = auto()


@dataclass(frozen=True)
class Signs:
    """All that the ball shows."""

    activity: Activity = Activity.READY
    torque: Torque | None = None  # None while the arm is simulated
    is_limp: bool = False  # the halt is only that its motors are off
    is_replying: bool = False  # a model is
    is_watching: bool = False
    is_watching_paused: bool = False
    sees_screen: bool = False  # shown whatever the mood
    is_quiet: bool = False  # do not disturb
    has_unread: bool = False
    is_closing: bool = False

    @property
    def mood(self) -> Mood:
        """What concerns the arm comes first: an unread message never hides that it moves."""
        if self.activity in (Activity.HALTED, Activity.LOST) and not self.is_limp:
            return Mood.HALTED
        if self.activity is Activity.MOVING or self.is_closing:
            return Mood.MOVING
        if self.activity is Activity.WAITING:
            return Mood.NEEDS_YOU
        if self.activity is Activity.PLANNING or self.is_replying:
            return Mood.THINKING
        if self.has_unread:
            return Mood.NEEDS_YOU
        if self.is_limp:
            return Mood.LIMP
        return Mood.WATCHING if self.is_watching and not self.is_watching_paused else Mood.IDLE

    @property
    def can_be_stopped(self) -> bool:
        return self.activity is Activity.WAITING or self.mood in (Mood.MOVING, Mood.THINKING)

    @property
    def words_key(self) -> str:
        if self.is_closing:
            return "activity.closing"
        if self.activity is Activity.LOST:
            return "activity.lost"
        if self.sees_screen and self.mood is Mood.WATCHING:
            return "modes.sees_screen"
        return "modes.quiet" if self.is_quiet and self.mood is Mood.IDLE else f"modes.mood.{self.mood}"
