"""Tells whether a database file is Deskhand's, of a version that this one reads, and whole."""

from __future__ import annotations

import json
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from app.storage.errors import StorageError, damaged
from app.storage.migrations import MIGRATIONS
from robot.phrase import Phrase

APPLICATION_ID = int.from_bytes(b"Desk")  # marks the file as Deskhand's
# Reading more would slow the start. A larger file is checked with each backup, and whenever it is suspect.
CHECKED_AT_ONCE = 4_000_000  # bytes


def beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)


def size_of(path: Path) -> int:
    """In bytes; 0 if there is no such file."""
    return path.stat().st_size if path.is_file() else 0


def suspicion(path: Path) -> Path:
    """While this file exists, the database is checked whole each time that it is opened."""
    return beside(path, "-suspect")


def suspect(path: Path) -> None:
    with suppress(OSError):  # the damage will show itself again
        suspicion(path).touch()


def version_of(connection: sqlite3.Connection, path: Path) -> int:
    """Refuses a newer Deskhand's file and another program's."""
    version, owner, tables = connection.execute(
        "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_user_version, pragma_application_id"
    ).fetchone()
    if tables and owner != APPLICATION_ID:
        raise StorageError(Phrase("storage.foreign", path=path))
    if version > len(MIGRATIONS):
        raise StorageError(Phrase("storage.newer", path=path, version=version, known=len(MIGRATIONS)))
    return int(version)


def version_in(record: str, field: str = "version") -> int:
    """Of a JSON object. Whatever names none is of the first."""
    try:
        return max(1, int(json.loads(record)[field]))
    except (ValueError, KeyError, TypeError, OverflowError):
        return 1


def check_whole(connection: sqlite3.Connection, path: Path) -> None:
    """Reads every page."""
    if connection.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
        raise damaged(path)


def inspect(path: Path, patience: float) -> None:
    """Refuse a damaged, foreign or newer file without changing it. `patience` is for a lock, in s."""
    # Closing a connection that may write would move the log that a crash has left into the file.
    mode = "ro" if size_of(beside(path, "-wal")) else "rw"
    with closing(
        sqlite3.connect(f"{path.absolute().as_uri()}?mode={mode}", patience, uri=True)
    ) as connection:
        version_of(connection, path)
        if size_of(path) <= CHECKED_AT_ONCE or suspicion(path).exists():
            check_whole(connection, path)
            suspicion(path).unlink(missing_ok=True)
