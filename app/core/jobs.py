"""All the jobs under way: starting them, steering them, and keeping what they leave behind."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import takewhile

from app.core.bench import Bench
from app.core.bulletin import Bulletin
from app.core.conversation import MOST_QUESTIONS, Conversation, OpenQuestion, Reading
from app.core.events import Progress, TraceRecorded
from app.core.job import Job
from app.core.trace import Trace
from app.core.turn import Reader, Turn
from app.core.wording import Wording
from app.storage.playbook import Entry, Playbook
from app.storage.traces import TraceStore
from robot.language.request import Forbid, Request
from robot.phrase import Phrase
from robot.planning.grounding import Focus, ground
from robot.planning.playbook.routines import key_of
from robot.tasks.outcome import Finding, Result, Status


class Jobs:
    def __init__(
        self, bench: Bench, bulletin: Bulletin, traces: TraceStore, playbook: Playbook, *, is_private: bool
    ) -> None:
        """Unless the desk `is_private`, a task is on record from its start, to be offered after a crash."""
        self._is_private = is_private
        self._running: dict[Job, asyncio.Task[Trace]] = {}
        self._held_up: set[Job] = set()  # paused, but not by the user
        self.speed = bench.arm.speed  # rad/s; tasks that were rehearsed at another finish at it
        self.on_finished: Callable[[Job, Trace], None] = lambda job, trace: None
        self.house_rules: Callable[[], Focus] = Focus  # the person's prohibitions, which bind gateways
        self._bench, self._bulletin = bench, bulletin
        self._traces, self._playbook = traces, playbook

    def __iter__(self) -> Iterator[Job]:
        """The oldest first."""
        return iter(tuple(self._running))

    def __len__(self) -> int:
        return len(self._running)

    def current(self) -> list[Job]:
        """The job that has the arm, or else the newest."""
        return [job for job in self if job.ticket is self._bench.stack.holder] or list(self)[-1:]

    def asking(self, conversation: Conversation) -> Job | None:
        """The job whose confirmation a yes or a no in this conversation answers: the last to have asked."""
        name = conversation.name  # which a duty's conversation shares
        asking = {
            job.confirmation.id: job for job in self if job.conversation.name == name and job.confirmation
        }
        return asking[max(asking)] if asking else None

    def answer(self, job: Job, *, is_approved: bool) -> None:
        """A yes to a paused task also means "go on"."""
        if is_approved:
            self._bench.stack.set_paused(job.ticket, False)
        job.decide(None if is_approved else Phrase("confirm.denied"))

    async def confirm(self, confirmation_id: int, *, is_approved: bool) -> Turn | None:
        """Answer a confirmation, and return its job's next reply. None if no job waits for it."""
        for job in self:
            if job.confirmation is not None and job.confirmation.id == confirmation_id:
                turn = job.next_turn()
                self.answer(job, is_approved=is_approved)
                return await turn
        return None

    def supersede(self, conversation: Conversation) -> None:
        """The user has moved on, so a later "ok" must not be taken for a yes to this."""
        if asking := self.asking(conversation):
            asking.decide(Phrase("confirm.superseded"))

    def stop(self) -> bool:
        """Halt the arm if a task has it, and end every task. Returns whether there was any."""
        if any(job.task.needs_arm and job.confirmation is None for job in self):
            self._bench.arm.stop()
        return self.cancel(*self)

    def cancel(self, *jobs: Job) -> bool:
        for job in jobs:
            self._bench.stack.cancel(job.ticket)
            job.decide(Phrase("task.cancelled"))
        return bool(jobs)

    def call_off(self, conversation: str, *, unless_moving: bool) -> bool:
        """End the jobs of one conversation. Returns whether there was any."""
        its_own = (job for job in self if job.conversation.name == conversation)
        return self.cancel(*(job for job in its_own if not (unless_moving and job.task.has_moved)))

    def set_paused(self, is_paused: bool) -> bool:
        """The user's word, which replaces any hold-up."""
        changing = [job for job in self if job.ticket.is_paused != is_paused or job in self._held_up]
        self._held_up.clear()
        for job in changing:
            self._set_paused(job, is_paused)
        return bool(changing)

    def hold_up(self, job: Job) -> None:
        """Pause a job until `let_go_on`."""
        self._held_up.add(job)
        self._set_paused(job, True)

    def is_held_up(self, job: Job) -> bool:
        return job in self._held_up

    def let_go_on(self) -> list[Job]:
        held_up = [job for job in self if job in self._held_up and job.ticket.is_paused]
        self._held_up.clear()
        for job in held_up:
            self._set_paused(job, False)
        return held_up

    def _set_paused(self, job: Job, is_paused: bool) -> None:
        self._bench.stack.set_paused(job.ticket, is_paused)
        if job.card.current.progress in (Progress.PENDING, Progress.PAUSED):
            job.suspended()

    async def finish_all(self) -> None:
        while self.cancel(*self):  # another may be said meanwhile
            await asyncio.wait(self._running.values())

    async def start(
        self, reading: Reading, focus: Focus, conversation: Conversation, answering: str, times_asked: int = 0
    ) -> Turn:
        """Returns the job's first reply."""
        return await self.launch(reading, focus, conversation, times_asked).next_turn(answering)

    def launch(self, reading: Reading, focus: Focus, conversation: Conversation, times_asked: int = 0) -> Job:
        if not self:
            self._bench.arm.speed = self.speed
        rules = self.house_rules() if reading.command.origin.is_remote else Focus()
        focus = replace(focus, keep_off=focus.keep_off | rules.keep_off, bars=focus.bars | rules.bars)
        job = Job(reading, focus, conversation, self._bench)
        job.ticket.forbidden |= rules.keep_off  # even if the sentence itself lifts the prohibition
        self._heed_prohibitions(reading.request, focus, conversation)
        if job.task.needs_arm and not self._is_private:
            job.tracer.trace = self._save(job.tracer.so_far())
        self._running[job] = asyncio.create_task(self._run(job, times_asked))
        self._running[job].add_done_callback(job.pass_on_failure)
        return job

    async def ending(self, job: Job) -> Trace:
        """For a job that is under way. It goes on if the waiting is cancelled."""
        return await asyncio.shield(self._running[job])

    def _heed_prohibitions(self, request: Request, before: Focus, conversation: Conversation) -> None:
        """They hold at once, also for the tasks under way, and even if the rest of their sentence fails."""
        after = before
        for clause in takewhile(lambda clause: isinstance(clause, Forbid), request.clauses):
            _, after = ground(clause, self._bench.arm.desk, after)
        conversation.note_prohibitions(before, after)
        forbidden = (after.untouchable - before.untouchable) | {bar.thing for bar in after.bars - before.bars}
        for job in self:
            if job.conversation is conversation or job.ticket.is_background:
                job.ticket.forbidden |= forbidden

    async def _run(self, job: Job, times_asked: int) -> Trace:
        conversation, task = job.conversation, job.task
        task.on_understood = partial(conversation.remember, task.focus)
        try:
            await job.run()
        finally:
            del self._running[job]
        if (before := task.desk_to_undo_to()) is not None:
            conversation.focus = conversation.focus.after_moving(before, self._bench.arm.desk)
        if task.question is not None and times_asked >= MOST_QUESTIONS:
            task.question, task.findings[:] = None, [Finding(Result.UNREAD, Phrase("task.gave_up_asking"))]
        elif task.question is not None:
            conversation.question = OpenQuestion(job.reading, task.focus, task.question, times_asked + 1)
        trace = self._save(job.finish())
        self._bulletin.publish(TraceRecorded(trace))
        if trace.status is Status.DONE:
            self._learn(job, trace)
        self.on_finished(job, trace)
        return trace

    def _save(self, trace: Trace) -> Trace:
        with self._bulletin.reporting_storage_errors():
            return self._traces.save(trace)
        return trace

    def _learn(self, job: Job, trace: Trace) -> None:
        if job.task.goals:
            job.conversation.last_done = trace.request
        if job.reading.source is Reader.MODEL and job.task.has_moved:
            with self._bulletin.reporting_storage_errors():
                self._playbook.keep(Entry.READING, key_of(trace.text), trace.request)

    def take_unfinished(self) -> list[Trace]:
        """Close the traces of tasks that a crash cut short, and return them."""
        ours = {job.tracer.trace.id for job in self}
        with self._bulletin.reporting_storage_errors():
            left = [trace for trace in self._traces.unfinished() if trace.id not in ours]
            why = Wording(self._bulletin.language).text("trace.cut_short")
            return [self._traces.save(replace(trace, status=Status.FAILED, reply=why)) for trace in left]
        return []
