"""What is known of each learned pick, and the rule by which one is promoted."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Literal

from robot.phrase import Phrase, PhraseError

SCRIPTED = 0  # in place of a version's number
LEAST_ALONE = 95  # per cent of the desks; without it, the fallback would carry any policy through


class LearningError(PhraseError):
    """A learned pick cannot be made, read or chosen."""


@dataclass(frozen=True)
class Figures:
    """How one skill did at the desks of an exam."""

    desks: int
    alone: int | None  # picks with no rehearsal, fallback or retry; None for the scripted skill
    right: int  # whole tasks, with all of those
    wrong: int  # tasks with a false claim, or harm done
    median_arm_seconds: float | None  # of the tasks that were right


class Verdict(StrEnum):
    PROMOTED = "promoted"
    UNRELIABLE = "unreliable"
    WORSE = "worse"
    OVERTAKEN = "overtaken"  # the user chose another skill during the exam


def verdict_on(new: Figures, rival: Figures) -> Verdict:
    alone = new.alone or 0
    if 100 * alone < LEAST_ALONE * new.desks:
        return Verdict.UNRELIABLE
    is_worse = new.right < rival.right or new.wrong > rival.wrong or alone < (rival.alone or 0)
    return Verdict.WORSE if is_worse else Verdict.PROMOTED


@dataclass(frozen=True)
class Version:
    number: int
    seed: int
    learned_at: datetime
    cpu_seconds: float  # to collect, train and evaluate
    figures: Figures
    rival: int  # the skill that was then in use
    rival_figures: Figures
    verdict: Verdict
    format: Literal[1] = 1

    @property
    def origin(self) -> Phrase:
        return Phrase("learning.origin", date=f"{self.learned_at.astimezone():%Y-%m-%d}", seed=self.seed)

    @property
    def outcome(self) -> tuple[Phrase, ...]:
        """Sentences that say how it did and what became of it."""
        verdict = Phrase(
            f"learning.verdict.{self.verdict}",
            new=name_of(self.number),
            rival=name_of(self.rival),
            least=LEAST_ALONE,
        )
        return verdict, _named(self.number, self.figures), _named(self.rival, self.rival_figures)


def name_of(number: int) -> Phrase:
    return Phrase("learning.scripted") if number == SCRIPTED else Phrase("learning.version", number=number)


def describe(figures: Figures) -> Phrase:
    tasks = Phrase("learning.tasks", right=figures.right, desks=figures.desks)
    if figures.wrong:
        tasks = Phrase("learning.with_wrong", tasks=tasks, wrong=figures.wrong)
    if figures.alone is None:
        return tasks
    return Phrase("learning.alone_and_tasks", alone=figures.alone, desks=figures.desks, tasks=tasks)


def _named(number: int, figures: Figures) -> Phrase:
    return Phrase("learning.named_figures", name=name_of(number), figures=describe(figures))
