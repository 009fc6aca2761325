"""The folder of learned picks: `N.npz` and `N.json` for each version, and `in-use.json`.

Each file is replaced whole, and a version exists only once its `N.json` does, which is written last.
"""

from __future__ import annotations

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from filelock import FileLock, Timeout

from app.core.learning.versions import SCRIPTED, LearningError, Verdict, Version, name_of
from app.storage import records
from app.storage.files import write_atomically
from app.storage.inspection import version_in
from robot.phrase import Phrase

if TYPE_CHECKING:
    from robot.learning.policy import PickPolicy

log = logging.getLogger(__name__)

_LOCK_WAIT = 0.1  # s; the app's loop must not stall


@dataclass(frozen=True)
class _Use:
    history: tuple[int, ...]  # the skills that were chosen after the scripted one, the one in use last
    format: Literal[1] = 1


class _NewerError(LearningError):
    """The choice was written by a newer Deskhand."""


class Shelf:
    """Whatever cannot be done raises LearningError, and nothing is then different."""

    def __init__(self, data_folder: Path) -> None:
        self.data_folder = data_folder
        self._folder = data_folder / "skills" / "pick"
        self._use_path = self._folder / "in-use.json"

    def versions(self) -> list[Version]:
        """The newest first."""
        found = []
        for number in sorted(self._numbers(), reverse=True):
            path = self._folder / f"{number}.json"
            try:
                found.append(replace(records.decode(Version, path.read_text("utf-8")), number=number))
            except (OSError, ValueError) as error:
                log.warning("%s cannot be read, and is left out: %s", path, error)
        return found

    def next_number(self) -> int:
        return max(self._numbers(), default=0) + 1

    def _numbers(self) -> list[int]:
        return [int(path.stem) for path in self._folder.glob("*.json") if path.stem.isdecimal()]

    def history(self) -> tuple[int, ...]:
        """From the scripted skill to the one that is chosen now."""
        try:
            text = self._use_path.read_text("utf-8")
            if (version := version_in(text, "format")) > _Use.format:
                known = _Use.format
                raise _NewerError(Phrase("storage.newer", path=self._use_path, version=version, known=known))
            return SCRIPTED, *records.decode(_Use, text).history
        except (FileNotFoundError, NotADirectoryError):
            return (SCRIPTED,)
        except (OSError, ValueError) as error:
            raise _damaged(self._use_path, error) from error

    def load(self, number: int) -> PickPolicy:
        from robot.learning import weights

        path = self._folder / f"{number}.npz"
        if number not in self._numbers():
            raise LearningError(Phrase("learning.error.no_version", number=number))
        try:
            return weights.decode(path.read_bytes(), number)
        except (OSError, ValueError) as error:
            raise _damaged(path, error) from error

    def in_use(self) -> tuple[PickPolicy | None, Phrase | None]:
        """None is the scripted skill. If that stands in for one that cannot be loaded, the Phrase says so."""
        try:
            chosen = self.history()[-1]
            return None if chosen == SCRIPTED else self.load(chosen), None
        except LearningError as error:
            return None, Phrase("learning.scripted_instead", why=error.reason)

    def number_in_use(self) -> int:
        policy, _ = self.in_use()
        return SCRIPTED if policy is None else policy.version

    def use(self, number: int) -> None:
        if number != SCRIPTED:
            self.load(number)
        with self._changing():
            self._choose(number)

    @property
    def can_roll_back(self) -> bool:
        try:
            return len(self.history()) > 1
        except LearningError:
            return False

    def roll_back(self) -> int:
        """To the skill that was in use before, which it returns."""
        with self._changing():
            *earlier, current = self.history()
            if not earlier:
                raise LearningError(Phrase("learning.error.nothing_earlier", name=name_of(current)))
            if earlier[-1] != SCRIPTED:
                self.load(earlier[-1])
            self._write(tuple(earlier))
        return earlier[-1]

    def add(self, version: Version, policy: PickPolicy) -> Version:
        """Keep it, and use it if it has been promoted over the skill that is still in use."""
        from robot.learning import weights

        with self._changing():
            if version.verdict is Verdict.PROMOTED and self.number_in_use() != version.rival:
                version = replace(version, verdict=Verdict.OVERTAKEN)
            write_atomically(self._folder / f"{version.number}.npz", weights.encode(policy))
            write_atomically(self._folder / f"{version.number}.json", records.encode(version).encode())
            if version.verdict is Verdict.PROMOTED:
                self._choose(version.number)
        return version

    @contextmanager
    def learning(self) -> Iterator[None]:
        """Held by the one process that learns."""
        with self._locked("learning.lock", Phrase("learning.error.already")):
            yield

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._locked("in-use.lock", Phrase("learning.error.busy")):
            yield

    @contextmanager
    def _locked(self, name: str, if_taken: Phrase) -> Iterator[None]:
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self._folder / name, timeout=_LOCK_WAIT):
                yield
        except Timeout:
            raise LearningError(if_taken) from None
        except OSError as error:
            cause = error.strerror or str(error)
            raise LearningError(Phrase("learning.error.write", folder=self._folder, cause=cause)) from error

    def _choose(self, number: int) -> None:
        try:
            history = self.history()
        except _NewerError:
            raise
        except LearningError:
            history = (SCRIPTED,)  # choosing afresh is the way out of a damaged file
        self._write(history if history[-1] == number else (*history, number))

    def _write(self, history: tuple[int, ...]) -> None:
        write_atomically(self._use_path, records.encode(_Use(history[1:])).encode())


def _damaged(path: Path, error: Exception) -> LearningError:
    log.warning("%s cannot be used: %s", path, error)
    return LearningError(Phrase("learning.error.damaged", path=path))
