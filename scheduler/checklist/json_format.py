"""The checklist as JSON: Deskhand's own, and NagaAgent's heartbeat_checklist.json."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

from scheduler.checklist.item import Item
from scheduler.triggers import DutyError

FORMAT = "deskhand-checklist"
VERSION = 1  # raised only by a change that an older Deskhand would misread


def as_record(item: Item) -> dict[str, object]:
    return {
        "id": item.id,
        "content": item.content,
        "status": item.status.value,
        "priority": item.priority.value,
        "notes": item.notes,
        "due": item.due and item.due.isoformat(),
        "is_announced": item.is_announced,
        "author": item.author.value,
        "created_at": item.created_at.isoformat(),
    }


def write_json(items: Sequence[Item]) -> str:
    document = {"format": FORMAT, "version": VERSION, "items": [as_record(item) for item in items]}
    return json.dumps(document, ensure_ascii=False, indent=2) + "\n"


def read_json(text: str) -> list[object]:
    """The file's records, unchecked. Raises DutyError."""
    try:
        document = json.loads(text, object_hook=_with_plain_keys, parse_int=str, strict=False)
    except json.JSONDecodeError as error:
        raise DutyError("checklist.file.not_json", line=error.lineno, column=error.colno) from None
    except RecursionError:
        raise DutyError("checklist.file.too_deep") from None
    records = document.get("items") if isinstance(document, dict) else document
    if isinstance(document, dict):
        _check_version(document.get("version", VERSION))
    if not isinstance(records, list):
        raise DutyError("checklist.file.no_items")
    return records


def _with_plain_keys(table: dict[str, Any]) -> dict[str, Any]:
    return {key.strip().lower(): value for key, value in table.items()}


def _check_version(version: object) -> None:
    if str(version).strip() not in (f"{VERSION}", f"{VERSION}.0"):
        raise DutyError("checklist.file.version", version=ascii(version)[:20].strip("'"), known=VERSION)
