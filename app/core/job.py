"""A task as the user sees it: its card, its confirmations, its replies and its trace."""

from __future__ import annotations

import asyncio
import itertools
import logging
from dataclasses import replace

from app.core.bench import Bench
from app.core.card import Card, label_of, preview_of
from app.core.conversation import Conversation, Reading
from app.core.episodes.take import Take
from app.core.events import Confirmation, ConfirmationClosed, PreviewChanged, Progress, TaskCard
from app.core.trace import Phase, Trace
from app.core.tracer import Tracer
from app.core.turn import PlannedStep, Reader, Turn
from app.core.wording import Wording, as_plain_text
from robot.episodes.episode import EventKind, Source
from robot.language.naming import name_of
from robot.language.paraphrase import paraphrase
from robot.phrase import Phrase
from robot.planning.grounding import Focus
from robot.planning.plan import Step, dependencies
from robot.planning.playbook.restating import standing_alone
from robot.policies.task import PolicyTask
from robot.safety.policy import Level, Unattended, Verdict
from robot.skills.skill import Action
from robot.tasks.custody import Custody
from robot.tasks.execution import Setback
from robot.tasks.outcome import Finding, Result, Status, status_of
from robot.tasks.stack import Ticket
from robot.world.desk import Desk

log = logging.getLogger(__name__)

CONFIRMATION_SECONDS = 30.0
_ids = itertools.count(1)


