"""How the installing or removing of something stands, for a front end to show."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from app.extras.catalogue import ExtraError
from robot.phrase import Phrase


class Presence(StrEnum):
    ABSENT = "absent"
    OUTDATED = "outdated"  # made for another version of Deskhand, or its Python has gone
    INSTALLED = "installed"
    PROVIDED = "provided"  # by the user, so it is not ours to remove

    @property
    def is_usable(self) -> bool:
        return self in (Presence.INSTALLED, Presence.PROVIDED)


@dataclass(frozen=True)
class Step:
    phrase: Phrase
    fraction: float | None = None  # of the whole, if that is known


Report = Callable[[Step], None]


class Installable(Protocol):
    """`install` and `remove` raise ExtraError."""

    def presence(self) -> Presence: ...

    async def install(self, report: Report) -> None: ...

    async def remove(self) -> None: ...


class Installation:
    """Does one thing at a time, in the background."""

    def __init__(self, subject: Installable) -> None:
        self.subject = subject
        self.step: Step | None = None  # None while nothing is under way
        self.problem: Phrase | None = None
        self.listeners: list[Callable[[], None]] = []
        self._task: asyncio.Task[None] | None = None

    def choose(self, subject: Installable) -> None:
        if subject != self.subject:
            self.cancel()
            self.subject, self.problem = subject, None
            self._show(self.step)

    def install(self) -> None:
        self._begin(Phrase("extras.step.starting"), lambda: self.subject.install(self._show))

    def remove(self) -> None:
        self._begin(Phrase("extras.step.removing"), self.subject.remove)

    def cancel(self) -> None:
        if self._task is not None and not self._task.cancelling():  # a second one would cut its tidying short
            self._task.cancel()

    async def close(self) -> None:
        self.listeners.clear()
        self.cancel()
        if self._task is not None:
            await asyncio.wait([self._task])

    def _begin(self, phrase: Phrase, work: Callable[[], Awaitable[None]]) -> None:
        if self._task is None:
            self._task, self.problem = asyncio.create_task(self._run(work)), None
            self._task.add_done_callback(self._finish)
            self._show(Step(phrase))

    async def _run(self, work: Callable[[], Awaitable[None]]) -> None:
        try:
            await work()
        except ExtraError as error:
            self.problem = error.reason

    def _finish(self, task: asyncio.Task[None]) -> None:
        self._task = None
        self._show(None)
        if not task.cancelled():
            task.result()

    def _show(self, step: Step | None) -> None:
        self.step = step
        for listener in self.listeners:
            listener()
