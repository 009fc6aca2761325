"""Routes what is said: to a control word, to the question it answers, or to a new job."""

from __future__ import annotations

import asyncio
from dataclasses import replace

from app.core.conversation import MOST_QUESTIONS, Command, Conversation, OpenQuestion
from app.core.job import Bench, Job
from app.core.turn import Turn
from robot.language.controls import Control
from robot.language.naming import name_of
from robot.language.parser import parse
from robot.language.request import Request
from robot.phrase import Phrase
from robot.planning.grounding import Focus, resolve
from robot.tasks.outcome import Finding, Result


class Dispatcher:
    def __init__(self, bench: Bench) -> None:
        self.jobs: dict[Job, asyncio.Task[None]] = {}  # oldest first
        self._bench, self._arm = bench, bench.arm

    def stop(self) -> bool:
        """Halt the arm if a task has it, and end every task. Returns whether there was any."""
        if any(job.task.needs_arm and job.confirmation is None for job in self.jobs):
            self._arm.stop()
        return self.cancel(*self.jobs)

    def cancel(self, *jobs: Job) -> bool:
        for job in jobs:
            self._bench.stack.cancel(job.ticket)
            job.decide(Phrase("task.cancelled"))
        return bool(jobs)

    def set_paused(self, is_paused: bool) -> bool:
        changing = [job for job in self.jobs if job.ticket.is_paused != is_paused]
        for job in changing:
            self._bench.stack.set_paused(job.ticket, is_paused)
        return bool(changing)

    async def finish_all(self) -> None:
        self.cancel(*self.jobs)
        await asyncio.gather(*self.jobs.values())

    async def obey(self, control: Control, text: str, conversation: Conversation) -> Turn:
        """A control word other than Stop, which cannot wait even this long."""
        asking = self._asking(conversation)
        if asking is not None and control in (Control.YES, Control.NO, Control.CANCEL):
            turn = asking.next_turn(text)
            asking.decide(None if control is Control.YES else Phrase("confirm.denied"))
            return await turn
        if conversation.question is not None and control in (Control.NO, Control.CANCEL, Control.CANCEL_ALL):
            conversation.question = None
            if control is not Control.CANCEL_ALL or not self.jobs:
                return self._say(conversation, text, Result.CANCELLED, "task.cancelled")
        if control is Control.RESET or (control is Control.RESUME and self._arm.halt is not None):
            was_halted = self._arm.halt is not None
            await self._arm.reset()
            return self._acknowledge(conversation, text, "reset", was_halted)
        match control:
            case Control.PAUSE | Control.RESUME:
                changed = self.set_paused(control is Control.PAUSE)
                return self._acknowledge(conversation, text, control.name.lower(), changed)
            case Control.CANCEL:
                return self._acknowledge(conversation, text, "cancel", self.cancel(*self._current()))
            case Control.CANCEL_ALL:
                return self._acknowledge(conversation, text, "cancel", self.cancel(*self.jobs))
        return self._say(conversation, text, Result.ANSWERED, "control.nothing_asked")

    def _current(self) -> list[Job]:
        """The job that has the arm, or else the newest."""
        return [job for job in self.jobs if job.ticket is self._bench.stack.holder] or list(self.jobs)[-1:]

    def _asking(self, conversation: Conversation) -> Job | None:
        asking = (job for job in self.jobs if job.conversation is conversation and job.confirmation)
        return max(asking, key=lambda job: job.confirmation.id if job.confirmation else 0, default=None)

    def _acknowledge(self, conversation: Conversation, text: str, word: str, had_effect: bool) -> Turn:
        if had_effect:
            return self._say(conversation, text, Result.DONE, f"control.{word}")
        return self._say(conversation, text, Result.ANSWERED, f"control.nothing_to_{word}")

    def _say(self, conversation: Conversation, text: str, result: Result, key: str) -> Turn:
        return conversation.reply(text, [Finding(result, Phrase(key))], self._arm.desk)

    async def hear(self, command: Command, conversation: Conversation, selected: str | None) -> Turn:
        """Anything but a control word."""
        desk = self._arm.desk
        question, conversation.question = conversation.question, None
        if question is not None:
            focus = resolve(question.unclear, command.text, desk, replace(question.focus, selected=selected))
            if focus is not None:
                original = replace(
                    question.command, plan_only=command.plan_only or question.command.plan_only
                )
                job = Job(original, question.request, focus, conversation, self._bench)
                return await self._start(job, command.text, question.times_asked)
        reading = parse(command.text, [name for thing in desk.things for name in thing.names])
        if isinstance(reading, Request):
            return await self.begin(command, reading, conversation, selected)
        if question is None:
            return conversation.reply(command.text, [Finding(Result.UNREAD, reading.reason)], desk)
        return self._ask_again(question, command.text, conversation)

    async def begin(
        self, command: Command, request: Request, conversation: Conversation, selected: str | None
    ) -> Turn:
        focus = replace(conversation.focus.begin(self._arm.desk), selected=selected)
        return await self._start(Job(command, request, focus, conversation, self._bench), command.text, 0)

    def _ask_again(self, question: OpenQuestion, text: str, conversation: Conversation) -> Turn:
        if question.times_asked >= MOST_QUESTIONS:
            return self._say(conversation, text, Result.UNREAD, "task.gave_up_asking")
        conversation.question = replace(question, times_asked=question.times_asked + 1)
        desk, unclear = self._arm.desk, question.unclear
        choices = tuple(name_of(thing, conversation.language, desk) for thing in unclear.choices)
        return conversation.reply(text, [Finding(Result.UNCLEAR, unclear.question)], desk, choices)

    async def _start(self, job: Job, text: str, times_asked: int) -> Turn:
        if job.task.needs_arm and (asking := self._asking(job.conversation)):
            asking.decide(Phrase("confirm.superseded"))
        turn = job.next_turn(text)
        self.jobs[job] = asyncio.create_task(self._run(job, times_asked))
        return await turn

    async def _run(self, job: Job, times_asked: int) -> None:
        conversation, task = job.conversation, job.task

        def remember(focus: Focus) -> None:
            conversation.focus = focus

        task.on_understood = remember
        await job.run()
        desk = self._arm.desk
        if task.first_desk is not None and (
            desk.moved_since(task.first_desk) or desk.held != task.first_desk.held
        ):
            remember(conversation.focus.after_moving(task.first_desk, desk))
        if task.question is not None and times_asked >= MOST_QUESTIONS:
            task.question, task.findings[:] = None, [Finding(Result.UNREAD, Phrase("task.gave_up_asking"))]
        elif task.question is not None:
            conversation.question = OpenQuestion(
                job.command, task.request, task.focus, task.question, times_asked + 1
            )
        del self.jobs[job]
        job.finish()
