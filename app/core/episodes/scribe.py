"""Writes one episode on a thread of its own, so that no disk can hold up the arm or the app."""

from __future__ import annotations

import logging
import threading
from collections import deque
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from app.storage.episodes import EpisodeStore
from robot.episodes.episode import Outcome, Summary
from robot.episodes.folder import EpisodeError
from robot.episodes.writer import EpisodeWriter
from robot.phrase import Phrase

log = logging.getLogger(__name__)

FLUSH_SECONDS = 0.5
LONGEST_BACKLOG = 32 << 20  # bytes in memory that wait for the disk


class Scribe:
    """Its methods return at once. `complain` may be called on its thread."""

    def __init__(
        self, store: EpisodeStore, first: Summary, quota: int, complain: Callable[[Phrase], None]
    ) -> None:
        self._store, self._first, self._quota, self._complain = store, first, quota, complain
        self._jobs: deque[tuple[Callable[[EpisodeWriter], None], int]] = deque()
        self._given = self._written = 0  # bytes; each is changed by one thread only
        self._ending: tuple[Outcome, str] | None = None  # None if it is cut short
        self._is_over = threading.Event()
        self.thread = threading.Thread(target=self._run, name="episode", daemon=True)
        self.thread.start()

    def add(self, job: Callable[[EpisodeWriter], None], size: int = 0) -> None:
        if self._is_over.is_set():
            return
        if self._given - self._written > LONGEST_BACKLOG:
            self._is_over.set()
            self._complain(Phrase("episodes.slow_disk"))
        else:
            self._given += size
            self._jobs.append((job, size))

    def finish(self, outcome: Outcome, reply: str) -> None:
        if not self._is_over.is_set():
            self._ending = outcome, reply
            self._is_over.set()

    def _run(self) -> None:
        is_kept = False
        try:
            with self._store.drafting(self._first.id) as draft:
                is_kept = self._write(draft)
        except Exception as error:  # whatever it was, it is no reason to halt the arm
            self._is_over.set()
            self._jobs.clear()
            log.warning("An episode was cut short", exc_info=True)
            why = error.reason if isinstance(error, EpisodeError) else Phrase("episodes.unexpected")
            self._complain(Phrase("episodes.cut_short", why=why))
        try:
            if not is_kept:
                with suppress(EpisodeError):  # if the disk still refuses, it is left for the next start
                    self._store.recover()
            if self._store.root.is_dir() and not self._store.prune(self._quota, self._first.id):
                self._complain(Phrase("episodes.over_quota"))
        except EpisodeError as error:
            log.warning("Episodes could not be pruned: %s", error.reason)

    def _write(self, draft: Path) -> bool:
        """Returns whether the episode was finished. One that is cut short is salvaged as after a crash."""
        with closing(EpisodeWriter(draft, self._first)) as writer:
            is_over = False
            while not is_over:
                is_over, size = self._is_over.wait(FLUSH_SECONDS), 0
                for _ in range(len(self._jobs)):
                    job, more = self._jobs.popleft()
                    job(writer)
                    size += more
                writer.flush()
                self._written += size
            if self._ending is not None:
                self._store.keep(draft, writer.finish(*self._ending))
        return self._ending is not None
