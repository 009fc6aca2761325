"""Checks the settings, the data folder and the database. It blocks, and changes none of them."""

from __future__ import annotations

import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from app.doctor.findings import Finding, Status, found
from app.storage import paths
from app.storage.database import LOCK_PATIENCE
from app.storage.errors import DamagedError, StorageError, explaining_errors
from app.storage.inspection import check_whole, suspect, version_of
from app.storage.settings_file import SettingsError, load_settings

LITTLE_ROOM = 500  # MB
_MEGABYTE = 1_000_000


def check_storage() -> list[Finding]:
    return [_settings(), _folder(paths.data_folder()), _database(paths.database_path())]


def _settings() -> Finding:
    try:
        load_settings(paths.settings_path())
    except SettingsError as error:
        return found(Status.PROBLEM, "storage.bad_settings", error.reason)
    return found(Status.OK, "storage.settings")


def _folder(folder: Path) -> Finding:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder, buffering=0) as trial:
            trial.write(b"\0")
        free = shutil.disk_usage(folder).free // _MEGABYTE
    except OSError as error:
        return found(Status.PROBLEM, "storage.unwritable", folder=folder, cause=error.strerror)
    if free < LITTLE_ROOM:
        return found(Status.WARNING, "storage.little_room", folder=folder, free=free)
    return found(Status.OK, "storage.folder", folder=folder, free=free / 1000)


def _database(path: Path) -> Finding:
    """Not through `Database`, which would create or upgrade the file."""
    try:
        with explaining_errors(path):
            if not path.exists():
                return found(Status.OK, "storage.no_database")
            with closing(read_only(path)) as connection:
                version_of(connection, path)
                check_whole(connection, path)
    except StorageError as error:
        if isinstance(error, DamagedError):
            suspect(path)  # so that the next start offers a backup, however large the file is
        return found(Status.PROBLEM, "storage.bad_database", error.reason)
    return found(Status.OK, "storage.database")


def read_only(database: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{database.as_uri()}?mode=ro", LOCK_PATIENCE, uri=True)
