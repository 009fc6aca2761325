"""Acts on what is said in the chat about the checklist, reminders and duties."""

from __future__ import annotations

import asyncio
from dataclasses import replace

from app.core.clock import Clock
from app.core.consultation import answer_with
from app.core.conversation import Command, Conversation, Reading
from app.core.duties.duties import Duties
from app.core.duties.list_talk import MOST_LISTED, ListTalk
from app.core.duties.requests import is_a_state, work_for
from app.core.events import DutyCard
from app.core.time_wording import conditions_phrases, moment_phrase, trigger_phrase
from app.core.turn import Reader, Turn
from app.core.watching.desk_events import with_example
from app.core.wording import Wording
from app.storage.database import StorageError
from robot.arm.link import ArmLink
from robot.language.paraphrase import paraphrase
from robot.language.request import Request
from robot.phrase import Phrase
from robot.planning.grounding import Focus, Impossible, Unclear
from robot.planning.plan import NoPlanError
from robot.planning.planner import Planner
from robot.planning.playbook.restating import standing_alone
from robot.tasks.agenda import Agenda, draw_up
from robot.tasks.outcome import Finding, Result
from robot.world.desk import Desk
from scheduler.checklist.book import Checklist
from scheduler.duty import AddToList, ArmWork, BuiltIn, Duty, Remind, State
from scheduler.language.orders import (
    AddItem,
    Doubt,
    Later,
    MarkItem,
    Order,
    RepeatReminder,
    ShowDuties,
    ShowItems,
)
from scheduler.language.reading import read_order
from scheduler.triggers import RULE_COOLDOWN, DeskEvent, DutyError, Once, OnSight


