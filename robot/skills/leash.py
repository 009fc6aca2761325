"""Keeps a skill that decides as it goes near the path on which it was rehearsed."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from robot.arm.motion import Motion
from robot.skills.skill import Action, Skill
from robot.world.desk import Desk
from robot.world.things import Array

SLACK = 0.08  # rad of any joint but the gripper


@dataclass(frozen=True, eq=False)
class Leashed:
    """Implements `Skill`. It ends short of a motion that would stray, and verification then finds a miss."""

    skill: Skill
    path: Array  # the rehearsed targets, one row for each frame

    @property
    def action(self) -> Action:
        return self.skill.action

    def motions(self, look: Callable[[], Desk]) -> Iterator[Motion]:
        return takewhile(self._stays_near, self.skill.motions(look))

    def _stays_near(self, motion: Motion) -> bool:
        # At speed the frames are further apart than the slack.
        path = np.linspace(self.path[:-1, :-1], self.path[1:, :-1], 4).reshape(-1, self.path.shape[1] - 1)
        distances = np.abs(motion.targets[:, None, :-1] - path).max(axis=2).min(axis=1)
        return bool(distances.max() <= SLACK)