class Job:
    """Implements `Witness` for its task."""

    def __init__(self, reading: Reading, focus: Focus, conversation: Conversation, bench: Bench) -> None:
        command, desk = reading.command, bench.arm.desk
        self.reading, self.conversation = reading, conversation
        errand = command.errand
        self.ticket = Ticket(is_background=errand is not None or command.origin.is_remote)
        self.went_unanswered = self.has_failed = False
        self.confirmation: Confirmation | None = None
        self._bench, self._bulletin = bench, conversation.bulletin
        self._wording = Wording(conversation.language, desk)
        self._true_desk = bench.true_desk()
        self._take = Take(command.text, Source.DUTY if errand else command.origin, self._wording)
        self._first_plan: tuple[PlannedStep, ...] | None = None
        self._answering, self._language = command.text, conversation.language
        self._turn: asyncio.Future[Turn] = asyncio.Future()
        self._decision: asyncio.Future[Phrase | None] = asyncio.Future()
        self.card = Card(
            TaskCard(next(_ids), conversation.name, command.text, Progress.PENDING, origin=command.origin),
            self._wording,
            self._publish,
        )

        in_words = paraphrase(reading.request, conversation.language).rstrip(".。")
        understood = Phrase(f"reading.{reading.source}", words=in_words)
        caution, unattended = (errand.caution, errand.unattended) if errand else (None, None)
        if command.origin.is_remote and not (bench.arm.is_simulated or bench.is_trusted(command.origin)):
            unattended = Unattended()
        custody = Custody(bench.arm, bench.awareness, bench.stack, self.ticket, self)
        self.task = bench.task_for(reading.request)(
            reading.request,
            focus,
            custody,
            plan_only=command.plan_only,
            caution=(understood if reading.needs_confirming else caution) or bench.caution,
            unattended=unattended,
        )
        self._is_unjudged = isinstance(self.task, PolicyTask)  # its episode must not pass for a success
        # On a real arm a learned pick needs a yes each time, which would undo a standing approval.
        if self.task.needs_arm and (bench.arm.is_simulated or not self.ticket.is_background):
            custody.picker = bench.picker()
        if errand is not None:
            self.task.findings.append(Finding(Result.REMARK, errand.preface))
        if reading.source is not Reader.GRAMMAR:
            self.task.findings.append(Finding(Result.REMARK, understood))

        started_at = bench.clock.now()
        trace = Trace(0, command.text, conversation.name, started_at, reading.source, reading.request, desk)
        self.tracer = Tracer(
            replace(trace, plan_only=command.plan_only), bench.clock, self._wording, reading.seconds
        )
        for phrase in (understood, *reading.repairs):
            self.tracer.note(Phase.UNDERSTANDING, phrase)

    def next_turn(self, answering: str | None = None) -> asyncio.Future[Turn]:
        """Resolves with the job's next reply: a question, or the outcome."""
        if answering:
            self._answering, self._language = answering, self.conversation.language
        return asyncio.shield(self._turn)

    async def run(self) -> None:
        if self.task.needs_arm:
            self.card.show()
        if self.task.needs_arm and not self.reading.command.plan_only:
            self._bench.episodes.expect(self.ticket, self._take)
        try:
            await self.task.run()
        except Exception:
            log.exception("A task failed unexpectedly")
            self._bench.arm.stop()
            self.task.findings.append(Finding(Result.FAILED, Phrase("task.crashed")))

    def finish(self) -> Trace:
        """Give the last reply."""
        task = self.task
        self.has_failed = any(finding.result is Result.FAILED for finding in task.findings)
        if task.needs_arm:
            if not self.reading.command.plan_only:
                self._bulletin.publish(PreviewChanged(None))
            ending = _ending(task.findings)
            self.card.mark_unfinished(ending if ending is Progress.PREVIEWED else Progress.CANCELLED)
            self.card.show(ending)
        question = task.question
        turn = self._reply(self.conversation.choices_for(question, self._bench.arm.desk) if question else ())
        status = Status.PARTIAL if self._is_unjudged and turn.status is Status.DONE else turn.status
        self._bench.episodes.finish(self.ticket, status, as_plain_text(turn.reply))
        trace = self.tracer.so_far()
        desk = task.first_desk or trace.desk
        request = standing_alone(task.request, task.goals, desk, task.focus)
        return replace(
            trace, status=turn.status, reply=turn.reply, request=request, desk=self._for_replay(desk)
        )

    def _for_replay(self, known: Desk) -> Desk:
        """With what was really under the covers, which the task could not know."""
        if (true := self._true_desk) is None:
            return known
        hidden = {thing.id: thing for thing in true.things if true.cover_of(thing)}
        things = (thing for thing in known.things if thing.id not in hidden)
        return replace(known, things=(*things, *hidden.values()))

    def pass_on_failure(self, runner: asyncio.Task[Trace]) -> None:
        """Whoever waits for the reply must not wait for ever because it could not be worded."""
        if not runner.cancelled() and (error := runner.exception()) is not None:
            self._turn.set_exception(error)

    def decide(self, why_not: Phrase | None) -> None:
        """Answer the open confirmation: None approves."""
        if self.confirmation is not None:
            self._bulletin.publish(ConfirmationClosed(self.confirmation.id))
            self.confirmation = None
            self._decision.set_result(why_not)

    def _reply(self, choices: tuple[str, ...] = ()) -> Turn:
        # The conversation may have gone on in the other language meanwhile.
        talk = replace(self.conversation, language=self._language)
        turn = talk.reply(self._answering, self.task.findings, self._bench.arm.desk, choices)
        self.task.findings.clear()
        self._turn.set_result(replace(turn, source=self.reading.source, steps=self._first_plan or ()))
        self._turn = asyncio.Future()
        return turn

    def _publish(self, card: TaskCard) -> None:
        self._bulletin.publish(card)
        self._bench.on_progress()

    def took_arm(self, *, had_to_wait: bool) -> None:
        self._bench.episodes.took_arm()
        if had_to_wait:
            self.tracer.note(Phase.WAITING, Phrase("trace.waited"))

    def rehearsed(self, action: Action, fault: Phrase | None) -> None:
        phrase = Phrase("trace.fault", step=action.label, fault=fault) if fault else action.label
        self.tracer.note(Phase.REHEARSAL, phrase, went_well=fault is None)

    def planning(self) -> None:
        self.card.show(Progress.PLANNING)

    def expect(self, steps: tuple[Step, ...]) -> None:
        if self._first_plan is None:
            self._first_plan = tuple(
                PlannedStep(
                    self._wording.say(label_of(step)),
                    step.verdict.level,
                    tuple(sorted(needs)),
                )
                for step, needs in zip(steps, dependencies(steps), strict=True)
            )
        labels = tuple(map(label_of, steps))
        self.tracer.note(
            Phase.PLAN, Phrase("trace.plan", steps=labels) if steps else Phrase("trace.no_steps")
        )
        self._bulletin.publish(
            PreviewChanged(preview_of(steps, self._bench.arm.kinematics) if steps else None)
        )
        self.card.expect(steps)
        self.card.show()

    def judged(self, step: Step, verdict: Verdict) -> None:
        phrase = Phrase(f"trace.verdict.{verdict.level.name.lower()}", step=label_of(step))
        self.tracer.note(Phase.VERDICT, phrase, went_well=verdict.level is not Level.REFUSE)
        if verdict.level is Level.REFUSE:
            self._take.note(EventKind.REFUSAL, step.action.skill, verdict.reason or phrase)

    def began(self, step: Step) -> None:
        self._take.began(step.action)
        self.card.mark(step, Progress.RUNNING)
        self.card.show(Progress.RUNNING)

    def ended(self, step: Step, setback: Setback | None) -> None:
        self._take.ended(setback or (Setback(None) if self._is_unjudged else None))
        if setback is None:
            self.tracer.note(Phase.STEP, label_of(step))
            self.card.mark(step, Progress.DONE)
        else:
            fault = setback.reason or Phrase("trace.interrupted")
            self.tracer.note(
                Phase.STEP, Phrase("trace.fault", step=label_of(step), fault=fault), went_well=False
            )
            self.card.mark(step, Progress.FAILED if setback.reason else Progress.CANCELLED)
        self.card.show()

    def repairing(self, remedy: Phrase) -> None:
        self.tracer.note(Phase.REPAIR, remedy)

    def suspended(self) -> None:
        self.card.show(Progress.PAUSED if self.ticket.is_paused else Progress.PENDING)

    async def approve(self, steps: tuple[Step, ...], reasons: tuple[Phrase, ...]) -> Phrase | None:
        if (caution := self._bench.caution) is not None and caution not in reasons:
            reasons += (caution,)
        why_not = None if self.reading.command.approve else await self._ask(steps, reasons)
        if why_not is None:
            self._bench.caution = None
        self.tracer.note(Phase.CONFIRMATION, why_not or Phrase("trace.approved"), went_well=why_not is None)
        self._take.note(EventKind.APPROVAL, "denied" if why_not else "given", *reasons)
        return why_not

    async def _ask(self, steps: tuple[Step, ...], reasons: tuple[Phrase, ...]) -> Phrase | None:
        arm, wording, origin = self._bench.arm, self._wording, self.reading.command.origin
        if origin.is_remote:
            if not self._bench.can_ask:
                self.task.findings += [Finding(Result.REMARK, reason) for reason in reasons]
                return Phrase("gateway.nobody_to_ask")
            reasons = (Phrase("gateway.asked_by", origin=origin.phrase), *reasons)
        preview = preview_of(steps, arm.kinematics)
        self._decision = asyncio.Future()
        self.confirmation = confirmation = Confirmation(
            next(_ids),
            self.conversation.name,
            steps=tuple(wording.say(label_of(step)) for step in steps),
            things=tuple(
                name_of(arm.desk[name], wording.language, arm.desk) for name in sorted(preview.moved)
            ),
            reasons=tuple(map(wording.say, reasons)),
            seconds=CONFIRMATION_SECONDS,
            preview=preview,
        )
        self.card.mark_unfinished(Progress.WAITING)
        self.card.show(Progress.WAITING)
        if not origin.is_remote:  # a gateway cannot answer, so it hears only the outcome
            self._put_question(steps, reasons)
        self._bulletin.publish(confirmation)
        timeout = asyncio.create_task(self._deny_after_silence())
        try:
            return await self._decision
        finally:
            timeout.cancel()
            self.card.mark_unfinished(Progress.PENDING)

    def _put_question(self, steps: tuple[Step, ...], reasons: tuple[Phrase, ...]) -> None:
        said = [finding.phrase for finding in self.task.findings]
        question = Phrase("confirm.question", steps=tuple(step.action.label for step in steps))
        self.task.findings += [
            Finding(Result.WAITING, each) for each in (*reasons, question) if each not in said
        ]
        self._reply((self._wording.text("confirm.yes"), self._wording.text("confirm.no")))

    async def _deny_after_silence(self) -> None:
        await self._bench.clock.sleep(CONFIRMATION_SECONDS)
        self.went_unanswered = True
        self.decide(Phrase("confirm.timed_out", seconds=CONFIRMATION_SECONDS))


def _ending(findings: list[Finding]) -> Progress:
    if any(finding.result in (Result.CANCELLED, Result.UNCLEAR) for finding in findings):
        return Progress.CANCELLED
    status = status_of(findings)
    if status is Status.PLANNED:
        return Progress.PREVIEWED
    return Progress.DONE if status.is_fulfilled else Progress.FAILED
