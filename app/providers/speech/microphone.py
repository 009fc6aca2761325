"""The microphone, through miniaudio, which finds the system's audio libraries only when it is used."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from app.providers.speech.recognizer import RATE, SpeechError
from robot.phrase import Phrase

_BLOCK_MS = 40
_ACCESS_DENIED = -10  # MA_ACCESS_DENIED

# Given a device's name and a function, it passes each block of samples to that for as long as it is open.
Microphone = Callable[[str, Callable[[bytes], None]], AbstractContextManager[None]]


def microphone_names() -> list[str]:
    """It blocks."""
    try:
        with _audio() as miniaudio:
            return list(_devices(miniaudio))
    except SpeechError:
        return []


@contextmanager
def open_microphone(name: str, hear: Callable[[bytes], None]) -> Iterator[None]:
    """An empty name is the system's choice. It blocks, calls `hear` on a thread, and raises SpeechError."""
    with _audio() as miniaudio:
        devices = _devices(miniaudio)
        if not devices:
            raise SpeechError(Phrase("voice.error.no_microphone"))
        if name and name not in devices:
            raise SpeechError(Phrase("voice.error.microphone_gone", name=name))
        with miniaudio.CaptureDevice(
            nchannels=1,
            sample_rate=RATE,
            buffersize_msec=_BLOCK_MS,
            device_id=devices[name] if name else None,
            backends=_real_backends(miniaudio),
            app_name="Deskhand",
        ) as device:
            receiver = _receiver(hear)
            next(receiver)
            device.start(receiver)
            yield


def _receiver(hear: Callable[[bytes], None]) -> Generator[None, array[int], None]:
    while True:
        hear(bytes((yield)))


def _real_backends(miniaudio: Any) -> list[Any]:
    """Left to itself, it ends up with one that records silence from nowhere."""
    backend = miniaudio.Backend
    return [backend.WASAPI, backend.COREAUDIO, backend.PULSEAUDIO, backend.ALSA]


def _devices(miniaudio: Any) -> dict[str, Any]:
    try:
        captures = miniaudio.Devices(_real_backends(miniaudio)).get_captures()
    except miniaudio.MiniaudioError:
        return {}
    # ALSA lists plug-ins, such as its "null", even on a machine with no sound card.
    return {each["name"]: each["id"] for each in captures if not each["name"].startswith("Discard all")}


@contextmanager
def _audio() -> Iterator[Any]:
    try:
        import miniaudio
    except (ImportError, OSError) as error:
        raise SpeechError(Phrase("voice.error.no_audio", detail=error)) from None
    try:
        yield miniaudio
    except miniaudio.MiniaudioError as error:
        cause = "no_permission" if _ACCESS_DENIED in error.args else "microphone_busy"
        raise SpeechError(Phrase(f"voice.error.{cause}")) from None
