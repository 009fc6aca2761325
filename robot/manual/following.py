"""From a leader's readings to a follower's targets, one tick at a time."""

from __future__ import annotations

import math
from collections import deque
from contextlib import suppress

import numpy as np

from robot.arm.kinematics import joint_phrase, wrapped
from robot.arm.motion import MAX_ACCELERATION, TICK
from robot.arm.simulation.model import DESK_TOP
from robot.manual.bounds import Bounds, RefusedError
from robot.phrase import Phrase
from robot.world.desk import Desk, Joints
from robot.world.things import Array

LARGEST_FIRST_GAP = math.radians(15)
LARGEST_JUMP = math.radians(60)  # between two readings; no hand moves an arm that fast

_READINGS_TO_AGREE = 3
_RAMP_SECONDS = 1.0  # from rest to the speed limit, at the start
_SPEED_RESERVE = 0.95  # a servo that has lagged catches up a little faster than it is told to
_SLIDING_GIVE = 0.15  # rad
_NOTICEABLE = math.radians(3)


class Steadier:
    """Takes glitches and the encoder's wrap out of a leader's readings. It lags by one reading."""

    def __init__(self, joint_names: tuple[str, ...]) -> None:
        self.posture: Joints | None = None  # until there have been enough readings
        self._joint_names = joint_names
        self._readings: deque[Joints] = deque(maxlen=_READINGS_TO_AGREE)

    def add(self, reading: Joints) -> None:
        """Raises RefusedError if a joint jumps and stays there: its encoder or its horn has slipped."""
        before = self.posture
        if before is not None:
            reading = tuple(old + wrapped(new - old) for new, old in zip(reading, before, strict=True))
        self._readings.append(reading)
        if len(self._readings) < _READINGS_TO_AGREE:
            return
        posture = tuple(np.median(self._readings, axis=0).tolist())
        # The gripper is left out: a trigger can be flicked.
        for name, new, old in zip(self._joint_names[:-1], posture, before or posture, strict=False):
            if abs(new - old) > LARGEST_JUMP:
                degrees = round(math.degrees(abs(new - old)))
                raise RefusedError(Phrase("by_hand.leader.jumped", joint=joint_phrase(name), degrees=degrees))
        self.posture = posture


def wide_gaps(bounds: Bounds, leader: Joints) -> tuple[Phrase, ...]:
    """The joints at which following would begin with a jump, each with its degrees."""
    gaps = np.abs(bounds.clamped(leader) - bounds.desk.targets).tolist()
    return tuple(
        Phrase("by_hand.leader.gap", joint=joint_phrase(name), degrees=round(math.degrees(gap)))
        for name, gap in zip(bounds.arm.joint_names, gaps, strict=True)
        if gap > LARGEST_FIRST_GAP
    )


class Follower:
    """Heads for the leader's posture, sliding along whatever is out of bounds, or else waiting there."""

    def __init__(self, bounds: Bounds, speed: float) -> None:
        self.held_back: Phrase | None = None  # why it is not where the leader is
        self._bounds = bounds
        self._speed = speed * _SPEED_RESERVE
        self._ticks = 0
        self._last_step = 0.0  # rad, of the joint that moved most
        self._obstruction: Phrase | None = None

    def next_targets(self, desk: Desk, leader: Joints) -> Joints:
        """They are in bounds, and no further from the desk's targets than the arm moves in one tick."""
        bounds, here = self._bounds, np.array(desk.targets)
        bounds.observe(desk)
        self._ticks += 1
        ramp = min(self._ticks * TICK / _RAMP_SECONDS, 1.0)
        reach = min(self._speed * TICK * ramp, self._last_step + MAX_ACCELERATION * TICK**2)

        wanted = bounds.clamped(leader)
        arm_moved = _towards(here, np.append(wanted[:-1], here[-1]), reach)
        jaw_moved = _towards(here, np.append(here[:-1], wanted[-1]), reach)
        targets = np.append(arm_moved[:-1], jaw_moved[-1])
        if objection := bounds.objection([here, targets]):
            targets = self._way_round(here, wanted, arm_moved, jaw_moved, reach)

        self._last_step = float(np.abs(targets - here).max())
        # Sliding bumps along a boundary, so the reason stands until the follower has caught up.
        is_behind = np.abs(wanted - targets).max() > _NOTICEABLE
        self._obstruction = (objection or self._obstruction) if is_behind else None
        self.held_back = self._obstruction or self._limit(leader)
        return tuple(targets.tolist())

    def _way_round(
        self, here: Array, wanted: Array, arm_moved: Array, jaw_moved: Array, reach: float
    ) -> Array:
        bounds = self._bounds
        against_jaw = bounds.objection([here, jaw_moved])
        candidates = [arm_moved]
        # The hand rises off the desk to let its jaw swing. For anything else, the jaw waits.
        if against_jaw in (None, bounds.contact_with(DESK_TOP)):
            candidates.insert(0, np.append(arm_moved[:-1], jaw_moved[-1]))
        for candidate in candidates:
            with suppress(RefusedError):
                slid = _towards(here, bounds.eased(candidate, _SLIDING_GIVE), reach)
                # Without this it would shudder to and fro in a corner.
                is_nearer = bounds.distance(slid, wanted) < bounds.distance(here, wanted)
                if (is_nearer or slid[-1] != here[-1]) and bounds.objection([here, slid]) is None:
                    return slid
        return next((each for each in (arm_moved, jaw_moved) if not bounds.objection([here, each])), here)

    def _limit(self, leader: Joints) -> Phrase | None:
        beyond = np.abs(self._bounds.clamped(leader) - leader)[:-1]
        if beyond.max() <= _NOTICEABLE:
            return None
        return Phrase("by_hand.at_limit", joint=joint_phrase(self._bounds.arm.joint_names[beyond.argmax()]))


def _towards(here: Array, there: Array, reach: float) -> Array:
    """Along the straight line, until a joint has moved by `reach`."""
    furthest = np.abs(there - here).max()
    return there if furthest <= reach else here + (there - here) * reach / furthest
