"""What a check-up finds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from app.core.wording import Wording
from robot.phrase import Phrase


class Check(StrEnum):
    GL = "gl"
    SCREEN = "screen"
    CAMERA = "camera"
    MICROPHONE = "microphone"
    SERIAL = "serial"
    MODEL = "model"
    STORAGE = "storage"


class Status(StrEnum):
    """From the best to the worst."""

    OK = "ok"
    SKIPPED = "skipped"  # it is not set up, or was not to be tried
    WARNING = "warning"
    PROBLEM = "problem"  # something that is in use does not work


@dataclass(frozen=True)
class Finding:
    status: Status
    what: Phrase
    fix: Phrase | None = None  # only what is OK has none


Report = dict[Check, list[Finding]]


def found(status: Status, key: str, fix: Phrase | None = None, /, **values: object) -> Finding:
    """In the words of the table `doctor.KEY`. Pass `fix` where an error already says what to do."""
    if fix is None and status is not Status.OK:
        fix = Phrase(f"doctor.{key}.fix", **values)
    return Finding(status, Phrase(f"doctor.{key}.what", **values), fix)


def fault(*, is_in_use: bool) -> Status:
    return Status.PROBLEM if is_in_use else Status.WARNING


def worst(findings: Sequence[Finding]) -> Status:
    return max((finding.status for finding in findings), key=list(Status).index)


def troubled(report: Report) -> list[Check]:
    return [check for check, findings in report.items() if worst(findings) is Status.PROBLEM]


def summary(report: Report) -> Phrase:
    if names := tuple(Phrase(f"doctor.name.{check}") for check in troubled(report)):
        return Phrase("doctor.unsound", checks=names)
    return Phrase("doctor.sound")


def as_json(report: Report, wording: Wording) -> dict[str, object]:
    findings = [
        {
            "check": check.value,
            "status": finding.status.value,
            "what": wording.say(finding.what),
            "fix": wording.say(finding.fix) if finding.fix else None,
        }
        for check in Check
        for finding in report.get(check, ())
    ]
    return {"sound": not troubled(report), "findings": findings}
