"""Keeps a task's card and its preview up to date."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from app.core.events import Preview, Progress, StepCard, TaskCard
from app.core.wording import Wording
from robot.arm.kinematics import Kinematics
from robot.phrase import Phrase
from robot.planning.plan import Step
from robot.planning.rehearsal import FRAME_SECONDS
from robot.policies.gate import PolicyStep


def preview_of(steps: tuple[Step, ...], arm: Kinematics) -> Preview:
    frames = tuple(frame for step in steps for frame in step.rehearsal.frames)
    path = tuple(arm.extremities(frame.joints)[0] for frame in frames)
    moved = frozenset(step.action.thing for step in steps if step.action.thing is not None)
    is_rehearsed = not any(isinstance(step, PolicyStep) for step in steps)
    return Preview(frames, FRAME_SECONDS, path, moved, is_rehearsed)


def label_of(step: Step) -> Phrase:
    return Phrase("step.making_way", step=step.action.label) if step.makes_way else step.action.label


class Card:
    def __init__(self, card: TaskCard, wording: Wording, publish: Callable[[TaskCard], None]) -> None:
        self.current = card
        self._wording, self._publish = wording, publish
        self._rows: dict[Step, StepCard] = {}

    def show(self, progress: Progress | None = None) -> None:
        steps = tuple(self._rows.values())
        self.current = replace(self.current, progress=progress or self.current.progress, steps=steps)
        self._publish(self.current)

    def expect(self, steps: tuple[Step, ...]) -> None:
        """What was done or went wrong stays on the card. The rest gives way to the new plan."""
        over = (Progress.DONE, Progress.FAILED)
        self._rows = {step: row for step, row in self._rows.items() if row.progress in over}
        for step in steps:
            self.mark(step, Progress.PENDING)

    def mark(self, step: Step, progress: Progress) -> None:
        self._rows[step] = StepCard(self._wording.say(label_of(step)), progress)

    def mark_unfinished(self, progress: Progress) -> None:
        for step, row in self._rows.items():
            if row.progress not in (Progress.DONE, Progress.FAILED, Progress.CANCELLED):
                self.mark(step, progress)
