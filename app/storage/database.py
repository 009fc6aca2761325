"""The SQLite database, with its conversations and remembered state."""

from __future__ import annotations

import json
import re
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

from app.core.events import Message, Role
from app.storage.backups import Backups, Occasion
from app.storage.errors import DamagedError, StorageError, damaged, explaining_errors
from app.storage.inspection import APPLICATION_ID, inspect, size_of, suspect, version_in, version_of
from app.storage.migrations import MIGRATIONS
from robot.phrase import Phrase

__all__ = ["Database", "StorageError"]

LOCK_PATIENCE = 2.0  # s to wait for another process that is writing
CLEARED_AT_ONCE = 2000  # messages, which take a few milliseconds

_IN_MEMORY = Path(":memory:")
_SURROGATE = re.compile("[\ud800-\udfff]")


class Database:
    """Opens the file, creating or upgrading it if need be. Any thread may use it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.RLock()
        with self._explaining_errors():
            if not self.is_in_memory:
                self._inspect()
            self._connection = sqlite3.connect(
                path, timeout=LOCK_PATIENCE, isolation_level=None, check_same_thread=False
            )
            try:
                self._migrate()
                self._use_write_ahead_log()
            except BaseException:
                self._connection.close()
                raise

    @classmethod
    def in_memory(cls) -> Database:
        """For a run that keeps nothing."""
        return cls(_IN_MEMORY)

    @property
    def is_in_memory(self) -> bool:
        return self.path == _IN_MEMORY

    def add_message(self, message: Message) -> None:
        self.execute(
            "INSERT INTO messages (conversation, role, text, sent_at, choices, has_picture)"
            " VALUES (?, ?, ?, ?, ?, ?)",
            message.conversation,
            message.role.value,
            message.text,
            message.sent_at.isoformat(),
            json.dumps(message.choices, ensure_ascii=False),
            message.has_picture,
        )

    def messages(self, conversation: str, limit: int = 200, skip: int = 0) -> list[Message]:
        """The newest `limit` messages before the newest `skip`, oldest first."""
        clause = "conversation = ? ORDER BY id DESC LIMIT ? OFFSET ?"
        return self.messages_where(clause, conversation, limit, skip)[::-1]

    def messages_where(self, clause: str, *values: str | int) -> list[Message]:
        rows = self.execute(
            f"SELECT conversation, role, text, sent_at, choices, has_picture FROM messages WHERE {clause}",
            *values,
        )
        try:
            return [
                Message(
                    conversation,
                    Role(role),
                    text,
                    datetime.fromisoformat(time),
                    tuple(json.loads(choices)),
                    has_picture=bool(has_picture),
                )
                for conversation, role, text, time, choices, has_picture in rows
            ]
        except (TypeError, ValueError) as error:
            raise StorageError(Phrase("storage.entry.message", path=self.path)) from error

    def shorten_messages(self, conversation: str) -> bool:
        """Drop the oldest of a conversation too long to be cleared at once. Returns whether it was."""
        query = "SELECT id FROM messages WHERE conversation = ? ORDER BY id LIMIT 1 OFFSET ?"
        if rows := self.execute(query, conversation, CLEARED_AT_ONCE):
            with self.unhurried():
                self.execute("DELETE FROM messages WHERE conversation = ? AND id < ?", conversation, *rows[0])
        return bool(rows)

    def clear_messages(self, conversation: str) -> None:
        with self.transaction():
            self.execute("DELETE FROM messages WHERE conversation = ?", conversation)
            # Its words must go too, and its ids may be used again. What is left is indexed anew.
            self.execute("INSERT INTO message_words (message_words) VALUES ('delete-all')")

    def recall(self, key: str, version: int = 1) -> str | None:
        """A JSON object whose own `version` is a later one is refused."""
        rows = self.execute("SELECT value FROM remembered WHERE key = ?", key)
        if rows and version_in(rows[0][0]) > version:
            raise StorageError(Phrase("storage.entry.newer", name=key, path=self.path))
        return rows[0][0] if rows else None

    def remember(self, key: str, value: str) -> None:
        """A value of a later version is not replaced."""
        self.recall(key, version_in(value))
        self.execute("INSERT OR REPLACE INTO remembered (key, value) VALUES (?, ?)", key, value)

    def close(self) -> None:
        with self._lock, self._explaining_errors():
            self._connection.close()

    def execute(self, statement: str, *values: str | int) -> list[Any]:
        """Run one statement, as its own transaction unless one is open."""
        # Half of a surrogate pair, as from a torn emoji, has no UTF-8 form.
        storable = [_SURROGATE.sub("\ufffd", each) if isinstance(each, str) else each for each in values]
        with self._lock, self._explaining_errors():
            return self._connection.execute(statement, storable).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """The statements inside take effect together, or not at all."""
        with self._lock, self._explaining_errors(), self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def unhurried(self) -> Iterator[None]:
        """Writes inside do not wait for the disk, which when busy could stall the loop and halt the arm.

        They outlast a crash. A power cut may undo the last of them, but damages nothing.
        """
        with self._lock:
            self.execute("PRAGMA synchronous = NORMAL")
            try:
                yield
            finally:
                self.execute("PRAGMA synchronous = FULL")

    def outside_changes(self) -> int:
        """A number that changes whenever another process has written."""
        return int(self.execute("PRAGMA data_version")[0][0])

    def _inspect(self) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        if size_of(self.path):
            inspect(self.path, LOCK_PATIENCE)
        elif self.path.is_file() and Backups(self.path).all():  # SQLite would take it for a new one
            raise damaged(self.path)

    def _use_write_ahead_log(self) -> None:
        try:
            self._connection.execute("PRAGMA journal_mode = WAL")
        except sqlite3.OperationalError as error:
            # This step cannot wait for a lock. The file works meanwhile, and the next to open it tries again.
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise

    def _migrate(self) -> None:
        """Take all the missing steps, or none."""
        connection, path = self._connection, self.path
        if (version := version_of(connection, path)) == len(MIGRATIONS):
            return
        if version:
            self._back_up()
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            for migration in MIGRATIONS[
                version_of(connection, path) :
            ]:  # another process may have been first
                for statement in migration:
                    connection.execute(statement)
            connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def _back_up(self) -> None:
        try:
            Backups(self.path).make(Occasion.UPGRADE)
        except DamagedError:
            raise
        except StorageError as error:
            raise StorageError(Phrase("backups.before_upgrade", error=error)) from error

    @contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        try:
            with explaining_errors(self.path):
                yield
        except DamagedError:
            if not self.is_in_memory:
                suspect(self.path)
            raise
