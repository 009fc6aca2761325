"""Makes items of the loose records that files hold, naming the item and the field that is at fault."""

from __future__ import annotations

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import datetime, time, tzinfo
from typing import TypeVar

from scheduler.checklist.item import Author, Item, ItemStatus, Priority
from scheduler.checklist.validation import checked, one_line
from scheduler.triggers import DutyError

Record = Mapping[str, object]  # by the names of Item's fields
_Choice = TypeVar("_Choice")

DEFAULT_HOUR = time(9)  # for a day that comes without a time
_LONGEST_QUOTE = 40  # characters
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T\s]\s*(\d\d?)(:.*))?")

_STATUSES = {status.value: status for status in ItemStatus}
_PRIORITIES = {priority.value: priority for priority in Priority}
_AUTHORS = {author.value: author for author in Author}
_FLAGS = {"true": True, "false": False}
_SYNONYMS = {  # NagaAgent's words and Obsidian's
    "llm": "model",
    "highest": "high",
    "medium": "normal",
    "lowest": "low",
}


def read_time(text: str, zone: tzinfo | None) -> datetime | None:
    """A date with the year first, as in ISO 8601. Without an offset, it is local time."""
    match = _YEAR_FIRST.fullmatch(text.strip().upper())
    if match is None:
        return None
    year, month, day, hour, rest = match.groups()
    time_of_day = DEFAULT_HOUR.isoformat() if hour is None else f"{hour:0>2}{rest}"
    try:
        moment = datetime.fromisoformat(f"{year}-{month:0>2}-{day:0>2}T{time_of_day}")
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)


def identity(item: Item) -> tuple[str, float | None]:
    """Two items that share this are the same errand."""
    return item.content.casefold(), item.due.timestamp() // 60 if item.due else None


def items_of(records: Iterable[object], now: datetime) -> list[Item]:
    """`now` is in the local zone. Raises DutyError."""
    items: dict[str, Item] = {}
    repeats: Counter[object] = Counter()
    for number, record in enumerate(records, 1):
        if not isinstance(record, Mapping):
            raise DutyError("checklist.file.not_an_item", item=number)
        try:
            item = _item_of(record, now)
            if not _text(record, "id"):
                # An id made of the words lets a second import know the item, even once it has been edited.
                repeats[identity(item)] += 1
                digest = hashlib.sha256(json.dumps([identity(item), repeats[identity(item)]]).encode())
                item = replace(item, id=digest.hexdigest()[:12])
            if item.id in items:
                raise DutyError("checklist.file.repeated_id", value=item.id)
        except DutyError as error:
            content = record.get("content")
            name = f"{number} (“{_quoted(content)}”)" if content and isinstance(content, str) else number
            raise DutyError(error.key.replace(".invalid.", ".file."), item=name, **error.values) from None
        items[item.id] = item
    return list(items.values())


def _item_of(record: Record, now: datetime) -> Item:
    item = Item(
        content=_text(record, "content"),
        created_at=_time(record, "created_at", now) or now,
        author=_choice(record, "source" if "source" in record else "author", _AUTHORS, Author.USER),
        status=_choice(record, "status", _STATUSES, ItemStatus.PENDING),
        priority=_choice(record, "priority", _PRIORITIES, Priority.NORMAL),
        notes=_text(record, "notes"),
        due=_time(record, "due", now),
        is_announced=_choice(record, "is_announced", _FLAGS, False),
        id=_text(record, "id").strip() or "0",
    )
    return checked(item)


def _text(record: Record, field: str) -> str:
    value = record.get(field)
    if isinstance(value, list | dict):
        raise DutyError("checklist.file.not_text", field=field)
    return "" if value is None else str(value)


def _choice(record: Record, field: str, choices: Mapping[str, _Choice], default: _Choice) -> _Choice:
    text = _text(record, field).strip()
    word = _SYNONYMS.get(text.lower(), text.lower())
    if word and word not in choices:
        raise DutyError(
            "checklist.file.not_a_choice", field=field, value=_quoted(text), choices=", ".join(choices)
        )
    return choices.get(word, default)


def _time(record: Record, field: str, now: datetime) -> datetime | None:
    text = _text(record, field).strip()
    moment = read_time(text, now.tzinfo)
    if text and moment is None:
        raise DutyError("checklist.file.not_a_time", field=field, value=_quoted(text))
    return moment


def _quoted(text: str) -> str:
    return one_line(text[:_LONGEST_QUOTE]) + ("…" if len(text) > _LONGEST_QUOTE else "")
