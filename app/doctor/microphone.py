"""Checks the microphone. It blocks and loads audio drivers, so it belongs in a process of its own."""

from __future__ import annotations

import threading

from app.doctor.findings import Finding, Status, found
from app.providers.speech.microphone import Microphone, microphone_names, open_microphone
from app.providers.speech.recognizer import SpeechError
from robot.phrase import Phrase

_LISTENING = 2.0  # s at most, for a first sound


def list_microphones() -> Finding:
    """Opens none."""
    if names := tuple(microphone_names()):
        return found(Status.SKIPPED, "microphone.unused", names=names)
    return found(Status.SKIPPED, "microphone.none")


def try_microphone(
    name: str, microphone: Microphone = open_microphone, seconds: float = _LISTENING
) -> Finding:
    """Nothing of what it hears is kept. Even a silent room is not all zeros."""
    has_heard = threading.Event()

    def hear(samples: bytes) -> None:
        if any(samples):
            has_heard.set()

    try:
        with microphone(name, hear):
            has_heard.wait(seconds)
    except SpeechError as error:
        return found(Status.PROBLEM, "microphone.deaf", error.reason)
    if has_heard.is_set():
        return found(Status.OK, "microphone.hears")
    return found(Status.PROBLEM, "microphone.deaf", Phrase("voice.error.muted"))