class Orders:
    def __init__(self, duties: Duties, checklist: Checklist, arm: ArmLink, clock: Clock) -> None:
        self._duties, self._arm, self._clock = duties, arm, clock
        self._list = ListTalk(checklist, duties, clock)

    def read(self, text: str) -> Order | None:
        return read_order(text, self._clock.now().astimezone(self._clock.zone()), self._duties.makes_sense)

    def obey(self, order: Order, command: Command, conversation: Conversation) -> Turn:
        """Any order but `Later`, which needs the arm's grammar first, and `AskScreen`."""
        self._duties.refresh()
        try:
            match order:
                case AddItem():
                    return self._list.add(order, command, conversation)
                case MarkItem():
                    return self._list.mark(order, command, conversation)
                case ShowItems():
                    return self._list.show(order, command, conversation)
                case RepeatReminder():
                    action = AddToList(order.text) if order.is_for_the_list else Remind(order.text)
                    return self._create(Duty(order.trigger, action, order.conditions), command, conversation)
                case Doubt():
                    return conversation.tell(command.text, Result.UNREAD, order.key, part=order.part)
            assert isinstance(order, ShowDuties)
            return self._show_duties(command, conversation)
        except (DutyError, StorageError) as error:
            return _refuse(error, command.text, conversation)

    async def schedule(
        self, reading: Reading, focus: Focus, conversation: Conversation, answering: str
    ) -> Turn | Unclear:
        """Make an arm duty, once a rehearsal on the present desk has shown what the words mean."""
        later, desk = reading.later, self._arm.desk
        assert later is not None
        if isinstance(later.trigger, DeskEvent):
            focus = with_example(later.trigger, desk, focus)
        trial = await conversation.think(
            asyncio.to_thread(self._try_out, reading.request, desk, focus, later)
        )
        if trial is None:
            return conversation.tell(answering, Result.CANCELLED, "task.cancelled")
        if isinstance(trial, Unclear):
            return trial
        if isinstance(trial, Finding):
            return conversation.reply(answering, [trial], desk)
        request, remarks = trial
        is_as_said = request == reading.request and reading.source is not Reader.MODEL
        sentence = later.words if is_as_said else paraphrase(request, conversation.language).rstrip(".。")
        work = work_for(sentence, request, keeps=later.keeps, is_doubted=reading.needs_confirming)
        if work.is_doubted:
            remarks.append(Phrase("duty.doubted"))
        command = replace(reading.command, text=answering)
        try:
            turn = self._create(Duty(later.trigger, work, later.conditions), command, conversation, *remarks)
        except (DutyError, StorageError) as error:
            return _refuse(error, answering, conversation)
        return replace(turn, source=reading.source)

    def _try_out(
        self, request: Request, desk: Desk, focus: Focus, later: Later
    ) -> tuple[Request, list[Phrase]] | Unclear | Finding:
        """The request as it is to be stored, with what is worth saying about it; or why it is not stored."""
        if later.keeps and not is_a_state(request):
            return Finding(Result.IMPOSSIBLE, Phrase("duty.invalid.not_a_state"))
        agenda = self._draw_up(request, desk, focus)
        if isinstance(agenda, Unclear):
            return agenda
        if isinstance(agenda, Impossible):
            if isinstance(later.trigger, DeskEvent):
                return request, []  # the desk will be another by then
            # A duty that repeats is meant for other desks than this one, unless its words lean on this chat.
            afresh = Focus(keep_off=focus.keep_off, bars=focus.bars).begin(desk)
            if isinstance(later.trigger, Once) or self._draw_up(request, desk, afresh) != agenda:
                return Finding(Result.IMPOSSIBLE, agenda.reason)
            return request, [Phrase("duty.impossible_now", reason=agenda.reason)]
        findings = (finding for item in agenda.items for finding in item.findings)
        refusals = [finding for finding in findings if finding.result is Result.REFUSED]
        goals = [item.goal for item in agenda.items if item.goal]
        if refusals and not goals:
            return refusals[0]
        if not isinstance(later.trigger, DeskEvent):  # whose "it" is to mean another thing each time
            request = standing_alone(request, goals, desk, focus)
        return request, [refusal.phrase for refusal in refusals]

    def _draw_up(self, request: Request, desk: Desk, focus: Focus) -> Agenda | Unclear | Impossible:
        try:
            return draw_up(request.clauses, desk, focus, Planner(self._arm.kinematics, self._arm.speed))
        except NoPlanError as error:
            return Impossible(error.reason)

    def _create(self, duty: Duty, command: Command, conversation: Conversation, *remarks: Phrase) -> Turn:
        cooldown = RULE_COOLDOWN if isinstance(duty.trigger, OnSight) else 0.0
        duty = replace(duty, language=conversation.language.value, cooldown=cooldown)
        if command.plan_only:
            return conversation.tell(
                command.text, Result.PLANNED, "duty.previewed", duty=self._describe(duty)
            )
        twin = next((each.duty for each in self._duties.standings() if _is_twin(each.duty, duty)), None)
        if twin is None:
            self._duties.save(duty)
        duty = twin or duty
        phrases = [Phrase("duty.exists" if twin else "duty.made", duty=self._describe(duty))]
        standing = self._duties.standing(duty.id)
        due = standing.progress.due if standing else None
        if due is not None and not duty.watches and not isinstance(duty.trigger, Once):
            phrases.append(Phrase("duty.next_run", when=moment_phrase(due, self._clock)))
        phrases += [*remarks, *self._duties.caveats(duty, due)]
        turn = conversation.reply(
            command.text, [Finding(Result.SCHEDULED, each) for each in phrases], self._arm.desk
        )
        conversation.bulletin.publish(DutyCard(duty.id, conversation.name))
        return turn

    def _describe(self, duty: Duty) -> Phrase:
        when = trigger_phrase(duty.trigger, self._clock)
        if conditions := conditions_phrases(duty.conditions):
            when = Phrase("duty.under_conditions", when=when, conditions=conditions)
        match duty.action:
            case ArmWork(sentence):
                return Phrase("duty.arm", when=when, sentence=sentence)
            case Remind(text):
                return Phrase("duty.reminder", when=when, text=text)
            case AddToList(text):
                return Phrase("duty.listing", when=when, text=text)
        return Phrase(f"duty.built_in.{duty.id}")

    def _show_duties(self, command: Command, conversation: Conversation) -> Turn:
        listed = [
            each.duty
            for each in self._duties.standings()
            if not isinstance(each.duty.action, BuiltIn) and not each.progress.is_finished
        ]
        if not listed:
            return conversation.tell(command.text, Result.ANSWERED, "duty.none")
        wording = Wording(conversation.language, markdown=True)
        lines = [wording.text("duty.list"), ""]
        for duty in listed[:MOST_LISTED]:
            state = "" if duty.state is State.ENABLED else f" ({wording.text(f'duty.state.{duty.state}')})"
            lines.append(f"- {wording.say(self._describe(duty))}{state}")
        if len(listed) > MOST_LISTED:
            lines.append(f"- {wording.text('items.more', count=len(listed) - MOST_LISTED)}")
        return answer_with(command.text, "\n".join(lines), conversation, Reader.GRAMMAR)


def _is_twin(listed: Duty, new: Duty) -> bool:
    """Saying a duty twice must not make the arm do it twice."""
    if isinstance(listed.action, ArmWork):
        listed = replace(listed, action=replace(listed.action, approval=None))
    return replace(listed, id=new.id) == new


def _refuse(error: DutyError | StorageError, text: str, conversation: Conversation) -> Turn:
    if isinstance(error, DutyError):
        return conversation.tell(text, Result.IMPOSSIBLE, error.key, **error.values)
    return conversation.tell(text, Result.FAILED, "items.not_saved", error=error)
