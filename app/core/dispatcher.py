"""Routes what is said: to a control word, to the question that it answers, to the checklist or to a job."""

from __future__ import annotations

from dataclasses import replace

from app.core.conversation import MOST_QUESTIONS, Command, Conversation, OpenQuestion, Reading
from app.core.duties.orders import Orders
from app.core.interpreter import Interpreter
from app.core.jobs import Jobs
from app.core.origin import Origin
from app.core.turn import Turn
from app.core.watching.watch import Watch
from robot.arm.link import ArmLink
from robot.language.controls import Control
from robot.language.request import Ask, Check, Unread
from robot.planning.grounding import Focus, resolve
from robot.planning.grounding.seeking import sought_in
from robot.tasks.custody import explain
from robot.tasks.outcome import Finding, Result, Status
from scheduler.language.orders import AskScreen, Later, ShowDuties, ShowItems

_DECLINING = (Control.NO, Control.CANCEL, Control.CANCEL_ALL)


class Dispatcher:
    def __init__(
        self, arm: ArmLink, jobs: Jobs, interpreter: Interpreter, orders: Orders, watch: Watch
    ) -> None:
        self._watch = watch
        self._arm, self._jobs, self._interpreter, self._orders = arm, jobs, interpreter, orders

    async def obey(self, control: Control, command: Command, conversation: Conversation) -> Turn:
        """A control word other than Stop, which cannot wait even this long."""
        jobs, text = self._jobs, command.text
        asking = jobs.asking(conversation)
        if objection := self._objection(control, command.origin, asking is not None):
            return conversation.tell(text, Result.REFUSED, objection)
        if (
            asking is not None
            and conversation.question is None
            and control in (Control.YES, Control.NO, Control.CANCEL)
        ):
            turn = asking.next_turn(text)
            jobs.answer(asking, is_approved=control is Control.YES)
            return await turn
        if control is Control.YES and conversation.question is not None:
            return await self.hear(command, conversation, None)  # as to "did you mean the red cube?"
        if control in _DECLINING and conversation.drop_what_is_open() and control is not Control.CANCEL_ALL:
            return conversation.tell(text, Result.CANCELLED, "task.cancelled")
        if control is Control.RESUME and self._arm.halt is not None:
            return conversation.reply(
                text, [Finding(Result.REFUSED, explain(self._arm.halt))], self._arm.desk
            )
        if control is Control.RESET:
            was_halted = self._arm.halt is not None
            await self._arm.reset()
            if (halt := self._arm.halt) is not None and not self._arm.is_simulated:
                return conversation.reply(text, [Finding(Result.REFUSED, explain(halt))], self._arm.desk)
            return acknowledge(conversation, text, "reset", was_halted)
        match control:
            case Control.PAUSE:
                return acknowledge(conversation, text, "pause", jobs.set_paused(True))
            case Control.RESUME:
                return acknowledge(conversation, text, "resume", jobs.set_paused(False))
            case Control.CANCEL:
                return acknowledge(conversation, text, "cancel", jobs.cancel(*jobs.current()))
            case Control.CANCEL_ALL:
                return acknowledge(conversation, text, "cancel", jobs.cancel(*jobs))
        return conversation.tell(text, Result.ANSWERED, "control.nothing_asked")

    def _objection(self, control: Control, origin: Origin, is_asking: bool) -> str | None:
        if control is Control.YES and is_asking and origin is not Origin.PERSON:
            return "gateway.cannot_approve"
        is_elsewhere = origin.is_remote and origin is not Origin.COMMAND_LINE
        if control in (Control.RESET, Control.RESUME) and is_elsewhere and not self._arm.is_simulated:
            return "gateway.not_on_real_arm"
        return None

    async def hear(self, command: Command, conversation: Conversation, selected: str | None) -> Turn:
        """Anything but a control word."""
        desk, question = self._arm.desk, conversation.question
        conversation.drop_what_is_open()
        if command.request is not None:
            return await self.begin(Reading(command, command.request), conversation)
        if command.picture is not None:
            return await self._watch.answer(command, conversation, self._interpreter.model)
        if question is not None:
            focus = resolve(question.unclear, command.text, desk, replace(question.focus, selected=selected))
            if focus is not None:
                self._jobs.supersede(conversation)
                asked = question.reading.command
                asked = replace(asked, plan_only=asked.plan_only or command.plan_only)
                original = replace(question.reading, command=asked)
                return await self._start(original, focus, conversation, command.text, question.times_asked)
        order = (
            None if self._interpreter.is_model_only or command.item_id else self._orders.read(command.text)
        )
        if isinstance(order, AskScreen):
            if command.origin.is_remote:
                return conversation.tell(command.text, Result.REFUSED, "gateway.no_screen")
            return await self._watch.answer(command, conversation, self._interpreter.model)
        if order is not None and not isinstance(order, Later):
            if not isinstance(order, ShowItems | ShowDuties):
                self._jobs.supersede(conversation)
            return self._orders.obey(order, command, conversation)
        reading = await self._interpreter.read_offline(command, conversation, desk, order)
        if not _is_only_a_question(reading):
            self._jobs.supersede(conversation)
        if isinstance(reading, Unread):
            if question is not None and not question.unclear.is_offer:
                return self._ask_again(question, command.text, conversation)
            reading = await self._interpreter.read_further(command, reading, conversation, desk, order)
        return reading if isinstance(reading, Turn) else await self.begin(reading, conversation, selected)

    async def begin(self, reading: Reading, conversation: Conversation, selected: str | None = None) -> Turn:
        focus = replace(conversation.focus.begin(self._arm.desk), selected=selected)
        return await self._start(reading, focus, conversation, reading.command.text)

    async def _start(
        self, reading: Reading, focus: Focus, conversation: Conversation, answering: str, times_asked: int = 0
    ) -> Turn:
        if reading.later is None:
            return await self._jobs.start(reading, focus, conversation, answering, times_asked)
        outcome = await self._orders.schedule(reading, focus, conversation, answering)
        if isinstance(outcome, Turn):
            return outcome
        return self._ask_again(OpenQuestion(reading, focus, outcome, times_asked), answering, conversation)

    def _ask_again(self, question: OpenQuestion, text: str, conversation: Conversation) -> Turn:
        if question.times_asked >= MOST_QUESTIONS:
            return conversation.tell(text, Result.UNREAD, "task.gave_up_asking")
        conversation.question = replace(question, times_asked=question.times_asked + 1)
        desk, unclear = self._arm.desk, question.unclear
        choices = conversation.choices_for(unclear, desk)
        return conversation.reply(text, [Finding(Result.UNCLEAR, unclear.question)], desk, choices)


def _is_only_a_question(reading: Reading | Turn | Unread) -> bool:
    if isinstance(reading, Reading):
        return all(isinstance(each, Ask | Check) and not sought_in(each) for each in reading.request.clauses)
    return isinstance(reading, Turn) and reading.status is Status.ANSWERED


def acknowledge(conversation: Conversation, text: str, word: str, had_effect: bool) -> Turn:
    if had_effect:
        return conversation.tell(text, Result.DONE, f"control.{word}")
    return conversation.tell(text, Result.ANSWERED, f"control.nothing_to_{word}")
