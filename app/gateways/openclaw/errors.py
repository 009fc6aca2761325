"""Why something was not done."""

from __future__ import annotations

from enum import Enum, auto

from app.core.wording import Wording
from robot.phrase import Language, Phrase


class Cause(Enum):
    INVALID = auto()  # the request itself; `field` says which part
    DENIED = auto()  # the person did not approve
    UNKNOWN = auto()  # no such task, tool or session
    NOT_NOW = auto()  # off, not installed, not set up, or busy
    DOWN = auto()  # OpenClaw cannot be reached
    FAILED = auto()  # OpenClaw was reached, and failed


class OpenClawError(Exception):
    """The message is English; `reason` says the same in any language."""

    def __init__(self, cause: Cause, reason: Phrase, field: str = "") -> None:
        super().__init__(Wording(Language.ENGLISH).say(reason))
        self.cause, self.reason, self.field = cause, reason, field


def problem(cause: Cause, key: str, /, **values: object) -> OpenClawError:
    return OpenClawError(cause, Phrase(f"openclaw.error.{key}", **values))


def invalid(field: str, key: str, /, **values: object) -> OpenClawError:
    return OpenClawError(Cause.INVALID, Phrase(f"openclaw.invalid.{key}", **values), field)
