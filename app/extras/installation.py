"""How the installing or removing of something stands, for a front end to show."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from app.extras.background import BackgroundWork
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


class Installation(BackgroundWork):
    def __init__(self, subject: Installable) -> None:
        super().__init__()
        self.subject = subject
        self.step: Step | None = None  # None while nothing is under way
        self.problem: Phrase | None = None

    def choose(self, subject: Installable) -> None:
        if subject != self.subject:
            self.cancel()
            self.subject, self.problem = subject, None
            self._show(self.step)

    def install(self) -> None:
        self._begin(Phrase("extras.step.starting"), lambda: self.subject.install(self._show))

    def remove(self) -> None:
        self._begin(Phrase("extras.step.removing"), self.subject.remove)

    def _begin(self, phrase: Phrase, work: Callable[[], Awaitable[None]]) -> None:
        if self._is_idle:
            self.problem = None
            self._launch(self._run(work))
            self._show(Step(phrase))

    async def _run(self, work: Callable[[], Awaitable[None]]) -> None:
        try:
            await work()
        except ExtraError as error:
            self.problem = error.reason

    def _show_end(self, *, was_cancelled: bool) -> None:
        self._show(None)

    def _show(self, step: Step | None) -> None:
        self.step = step
        self._tell_listeners()
