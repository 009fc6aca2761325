"""Carries out arm duties as jobs like any other, behind all that the user asks for."""

from __future__ import annotations

import asyncio
from dataclasses import replace

from app.core.clock import Clock
from app.core.conversation import Command, Conversation, Errand, Reading
from app.core.duties.requests import has_work, request_of
from app.core.job import Job
from app.core.jobs import Jobs
from app.core.time_wording import moment_phrase, trigger_phrase
from app.core.trace import Trace
from app.core.turn import Reader
from app.core.watching.desk_events import with_subjects
from app.core.watching.desk_watch import things_seen
from app.core.wording import Wording
from robot.arm.link import ArmLink
from robot.phrase import Phrase
from robot.safety.policy import Unattended
from robot.tasks.outcome import Result, Status
from scheduler.conditions import Hold, Reason
from scheduler.duty import ArmWork, Firing, Outcome, Report, State
from scheduler.feuds import USER, Feuds
from scheduler.registry import Registry
from scheduler.triggers import Change, DeskEvent, Observed, Once, OnSight, Trigger


class ArmDuties:
    def __init__(self, arm: ArmLink, jobs: Jobs, registry: Registry, clock: Clock) -> None:
        self.asks_in_simulation = False
        self.feuds = Feuds(clock)
        self._arm, self._jobs, self._registry, self._clock = arm, jobs, registry, clock

    def obstacle(self) -> Hold | None:
        if self._arm.halt is not None:
            return Hold(Reason.ARM_HALTED)
        if any(job.task.needs_arm for job in self._jobs):
            return Hold(Reason.ARM_BUSY)
        if self._arm.desk.held is not None:  # at someone's wish, which a duty would have to undo
            return Hold(Reason.HAND_FULL)
        return None

    def call_off(self, duty_id: str) -> None:
        self._jobs.cancel(*(job for job in self._jobs if duty_of(job) == duty_id))

    async def perform(self, firing: Firing, work: ArmWork, voice: Conversation, chat: Conversation) -> Report:
        """`voice` is the duty's own conversation, and `chat` the user's, in which it appears."""
        duty, desk, request = firing.duty, self._arm.desk, request_of(work)
        focus = voice.focus.begin(desk)
        if isinstance(duty.trigger, DeskEvent):
            if (about := with_subjects(duty.trigger, things_seen(firing.seen), desk, focus)) is None:
                return Report(Outcome.SILENT)
            focus = about
        is_awaited = firing.is_manual or isinstance(duty.trigger, Once)
        if not is_awaited and not has_work(request, desk, focus):
            return Report(Outcome.SILENT)
        command = Command(work.sentence, errand=self._errand(firing, work))
        source = Reader.MODEL if work.is_doubted else Reader.GRAMMAR
        job = self._jobs.launch(
            Reading(command, request, source, needs_confirming=work.is_doubted), focus, voice
        )
        try:
            trace = await self._jobs.ending(job)
        except asyncio.CancelledError:  # its time is up, or Deskhand is quitting
            self._jobs.cancel(job)
            raise
        chat.question = chat.question or voice.question
        with voice.bulletin.reporting_storage_errors():
            self._reflect(duty.id, work, job, trace, voice)
        return Report(_outcome_of(job, trace.status), trace.reply)

    def _errand(self, firing: Firing, work: ArmWork) -> Errand:
        duty_id = firing.duty.id
        preface = Phrase("duty.keeping" if work.keeps else "duty.doing", sentence=work.sentence)
        if isinstance(trigger := firing.duty.trigger, Observed):
            preface = Phrase("duty.ruled", when=trigger_phrase(trigger, self._clock), sentence=work.sentence)
        caution = None
        if firing.is_late and not work.keeps:
            key = "duty.missed_trigger" if firing.duty.watches else "duty.missed"
            caution = Phrase(key, when=moment_phrase(firing.due, self._clock))
        if firing.is_manual or (self._arm.is_simulated and not self.asks_in_simulation):
            return Errand(duty_id, preface, caution)
        approval = work.approval
        is_approved = approval is not None and self._clock.now() < approval.expires
        things = frozenset(approval.things) if approval and is_approved else None
        return Errand(duty_id, preface, caution, Unattended(things))

    def _reflect(self, duty_id: str, begun: ArmWork, job: Job, trace: Trace, voice: Conversation) -> None:
        rival = self.feuds.note_move(duty_id, job.task.handled)
        duty = self._registry.get(duty_id)
        if duty is None or not isinstance(work := duty.action, ArmWork) or work.request != begun.request:
            return  # it has been deleted or edited meanwhile
        if work.is_doubted and trace.status is Status.DONE and job.task.has_moved:
            duty = replace(duty, action=replace(work, is_doubted=False))
            self._registry.save(duty)
        if rival is not None and not (rival == USER and _is_meant_to_answer(duty.trigger)):
            why = self._blame(rival)
        elif work.keeps and (job.ticket.is_cancelled or trace.status is Status.CANCELLED):
            why = Phrase("duty.paused.called_off")  # or it would begin again at once
        else:
            return
        if duty.state is State.ENABLED:
            with voice.bulletin.reporting_storage_errors():
                self._registry.pause(duty_id, Wording(voice.language).say(why))
            voice.tell("", Result.REMARK, "duty.paused.itself", sentence=work.sentence, why=why)

    def _blame(self, rival_id: str) -> Phrase:
        rival = None if rival_id == USER else self._registry.get(rival_id)
        if rival is not None and isinstance(rival.action, ArmWork):
            return Phrase("duty.paused.against_duty", sentence=rival.action.sentence)
        return Phrase("duty.paused.against_user")


def duty_of(job: Job) -> str | None:
    errand = job.reading.command.errand
    return errand.duty_id if errand else None


def _is_meant_to_answer(trigger: Trigger) -> bool:
    """Putting one cube after another on the pad, for a rule to clear away, is no quarrel."""
    return isinstance(trigger, OnSight) or (
        isinstance(trigger, DeskEvent) and trigger.change is not Change.MOVES
    )


def _outcome_of(job: Job, status: Status | None) -> Outcome:
    if status is not None and status.is_fulfilled:
        return Outcome.DONE
    is_declined = job.ticket.is_cancelled or status in (Status.CANCELLED, Status.CLARIFY)
    return Outcome.DECLINED if is_declined else Outcome.FAILED
