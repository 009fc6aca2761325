"""Finds the lines that are new in a file, however it was changed. It blocks, so use it on a thread."""

from __future__ import annotations

import errno
import os
import stat
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from app.gateways.inbox.lines import Line, lines_of

REWRITING_TIME = 2.0  # s for which lines that have vanished may be on their way back
_TAIL = 256 * 1024  # bytes that must be unchanged for a change to count as appending


@dataclass(frozen=True)
class Found:
    number: int
    line: Line
    is_new: bool


class Follower:
    """Appended lines are new. After any other change, those are new that the file did not have before."""

    def __init__(self, path: Path, monotonic: Callable[[], float]) -> None:
        self._path, self._monotonic = path, monotonic
        self._has_begun = False
        self._descriptor: int | None = None
        self._signature: tuple[int, ...] = ()
        self._offset, self._breaks, self._tail = 0, 0, b""  # how far it has been read
        self._present: list[int] = []  # the lines' fingerprints, in order
        self._gone: Counter[int] = Counter()
        self._former_opening: list[int] = []
        self._looked_at = self._rewritten_at = 0.0

    def look(self) -> list[Found]:
        """What has been written since the last look; at the first, nothing. Raises OSError."""
        self._looked_at = self._monotonic()
        if not self._has_begun:
            return self._begin()
        try:
            status = self._path.stat()
        except FileNotFoundError:
            found = self._last_lines()
            self._start_over()
            self._signature = ()
            return found
        if _signature(status) == self._signature:
            return []
        found = []
        if self._descriptor is not None and not os.path.samestat(status, os.fstat(self._descriptor)):
            found = self._last_lines()
        # They are handed over before the next file is opened, which might fail.
        return found or self._read(status)

    def close(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
            self._descriptor = None

    def _begin(self) -> list[Found]:
        if not self._path.exists():
            self._path.touch(mode=0o600)
        self._read(self._path.stat())
        self._has_begun = True
        return []

    def _last_lines(self) -> list[Found]:
        """Those that reached a file just before it was renamed or deleted."""
        if self._descriptor is None:
            return []
        try:
            with os.fdopen(self._descriptor, "rb", closefd=False) as file:
                return self._read_on(file) or []
        finally:
            self.close()

    def _read(self, status: os.stat_result) -> list[Found]:
        if not stat.S_ISREG(status.st_mode):
            raise OSError(errno.EINVAL, "not an ordinary file")
        with self._path.open("rb") as file:
            is_same = self._signature[:2] == _signature(status)[:2]
            is_said_again = len(self._present) == 1 and self._signature[:3] == _signature(status)[:3]  # by >
            found = self._read_on(file) if is_same and not is_said_again else None
            if found is None:
                self._start_over()
                found = self._read_on(file) or []
            if sys.platform != "win32":  # there, an open file cannot be renamed
                self.close()
                self._descriptor = os.dup(file.fileno())
        self._signature = _signature(status)
        return found

    def _read_on(self, file: BinaryIO) -> list[Found] | None:
        """None if what was read before has changed."""
        lines = [line for line in lines_of(file, self._offset) if line.is_whole or not self._has_begun]
        end = lines[-1].end if lines else self._offset
        tail = _tail(file, end)
        if _tail(file, self._offset) != self._tail:  # checked last, as it may be changing even now
            return None
        self._offset, self._tail = end, tail
        numbered = []
        for line in lines:
            if text := line.text(errors="replace"):
                numbered.append((self._breaks + 1, line, hash("".join(text.split()))))
            self._breaks += line.has_break
        if numbered:
            self._forget_gone(opening=[mark for *_, mark in numbered[:2]])
        return [Found(number, line, self._note(mark)) for number, line, mark in numbered]

    def _note(self, mark: int) -> bool:
        """Returns whether the line is new."""
        self._present.append(mark)
        if not self._gone[mark]:
            return True
        self._gone[mark] -= 1
        self._rewritten_at = self._monotonic()
        return False

    def _start_over(self) -> None:
        """An editor may empty or remove the file first, and write the old lines back a moment later."""
        if self._present:
            self._forget_gone(opening=[])
            self._gone.update(self._present)
            self._rewritten_at, self._former_opening = self._monotonic(), self._present[:2]
        self._offset, self._breaks, self._tail, self._present = 0, 0, b"", []

    def _forget_gone(self, opening: list[int]) -> None:
        """In time the same words are a new command. A file that is put back whole stays old for good."""
        is_put_back = not self._present and len(opening) > 1 and opening == self._former_opening
        if self._looked_at - self._rewritten_at > REWRITING_TIME and not is_put_back:
            self._gone.clear()


def _signature(status: os.stat_result) -> tuple[int, ...]:
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns


def _tail(file: BinaryIO, end: int) -> bytes:
    start = file.seek(max(end - _TAIL, 0))
    return file.read(end - start)
