"""One line of the checklist."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum, auto

from scheduler.duty import new_id


class ItemStatus(StrEnum):
    PENDING = auto()
    DONE = auto()
    DISMISSED = auto()


class Priority(StrEnum):
    LOW = auto()
    NORMAL = auto()
    HIGH = auto()


class Author(StrEnum):
    USER = auto()
    MODEL = auto()  # in a heartbeat
    DESKHAND = auto()  # following up on a task, or by a rule


@dataclass(frozen=True)
class Item:
    content: str
    created_at: datetime  # with a time zone
    author: Author = Author.USER
    status: ItemStatus = ItemStatus.PENDING
    priority: Priority = Priority.NORMAL
    notes: str = ""
    due: datetime | None = None  # with a time zone
    is_announced: bool = False  # the user has been reminded of this due time
    position: float = 0.0  # the list is sorted by it
    id: str = field(default_factory=new_id)

    def is_overdue(self, now: datetime) -> bool:
        return self.status is ItemStatus.PENDING and self.due is not None and self.due <= now


def mentioning(items: Iterable[Item], text: str) -> list[Item]:
    """Those whose content or notes hold every word of `text`, in any order and letter case."""
    found = list(items)
    for word in set(text.casefold().split()):
        found = [item for item in found if word in item.content.casefold() or word in item.notes.casefold()]
    return found
