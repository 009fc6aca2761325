"""What a person taught the arm, and how it is played back."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from robot.arm.motion import Motion, Waypoint, blend
from robot.manual.bounds import Bounds, RefusedError
from robot.manual.routes import GIVE, check_grip
from robot.manual.unfolding import way_to
from robot.phrase import Phrase
from robot.world.desk import Joints
from robot.world.things import Array

PERIOD = 0.04  # s between two postures of a recording
LONGEST = 300.0  # s
_STILL = math.radians(1.5)  # a limp joint wanders this far within its backlash
_LEAD = 5  # postures that are kept on either side of the movement, so that it starts and ends gently
_SMOOTHING = 5  # postures over which a hand's tremor is averaged out


@dataclass(frozen=True)
class Recording:
    """A named pose is a recording of one posture."""

    joint_names: tuple[str, ...]
    postures: tuple[Joints, ...]
    period: float = PERIOD  # s

    @property
    def seconds(self) -> float:
        return (len(self.postures) - 1) * self.period

    def postures_for(self, joint_names: tuple[str, ...]) -> tuple[Joints, ...]:
        """Raises RefusedError if it was made with another kind of arm."""
        if joint_names != self.joint_names:
            raise RefusedError(Phrase("by_hand.other_arm", joints=self.joint_names))
        return self.postures


class Take:
    """A recording in the making. Its samples need not come evenly."""

    def __init__(self, joint_names: tuple[str, ...], now: float, joints: Joints) -> None:
        self._joint_names = joint_names
        self._times, self._samples = [now], [joints]

    @property
    def seconds(self) -> float:
        return self._times[-1] - self._times[0]

    def add(self, now: float, joints: Joints) -> None:
        self._times.append(now)
        self._samples.append(joints)

    def trimmed(self) -> Recording | None:
        """Without its still ends. None if the arm never moved."""
        times = self._times[0] + np.arange(math.ceil(min(self.seconds, LONGEST) / PERIOD) + 1) * PERIOD
        rows = np.column_stack([np.interp(times, self._times, joint) for joint in np.array(self._samples).T])
        has_left, has_not_arrived = (
            np.flatnonzero(np.abs(rows - end).max(axis=1) > _STILL) for end in (rows[0], rows[-1])
        )
        if not (len(has_left) and len(has_not_arrived)):
            return None
        first, last = sorted((has_left[0], has_not_arrived[-1]))
        kept = rows[max(first - _LEAD, 0) : last + _LEAD + 1]
        return Recording(self._joint_names, tuple(map(tuple, kept.tolist())))


def playback(bounds: Bounds, recording: Recording, speed: float) -> tuple[list[Motion], Motion]:
    """The way to its start, and the recording itself, slowed where it was too fast. Raises RefusedError.

    It may touch ordinary things, since it may have been taught to move them.
    """
    postures = recording.postures_for(bounds.arm.joint_names)
    check_grip(bounds.desk, postures[0])
    rows = [tuple(bounds.eased(row, GIVE).tolist()) for row in _smoothed(np.array(postures))]
    approach = way_to(bounds.arm, bounds.desk, rows[0], speed)
    motion = blend(approach[-1].end, [Waypoint(row, recording.period) for row in rows], speed)
    if objection := bounds.objection(motion.targets):
        raise RefusedError(objection)
    return approach, motion


def _smoothed(rows: Array) -> Array:
    padded = np.pad(rows, ((_SMOOTHING - 1, _SMOOTHING - 1), (0, 0)), mode="edge")
    smoothed: Array = np.lib.stride_tricks.sliding_window_view(padded, _SMOOTHING, axis=0).mean(axis=-1)
    return smoothed
