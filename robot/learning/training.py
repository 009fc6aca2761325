"""Trains a pick by imitation with corrective relabelling (DAgger).

In the first round the expert drives. In the later ones the policy does, and the expert says what it should
have done in each state that it came to.
"""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from robot.arm.motion import DEFAULT_SPEED
from robot.arm.simulation.clearance import Clearance
from robot.arm.so101 import So101
from robot.learning.chunks import ChunkedPick, Decide
from robot.learning.expert import Expert
from robot.learning.network import Network
from robot.learning.policy import CHOOSER_WIDTHS, MOVER_WIDTHS, PickPolicy
from robot.learning.scope import TARGET, practice_desk, practice_size
from robot.learning.side import STANCE, Side, squashed
from robot.planning.rehearsal import Rehearsal, Twin
from robot.skills.grasps import find_grasps
from robot.skills.pick import picking
from robot.skills.workspace import Hindrances, Workspace
from robot.world.desk import Desk
from robot.world.things import Array

_DESKS_PER_SIZE = 5
_REAL_SHARE = 0.25  # of the desks, on which the expert leaves the room that a real hand needs
_MERITS = (1.0, 0.6)  # of the sides of the expert's best grasps
_NUDGES = (0.4, 0.4, 1.0, 1.0, 1.0, 3.0)  # each state is also labelled with the hand this many _SPREADs off
_SPREAD = np.array([0.002, 0.002, 0.003, 0.05, 0.06, 0.03])


@dataclass(frozen=True)
class Course:
    rounds: int = 3
    desks: int = 300  # in each round
    steps: int = 6000  # of gradient descent in each round


@dataclass
class _Examples:
    observations: list[Array] = field(default_factory=list)
    labels: list[Array] = field(default_factory=list)

    def add(self, observation: Array, label: Array) -> None:
        self.observations.append(observation)
        self.labels.append(label)

    def arrays(self) -> tuple[Array, Array]:
        return np.array(self.observations), np.array(self.labels)


def train(seed: int, course: Course, on_progress: Callable[[float], None]) -> PickPolicy:
    """`on_progress` is told the share that is done."""
    school = _School(seed)
    for number in range(course.rounds):
        for count in range(course.desks):
            on_progress((number + 0.8 * count / course.desks) / course.rounds)
            school.practise(by_expert=number == 0)
        school.study(course.steps)
    return school.policy


class _School:
    def __init__(self, seed: int) -> None:
        self._layouts = random.Random(f"practice/{seed}")
        self._rng = rng = np.random.default_rng(seed)
        self.policy = PickPolicy(Network.untrained(CHOOSER_WIDTHS, rng), Network.untrained(MOVER_WIDTHS, rng))
        self._choices, self._chunks = _Examples(), _Examples()
        self._sizes_ahead: list[tuple[float, float, float]] = []

    def study(self, steps: int) -> None:
        # Where the expert changes its mind, a tight tolerance takes one side instead of the average.
        self.policy = PickPolicy(
            self.policy.chooser.fitted(*self._choices.arrays(), steps // 4, 1.0, self._rng),
            self.policy.mover.fitted(*self._chunks.arrays(), steps, 0.05, self._rng),
        )

    def practise(self, *, by_expert: bool) -> None:
        """One pick on a new desk, in physics."""
        self._sizes_ahead = self._sizes_ahead or [practice_size(self._layouts)] * _DESKS_PER_SIZE
        arm = So101(So101.limits if self._layouts.random() < _REAL_SHARE else None)
        desk = practice_desk(arm, self._sizes_ahead.pop(), self._layouts)
        workspace = Workspace(arm, Clearance(desk, arm.stray), DEFAULT_SPEED)
        if not (experts := _experts(workspace, desk)):
            return
        merits = {expert.side.quarter: merit for expert, merit in zip(experts, _MERITS, strict=False)}
        expert = self._layouts.choice([experts[0], *experts])
        decide = self._labelling(expert, expert.decide if by_expert else self.policy.decide)
        skill = ChunkedPick(picking(desk[TARGET]), workspace, expert.side, decide)
        if not isinstance(Twin(desk, DEFAULT_SPEED).rehearse(skill, desk), Rehearsal):
            merits[expert.side.quarter] = 0.0
        for side in Side.all_of(arm, desk[TARGET]):
            self._choices.add(side.observe(desk), np.array([merits.get(side.quarter, 0.0)]))

    def _labelling(self, expert: Expert, driver: Decide) -> Decide:
        def decide(side: Side, desk: Desk) -> Array:
            for state in filter(None, [desk, *(self._nudged(side, desk, size) for size in _NUDGES)]):
                self._chunks.add(side.observe(state), squashed(expert.decide(side, state)).ravel())
            return driver(side, desk)

        return decide

    def _nudged(self, side: Side, desk: Desk, size: float) -> Desk | None:
        joints = side.joints(side.stance(desk.targets) + size * _SPREAD * self._rng.normal(size=STANCE))
        if joints is None:
            return None
        return replace(desk, targets=joints, joints=desk.joints if desk.held else joints)


def _experts(workspace: Workspace, desk: Desk) -> list[Expert]:
    """For the scripted skill's best grasp, and for its second best if that is of another side."""
    thing, experts = desk[TARGET], dict[int, Expert]()
    for grasp in islice(find_grasps(workspace, desk, thing, Hindrances()), len(_MERITS)):
        side = Side.nearest(workspace.arm, thing, workspace.arm.hand_pose(grasp.touching).heading)
        experts.setdefault(side.quarter, Expert(workspace, desk, side, grasp))
    return list(experts.values())
