"""Checked copies of the database, and the way back to one. A database is set aside, never deleted."""

from __future__ import annotations

import os
import re
import shutil
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum, auto
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from app.storage.errors import DamagedError, StorageError, damaged, explaining_errors
from app.storage.inspection import beside, check_whole, size_of, suspect, suspicion, version_of
from app.storage.migrations import MIGRATIONS
from app.storage.sections.episodes import MEGABYTE
from robot.phrase import Phrase

_PATIENCE = 5.0  # s to wait for another process's backup
_SPARE_ROOM = 50 * MEGABYTE  # so that a backup does not take the disk's last room from the database itself
_PAGES_AT_ONCE = 1000
_INSTRUCTIONS_AT_ONCE = 1_000_000  # of SQLite's machine, between looks at whether to give up
_VERSION_IN_HEADER = slice(60, 64)


class Occasion(StrEnum):
    DAILY = auto()
    UPGRADE = auto()
    MANUAL = auto()


MOST_KEPT = {Occasion.DAILY: 3, Occasion.UPGRADE: 1, Occasion.MANUAL: 2}
# They are ordered by number, since the computer's clock may be set back.
_NAME = re.compile(rf"([0-9]+)-({'|'.join(Occasion)})\.sqlite3")


@dataclass(frozen=True)
class Backup:
    number: int
    occasion: Occasion
    path: Path
    made_at: datetime
    size: int  # bytes

    @property
    def time(self) -> str:
        return f"{self.made_at:%Y-%m-%d %H:%M}"


class Backups:
    """Every method waits for the disk, and raises StorageError. Threads and processes may share them."""

    def __init__(self, database_path: Path) -> None:
        self._path = database_path
        self.folder = database_path.with_name("backups")
        self.aside_folder = database_path.with_name("set-aside")
        self._draft = self.folder / "unfinished"
        self._is_abandoned = threading.Event()

    def all(self) -> list[Backup]:
        """The newest first. A newer Deskhand's are left out, so they are neither offered nor deleted."""
        found = []
        with explaining_errors(self.folder):
            for number, occasion, path in self._files():
                with suppress(FileNotFoundError), path.open("rb") as file:
                    if int.from_bytes(file.read(100)[_VERSION_IN_HEADER]) <= len(MIGRATIONS):
                        facts = path.stat()
                        made_at = datetime.fromtimestamp(facts.st_mtime).astimezone()
                        found.append(Backup(number, occasion, path, made_at, facts.st_size))
        return found

    def make(self, occasion: Occasion, now: datetime | None = None) -> Backup:
        """The database may be in use. Older backups go only once this one is checked and on the disk."""
        with self._drafting():
            if not size_of(self._path):
                raise StorageError(Phrase("backups.nothing_to_copy", path=self._path))
            try:
                self._copy_to_draft(self._path)
            except DamagedError:
                suspect(self._path)
                raise
            if now is not None:
                os.utime(self._draft, (now.timestamp(), now.timestamp()))
            number = max((number for number, _, _ in self._files()), default=0) + 1
            self._draft.rename(self.folder / f"{number}-{occasion}.sqlite3")
            alike = [each for each in self.all() if each.occasion is occasion]
            for old in alike[MOST_KEPT[occasion] :]:
                old.path.unlink()
        return alike[0]

    def abandon(self) -> None:
        """A backup that another thread is making fails at once, and leaves nothing."""
        self._is_abandoned.set()

    def restore(self, backup: Backup) -> Path | None:
        """Put a copy of it in the database's place. Returns where the database went, if there was one."""
        with self._drafting():
            try:
                self._copy_to_draft(backup.path)
            except DamagedError as error:
                raise DamagedError(Phrase("backups.damaged", path=backup.path)) from error
            _disarm(self._draft)
            aside = self.set_aside()
            self._draft.rename(self._path)
        return aside

    def set_aside(self) -> Path | None:
        """Move the database away, so that the next to open it starts empty. Returns where it went."""
        with explaining_errors(self.aside_folder):
            self._check_unused()
            # The log goes first: it must never be taken for that of the next database.
            parts = [beside(self._path, suffix) for suffix in ("-wal", "-shm", "-journal", "")]
            suspicion(self._path).unlink(missing_ok=True)
            if not (present := [part for part in parts if part.exists()]):
                return None
            folder = next(each for n in count(1) if not (each := self.aside_folder / str(n)).exists())
            folder.mkdir(parents=True)
            for part in present:
                part.rename(folder / part.name)
        return folder / self._path.name

    def _files(self) -> list[tuple[int, Occasion, Path]]:
        named = ((_NAME.fullmatch(path.name), path) for path in self.folder.glob("*.sqlite3"))
        return sorted(((int(name[1]), Occasion(name[2]), path) for name, path in named if name), reverse=True)

    @contextmanager
    def _drafting(self) -> Iterator[None]:
        with explaining_errors(self.folder):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            try:
                held = FileLock(self.folder / "backups.lock").acquire(_PATIENCE)
            except Timeout:
                raise StorageError(Phrase("backups.busy", folder=self.folder)) from None
            with held:
                self._discard_draft()  # left by a crash
                try:
                    yield
                finally:
                    self._discard_draft()

    def _discard_draft(self) -> None:
        for part in self.folder.glob(f"{self._draft.name}*"):
            part.unlink()

    def _copy_to_draft(self, source: Path) -> None:
        """Raises DamagedError unless the copy is whole."""
        needed = size_of(source) + size_of(beside(source, "-wal")) + _SPARE_ROOM
        if shutil.disk_usage(self.folder).free < needed:
            raise StorageError(Phrase("backups.no_room", folder=self.folder, megabytes=needed // MEGABYTE))
        with (
            explaining_errors(source),
            closing(sqlite3.connect(source, isolation_level=None)) as original,
            closing(sqlite3.connect(self._draft, isolation_level=None)) as copy,
        ):
            original.execute("BEGIN")  # one moment's state; else each write meanwhile would restart the copy
            if not version_of(original, source):
                raise damaged(source)
            original.backup(copy, pages=_PAGES_AT_ONCE, progress=self._go_on)
            original.execute("COMMIT")
            copy.execute("PRAGMA journal_mode = DELETE")  # a backup is one file
            copy.set_progress_handler(self._is_abandoned.is_set, _INSTRUCTIONS_AT_ONCE)
            check_whole(copy, source)

    def _go_on(self, *_progress: int) -> None:
        if self._is_abandoned.is_set():
            raise InterruptedError

    def _check_unused(self) -> None:
        """Whoever still had it open would go on writing to the file that was set aside."""
        if not (size_of(self._path) and beside(self._path, "-shm").exists()):
            return
        with closing(sqlite3.connect(self._path, 0, isolation_level=None)) as connection:
            try:
                connection.execute("PRAGMA locking_mode = EXCLUSIVE")
                connection.execute("BEGIN EXCLUSIVE")
            except sqlite3.DatabaseError as error:
                if error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY:
                    raise StorageError(Phrase("storage.locked", path=self._path)) from error


def _disarm(path: Path) -> None:
    """Since the backup, the user may have taken back an order or an approval, or seen it carried out."""
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("DELETE FROM remembered WHERE key = 'gateways.approvals'")
        if connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'duties'").fetchone():
            connection.execute(
                "UPDATE duties SET body = json_set(body, '$.state', 'disabled')"
                " WHERE CASE WHEN json_valid(body) THEN json_extract(body, '$.action.type') = 'arm' END"
            )
