"""One lesson: collect, train, examine the new pick and the one in use at the same desks, and promote."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable

from app.core.clock import Clock
from app.core.learning.shelf import Shelf
from app.core.learning.versions import SCRIPTED, Figures, Version, verdict_on
from app.evaluation.motion import MotionReport, run_episode
from robot.learning.policy import PickPolicy
from robot.learning.training import Course, train
from robot.learning.trial import SUITE, fault_on

EXAM = range(100_000, 100_100)  # seeds of the suite, well away from those that `deskhand learn eval` reports
FULL_COURSE = Course()
_TRAINING_SHARE = 0.6  # of a lesson's time

OnProgress = Callable[[float], None]  # told the share that is done


def take_lesson(
    shelf: Shelf,
    seed: int | None,
    clock: Clock,
    on_progress: OnProgress,
    course: Course = FULL_COURSE,
    exam: range = EXAM,
) -> Version:
    """Nothing is written until the very end. With no seed, the version's number is the seed."""
    began = time.process_time()
    with shelf.learning():
        number = shelf.next_number()
        seed = number if seed is None else seed
        middle = (1 + _TRAINING_SHARE) / 2
        policy = train(seed, course, _between(0, _TRAINING_SHARE, on_progress))
        figures = examine(policy, exam, _between(_TRAINING_SHARE, middle, on_progress))
        rival, _ = shelf.in_use()
        rival_figures = examine(rival, exam, _between(middle, 1, on_progress))
        version = Version(
            number,
            seed,
            clock.now(),
            round(time.process_time() - began, 1),
            figures,
            SCRIPTED if rival is None else rival.version,
            rival_figures,
            verdict_on(figures, rival_figures),
        )
        return shelf.add(version, policy)


def examine(policy: PickPolicy | None, seeds: range, on_progress: OnProgress) -> Figures:
    """None is the scripted skill."""
    scores, alone = [], 0
    for seed in seeds:
        scores.append(run_episode(SUITE, seed, picker=policy))
        alone += policy is not None and asyncio.run(fault_on(policy, seed)) is None
        on_progress(len(scores) / len(seeds))
    (tasks,) = MotionReport.of(scores, seeds.start).summaries
    return Figures(len(seeds), alone if policy else None, tasks.right, tasks.wrong, tasks.median_arm_seconds)


def _between(start: float, end: float, on_progress: OnProgress) -> OnProgress:
    return lambda share: on_progress(start + share * (end - start))
