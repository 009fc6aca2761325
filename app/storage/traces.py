"""The newest traces. One that has no status belongs to a task that never ended."""

from __future__ import annotations

from dataclasses import replace
from functools import cache

from pydantic import TypeAdapter

from app.core.trace import Trace
from app.storage.database import Database, StorageError

MOST_TRACES = 2000


@cache
def _format() -> TypeAdapter[Trace]:
    return TypeAdapter(Trace)


def as_json(trace: Trace) -> object:
    return _format().dump_python(trace, mode="json")


class TraceStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, trace: Trace) -> Trace:
        """Add or update. A new trace comes back with its id."""
        body, is_open = _format().dump_json(trace).decode(), trace.status is None
        if trace.id:
            self._database.execute(
                "UPDATE traces SET is_open = ?, body = ? WHERE id = ?", is_open, body, trace.id
            )
            return trace
        ((new_id,),) = self._database.execute(
            "INSERT INTO traces (is_open, body) VALUES (?, ?) RETURNING id", is_open, body
        )
        self._database.execute("DELETE FROM traces WHERE id <= ?", new_id - MOST_TRACES)
        return replace(trace, id=new_id)

    def get(self, trace_id: int) -> Trace | None:
        return next(iter(self._select("WHERE id = ?", trace_id)), None)

    def recent(self, limit: int = 50) -> list[Trace]:
        """The newest first."""
        return self._select("ORDER BY id DESC LIMIT ?", limit)

    def unfinished(self) -> list[Trace]:
        return self._select("WHERE is_open ORDER BY id")

    def _select(self, clause: str, *values: int) -> list[Trace]:
        rows = self._database.execute(f"SELECT id, body FROM traces {clause}", *values)
        try:
            return [replace(_format().validate_json(body), id=trace_id) for trace_id, body in rows]
        except ValueError:
            raise StorageError(f"{self._database.path} holds a damaged trace.") from None
