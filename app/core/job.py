"""A task as the user sees it: its card, its preview, its confirmations and its replies."""

from __future__ import annotations

import asyncio
import itertools
import logging
from collections.abc import Callable
from dataclasses import dataclass, replace

from app.core.clock import Clock
from app.core.conversation import Command, Conversation
from app.core.events import (
    Confirmation,
    ConfirmationClosed,
    Preview,
    PreviewChanged,
    Progress,
    StepCard,
    TaskCard,
)
from app.core.turn import PlannedStep, Turn
from app.core.wording import Wording
from robot.arm.link import ArmLink
from robot.language.naming import name_of
from robot.language.request import Request
from robot.phrase import Phrase
from robot.planning.grounding import Focus
from robot.planning.plan import Step, dependencies
from robot.planning.rehearsal import FRAME_SECONDS
from robot.safety.policy import Verdict, judge_step
from robot.skills.skill import Action
from robot.tasks.custody import Custody
from robot.tasks.execution import Setback
from robot.tasks.outcome import Finding, Result, Status, status_of
from robot.tasks.stack import TaskStack, Ticket
from robot.tasks.task import Task

log = logging.getLogger(__name__)

CONFIRMATION_SECONDS = 30.0
_ids = itertools.count(1)
_CARD_ENDINGS = {
    Status.PLANNED: Progress.PREVIEWED,
    Status.CANCELLED: Progress.CANCELLED,
    Status.CLARIFY: Progress.CANCELLED,
}


@dataclass(frozen=True)
class Bench:
    """What all jobs share."""

    arm: ArmLink
    stack: TaskStack
    clock: Clock
    on_progress: Callable[[], None]


