"""Requests that are known to work: a model's verified readings, and routines that the user has named."""

from __future__ import annotations

from enum import StrEnum
from functools import cache

from pydantic import TypeAdapter, ValidationError

from app.storage.database import Database, StorageError
from robot.language.request import Request
from robot.phrase import Phrase

MOST_READINGS = 1000  # routines are the user's own, and are never dropped


class Entry(StrEnum):
    READING = "reading"
    ROUTINE = "routine"


@cache
def _format() -> TypeAdapter[Request]:
    return TypeAdapter(Request)


class Playbook:
    def __init__(self, database: Database) -> None:
        self._database = database

    def keep(self, entry: Entry, key: str, request: Request) -> None:
        stored = _format().dump_json(request).decode()
        self._database.execute(
            "INSERT OR REPLACE INTO playbook (kind, key, request) VALUES (?, ?, ?)", entry.value, key, stored
        )
        self._database.execute(
            "DELETE FROM playbook WHERE id IN"
            " (SELECT id FROM playbook WHERE kind = ? ORDER BY id DESC LIMIT -1 OFFSET ?)",
            Entry.READING.value,
            MOST_READINGS,
        )

    def find(self, entry: Entry, key: str) -> Request | None:
        rows = self._database.execute(
            "SELECT request FROM playbook WHERE kind = ? AND key = ?", entry.value, key
        )
        try:
            return _format().validate_json(rows[0][0]) if rows else None
        except ValidationError:
            raise StorageError(Phrase("storage.entry.playbook", name=key)) from None

    def forget(self, key: str) -> bool:
        """Returns whether there was a routine or a reading to forget."""
        return bool(self._database.execute("DELETE FROM playbook WHERE key = ? RETURNING id", key))

    def routines(self) -> list[str]:
        rows = self._database.execute(
            "SELECT key FROM playbook WHERE kind = ? ORDER BY key", Entry.ROUTINE.value
        )
        return [key for (key,) in rows]
