"""Encodes pictures as H.264 with PyAV, one file at a time: `begin`, any number of `add`, and `end`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import av
import numpy as np

Report = Callable[[object], None]

# Training reads single pictures at random, so as in LeRobot every second one is a keyframe.
_OPTIONS = {"g": "2", "bf": "0", "crf": "23", "preset": "veryfast", "threads": "1"}
_LEVELS = 256
_SAMPLED_EVERY = 4  # pixels, across and down


class Video:
    def __init__(self, path: str, width: int, height: int, fps: int) -> None:
        self._file = av.open(path, "w")
        self._stream = self._file.add_stream("libx264", fps, dict(_OPTIONS))
        self._stream.width, self._stream.height, self._stream.pix_fmt = width, height, "yuv420p"
        self._shape, self._count = (-1, height, width, 3), 0
        self._levels = np.zeros((3, _LEVELS), np.int64)

    def add(self, pixels: bytes) -> None:
        pictures = np.frombuffer(pixels, np.uint8).reshape(self._shape)
        sample = pictures[:, ::_SAMPLED_EVERY, ::_SAMPLED_EVERY].reshape(-1, 3)
        self._levels += [np.bincount(channel, minlength=_LEVELS) for channel in sample.T]
        for picture in pictures:
            frame = av.VideoFrame.from_ndarray(picture, "rgb24")
            frame.pts, self._count = self._count, self._count + 1
            self._file.mux(self._stream.encode(frame))

    def close(self) -> Any:
        self._file.mux(self._stream.encode())
        self._file.close()
        return self._levels.tolist()


_open: list[Video] = []


def begin(payload: bytes, report: Report, path: str, width: int, height: int, fps: int) -> None:
    _open[:] = [Video(path, width, height, fps)]


def add(payload: bytes, report: Report) -> None:
    """The payload is whole pictures, in 8-bit RGB."""
    _open[0].add(payload)


def end(payload: bytes, report: Report) -> Any:
    """For red, green and blue, how often each level occurs in a sample of the pixels."""
    return _open.pop().close()
