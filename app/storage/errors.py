"""What can go wrong with the database, in words for either language."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from app.core.wording import WordedError
from robot.phrase import Phrase


class StorageError(WordedError):
    """The database cannot be opened, read or written. The message is one line."""


class DamagedError(StorageError):
    """The file as a whole cannot be trusted."""


def damaged(path: Path) -> DamagedError:
    return DamagedError(Phrase("storage.damaged", path=path))


@contextmanager
def explaining_errors(path: Path) -> Iterator[None]:
    """Turns what SQLite and the system raise into a StorageError."""
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
                raise damaged(path) from error
            case sqlite3.SQLITE_BUSY:
                reason = Phrase("storage.locked", path=path)
            case sqlite3.SQLITE_FULL:
                reason = Phrase("storage.full", path=path)
            case _:
                reason = Phrase("storage.unusable", path=path, cause=str(error))
        raise StorageError(reason) from error
