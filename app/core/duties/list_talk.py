"""Adds to the checklist, reads it out and ticks it, from the chat."""

from __future__ import annotations

from app.core.clock import Clock
from app.core.consultation import answer_with
from app.core.conversation import Command, Conversation
from app.core.duties.duties import Duties
from app.core.duties.steward import DUE_ITEMS
from app.core.time_wording import moment_phrase
from app.core.turn import Reader, Turn
from app.core.wording import Wording
from robot.phrase import Phrase
from robot.tasks.outcome import Finding, Result, Status
from robot.world.desk import Desk
from scheduler.checklist.book import Checklist
from scheduler.checklist.item import Item, ItemStatus, Priority
from scheduler.checklist.likeness import best_matches, gist
from scheduler.duty import Remind, State
from scheduler.language.orders import AddItem, MarkItem, ShowItems

MOST_LISTED = 20


class ListTalk:
    def __init__(self, checklist: Checklist, duties: Duties, clock: Clock) -> None:
        self._checklist, self._duties, self._clock = checklist, duties, clock

    def add(self, order: AddItem, command: Command, conversation: Conversation) -> Turn:
        item = Item(order.content, self._clock.now(), priority=order.priority, due=order.due)
        if command.plan_only:
            return conversation.tell(
                command.text, Result.PLANNED, "items.previewed", item=self._describe(item)
            )
        key = gist(item.content)
        if any(each.due == item.due and gist(each.content) == key for each in self._with(ItemStatus.PENDING)):
            return conversation.tell(
                command.text, Result.SCHEDULED, "items.exists", item=self._describe(item)
            )
        self._checklist.add(item)
        if item.due is None:
            return conversation.tell(command.text, Result.SCHEDULED, "items.added", text=item.content)
        phrases = [Phrase("items.will_remind", text=item.content, when=moment_phrase(item.due, self._clock))]
        standing = self._duties.standing(DUE_ITEMS)
        phrases += self._duties.caveats(standing.duty if standing else None, item.due)
        return conversation.reply(
            command.text, [Finding(Result.SCHEDULED, each) for each in phrases], Desk(())
        )

    def show(self, order: ShowItems, command: Command, conversation: Conversation) -> Turn:
        items, kind = self._with(order.status), str(order.status)
        if order.due_by is not None:
            items, kind = [item for item in items if item.due and item.due <= order.due_by], "due"
        if not items:
            return conversation.tell(command.text, Result.ANSWERED, f"items.none.{kind}")
        return self._read_out(Phrase(f"items.heading.{kind}"), items, command, conversation, Status.ANSWERED)

    def mark(self, order: MarkItem, command: Command, conversation: Conversation) -> Turn:
        found = self._find(order, conversation)
        if len(found) > 1:
            return self._read_out(Phrase("items.which"), found, command, conversation, Status.CLARIFY)
        if command.plan_only:
            return conversation.tell(command.text, Result.PLANNED, "items.left_alone")
        if found:
            self._checklist.change(found[0].id, status=order.status)
            return conversation.tell(
                command.text, Result.DONE, f"items.marked.{order.status}", text=found[0].content
            )
        if isinstance(order.which, int):
            return conversation.tell(command.text, Result.IMPOSSIBLE, "items.no_such_number")
        if order.status is ItemStatus.DISMISSED and (text := self._end_repeating_reminder(order.which)):
            return conversation.tell(command.text, Result.DONE, "items.reminder_ended", text=text)
        return conversation.tell(command.text, Result.IMPOSSIBLE, "items.no_match", text=order.which)

    def _find(self, order: MarkItem, conversation: Conversation) -> list[Item]:
        pending = self._with(ItemStatus.PENDING)
        if isinstance(order.which, str):
            closed = (item for item in self._checklist.items() if item.status is not ItemStatus.PENDING)
            items = list(closed) if order.status is ItemStatus.PENDING else pending
            return best_matches(order.which, items, lambda item: item.content)
        numbered = conversation.listed or tuple(item.id for item in pending)
        number = len(numbered) if order.which == -1 else order.which
        item = self._checklist.get(numbered[number - 1]) if 1 <= number <= len(numbered) else None
        return [item] if item else []

    def _end_repeating_reminder(self, words: str) -> str | None:
        reminders = [
            (each.duty.id, each.duty.action.text)
            for each in self._duties.standings()
            if isinstance(each.duty.action, Remind) and each.duty.state is not State.DISABLED
        ]
        match best_matches(words, reminders, lambda reminder: reminder[1]):
            case [(duty_id, text)]:
                self._duties.set_state(duty_id, State.DISABLED)
                return text
        return None

    def _with(self, status: ItemStatus) -> list[Item]:
        return [item for item in self._checklist.items() if item.status is status]

    def _read_out(
        self, heading: Phrase, items: list[Item], command: Command, conversation: Conversation, status: Status
    ) -> Turn:
        wording, shown = Wording(conversation.language, markdown=True), items[:MOST_LISTED]
        conversation.listed = tuple(item.id for item in shown)
        lines = [wording.say(heading), ""]
        lines += [f"{number}. {wording.say(self._describe(item))}" for number, item in enumerate(shown, 1)]
        if len(items) > len(shown):
            lines += ["", wording.text("items.rest", count=len(items) - len(shown))]
        return answer_with(command.text, "\n".join(lines), conversation, Reader.GRAMMAR, status)

    def _describe(self, item: Item) -> Phrase:
        phrase = Phrase("items.quoted", text=" ".join(item.content.split()))
        if item.due is not None:
            phrase = Phrase("items.with_time", item=phrase, when=moment_phrase(item.due, self._clock))
        return Phrase("items.urgent", item=phrase) if item.priority is Priority.HIGH else phrase
