"""Importing and exporting. Throughout, `now` is in the local zone, which a file's own times may lack."""

from __future__ import annotations

import asyncio
import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum, auto
from pathlib import Path

from scheduler.checklist.book import Checklist
from scheduler.checklist.item import Item
from scheduler.checklist.json_format import read_json, write_json
from scheduler.checklist.records import identity, items_of
from scheduler.triggers import DutyError

LARGEST_FILE = 20  # MB

_JSON_START = re.compile(r"\s*(\{|\[\s*\{|\[\s*\]\s*\Z)")


class Format(StrEnum):
    JSON = auto()
    MARKDOWN = auto()

    @classmethod
    def of(cls, path: Path) -> Format:
        return cls.MARKDOWN if path.suffix.lower() in (".md", ".markdown", ".txt") else cls.JSON


@dataclass(frozen=True)
class Imported:
    added: list[Item]
    skipped: int  # were on the list already

    @property
    def key(self) -> str:
        """Of the sentence that reports it."""
        return "checklist.file.imported_some" if self.skipped else "checklist.file.imported"


def exported(items: Sequence[Item], form: Format, now: datetime) -> bytes:
    if form is Format.JSON:
        return write_json(items).encode()
    from scheduler.checklist.markdown_format import write_markdown  # slow to import

    return write_markdown(items, now.tzinfo).encode()


async def import_file(checklist: Checklist, path: Path, now: datetime) -> Imported:
    """Add all that is new in the file, or nothing. Raises DutyError, or the store's error."""
    found = await asyncio.to_thread(read_file, path, now)
    checklist.refresh()
    new = await asyncio.to_thread(_new_among, found, checklist.items(), now)
    return Imported(await checklist.add_many(new), len(found) - len(new))


def read_file(path: Path, now: datetime) -> list[Item]:
    text = _text_of(path)
    if not text.strip():
        raise DutyError("checklist.file.blank")
    if path.suffix.lower() == ".json" or _JSON_START.match(text):
        return items_of(read_json(text), now)
    from scheduler.checklist.markdown_format import read_markdown

    return items_of(read_markdown(text), now)


def _text_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE * 10**6 + 1)
        if len(data) > LARGEST_FILE * 10**6:
            raise DutyError("checklist.file.too_large", most=LARGEST_FILE)
        return data.decode(json.detect_encoding(data)).lstrip("\ufeff").rstrip("\x1a")
    except OSError as error:
        raise DutyError("checklist.file.unreadable", cause=error.strerror) from None
    except UnicodeDecodeError:
        raise DutyError("checklist.file.encoding") from None


def _new_among(found: Sequence[Item], present: Sequence[Item], now: datetime) -> list[Item]:
    """An item is present if its id is, or its words and due time. A file may list one errand twice."""
    found_ids, present_ids = {item.id for item in found}, {item.id for item in present}
    unmatched = Counter(identity(item) for item in present if item.id not in found_ids)
    new = []
    for item in found:
        if item.id in present_ids:
            continue
        if unmatched[identity(item)]:
            unmatched[identity(item)] -= 1
        else:
            # An old list must not set off a reminder for each of its items.
            new.append(replace(item, is_announced=True) if item.is_overdue(now) else item)
    return new