class Job:
    """Implements `Witness` for its task."""

    def __init__(
        self, command: Command, request: Request, focus: Focus, conversation: Conversation, bench: Bench
    ) -> None:
        self.command, self.conversation = command, conversation
        self.ticket = Ticket()
        custody = Custody(bench.arm, bench.stack, self.ticket, self)
        self.task = Task(request, focus, custody, plan_only=command.plan_only)
        self.card = TaskCard(next(_ids), conversation.name, command.text, Progress.PENDING)
        self.confirmation: Confirmation | None = None
        self._bench, self._bulletin = bench, conversation.bulletin
        self._wording = Wording(conversation.language, bench.arm.desk)
        self._rows: dict[Step, StepCard] = {}
        self._first_plan: tuple[PlannedStep, ...] | None = None
        self._answering = command.text
        self._turn: asyncio.Future[Turn] = asyncio.Future()
        self._decision: asyncio.Future[Phrase | None] = asyncio.Future()

    def next_turn(self, answering: str | None = None) -> asyncio.Future[Turn]:
        """Resolves with the job's next reply: a question, or the outcome."""
        self._answering = answering or self._answering
        return asyncio.shield(self._turn)

    async def run(self) -> None:
        if self.task.needs_arm:
            self._show(Progress.PENDING)
        try:
            await self.task.run()
        except Exception:
            log.exception("A task failed unexpectedly")
            self._bench.arm.stop()
            self.task.findings.append(Finding(Result.FAILED, Phrase("task.crashed")))

    def finish(self) -> None:
        status = status_of(self.task.findings)
        if self.task.needs_arm:
            if not self.command.plan_only:
                self._bulletin.publish(PreviewChanged(None))
            was_called_off = any(finding.result is Result.CANCELLED for finding in self.task.findings)
            otherwise = Progress.DONE if status.is_fulfilled else Progress.FAILED
            left = Progress.PREVIEWED if self.command.plan_only else Progress.CANCELLED
            self._mark_unfinished(left)
            self._show(Progress.CANCELLED if was_called_off else _CARD_ENDINGS.get(status, otherwise))
        things = self.task.question.choices if self.task.question else ()
        language, desk = self.conversation.language, self._bench.arm.desk
        self._reply(tuple(name_of(thing, language, desk) for thing in things))

    def decide(self, why_not: Phrase | None) -> None:
        """Answer the open confirmation: None approves."""
        if self.confirmation is not None:
            self._bulletin.publish(ConfirmationClosed(self.confirmation.id))
            self.confirmation = None
            self._decision.set_result(why_not)

    def _reply(self, choices: tuple[str, ...] = ()) -> None:
        turn = self.conversation.reply(self._answering, self.task.findings, self._bench.arm.desk, choices)
        self.task.findings.clear()
        self._turn.set_result(replace(turn, steps=self._first_plan or ()))
        self._turn = asyncio.Future()

    def _show(self, progress: Progress) -> None:
        self.card = replace(self.card, progress=progress, steps=tuple(self._rows.values()))
        self._bulletin.publish(self.card)
        self._bench.on_progress()

    def _mark(self, step: Step, progress: Progress) -> None:
        self._rows[step] = StepCard(self._label(step), progress)

    def _mark_unfinished(self, progress: Progress) -> None:
        for step, row in self._rows.items():
            if row.progress not in (Progress.DONE, Progress.FAILED, Progress.CANCELLED):
                self._mark(step, progress)

    def _label(self, step: Step) -> str:
        label = step.action.label
        return self._wording.say(Phrase("step.making_way", step=label) if step.makes_way else label)

    def _preview(self, steps: tuple[Step, ...]) -> Preview:
        frames = tuple(frame for step in steps for frame in step.rehearsal.frames)
        path = tuple(self._bench.arm.kinematics.extremities(frame.joints)[0] for frame in frames)
        moved = frozenset(step.action.thing for step in steps if step.action.thing is not None)
        return Preview(frames, FRAME_SECONDS, path, moved)

    def rehearsed(self, action: Action, fault: Phrase | None) -> None:
        log.debug("Rehearsed %s of %s: %s", action.skill, action.thing, fault.key if fault else "passed")

    def planning(self) -> None:
        self._show(Progress.PLANNING)

    def expect(self, steps: tuple[Step, ...]) -> None:
        over = (Progress.DONE, Progress.FAILED)
        self._rows = {step: row for step, row in self._rows.items() if row.progress in over}
        for step in steps:
            self._mark(step, Progress.PENDING)
        if self._first_plan is None:
            self._first_plan = tuple(
                PlannedStep(
                    self._label(step), judge_step(step.action, step.before).level, tuple(sorted(needs))
                )
                for step, needs in zip(steps, dependencies(steps), strict=True)
            )
        self._bulletin.publish(PreviewChanged(self._preview(steps) if steps else None))
        self._show(self.card.progress)

    def judged(self, step: Step, verdict: Verdict) -> None:
        log.debug("Judged %s of %s: %s", step.action.skill, step.action.thing, verdict.level.name)

    def began(self, step: Step) -> None:
        self._mark(step, Progress.RUNNING)
        self._show(Progress.RUNNING)

    def ended(self, step: Step, setback: Setback | None) -> None:
        if setback is None:
            self._mark(step, Progress.DONE)
        else:
            self._mark(step, Progress.FAILED if setback.reason else Progress.CANCELLED)
        self._show(Progress.RUNNING)

    def repairing(self, remedy: Phrase) -> None:
        log.info("Repairing: %s", remedy.key)

    def suspended(self) -> None:
        self._show(Progress.PENDING)

    async def approve(self, steps: tuple[Step, ...], reasons: tuple[Phrase, ...]) -> Phrase | None:
        if self.command.approve:
            return None
        desk, language = self._bench.arm.desk, self.conversation.language
        preview = self._preview(steps)
        self._decision = asyncio.Future()
        self.confirmation = Confirmation(
            next(_ids),
            self.conversation.name,
            steps=tuple(map(self._label, steps)),
            things=tuple(name_of(desk[name], language, desk) for name in sorted(preview.moved)),
            reasons=tuple(map(self._wording.say, reasons)),
            seconds=CONFIRMATION_SECONDS,
            preview=preview,
        )
        self._mark_unfinished(Progress.WAITING)
        self._show(Progress.WAITING)
        question = Phrase("confirm.question", steps=tuple(step.action.label for step in steps))
        self.task.findings += [Finding(Result.WAITING, phrase) for phrase in (*reasons, question)]
        self._reply((self._wording.text("confirm.yes"), self._wording.text("confirm.no")))
        self._bulletin.publish(self.confirmation)
        timeout = asyncio.create_task(self._deny_after_silence())
        try:
            return await self._decision
        finally:
            timeout.cancel()
            self._mark_unfinished(Progress.PENDING)

    async def _deny_after_silence(self) -> None:
        await self._bench.clock.sleep(CONFIRMATION_SECONDS)
        self.decide(Phrase("confirm.timed_out", seconds=CONFIRMATION_SECONDS))
