"""What makes tens of thousands of episodes quick to list. It is only a copy of what their folders say."""

from __future__ import annotations

import logging
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from robot.episodes.episode import VERSION, Outcome, Summary

log = logging.getLogger(__name__)

_PATIENCE = 10.0  # s to wait for another process; it is never used on the app's loop
_LAYOUT = 1  # of the tables
_SCHEMA = """
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS episodes (
    id TEXT PRIMARY KEY, sentence TEXT, origin TEXT, outcome TEXT, started_at TEXT, seconds REAL,
    is_simulated INTEGER, is_starred INTEGER, size INTEGER, folded TEXT
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS totals AS SELECT 0 AS count, 0 AS size;
CREATE TRIGGER IF NOT EXISTS added AFTER INSERT ON episodes
    BEGIN UPDATE totals SET count = count + 1, size = size + new.size; END;
CREATE TRIGGER IF NOT EXISTS removed AFTER DELETE ON episodes
    BEGIN UPDATE totals SET count = count - 1, size = size - old.size; END;
COMMIT;
"""


@dataclass(frozen=True)
class Entry:
    """An episode as a list shows it."""

    id: str
    sentence: str
    origin: str
    outcome: Outcome
    started_at: datetime
    seconds: float
    is_simulated: bool
    is_starred: bool
    size: int  # bytes


@dataclass(frozen=True)
class Filter:
    text: str = ""  # each of its words must be in the sentence
    outcome: Outcome | None = None
    origin: str | None = None
    only_starred: bool = False


@dataclass(frozen=True)
class Usage:
    count: int = 0
    size: int = 0  # bytes


class EpisodeIndex:
    """Any thread may use it, and so may several processes. Raises sqlite3.Error and OSError."""

    def __init__(self, folder: Path) -> None:
        # A Deskhand that reads other formats lists other episodes, so it keeps an index of its own.
        self._path = folder / f"index-{VERSION}.{_LAYOUT}.sqlite3"
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None

    @property
    def exists(self) -> bool:
        return self._path.exists()

    def add(self, summary: Summary, size: int, *, is_starred: bool) -> None:
        self._execute(
            "INSERT OR IGNORE INTO episodes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            *(summary.id, summary.sentence, summary.origin, summary.outcome.value),
            *(summary.started_at.isoformat(), summary.seconds, summary.is_simulated, is_starred, size),
            summary.sentence.casefold(),
        )

    def remove(self, episode_id: str) -> None:
        self._execute("DELETE FROM episodes WHERE id = ?", episode_id)

    def set_star(self, episode_id: str, is_starred: bool) -> None:
        self._execute("UPDATE episodes SET is_starred = ? WHERE id = ?", is_starred, episode_id)

    def ids(self) -> set[str]:
        return {name for (name,) in self._execute("SELECT id FROM episodes")}

    def find(self, wanted: Filter, limit: int | None) -> list[Entry]:
        where, values = _condition(wanted)
        rows = self._execute(
            f"SELECT * FROM episodes WHERE {where} ORDER BY id DESC LIMIT ?", *values, limit or -1
        )
        return [_entry(*row) for row in rows]

    def count(self, wanted: Filter) -> int:
        where, values = _condition(wanted)
        return int(self._execute(f"SELECT count(*) FROM episodes WHERE {where}", *values)[0][0])

    def oldest_without_star(self, before: str) -> str | None:
        rows = self._execute(
            "SELECT id FROM episodes WHERE id < ? AND NOT is_starred ORDER BY id LIMIT 1", before
        )
        return rows[0][0] if rows else None

    def usage(self) -> Usage:
        return Usage(*self._execute("SELECT count, size FROM totals")[0])

    def revision(self) -> tuple[int, int]:
        """Differs after any change, by whichever process."""
        with self._connected() as connection:
            return connection.execute("PRAGMA data_version").fetchone()[0], connection.total_changes

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """No other process changes the index meanwhile."""
        with self._connected() as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield

    def discard(self) -> None:
        """For one that is damaged. The next use starts an empty one."""
        with self._lock:
            self.close()
            for ending in ("-wal", "-shm", ""):
                self._path.with_name(self._path.name + ending).unlink(missing_ok=True)

    def close(self) -> None:
        with self._lock:
            if self._connection is not None:
                self._connection.close()
                self._connection = None

    def _execute(self, statement: str, *values: object) -> list[Any]:
        with self._connected() as connection:
            return connection.execute(statement, values).fetchall()

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            self._connection = self._connection or self._open()
            yield self._connection

    def _open(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self._path, _PATIENCE, isolation_level=None, check_same_thread=False)
        try:
            connection.execute("PRAGMA synchronous = NORMAL")
            connection.executescript(_SCHEMA)
            try:
                connection.execute("PRAGMA journal_mode = WAL")
            except sqlite3.OperationalError as error:  # it cannot wait for a lock; the next to open it tries
                log.info("The index of episodes goes without its write-ahead log: %s", error)
        except BaseException:
            connection.close()
            raise
        return connection


def _entry(name: str, sentence: str, origin: str, outcome: str, started_at: str, *rest: Any) -> Entry:
    seconds, is_simulated, is_starred, size, _ = rest
    when = datetime.fromisoformat(started_at)
    return Entry(
        name, sentence, origin, Outcome(outcome), when, seconds, bool(is_simulated), bool(is_starred), size
    )


def _condition(wanted: Filter) -> tuple[str, list[str]]:
    words = wanted.text.encode(errors="replace").decode().casefold().split()[:50]
    tests = [("instr(folded, ?)", word) for word in words]
    if wanted.outcome is not None:
        tests.append(("outcome = ?", wanted.outcome.value))
    if wanted.origin is not None:
        tests.append(("origin = ?", wanted.origin))
    where = ["is_starred" if wanted.only_starred else "1", *(test for test, _ in tests)]
    return " AND ".join(where), [value for _, value in tests]
