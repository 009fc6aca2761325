"""The list of what OpenClaw was given to do. It outlasts Deskhand."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum

from app.core.origin import Origin
from app.gateways.openclaw.errors import Cause, problem
from app.storage.database import Database, StorageError
from app.storage.records import Memo

KEPT = 50


class Kind(StrEnum):
    TASK = "task"
    ERRAND = "errand"


class State(StrEnum):
    RUNNING = "running"
    ANSWERED = "answered"  # not "done": Deskhand cannot check what OpenClaw says that it did
    FAILED = "failed"
    CANCELLED = "cancelled"
    INTERRUPTED = "interrupted"  # by a crash of Deskhand


@dataclass(frozen=True)
class OpenClawTask:
    id: str
    kind: Kind
    text: str
    origin: Origin
    session: str  # OpenClaw's key for the conversation
    started_at: datetime
    state: State = State.RUNNING
    ended_at: datetime | None = None
    turns: int = 0  # that OpenClaw has answered
    reply: str = ""  # untrusted; of an errand, the report, or until there is one, its notes
    problem: str = ""


@dataclass(frozen=True)
class _Stored:
    version: int = 1
    tasks: tuple[OpenClawTask, ...] = ()


class TaskList:
    def __init__(self, database: Database, report: Callable[[StorageError], None]) -> None:
        self._memo = Memo(database, "openclaw.tasks", _Stored(), report)
        self._memo.refresh()
        for task in self.all:
            if task.state is State.RUNNING:
                self.put(replace(task, state=State.INTERRUPTED))

    @property
    def all(self) -> tuple[OpenClawTask, ...]:
        """The newest first."""
        return self._memo.value.tasks

    def __getitem__(self, task_id: str) -> OpenClawTask:
        for task in self.all:
            if task.id == task_id:
                return task
        raise problem(Cause.UNKNOWN, "no_task")

    def put(self, task: OpenClawTask) -> None:
        if any(each.id == task.id for each in self.all):
            tasks = [task if each.id == task.id else each for each in self.all]
        else:
            tasks = [task, *self.all]
        kept = (each for place, each in enumerate(tasks) if place < KEPT or each.state is State.RUNNING)
        self._memo.value = _Stored(tasks=tuple(kept))

    def remove(self, task_id: str) -> None:
        self._memo.value = _Stored(tasks=tuple(each for each in self.all if each.id != task_id))
