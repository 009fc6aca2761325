"""Makes up for sag: a servo pushes in proportion to its error, so under a load it stops short."""

from __future__ import annotations

from collections import deque

import numpy as np

from robot.arm.backend import Reading
from robot.world.desk import Joints
from robot.world.things import Array

MOST_TRIM = 0.06  # rad; owners measure up to 0.045 under a heavy load
_ARRIVED = 0.003  # rad, two ticks of the encoder
_CREEPING = 0.002  # rad a tick; a joint that moves faster has not come to rest
_GAIN = 0.2  # share of the error that is taken up each tick
_HEAVY = 0.5  # share of a servo's greatest torque; more than the arm's own weight asks for
_LONGEST_LAG = 12  # ticks by which the arm may trail its targets
_PATIENCE = 40  # ticks with the same targets, after which the trim stays as it is


class Trim:
    """An offset for each joint's goal, learnt from how far the arm strays from its path. It needs no model.

    Trailing behind on the path is no error. The gripper has no offset, as it grips by aiming past things.
    """

    def __init__(self, targets: Joints, goals: Joints) -> None:
        """`goals` are what the servos aim at now, so that taking over moves nothing."""
        self._offsets = np.clip(np.subtract(goals, targets)[:-1], -MOST_TRIM, MOST_TRIM)
        self._path = deque([targets] * _LONGEST_LAG, maxlen=_LONGEST_LAG)
        self._joints = targets
        self._ticks_unchanged = _PATIENCE
        self._calm_ticks = 0

    @property
    def is_settled(self) -> bool:
        return self._calm_ticks >= 2 or self._ticks_unchanged >= _PATIENCE

    def goals_for(self, targets: Joints, reading: Reading) -> Joints:
        """Call it once a tick."""
        is_unchanged = targets == self._path[-1]
        self._ticks_unchanged = self._ticks_unchanged + 1 if is_unchanged else 0
        if self._ticks_unchanged < _PATIENCE:
            is_still = np.abs(np.subtract(reading.joints, self._joints)).max() < _CREEPING
            has_learnt = self._learn(
                reading, np.array([targets] if is_still and is_unchanged else self._path)
            )
            self._calm_ticks = self._calm_ticks + 1 if is_unchanged and is_still and not has_learnt else 0
        self._path.append(targets)
        self._joints = reading.joints
        return (*(self._offsets + targets[:-1]).tolist(), targets[-1])

    def _learn(self, reading: Reading, path: Array) -> bool:
        errors = _way_to(path[:, :-1], np.array(reading.joints[:-1]))
        # A joint that strains has met something, and must not be pushed harder against it.
        would_strain = (np.abs(reading.loads[:-1]) > _HEAVY) & (errors * (self._offsets + errors) > 0)
        errors[would_strain | (np.abs(errors) < _ARRIVED)] = 0.0
        before, self._offsets = self._offsets, np.clip(self._offsets + _GAIN * errors, -MOST_TRIM, MOST_TRIM)
        return bool((self._offsets != before).any())


def _way_to(path: Array, point: Array) -> Array:
    """From a point to the nearest one on the lines between the rows of `path`."""
    legs = np.diff(path, axis=0, append=path[-1:])
    shares = ((point - path) * legs).sum(axis=1) / np.maximum((legs**2).sum(axis=1), 1e-12)
    ways = path + legs * np.clip(shares, 0, 1)[:, None] - point
    shortest: Array = ways[(ways**2).sum(axis=1).argmin()]
    return shortest
