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
from app.storage.migrations import MIGRATIONS

APPLICATION_ID = int.from_bytes(b"Desk")  # marks the file as Deskhand's
LOCK_PATIENCE = 2.0  # s to wait for another process that is writing

_IN_MEMORY = Path(":memory:")
_SURROGATE = re.compile("[\ud800-\udfff]")
_MOVE_IT = "Move the file away to start afresh, or restore a backup."
_ADVICE = {
    sqlite3.SQLITE_BUSY: "Close the other program that is using it.",
    sqlite3.SQLITE_FULL: "Free some disk space.",
    sqlite3.SQLITE_CORRUPT: _MOVE_IT,
    sqlite3.SQLITE_NOTADB: _MOVE_IT,
}


class StorageError(Exception):
    """The database cannot be opened, read or written. The message is one line."""


class Database:
    """Opens the file, creating or upgrading it if need be. Any thread may use it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.RLock()
        with self._explaining_errors():
            path.parent.mkdir(parents=True, exist_ok=True)
            self._connection = sqlite3.connect(
                path, timeout=LOCK_PATIENCE, isolation_level=None, check_same_thread=False
            )
            try:
                self._inspect()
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
            raise StorageError(f"{self.path} holds a damaged message. Clear the conversation.") from error

    def clear_messages(self, conversation: str) -> None:
        with self.transaction():
            self.execute("DELETE FROM messages WHERE conversation = ?", conversation)
            # Its words must go too, and its ids may be used again. What is left is indexed anew.
            self.execute("INSERT INTO message_words (message_words) VALUES ('delete-all')")

    def recall(self, key: str) -> str | None:
        rows = self.execute("SELECT value FROM remembered WHERE key = ?", key)
        return rows[0][0] if rows else None

    def remember(self, key: str, value: str) -> None:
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
    def unhurried(self, is_wanted: bool = True) -> Iterator[None]:
        """Writes inside do not wait for the disk, so a flood of them cannot stall the loop.

        They outlast a crash. A power cut may undo the last of them, but damages nothing.
        """
        with self._lock:
            if is_wanted:
                self.execute("PRAGMA synchronous = NORMAL")
            try:
                yield
            finally:
                if is_wanted:
                    self.execute("PRAGMA synchronous = FULL")

    def outside_changes(self) -> int:
        """A number that changes whenever another process has written."""
        return int(self.execute("PRAGMA data_version")[0][0])

    def _inspect(self) -> None:
        """Refuse a damaged, foreign or newer file before anything is written to it."""
        self._version()
        if self._connection.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
            raise StorageError(f"{self.path} is damaged. {_MOVE_IT}")

    def _use_write_ahead_log(self) -> None:
        try:
            self._connection.execute("PRAGMA journal_mode = WAL")
        except sqlite3.OperationalError as error:
            # This step cannot wait for a lock. The file works meanwhile, and the next to open it tries again.
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise

    def _version(self) -> int:
        version, owner, tables = self._connection.execute(
            "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_user_version, pragma_application_id"
        ).fetchone()
        if version > len(MIGRATIONS):
            raise StorageError(
                f"{self.path} has version {version}, from a newer Deskhand; this one reads "
                f"{len(MIGRATIONS)}. Update Deskhand."
            )
        if tables and owner != APPLICATION_ID:
            raise StorageError(f"{self.path} is another program's database. {_MOVE_IT}")
        return int(version)

    def _migrate(self) -> None:
        """Take all the missing steps, or none."""
        connection = self._connection
        if self._version() == len(MIGRATIONS):
            return
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            for migration in MIGRATIONS[self._version() :]:  # another process may have been first
                for statement in migration:
                    connection.execute(statement)
            connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")

    @contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            advice = _ADVICE.get(primary_code, "Check that the disk has room and the folder is writable.")
            raise StorageError(f"{self.path} cannot be used ({error}). {advice}") from error
