"""The newest traces. One that has no status belongs to a task that never ended."""

from __future__ import annotations

import os
from dataclasses import replace
from functools import cache

from pydantic import TypeAdapter

from app.core.trace import Trace
from app.storage.database import Database, StorageError
from robot.phrase import Phrase

MOST_TRACES = 2000
_DROPPED_AT_ONCE = 100  # however many too many there are, a task must not stall the loop


@cache
def _format() -> TypeAdapter[Trace]:
    return TypeAdapter(Trace)


def as_json(trace: Trace) -> object:
    return _format().dump_python(trace, mode="json")


def _is_another_live_process(pid: int) -> bool:
    if pid == os.getpid() or os.name != "posix":  # on Windows, os.kill would end it
        return False
    try:
        os.kill(pid, 0)  # sends nothing
    except OSError:
        return False
    return True


class TraceStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, trace: Trace) -> Trace:
        """Add or update. A new trace comes back with its id."""
        with self._database.unhurried():
            return self._write(trace)

    def _write(self, trace: Trace) -> Trace:
        body, runner = _format().dump_json(trace).decode(), os.getpid() if trace.status is None else 0
        if trace.id:
            self._database.execute(
                "UPDATE traces SET runner = ?, body = ? WHERE id = ?", runner, body, trace.id
            )
            return trace
        ((new_id,),) = self._database.execute(
            "INSERT INTO traces (runner, body) VALUES (?, ?) RETURNING id", runner, body
        )
        self._database.execute(
            "DELETE FROM traces WHERE id IN (SELECT id FROM traces WHERE id <= ? ORDER BY id LIMIT ?)",
            new_id - MOST_TRACES,
            _DROPPED_AT_ONCE,
        )
        return replace(trace, id=new_id)

    def get(self, trace_id: int) -> Trace | None:
        return next(iter(self._select("WHERE id = ?", trace_id)), None)

    def recent(self, limit: int = 50) -> list[Trace]:
        """The newest first."""
        return self._select("ORDER BY id DESC LIMIT ?", limit)

    def unfinished(self) -> list[Trace]:
        """Those that never ended, leaving out any that another Deskhand is still at work on."""
        runners = [
            pid for (pid,) in self._database.execute("SELECT DISTINCT runner FROM traces WHERE runner")
        ]
        gone = [pid for pid in runners if not _is_another_live_process(pid)]
        return [
            trace for pid in gone for trace in self._select("WHERE runner AND runner = ? ORDER BY id", pid)
        ]

    def _select(self, clause: str, *values: int) -> list[Trace]:
        rows = self._database.execute(f"SELECT id, body FROM traces {clause}", *values)
        try:
            return [replace(_format().validate_json(body), id=trace_id) for trace_id, body in rows]
        except ValueError:
            raise StorageError(Phrase("storage.entry.trace", path=self._database.path)) from None
