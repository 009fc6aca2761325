"""Reads what is typed into the checklist's own fields. `now` is in the local zone."""

from __future__ import annotations

from datetime import datetime

from scheduler.checklist.records import read_time
from scheduler.language.orders import AddItem
from scheduler.language.reading import read_moment, read_order
from scheduler.triggers import DutyError


def read_entry(text: str, now: datetime) -> AddItem:
    """Takes the due time out of "call Bob tomorrow at 9". Words that name no one clear time stay whole."""
    # It is read as the reminder that it stands for.
    for opening in ("", "remind me to ") if text.isascii() else ("", "提醒我", "remind me to "):
        order = read_order(opening + text, now)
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
