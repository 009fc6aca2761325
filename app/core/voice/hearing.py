"""From a recording to the words in it, or to the reason why there are none."""

from __future__ import annotations

import asyncio

from app.core.voice.sound import is_dead, may_hold_speech
from app.core.voice.words import what_was_said
from app.providers.speech.recognizer import BYTES_PER_SECOND, Hints, Recognizer, SpeechError
from robot.phrase import Phrase

SHORTEST_SECONDS = 0.25


async def words_in(recording: bytes, recognizer: Recognizer, hints: Hints) -> str | Phrase:
    """A Phrase is a passing remark. What the user has to put right is raised as a SpeechError."""
    if len(recording) < SHORTEST_SECONDS * BYTES_PER_SECOND:
        return Phrase("voice.remark.hold")
    if is_dead(recording):
        raise SpeechError(Phrase("voice.error.muted"))
    if not await asyncio.to_thread(may_hold_speech, recording):
        return Phrase("voice.remark.nothing")
    transcript = await recognizer.transcribe(recording, hints)
    return await asyncio.to_thread(what_was_said, transcript, hints) or Phrase("voice.remark.nothing")
