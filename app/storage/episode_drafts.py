"""Where episodes are while they are being recorded, and how a crash's remains are told from those."""

from __future__ import annotations

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout


class Drafts:
    """Each recorder has a folder, with a lock that ends with its process. Raises OSError."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._own: tuple[Path, BaseFileLock] | None = None
        self._in_use: set[Path] = set()
        self._one_thread = threading.RLock()

    @contextmanager
    def new(self, name: str) -> Iterator[Path]:
        with self._one_thread:
            if self._own is None or not self._own[0].exists():  # someone may have cleared the folder
                self._own = self._claim()
            draft = self._own[0] / name
            draft.mkdir()
            self._in_use.add(draft)
        try:
            yield draft
        finally:
            self._in_use.discard(draft)

    def abandoned(self) -> Iterator[Path]:
        """Those that nobody writes to. Each is the caller's alone until it asks for the next."""
        with self._one_thread:
            for folder in filter(Path.is_dir, self._folder.glob("*")):
                if self._own is not None and folder == self._own[0]:
                    in_use = self._in_use.copy()
                    yield from (draft for draft in _drafts_in(folder) if draft not in in_use)
                    continue
                with suppress(Timeout):
                    with _lock_of(folder):
                        yield from _drafts_in(folder)
                    _clear_away(folder)

    def close(self) -> None:
        with self._one_thread:
            if self._own is not None and not self._in_use:
                (folder, lock), self._own = self._own, None
                lock.release()
                _clear_away(folder)

    def _claim(self) -> tuple[Path, BaseFileLock]:
        folder = self._folder / secrets.token_hex(8)
        self._folder.mkdir(parents=True, exist_ok=True)
        lock = _lock_of(folder)
        lock.acquire()  # before the folder is there to be found
        folder.mkdir()
        return folder, lock


def _lock_of(folder: Path) -> BaseFileLock:
    return FileLock(folder.with_suffix(".lock"), blocking=False, thread_local=False)


def _drafts_in(folder: Path) -> list[Path]:
    try:
        return sorted(filter(Path.is_dir, folder.iterdir()))
    except FileNotFoundError:  # another process was first
        return []


def _clear_away(folder: Path) -> None:
    """Unless something is left in it."""
    with suppress(OSError):
        with suppress(FileNotFoundError):
            folder.rmdir()
        folder.with_suffix(".lock").unlink()
