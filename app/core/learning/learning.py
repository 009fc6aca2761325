"""The learned pick in a running app: which one tasks get, and lessons in the background."""

from __future__ import annotations

import asyncio
import json
import os
import sys
from collections.abc import Callable, Iterator
from typing import IO, Any

from app.core.bulletin import Bulletin
from app.core.events import Notice
from app.core.learning.shelf import Shelf
from app.core.learning.versions import LearningError, Version
from app.core.wording import Wording
from app.extras.child import Child, Exit, read_lines
from app.storage.database import Database
from app.storage.paths import log_path
from robot.phrase import Phrase
from robot.skills.pick import Picker

COMMAND = (sys.executable, "-P", "-m", "app.core.learning.worker")


class Learning:
    def __init__(self, database: Database, bulletin: Bulletin) -> None:
        """A Companion that keeps nothing, such as an evaluation's, has no shelf and so picks by script."""
        self.shelf = None if database.is_in_memory else Shelf(database.path.parent)
        self.on_trial: Picker | None = None  # what an evaluation wants used
        self.problem: Phrase | None = None  # why the scripted skill stood in at the last task
        self.percent: int | None = None  # of the lesson under way
        self.outcome: tuple[Phrase, ...] = ()  # of the last lesson
        self.listeners: list[Callable[[], None]] = []  # told when either of those two changes
        self._bulletin = bulletin
        self._lesson: asyncio.Task[Version | None] | None = None

    def picker(self) -> Picker | None:
        """Read afresh for each task, as another process may have promoted or rolled back."""
        if self.shelf is None:
            return self.on_trial
        policy, problem = self.shelf.in_use()
        if problem is not None and problem != self.problem:
            self._bulletin.publish(Notice(Wording(self._bulletin.language).say(problem)))
        self.problem = problem
        return policy

    def learn(self) -> asyncio.Task[Version | None]:
        """The lesson under way, or else a new one. It gives None if it failed, and `outcome` says why."""
        if self._lesson is None:
            self._lesson = asyncio.create_task(self._take_lesson())
            self._lesson.add_done_callback(self._finish)
            self.outcome = ()
            self._show(0)
        return self._lesson

    def cancel(self) -> None:
        if self._lesson is not None and not self._lesson.cancelling():
            self._lesson.cancel()

    async def close(self) -> None:
        self.listeners.clear()
        self.cancel()
        if self._lesson is not None:
            await asyncio.wait([self._lesson])

    async def _take_lesson(self) -> Version | None:
        try:
            version = await self._follow_worker()
        except LearningError as error:
            self.outcome = (error.reason,)
            return None
        self.outcome = version.outcome
        return version

    async def _follow_worker(self) -> Version:
        if self.shelf is None:
            raise LearningError(Phrase("learning.error.nowhere"))
        log, number = log_path("learning"), None
        child = Child(
            [*COMMAND, self.shelf.data_folder, self._bulletin.language],
            _read_news,
            variables={**os.environ, "MUJOCO_GL": "disable", "OPENBLAS_NUM_THREADS": "1"},
            log=log,
        )
        try:
            while not isinstance(news := await child.receive(), Exit):
                if "error" in news:
                    raise LearningError(Phrase("learning.error.told", words=news["error"]))
                number = news.get("version")
                self._show(news.get("percent", 100))
        finally:
            await child.end()
        if version := next((each for each in self.shelf.versions() if each.number == number), None):
            return version
        raise LearningError(Phrase("learning.error.died", log=log))

    def _finish(self, lesson: asyncio.Task[Version | None]) -> None:
        self._lesson = None
        if lesson.cancelled():
            self.outcome = (Phrase("learning.cancelled"),)
        self._show(None)

    def _show(self, percent: int | None) -> None:
        if percent != self.percent:
            self.percent = percent
            for listener in self.listeners:
                listener()


def _read_news(stream: IO[bytes]) -> Iterator[dict[str, Any]]:
    return map(json.loads, read_lines(stream))
