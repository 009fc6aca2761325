"""Says reminders: those that repeat, and the checklist's items as they fall due."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime

from app.core.clock import Clock
from app.core.conversation import Conversation
from app.core.events import Role
from app.core.time_wording import moment_phrase
from app.core.wording import Wording
from robot.language.parser import language_of
from robot.phrase import Phrase
from scheduler.checklist.book import Checklist
from scheduler.checklist.item import Item, ItemStatus
from scheduler.duty import Firing, Outcome, Remind, Report
from scheduler.timing import GRACE

MOST_NAMED = 5  # items in one message


def remind(firing: Firing, reminder: Remind, voice: Conversation, clock: Clock) -> Report:
    voice.post(
        Role.ASSISTANT,
        Wording(voice.language, markdown=True).say(_reminder(reminder.text, firing.due, clock)),
    )
    return Report(Outcome.DONE)


def name_some(items: list[Item]) -> tuple[Phrase, ...]:
    names = [Phrase("items.quoted", text=item.content) for item in items[:MOST_NAMED]]
    if len(items) > MOST_NAMED:
        names.append(Phrase("items.more", count=len(items) - MOST_NAMED))
    return tuple(names)


class DueItems:
    def __init__(self, checklist: Checklist, clock: Clock, is_arm_job: Callable[[str], bool]) -> None:
        self._checklist, self._clock, self._is_arm_job = checklist, clock, is_arm_job
        self._said: set[tuple[str, datetime]] = set()  # should the list not be able to store that

    def next_due(self) -> datetime | None:
        return min((due.astimezone(UTC) for due, _ in self._waiting()), default=None)

    def announce(self, voice: Conversation) -> Report:
        now = self._clock.now()
        due = sorted((each for each in self._waiting() if each[0] <= now), key=lambda each: each[0])
        if not due:
            return Report(Outcome.SILENT)
        (when, first), items = due[0], [item for _, item in due]
        choices: tuple[str, ...] = ()
        if len(items) > 1:
            phrase = Phrase("items.due", items=name_some(items))
        else:
            phrase = _reminder(first.content, when, self._clock)
            choices = (first.content,) if self._is_arm_job(first.content) else ()
        language = language_of(first.content, voice.language)
        voice.post(Role.ASSISTANT, Wording(language, markdown=True).say(phrase), choices)
        self._said.update((item.id, when) for when, item in due)
        with voice.bulletin.reporting_storage_errors():
            self._checklist.save(*(replace(item, is_announced=True) for item in items))
            self._said.difference_update((item.id, when) for when, item in due)
        return Report(Outcome.DONE, Wording(language).say(phrase))

    def _waiting(self) -> list[tuple[datetime, Item]]:
        return [
            (item.due, item)
            for item in self._checklist.items()
            if item.due is not None
            and not item.is_announced
            and item.status is ItemStatus.PENDING
            and (item.id, item.due) not in self._said
        ]


def _reminder(text: str, due: datetime, clock: Clock) -> Phrase:
    if clock.now() - due > GRACE:
        return Phrase("items.late_reminder", text=text, when=moment_phrase(due, clock))
    return Phrase("items.reminder", text=text)
