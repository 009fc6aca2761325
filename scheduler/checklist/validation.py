"""What every item must be before it is stored."""

from __future__ import annotations

import math
import re
import unicodedata
from dataclasses import replace
from datetime import UTC, datetime

from scheduler.checklist.item import Item
from scheduler.triggers import DutyError

LONGEST_CONTENT = 1000  # characters
LONGEST_NOTES = 10_000
FIRST_YEAR, LAST_YEAR = 1970, 2999  # every system can show these in local time

_ID = re.compile(r"[A-Za-z0-9][\w.-]{0,63}", re.ASCII)
# Colour codes and control characters, which a terminal would obey.
_CONTROL = re.compile(r"\x1b\[[\d;]*[A-Za-z]|[\x00-\x08\x0e-\x1b\x1f\x7f-\x84\x86-\x9f]")
_SURROGATE = re.compile("[\ud800-\udfff]")  # half of an emoji has no UTF-8 form


def checked(item: Item) -> Item:
    """The item with its content on one line and its times in UTC. Raises DutyError."""
    content = one_line(item.content)
    notes = printable(item.notes).strip()
    if not content.strip("\u200b\ufeff "):
        raise DutyError("checklist.invalid.empty", field="content")
    if len(content) > LONGEST_CONTENT:
        raise DutyError("checklist.invalid.long_content", length=len(content), most=LONGEST_CONTENT)
    if len(notes) > LONGEST_NOTES:
        raise DutyError("checklist.invalid.long_notes", length=len(notes), most=LONGEST_NOTES)
    if not _ID.fullmatch(item.id):
        raise DutyError("checklist.invalid.id")
    if not math.isfinite(item.position):
        raise DutyError("checklist.invalid.position")
    created_at = _in_utc(item.created_at, "created_at")
    due = None if item.due is None else _in_utc(item.due, "due")
    return replace(item, content=content, notes=notes, created_at=created_at, due=due)


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def printable(text: str) -> str:
    """With one kind of line end too, and one spelling of each accent."""
    text = unicodedata.normalize("NFC", text)
    return "\n".join(_SURROGATE.sub("\ufffd", _CONTROL.sub("", text)).splitlines())


def _in_utc(moment: datetime, field: str) -> datetime:
    if moment.utcoffset() is None:
        raise DutyError("checklist.invalid.no_zone", field=field)
    if not FIRST_YEAR <= moment.year <= LAST_YEAR:
        raise DutyError("checklist.invalid.year", field=field, first=FIRST_YEAR, last=LAST_YEAR)
    in_utc = moment.astimezone(UTC)
    return in_utc if in_utc.year == moment.year else _in_utc(in_utc, field)
