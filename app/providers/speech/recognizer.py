"""What turns a recording into text. A recording is 16-bit mono samples at RATE, as bytes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

from robot.phrase import Language, Phrase, PhraseError

RATE = 16_000  # Hz
BYTES_PER_SECOND = 2 * RATE

# The languages that may have been spoken, each with words that are likely to come up.
Hints = Mapping[Language, str]


class SpeechError(PhraseError):
    """Nothing could be recorded or transcribed."""


@dataclass(frozen=True)
class Transcript:
    text: str
    is_doubtful: bool = False  # the model itself was unsure


class Recognizer(Protocol):
    def obstacle(self) -> Phrase | None:
        """What must be set up before it can work."""

    async def prepare(self) -> None:
        """Get ready while the user is still speaking. A failure is left for `transcribe` to report."""

    async def transcribe(self, recording: bytes, hints: Hints) -> Transcript:
        """Raises SpeechError."""

    async def close(self) -> None:
        """Give back what it holds. It can be used again afterwards."""
