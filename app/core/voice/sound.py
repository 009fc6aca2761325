"""What can be told from a recording without a model: how loud it is, and whether it may hold a voice."""

from __future__ import annotations

import math

import numpy as np

from app.providers.speech.recognizer import RATE

_FULL_SCALE = 32768
_METER_RANGE = 60.0  # dB
_FRAME, _HOP = 640, 160  # samples: 40 ms every 10 ms
_PITCH_LAGS = slice(RATE // 450, RATE // 65)  # from a child's voice to a deep one
_QUIETEST_VOICE = 0.001  # of full scale
_ABOVE_BACKGROUND = 1.6  # times as loud as the quietest tenth
_PERIODICITY = 0.3  # low, since the vowel of a sharp "stop" is short and rough
_SHORTEST_VOWEL = 4  # frames in a row


def level_of(block: bytes) -> float:
    """From 0 to 1, on a scale of decibels."""
    samples = np.frombuffer(block, np.int16) / _FULL_SCALE
    loudness = float(samples.std()) if len(samples) else 0.0
    return max(0.0, 1 + 20 * math.log10(loudness) / _METER_RANGE) if loudness else 0.0


def is_dead(recording: bytes) -> bool:
    """A live microphone always hears something. A muted one, or one that is not permitted, gives zeros."""
    return not np.frombuffer(recording, np.int16).any()


def may_hold_speech(recording: bytes) -> bool:
    """A vowel has a pitch and stands out. Hiss and taps have no pitch, and a hum does not stand out."""
    samples = np.frombuffer(recording, np.int16).astype(np.float32) / _FULL_SCALE
    if len(samples) < _FRAME + _SHORTEST_VOWEL * _HOP:
        return False
    frames = np.lib.stride_tricks.sliding_window_view(samples, _FRAME)[::_HOP]
    frames = frames - frames.mean(axis=1, keepdims=True)
    loudness = frames.std(axis=1)
    stands_out = loudness > max(_ABOVE_BACKGROUND * np.percentile(loudness, 10), _QUIETEST_VOICE)

    likeness = np.fft.irfft(np.abs(np.fft.rfft(frames, 2 * _FRAME)) ** 2)[:, : _PITCH_LAGS.stop]
    # Rumble stays like itself over any short lag. A pitch becomes unlike itself, and then comes back.
    has_dipped = np.minimum.accumulate(likeness, axis=1) < 0
    has_pitch = (likeness * has_dipped)[:, _PITCH_LAGS].max(axis=1) > _PERIODICITY * likeness[:, 0]
    runs = np.lib.stride_tricks.sliding_window_view(stands_out & has_pitch, _SHORTEST_VOWEL)
    return bool(runs.all(axis=1).any())
