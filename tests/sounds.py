"""Recordings that are made from numbers, and a microphone that plays them."""

import threading
from contextlib import contextmanager

import numpy as np

from app.providers.speech.recognizer import RATE

_BLOCK = 1280  # bytes


def _time(seconds):
    return np.arange(round(seconds * RATE)) / RATE


def _hiss(seconds, loudness, seed=0):
    return np.random.default_rng(seed).normal(0, loudness, len(_time(seconds)))


def _recording(samples):
    return (np.clip(samples, -1, 1) * 32767).astype(np.int16).tobytes()


def _in_a_room(samples):
    samples = np.pad(samples, RATE // 4)
    return _recording(samples + _hiss(len(samples) / RATE, 0.001, seed=1))


def vowel(seconds=0.3, pitch=120, loudness=0.1):
    """Enough like a voice to be sent on to a model."""
    time = _time(seconds)
    return _in_a_room(loudness * sum(np.sin(2 * np.pi * n * pitch * time) / n for n in range(1, 12)))


def _rumble():
    spectrum = np.fft.rfft(_hiss(1.5, 1))
    samples = np.fft.irfft(spectrum / np.maximum(np.arange(len(spectrum)), 30))
    return _in_a_room(0.1 * samples / samples.std())


def _taps():
    tap = (_hiss(0.2, 0.3) + 0.5 * np.sin(2 * np.pi * 180 * _time(0.2))) * np.exp(-_time(0.2) / 0.004)
    return _in_a_room(np.tile(tap, 5))


NOISES = {
    "a quiet room": _recording(_hiss(2, 0.0005)),
    "hiss": _recording(_hiss(2, 0.1)),
    "a burst of hiss": _in_a_room(_hiss(0.6, 0.2)),
    "hum": _recording(0.1 * np.sin(2 * np.pi * 100 * _time(2)) + _hiss(2, 0.002)),
    "rumble": _rumble(),
    "taps": _taps(),
}
BEEP = _in_a_room(0.3 * np.sin(2 * np.pi * 440 * _time(0.6)))  # only a model can tell that from a voice
MUTED = bytes(2 * RATE)


class FakeMicrophone:
    """Each time it is opened, it hears all of `sound` at once."""

    def __init__(self, sound=None):
        self.sound = vowel() if sound is None else sound
        self.failure = None
        self.is_open = False
        self.opened = threading.Event()

    @contextmanager
    def __call__(self, name, hear):
        self.opened.set()
        if self.failure is not None:
            raise self.failure
        self.is_open = True
        try:
            for start in range(0, len(self.sound), _BLOCK):
                hear(self.sound[start : start + _BLOCK])
            yield
        finally:
            self.is_open = False
