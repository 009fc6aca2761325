"""What a rule does short of moving the arm: it speaks, or adds to the checklist.

What was read off a screen is only ever quoted, in a message or a note that no model is shown.
"""

from __future__ import annotations

from app.core.clock import Clock
from app.core.conversation import Conversation
from app.core.events import Role
from app.core.watching.desk_watch import things_seen
from app.core.wording import Wording
from robot.phrase import Phrase
from scheduler.checklist.book import Checklist
from scheduler.checklist.item import Author, Item, ItemStatus
from scheduler.duty import Firing, Outcome, Report
from scheduler.triggers import DeskEvent


def give_notice(firing: Firing, text: str, voice: Conversation) -> Report:
    wording = Wording(voice.language, markdown=True)
    phrases = [Phrase("duty.noticed", text=text), *_evidence(firing)]
    voice.post(Role.SIGHT, "\n\n".join(map(wording.say, phrases)))
    return Report(Outcome.DONE)


def add_to_list(firing: Firing, text: str, voice: Conversation, checklist: Checklist, clock: Clock) -> Report:
    if any(item.status is ItemStatus.PENDING and item.content == text.strip() for item in checklist.items()):
        return Report(Outcome.SILENT)
    notes = Wording(voice.language).say(*_evidence(firing))
    checklist.add(Item(text, clock.now(), Author.DESKHAND, notes=notes))
    return Report(Outcome.DONE, is_unseen=True)


def _evidence(firing: Firing) -> list[Phrase]:
    if not firing.seen:
        return []
    if isinstance(firing.duty.trigger, DeskEvent):
        return [Phrase("duty.about", things=things_seen(firing.seen))]
    return [Phrase("duty.read", text=firing.seen)]
