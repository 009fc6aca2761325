"""Keeps the checklist in the database."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from pydantic import TypeAdapter

from app.storage.database import Database
from scheduler.checklist.item import Item


@cache
def _format() -> TypeAdapter[Item]:
    return TypeAdapter(Item)


class ChecklistStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def load(self) -> list[Item]:
        return [
            _format().validate_json(body) for (body,) in self._database.execute("SELECT body FROM checklist")
        ]

    def write(self, saved: Sequence[Item], deleted: Sequence[str]) -> None:
        database = self._database
        with database.transaction():
            for item in saved:
                body = _format().dump_json(item).decode()
                database.execute("INSERT OR REPLACE INTO checklist (id, body) VALUES (?, ?)", item.id, body)
            for item_id in deleted:
                database.execute("DELETE FROM checklist WHERE id = ?", item_id)
