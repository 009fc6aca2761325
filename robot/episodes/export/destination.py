"""The folder that gets a data set. It is written in a hidden draft, and moved into place only when whole."""

from __future__ import annotations

import json
import os
import shutil
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from robot.episodes.export.options import BadRequestError, ExportError, OccupiedError
from robot.phrase import Phrase

_DRAFT = ".deskhand-draft"
_CLUTTER = {_DRAFT, ".DS_Store", "Thumbs.db", "desktop.ini"}
# In the order of their removal: without the first, nothing takes a folder for a data set.
_OF_A_DATA_SET = ("meta", "data", "videos", "images", "README.md", ".gitattributes", ".cache")


class Destination:
    """Call `claim`, fill `draft`, `publish`, and in any case `release`. The first two raise ExportError."""

    def __init__(self, folder: Path, *, overwrite: bool) -> None:
        """Raises BadRequestError, and changes nothing."""
        self._overwrite = overwrite
        try:
            self.folder = Path(os.path.realpath(folder.expanduser()))
            self._check()
            self._stays = self.folder.exists() and _cannot_be_swapped(self.folder)
        except (OSError, ValueError, RuntimeError) as error:
            raise BadRequestError(cannot_write(folder, error)) from error
        self._room = (
            self.folder / _DRAFT if self._stays else self.folder.with_name(f".{self.folder.name}{_DRAFT}")
        )
        self.draft, self.scraps, self._old = (self._room / name for name in ("new", "scraps", "old"))
        self._lock = FileLock(self._room / "lock", timeout=0, thread_local=False)

    def claim(self) -> None:
        """Also clears what an export that was killed has left."""
        try:
            self._room.mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
            if self._old.exists() and not self.folder.exists():  # killed between the two moves
                self._old.rename(self.folder)
                self._check()
            self._sweep()
            self.draft.mkdir()
            self.scraps.mkdir()
        except Timeout:
            raise ExportError(Phrase("export.error.busy", folder=self.folder)) from None
        except OSError as error:
            raise BadRequestError(cannot_write(self.folder, error)) from error

    def publish(self) -> None:
        done: list[tuple[Path, Path]] = []
        try:
            _flush(self.draft)
            self._check()  # an export takes long enough for something to be put there
            for source, target in self._moves():
                source.rename(target)
                done.append((source, target))
        except OSError as error:
            with suppress(OSError):
                for source, target in reversed(done):
                    target.rename(source)
            raise ExportError(cannot_write(self.folder, error)) from error

    def release(self) -> None:
        if not self._lock.is_locked:
            return
        if self.folder.exists() or not self._old.exists():  # or the next `claim` has to put it back
            self._sweep()
        self._lock.release()
        with suppress(OSError):
            (self._room / "lock").unlink(missing_ok=True)
            self._room.rmdir()

    def _check(self) -> None:
        if not self.folder.exists():
            return
        if not self.folder.is_dir():
            raise BadRequestError(Phrase("export.error.not_a_folder", folder=self.folder))
        if not (names := {each.name for each in self.folder.iterdir()} - _CLUTTER):
            return
        if not _is_data_set(self.folder):
            raise BadRequestError(Phrase("export.error.not_empty", folder=self.folder))
        if others := names.difference(_OF_A_DATA_SET):
            raise BadRequestError(Phrase("export.error.other_files", folder=self.folder, name=min(others)))
        if not self._overwrite:
            raise OccupiedError(Phrase("export.error.occupied", folder=self.folder))

    def _moves(self) -> list[tuple[Path, Path]]:
        if self._stays:
            self._old.mkdir()
            moves = [(self.folder / name, self._old / name) for name in _OF_A_DATA_SET]
            moves += [(self.draft / name, self.folder / name) for name in reversed(_OF_A_DATA_SET)]
        else:
            moves = [(self.folder, self._old), (self.draft, self.folder)]
            if self.folder.exists():
                shutil.copymode(self.folder, self.draft)  # a private folder stays private
        return [(source, target) for source, target in moves if source.exists()]

    def _sweep(self) -> None:
        for each in (self.draft, self.scraps, self._old):
            shutil.rmtree(each, ignore_errors=True)


def cannot_write(folder: Path, cause: Exception | str) -> Phrase:
    return Phrase("export.error.disk", folder=folder, cause=getattr(cause, "strerror", None) or str(cause))


def _cannot_be_swapped(folder: Path) -> bool:
    """A shell would be left standing in the old folder, and a drive's top folder cannot move at all."""
    return folder.samefile(os.curdir) or os.path.ismount(folder) or not os.access(folder.parent, os.W_OK)


def _is_data_set(folder: Path) -> bool:
    try:
        info = json.loads((folder / "meta" / "info.json").read_bytes())
    except (OSError, ValueError, RecursionError):
        return False
    return isinstance(info, dict) and {"codebase_version", "features"} <= info.keys()


def _flush(folder: Path) -> None:
    """Or a power cut could keep the move and lose what the files hold."""
    for path in folder.rglob("*"):
        if path.is_file():
            with path.open("rb+") as file:
                os.fsync(file.fileno())
