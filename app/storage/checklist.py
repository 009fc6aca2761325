"""Keeps the checklist in the database, one row to an item."""

from __future__ import annotations

import json
import logging
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from pydantic import TypeAdapter

from app.storage.database import Database
from scheduler.checklist.book import Merge
from scheduler.checklist.item import Item
from scheduler.checklist.validation import checked
from scheduler.duty import new_id

# As bytes, because one row that is not UTF-8 would otherwise fail the whole query.
_SELECT = "SELECT CAST(ifnull(id, '') AS BLOB), CAST(body AS BLOB) FROM checklist"
_AMONG = "WHERE id IN (SELECT value FROM json_each(?))"

log = logging.getLogger(__name__)


@cache
def _format() -> TypeAdapter[Item]:
    return TypeAdapter(Item)


def _parse(item_id: str, body: bytes) -> Item | None:
    try:
        item = checked(_format().validate_json(body))
    except ValueError:  # pydantic's, or a DutyError
        return None
    return item if item.id == item_id else None


class ChecklistStore:
    def __init__(self, database: Database) -> None:
        self.damaged: Mapping[str, str] = {}
        self._database = database
        # Each row with its item, so that reading again costs only what has changed.
        self._parsed: dict[str, tuple[bytes, Item]] = {}

    def load(self) -> list[Item]:
        parsed: dict[str, tuple[bytes, Item]] = {}
        damaged = {}
        for item_id, body in self._rows(_SELECT):
            if (known := self._parsed.get(item_id)) is not None and known[0] == body:
                parsed[item_id] = known
            elif (item := _parse(item_id, body)) is not None:
                parsed[item_id] = body, item
            else:
                damaged[item_id] = body.decode(errors="replace")
        if damaged.keys() - self.damaged.keys():
            log.warning("These items of the checklist cannot be read, and are kept: %s", list(damaged))
        self._parsed, self.damaged = parsed, damaged
        return [item for _, item in parsed.values()]

    def write(self, items: Sequence[Item], merge: Merge) -> list[Item]:
        if not items:
            return []
        final = {item.id: item for item in items}
        bodies = {item.id: _format().dump_json(item) for item in items}  # before the database is locked
        with self._database.transaction():
            for item_id, body in self._rows(f"{_SELECT} {_AMONG}", json.dumps(list(final))):
                if (stored := _parse(item_id, body)) is None:
                    self._set_aside(item_id)
                else:
                    final[item_id] = merge(final[item_id], stored)
                    bodies[item_id] = _format().dump_json(final[item_id])
            self._database.execute(
                "INSERT OR REPLACE INTO checklist (id, body)"
                " SELECT json_extract(value, '$.id'), value FROM json_each(?)",
                (b"[" + b",".join(bodies.values()) + b"]").decode(),
            )
        self._parsed.update((item.id, (bodies[item.id], item)) for item in final.values())
        return list(final.values())

    def delete(self, item_ids: Sequence[str]) -> None:
        self._database.execute(f"DELETE FROM checklist {_AMONG}", json.dumps(list(item_ids)))
        self.damaged = {item_id: body for item_id, body in self.damaged.items() if item_id not in item_ids}

    def _rows(self, query: str, *values: str) -> Iterator[tuple[str, bytes]]:
        rows = self._database.execute(query, *values)
        return ((item_id.decode(errors="replace"), body) for item_id, body in rows)

    def _set_aside(self, item_id: str) -> None:
        """A damaged row gives up its id, but may hold words that the user still wants."""
        self._database.execute("UPDATE checklist SET id = ? WHERE id = ?", new_id(), item_id)
