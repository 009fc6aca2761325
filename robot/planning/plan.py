"""A plan: rehearsed steps, grouped by the aim that they serve."""

from __future__ import annotations

from dataclasses import dataclass

from robot.phrase import Phrase, PhraseError
from robot.planning.goal import Aim
from robot.planning.rehearsal import Rehearsal
from robot.safety.policy import Verdict, judge_step
from robot.skills.skill import Action, Skill
from robot.world.desk import Desk

MOST_STEPS = 200


class NoPlanError(PhraseError):
    """Carries the physical reason."""


class TooManyStepsError(NoPlanError):
    def __init__(self) -> None:
        super().__init__(Phrase("plan.too_long", most=MOST_STEPS))


@dataclass(frozen=True, eq=False)
class Step:
    skill: Skill
    before: Desk  # what it was rehearsed on
    rehearsal: Rehearsal
    makes_way: bool = False  # it moves something that was not asked for but is in the way

    @property
    def action(self) -> Action:
        return self.skill.action

    @property
    def verdict(self) -> Verdict:
        return judge_step(self.action, self.before, self.rehearsal.after)


@dataclass(frozen=True)
class Stage:
    """The steps for one aim. They are approved together or not at all."""

    aim: Aim
    steps: tuple[Step, ...]


@dataclass(frozen=True)
class LeftOut:
    aim: Aim
    reason: Phrase


@dataclass(frozen=True)
class Plan:
    stages: tuple[Stage, ...]
    end: Desk  # as rehearsed
    left_out: tuple[LeftOut, ...] = ()  # aims that cannot be met and that the others do not depend on

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(step for stage in self.stages for step in stage.steps)


def dependencies(steps: tuple[Step, ...]) -> tuple[frozenset[int], ...]:
    """The steps as a graph: for each, the indexes of the earlier ones that made a precondition of it true."""
    return tuple(
        frozenset(
            maker
            for precondition in step.action.preconditions
            if (
                maker := max((i for i in range(index) if not precondition.holds(steps[i].before)), default=-1)
            )
            >= 0
        )
        for index, step in enumerate(steps)
    )
