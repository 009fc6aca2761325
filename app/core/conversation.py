"""What one conversation remembers, and how its replies go out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from app.core.bulletin import Bulletin
from app.core.events import Role
from app.core.turn import Turn
from app.core.wording import Wording
from robot.language.request import Request
from robot.phrase import Language
from robot.planning.grounding import Focus, Unclear
from robot.tasks.outcome import Finding, status_of
from robot.world.desk import Desk

MOST_QUESTIONS = 3  # about one request


@dataclass(frozen=True)
class Command:
    """Something said to Deskhand."""

    text: str
    plan_only: bool = False
    approve: bool = False  # the person at this machine has said yes in advance


@dataclass(frozen=True)
class OpenQuestion:
    """A request that waits to be told which thing was meant."""

    command: Command
    request: Request
    focus: Focus
    unclear: Unclear
    times_asked: int


@dataclass
class Conversation:
    name: str
    language: Language  # of the last thing that the user said
    bulletin: Bulletin
    focus: Focus = field(default_factory=Focus)
    question: OpenQuestion | None = None

    def reply(
        self, text: str, findings: Sequence[Finding], desk: Desk, choices: tuple[str, ...] = ()
    ) -> Turn:
        """Answer the message `text`."""
        phrases = [finding.phrase for finding in findings]
        markdown = Wording(self.language, desk, markdown=True).say(*phrases)
        self.bulletin.post(self.name, Role.ASSISTANT, markdown, choices)
        return Turn(text, status_of(findings), Wording(self.language, desk).say(*phrases), choices=choices)
