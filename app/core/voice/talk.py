"""How the talking stands, and what it needs of a front end."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from robot.phrase import Phrase

SEND_DELAY = 2.5  # s


class Phase(StrEnum):
    IDLE = "idle"
    OPENING = "opening"  # the button is held, but no sound has come yet
    LISTENING = "listening"
    TRANSCRIBING = "transcribing"
    SENDING = "sending"  # the draft goes by itself after SEND_DELAY


@dataclass(frozen=True)
class Talk:
    phase: Phase = Phase.IDLE
    level: float = 0.0  # of the microphone, from 0 to 1

    @property
    def is_microphone_open(self) -> bool:
        return self.phase in (Phase.OPENING, Phase.LISTENING)


class Front(Protocol):
    """Where the user writes and reads."""

    def read_draft(self) -> str: ...

    def write_draft(self, text: str) -> None: ...

    def send_draft(self) -> None: ...

    def show_talk(self, talk: Talk) -> None: ...

    def show_remark(self, remark: Phrase) -> None: ...

    def show_problem(self, problem: Phrase) -> None: ...
