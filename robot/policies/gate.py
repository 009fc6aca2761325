"""The gate's verdict on a policy. Nobody knows what one will do, so all that it could do is judged."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from robot.arm.kinematics import Kinematics
from robot.phrase import Phrase
from robot.planning.plan import Step
from robot.planning.rehearsal import Rehearsal
from robot.safety.policy import Level, Verdict
from robot.skills.skill import Action, Scripted
from robot.world.desk import Desk

SKILL = "policy"

_SWEEPS, _ANGLES = 3, 25
_LOAD = 0.03  # m by which something in the hand may stand out from the fingertips


@dataclass(frozen=True, eq=False)
class PolicyStep(Step):
    """It promises nothing, and has not been rehearsed: its preview is the desk as it is."""

    judged: Verdict = Verdict(Level.REFUSE)  # noqa: RUF009 - frozen

    @property
    def verdict(self) -> Verdict:
        return self.judged


class Gate:
    def __init__(self, name: str, arm: Kinematics, *, is_simulated: bool) -> None:
        self._name, self._is_simulated = name, is_simulated
        self._reach = reach_of(arm) + _LOAD

    def step_on(self, desk: Desk, forbidden: Collection[str]) -> PolicyStep:
        action = Action(SKILL, Phrase("step.policy", name=self._name), is_learned=True)
        return PolicyStep(
            Scripted(action, ()), desk, Rehearsal((desk,), desk), judged=self.judge(desk, forbidden)
        )

    def judge(self, desk: Desk, forbidden: Collection[str]) -> Verdict:
        near = [thing for thing in desk.things if thing.distance_from(0.0, 0.0) <= self._reach]
        centimetres = math.ceil(self._reach * 100)
        if hazards := tuple(thing for thing in near if thing.hazard):
            return Verdict(Level.REFUSE, Phrase("policies.gate.hazard", things=hazards, cm=centimetres))
        if barred := tuple(thing for thing in near if thing.id in forbidden):
            return Verdict(Level.REFUSE, Phrase("policies.gate.forbidden", things=barred))
        if fragile := tuple(thing for thing in desk.things if thing.fragile):
            key = "policies.gate.fragile" if self._is_simulated else "policies.gate.real_and_fragile"
            return Verdict(Level.ASK, Phrase(key, things=fragile))
        return Verdict(Level.DO) if self._is_simulated else Verdict(Level.ASK, Phrase("policies.gate.real"))


def reach_of(arm: Kinematics) -> float:
    """How many metres from its base the arm can get, found by stretching one joint at a time."""

    def radius(joints: list[float]) -> float:
        return max(math.hypot(x, y) for x, y, _ in arm.extremities(joints))

    joints = list(arm.home)
    for _ in range(_SWEEPS):
        for index, (low, high) in enumerate(arm.limits):
            angles = np.linspace(low, high, _ANGLES).tolist()
            joints = max(([*joints[:index], each, *joints[index + 1 :]] for each in angles), key=radius)
    return radius(joints)
