"""What became of a request. Replies are worded from these values and from nothing else."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from robot.phrase import Phrase


class Status(StrEnum):
    DONE = "done"
    ANSWERED = "answered"
    SKIPPED = "skipped"
    PLANNED = "planned"
    SCHEDULED = "scheduled"
    PARTIAL = "partial"
    CLARIFY = "clarify"
    NEEDS_CONFIRMATION = "needs_confirmation"
    NOT_UNDERSTOOD = "not_understood"
    IMPOSSIBLE = "impossible"
    REFUSED = "refused"
    CANCELLED = "cancelled"
    FAILED = "failed"

    @property
    def is_fulfilled(self) -> bool:
        return self in (Status.DONE, Status.ANSWERED, Status.SKIPPED, Status.PLANNED, Status.SCHEDULED)


class Result(Enum):
    """What became of one part. A request is summed up by the first of these that it contains."""

    UNCLEAR = auto()
    UNREAD = auto()
    WAITING = auto()
    FAILED = auto()
    CANCELLED = auto()
    REFUSED = auto()
    IMPOSSIBLE = auto()
    PLANNED = auto()
    SCHEDULED = auto()
    DONE = auto()
    SKIPPED = auto()
    ANSWERED = auto()
    REMARK = auto()  # tells how it went, and decides nothing


_STATUS_OF = {
    Result.UNCLEAR: Status.CLARIFY,
    Result.UNREAD: Status.NOT_UNDERSTOOD,
    Result.WAITING: Status.NEEDS_CONFIRMATION,
    Result.FAILED: Status.FAILED,
    Result.CANCELLED: Status.CANCELLED,
    Result.REFUSED: Status.REFUSED,
    Result.IMPOSSIBLE: Status.IMPOSSIBLE,
    Result.PLANNED: Status.PLANNED,
    Result.SCHEDULED: Status.SCHEDULED,
    Result.DONE: Status.DONE,
    Result.SKIPPED: Status.SKIPPED,
    Result.ANSWERED: Status.ANSWERED,
    Result.REMARK: Status.ANSWERED,
}


class Layer(StrEnum):
    """Where a failure arose."""

    UNDERSTANDING = "understanding"
    PLANNING = "planning"
    EXECUTION = "execution"


@dataclass(frozen=True)
class Finding:
    result: Result
    phrase: Phrase


def failure(layer: Layer, reason: Phrase) -> Finding:
    return Finding(Result.FAILED, Phrase(f"failed.{layer}", reason=reason))


def status_of(findings: Iterable[Finding]) -> Status:
    results = {finding.result for finding in findings}
    status = _STATUS_OF[min(results, key=lambda result: result.value, default=Result.ANSWERED)]
    return Status.PARTIAL if Result.DONE in results and not status.is_fulfilled else status
