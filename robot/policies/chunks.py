"""A policy's answers: vetting them, and laying them end to end at the control loop's rate."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from robot.arm.kinematics import joint_phrase
from robot.arm.motion import TICK
from robot.phrase import Phrase
from robot.policies.error import MismatchError, PolicyError
from robot.world.desk import Joints
from robot.world.things import Array

LARGEST_FIRST_JUMP = math.radians(30)
LARGEST_JUMP = math.radians(60)  # later on, when the arm may be lagging behind the policy

_LEAD_FACTOR = 1.5  # of the time that the last answer took
_LEAD_SPARE = 0.1  # s
_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Chunk:
    actions: Array  # rad, all finite; the first row is for the moment of the observation
    fps: float
    steps: int  # how many of them the policy means to be played before it looks again

    @property
    def seconds(self) -> float:
        return len(self.actions) / self.fps

    def at(self, seconds: float) -> Joints:
        rows = np.arange(len(self.actions))
        return tuple(float(np.interp(seconds * self.fps, rows, joint)) for joint in self.actions.T)


def check_jumps(chunk: Chunk, start: Joints, joint_names: Sequence[str], *, is_first: bool) -> None:
    """Raises PolicyError. The gripper is left out: it may snap shut, and the speed limit still holds."""
    jumps = np.abs(np.diff([start, *chunk.actions], axis=0))[:, :-1]
    if is_first and jumps[0].max() > LARGEST_FIRST_JUMP:
        gaps = tuple(
            Phrase("policies.gap", joint=joint_phrase(name), degrees=round(math.degrees(gap)))
            for name, gap in zip(joint_names, jumps[0], strict=False)
            if gap > LARGEST_FIRST_JUMP
        )
        raise MismatchError(Phrase("policies.error.first_jump", gaps=gaps))
    if (widest := jumps.max(axis=0)).max() > LARGEST_JUMP:
        joint, degrees = joint_phrase(joint_names[widest.argmax()]), round(math.degrees(widest.max()))
        raise PolicyError(Phrase("policies.error.jump", joint=joint, degrees=degrees))


class Timeline:
    """The policy's own time. It stands still while there is nothing to play, so no action is skipped."""

    def __init__(self, first: Chunk, latency: float | None) -> None:
        """`latency` is the seconds that an answer is expected to take; None if the world waits for it."""
        self._chunk, self._latency = first, latency
        self._now = 0.0  # s into the chunk
        self._asked_at: float | None = None
        self._waited = 0.0

    @property
    def wants_more(self) -> bool:
        """Early enough for the answer to be in time, but not before half of the chunk has been played."""
        chunk = self._chunk
        due = chunk.steps / chunk.fps
        if self._latency is not None:
            lead = _LEAD_FACTOR * self._latency + _LEAD_SPARE
            due = min(due, max(chunk.seconds - lead, chunk.seconds / 2))
        return self._asked_at is None and self._now + _ROUNDING >= due

    def note_asked(self) -> None:
        self._asked_at, self._waited = self._now, 0.0

    def extend(self, chunk: Chunk) -> None:
        """What the old chunk has played since the question is left out of the new one."""
        assert self._asked_at is not None
        self._chunk, self._now, self._asked_at = chunk, self._now - self._asked_at, None
        if self._latency is not None:
            self._latency = self._waited

    def advance(self) -> Joints | None:
        """The posture for the next tick, or None if the policy is late."""
        self._waited += TICK
        if self._now + _ROUNDING >= self._chunk.seconds:
            return None
        posture = self._chunk.at(self._now)
        self._now += TICK
        return posture
