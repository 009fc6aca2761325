"""Reads what is typed into the checklist's own fields. `now` is in the local zone."""

from __future__ import annotations

import re
from datetime import datetime

from scheduler.checklist.records import read_time
from scheduler.checklist.validation import LONGEST_CONTENT
from scheduler.language.orders import AddItem
from scheduler.language.reading import read_moment, read_order
from scheduler.triggers import DutyError

_CHINESE = re.compile("[\u4e00-\u9fff]")


def read_entry(text: str, now: datetime) -> AddItem:
    """Takes the due time out of "call Bob tomorrow at 9". Words that name no one clear time stay whole."""
    if len(text) <= LONGEST_CONTENT:
        for sentence in (text, ("提醒我" if _CHINESE.search(text) else "remind me to ") + text):
            order = read_order(sentence, now)
            if isinstance(order, AddItem) and order.due is not None:
                return order
    return AddItem(text)


def read_due(text: str, now: datetime) -> datetime | None:
    """None for an empty field. Raises DutyError."""
    if not text.strip():
        return None
    moment = read_time(text, now.tzinfo) or read_moment(text, now)
    if moment is None:
        raise DutyError("checklist.invalid.not_a_time", value=text.strip())
    return moment
