"""A pick made of chunks: look, decide on the next few stances of the hand, go through them, look again."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from robot.arm.kinematics import with_gripper
from robot.arm.motion import Motion, Waypoint
from robot.learning.side import OPENING, UP, Side
from robot.skills.skill import Action
from robot.skills.workspace import CONTACT_SPEED, HOP, Workspace
from robot.world.desk import Desk
from robot.world.things import Array

CHUNK = 6  # stances
MOST_CHUNKS = 8
LIFTED = 0.03  # m from the desk to the underside of the thing
_STEADY = 0.03  # rad; a gripper that is asked to move less than this in a chunk keeps its grip as it is

Decide = Callable[[Side, Desk], Array]  # gives a chunk, one stance in each row


@dataclass(frozen=True)
class ChunkedPick:
    """Implements `Skill`. It makes one attempt: what follows a miss is the task's business."""

    action: Action
    workspace: Workspace
    side: Side
    decide: Decide

    def motions(self, look: Callable[[], Desk]) -> Iterator[Motion]:
        side = self.side
        for count in range(MOST_CHUNKS):
            desk = look()
            if side.thing.id not in desk:
                return
            side = Side.nearest(side.arm, desk[side.thing.id], side.heading)
            has_missed = count > 0 and desk.held is None and desk.targets[-1] < side.touching - _STEADY
            if has_missed or is_lifted(desk, side.thing.id):
                return
            if (motion := self._through(self.decide(side, desk), side, desk)) is None:
                return
            yield motion

    def _through(self, chunk: Array, side: Side, desk: Desk) -> Motion | None:
        """From rest to rest, so that a chunk that comes late makes a longer pause and never a jerk."""
        if not np.isfinite(chunk).all():
            return None
        start = side.stance(desk.targets)
        keeps_grip = np.abs(chunk[:, OPENING] - start[OPENING]).max() < _STEADY
        waypoints = []
        for before, stance in pairwise([start, *chunk]):
            if (joints := side.joints(stance)) is not None:
                is_close = max(before[UP], stance[UP]) < HOP / 2
                seconds = math.dist(before[: UP + 1], stance[: UP + 1]) / CONTACT_SPEED if is_close else 0.0
                joints = with_gripper(joints, desk.targets[-1]) if keeps_grip else joints
                waypoints.append(Waypoint(joints, seconds))
        if not waypoints:
            return None
        targets = self.workspace.through(desk.targets, waypoints).targets
        return Motion(np.vstack([targets, targets[-1]]))  # one tick at rest, as the next may go the other way


def is_lifted(desk: Desk, thing_id: str) -> bool:
    return desk.held == thing_id and desk[thing_id].bottom >= LIFTED
