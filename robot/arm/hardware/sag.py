"""Makes up for sag: a servo pushes in proportion to its error, so under a load it stops short."""

from __future__ import annotations

from collections.abc import Sequence

from robot.arm.backend import Reading
from robot.world.desk import Joints

MOST_TRIM = 0.06  # rad; owners measure up to 0.045 under a heavy load
_ARRIVED = 0.003  # rad, two ticks of the encoder
_CREEPING = 0.002  # rad a tick; a joint that moves faster is still catching up by itself
_GAIN = 0.35  # share of the error that is taken up each tick
_HEAVY = 0.5  # share of a servo's greatest torque; more than the arm's own weight asks for
_PATIENCE = 40  # ticks with the same targets, after which the trim stays as it is


class Trim:
    """An offset for each joint's goal, learnt whenever the targets stand still. It needs no model.

    The gripper has none, as it grips by aiming past what it holds.
    """

    def __init__(self, targets: Joints, goals: Sequence[float]) -> None:
        """`goals` are what the servos aim at now, so that taking over moves nothing."""
        self._offsets = [_bounded(goal - target) for goal, target in zip(goals, targets[:-1], strict=False)]
        self._targets = self._joints = targets
        self._ticks_unchanged = _PATIENCE
        self._calm_ticks = 0

    @property
    def is_settled(self) -> bool:
        return self._calm_ticks >= 2 or self._ticks_unchanged >= _PATIENCE

    def goals_for(self, targets: Joints, reading: Reading) -> Joints:
        """Call it once a tick."""
        if targets != self._targets:
            self._ticks_unchanged = self._calm_ticks = 0
        elif self._ticks_unchanged < _PATIENCE:
            self._ticks_unchanged += 1
            self._calm_ticks = self._calm_ticks + 1 if self._learn(targets, reading) else 0
        self._targets, self._joints = targets, reading.joints
        return (
            *(target + offset for target, offset in zip(targets, self._offsets, strict=False)),
            targets[-1],
        )

    def _learn(self, targets: Joints, reading: Reading) -> bool:
        """Returns whether every joint is still, and as near to its target as it will get."""
        is_still = [
            abs(now - before) < _CREEPING for now, before in zip(reading.joints, self._joints, strict=True)
        ]
        before = list(self._offsets)
        for index, offset in enumerate(before):
            error = targets[index] - reading.joints[index]
            # A joint that strains has met something, and must not be pushed harder against it.
            would_strain = abs(reading.loads[index]) > _HEAVY and error * (offset + error) > 0
            if is_still[index] and abs(error) > _ARRIVED and not would_strain:
                self._offsets[index] = _bounded(offset + _GAIN * error)
        return all(is_still) and self._offsets == before


def _bounded(offset: float) -> float:
    return min(max(offset, -MOST_TRIM), MOST_TRIM)
