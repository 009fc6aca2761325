"""The scripted pick as state feedback: for one of its grasps, the chunk that should follow any state."""

from __future__ import annotations

import math

import numpy as np

from robot.arm.kinematics import PAD_CENTRE
from robot.learning.chunks import CHUNK
from robot.learning.side import LEFT, OPENING, OUT, TURN, UP, Side
from robot.skills.grasps import Grasp
from robot.skills.pick import LIFT, SQUEEZE
from robot.skills.workspace import Workspace
from robot.world.desk import Desk
from robot.world.things import Array

HOVER = 0.05  # m back from the grasp, where the hand stops to look again
_ASTRIDE = 0.007  # m above the grasp, from where the jaws may close
_OFF_LINE, _ASKEW = 0.004, 0.15  # m and rad that may be wrong once the fingertips are beside the thing
_SHARES = np.arange(1, CHUNK + 1) / CHUNK


class Expert:
    def __init__(self, workspace: Workspace, desk: Desk, side: Side, grasp: Grasp) -> None:
        self.side = side
        way_out = [each.joints for each in next(workspace.ways_out(desk, grasp.around, HOVER))]
        postures = [grasp.around, *way_out]
        self._way = np.array([side.stance(joints) for joints in postures])  # upwards

    def decide(self, side: Side, desk: Desk) -> Array:
        now = side.stance(desk.targets)
        if desk.held is not None:
            return self._lift(now, side)
        if not self._is_lined_up(now):
            return self._come_over(now, side, desk)
        if now[UP] < self._way[0, UP] + _ASTRIDE:
            return self._close(now)
        top = min(now[UP], self._way[-1, UP])
        return np.array([self._way_at(up) for up in top + _SHARES * (self._way[0, UP] - top)])

    def _way_at(self, up: float) -> Array:
        return np.array([np.interp(up, self._way[:, UP], column) for column in self._way.T])

    def _is_lined_up(self, now: Array) -> bool:
        """Within a funnel that is narrow beside the thing and widens above it."""
        error = now - self._way_at(now[UP])
        slack = 1 + max(now[UP] - PAD_CENTRE, 0) / 0.008
        return bool(
            now[UP] < self._way[-1, UP] + 0.02
            and math.hypot(error[OUT], error[LEFT]) < _OFF_LINE * slack
            and abs(error[TURN]) < _ASKEW * slack
            and (error[OPENING] > -0.04 * slack or now[UP] < self._way[0, UP] + _ASTRIDE)
        )

    def _come_over(self, now: Array, side: Side, desk: Desk) -> Array:
        """Straight in joint space, but never lower than where it will hover. A low hand rises first."""
        hover = self._way[-1]
        wait = np.clip((hover[UP] - now[UP]) / 0.02, 0, 1) / CHUNK
        start, goal = np.array(desk.targets), np.array(side.joints(hover) or desk.targets)
        shares = (_SHARES - wait) / (1 - wait)
        chunk = np.array([side.stance(tuple(start + share * (goal - start))) for share in shares])
        chunk[:, UP] = np.maximum(chunk[:, UP], hover[UP])
        return chunk

    def _close(self, now: Array) -> Array:
        """The fixed jaw goes up to the thing while the other closes, so that the thing is not pushed."""
        touching = now.copy()
        touching[[OUT, LEFT, UP, TURN]] = 0, 0, self._way[0, UP], 0
        chunk: Array = now + np.minimum(2 * _SHARES, 1)[:, None] * (touching - now)
        chunk[:, OPENING] = np.interp(_SHARES, (0, 0.67, 1), (now[OPENING], 0, -SQUEEZE))
        return chunk

    def _lift(self, now: Array, side: Side) -> Array:
        chunk = np.tile(now, (CHUNK, 1))
        chunk[:, UP] += _SHARES * max(LIFT - side.thing.bottom, 0)
        chunk[:, OPENING] = -SQUEEZE
        return chunk
