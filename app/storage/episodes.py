"""The folder of episodes. One is written aside, and appears in it whole by being renamed."""

from __future__ import annotations

import logging
import os
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from app.storage.episode_drafts import Drafts
from app.storage.episode_index import Entry, EpisodeIndex, Filter, Usage
from robot.episodes.episode import Summary
from robot.episodes.folder import (
    STAR_FILE,
    EpisodeError,
    NewerFormatError,
    episode_ids,
    is_starred,
    read_summary,
    salvaged_summary,
)
from robot.episodes.writer import write_summary
from robot.phrase import Phrase

log = logging.getLogger(__name__)

_UNFINISHED, _DELETED = "recording", "deleted"
_SHORTEST_NAME = 4  # characters of an id
_BATCH = 200  # episodes that are indexed while other processes wait
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)

T = TypeVar("T")


@dataclass(frozen=True)
class Listing:
    entries: tuple[Entry, ...] = ()  # the newest first
    matching: int = 0  # also those beyond the limit
    usage: Usage = Usage()  # noqa: RUF009  it is frozen
    problems: tuple[Phrase, ...] = ()  # one for each episode that is left out


class EpisodeStore:
    """Every method waits for the disk, and raises EpisodeError. Threads and processes may share it."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._index, self._drafts = EpisodeIndex(root), Drafts(root / _UNFINISHED)

    @contextmanager
    def drafting(self, episode_id: str) -> Iterator[Path]:
        """A folder to record into, which nobody takes for a crash's remains meanwhile."""
        with self._explaining(), self._drafts.new(episode_id) as draft:
            yield draft

    def keep(self, draft: Path, summary: Summary) -> None:
        """For a draft whose summary has been written."""
        with self._explaining():
            folder = draft.rename(self.root / summary.id)
        self._indexed(lambda: self._add(folder, summary))

    def recover(self) -> None:
        """Finish what a crash or a full disk left unfinished, as far as it goes."""
        with self._explaining():
            for draft in self._drafts.abandoned():
                try:
                    with self._explaining():
                        self._salvage(draft)
                except EpisodeError as error:
                    log.warning("%s is left as it is: %s", draft, error.reason)
            for remains in (self.root / _DELETED).glob("*"):
                shutil.rmtree(remains, ignore_errors=True)

    def find(self, wanted: Filter = Filter(), limit: int | None = None) -> Listing:  # noqa: B008  it is frozen
        """It takes in episodes that were recovered, copied in or deleted by hand."""
        if not self.root.exists():
            return Listing()
        with suppress(EpisodeError):  # the rest can be listed, and something deleted, on a full disk
            self.recover()

        def listing() -> Listing:
            problems, index = self._catch_up(), self._index
            return Listing(tuple(index.find(wanted, limit)), index.count(wanted), index.usage(), problems)

        return self._indexed(listing)

    def revision(self) -> object:
        """Differs when `find` may give something else."""
        if not self.root.exists():
            return None
        return self._indexed(lambda: (self._index.revision(), self.root.stat().st_mtime_ns))

    def folder_of(self, name: str) -> Path:
        """Of the one episode whose id is, begins with or ends with `name`."""
        with self._explaining():
            ids = [each for each in episode_ids(self.root) if each.startswith(name) or each.endswith(name)]
        if len(name) < _SHORTEST_NAME or not ids:
            raise EpisodeError(Phrase("episodes.unknown", id=name))
        if len(ids) > 1:
            raise EpisodeError(Phrase("episodes.ambiguous", id=name, count=len(ids)))
        return self.root / ids[0]

    def star(self, episode_id: str, has_star: bool) -> None:
        folder = self.root / episode_id

        def change() -> None:
            with self._index.transaction():  # so that it is not pruned just now
                read_summary(folder)
                if has_star:
                    (folder / STAR_FILE).touch()
                else:
                    (folder / STAR_FILE).unlink(missing_ok=True)
                self._index.set_star(episode_id, has_star)

        self._indexed(change)

    def delete(self, episode_id: str) -> None:
        """A damaged one too, but not one of a newer format."""
        try:
            read_summary(self.root / episode_id)
        except NewerFormatError:
            raise
        except EpisodeError as error:
            log.info("Deleting what cannot be read: %s", error.reason)
        with self._explaining():
            self._remove(episode_id)
        self._indexed(lambda: self._index.remove(episode_id))

    def prune(self, quota: int, newest: str) -> bool:
        """Delete the oldest that have no star, but only those before `newest`. Returns whether all fits."""

        def prune() -> bool:
            while self._index.usage().size > quota:
                with self._index.transaction():
                    if (oldest := self._index.oldest_without_star(newest)) is None:
                        return False
                    self._prune(oldest)
            return True

        return self._indexed(prune)

    def close(self) -> None:
        """It may be used again."""
        self._drafts.close()
        self._index.close()

    def _prune(self, episode_id: str) -> None:
        """The folder has the last word, since it may have changed behind the index's back."""
        folder = self.root / episode_id
        if is_starred(folder):
            self._index.set_star(episode_id, True)
            return
        with suppress(EpisodeError):
            self._remove(read_summary(folder).id)
        self._index.remove(episode_id)

    def _remove(self, episode_id: str) -> None:
        """It goes at once, so that a crash leaves no half of it."""
        remains = self.root / _DELETED / episode_id
        try:
            remains.parent.mkdir(exist_ok=True)
            (self.root / episode_id).rename(remains)
        except FileNotFoundError:
            return
        except OSError:  # a disk that is quite full has no room even for that
            shutil.rmtree(self.root / episode_id)
        shutil.rmtree(remains, ignore_errors=True)

    def _salvage(self, draft: Path) -> None:
        try:
            summary = read_summary(draft)
        except NewerFormatError:
            raise
        except EpisodeError:
            if (salvaged := salvaged_summary(draft)) is None:
                shutil.rmtree(draft)
                return
            write_summary(draft, summary := salvaged)
        self.keep(draft, summary)

    def _add(self, folder: Path, summary: Summary) -> None:
        with os.scandir(folder) as files:
            size = sum(file.stat().st_size for file in files)
        self._index.add(summary, size, is_starred=is_starred(folder))

    def _catch_up(self) -> tuple[Phrase, ...]:
        indexed = self._index.ids()  # first, or one that is finished just now would be taken for deleted
        present = set(episode_ids(self.root))
        differing, problems = sorted(indexed ^ present), []
        for start in range(0, len(differing), _BATCH):
            with self._index.transaction():
                for name in differing[start : start + _BATCH]:
                    try:
                        if (self.root / name).exists():
                            self._add(self.root / name, read_summary(self.root / name))
                        else:
                            self._index.remove(name)
                    except EpisodeError as error:
                        problems.append(error.reason)
        return tuple(problems)

    def _indexed(self, work: Callable[[], T]) -> T:
        """An index that is missing or damaged is built anew."""
        with self._explaining():
            try:
                if not self._index.exists:
                    self._index.close()
                    self._catch_up()
                return work()
            except sqlite3.DatabaseError as error:
                if error.sqlite_errorcode & 0xFF not in _DAMAGE:
                    raise
                log.warning("The index of episodes is built anew: %s", error)
                self._index.discard()
                self._catch_up()
                return work()

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            cause = getattr(error, "strerror", None) or str(error)
            raise EpisodeError(Phrase("episodes.disk", folder=str(self.root), cause=cause)) from error
