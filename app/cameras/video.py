"""A video file as a source of frames: it plays in real time, over and over."""

from __future__ import annotations

import sys
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from app.cameras.identity import VIDEO, title_of
from app.cameras.remote import Remote
from app.cameras.source import CameraError
from robot.phrase import Phrase
from scheduler.clock import Clock
from vision.frames import Frame

LONGEST_SIDE = 1920  # px; a larger picture is scaled down
_USUAL_RATE = 30.0  # frames a second, for a file that does not say
_FAR = 60  # frames; further ahead, seeking is faster than decoding
_NEARLY_ALL = 0.9  # of the frames that a file claims, which is often an estimate
_UNKNOWN = sys.maxsize


class VideoSource:
    """Implements `FrameSource`. It begins with its first picture, and plays on while nobody looks."""

    def __init__(self, identity: str, clock: Clock) -> None:
        self._clock = clock
        self._began: float | None = None
        self._remote = Remote(partial(Player, identity.removeprefix(VIDEO)), title_of(identity))

    async def picture(self) -> Frame:
        seconds = 0.0 if self._began is None else self._clock.monotonic() - self._began
        frame = await self._remote.fetch(Player.picture, seconds)
        if self._began is None:
            self._began = self._clock.monotonic()
        return frame

    def close(self) -> None:
        self._remote.close()


class Player:
    """The worker's side. After any failure the file is opened anew, since it may have been replaced."""

    def __init__(self, path: str) -> None:
        self._path = Path(path)
        self._capture: Any = None

    def picture(self, seconds: float) -> Frame:
        try:
            if self._capture is None:
                self._open()
            while not self._go_to(int(seconds * self._rate) % self._length):
                self._find_end()
            return self._decoded()
        except CameraError:
            self.close()
            raise

    def close(self) -> None:
        capture, self._capture = self._capture, None
        if capture is not None:
            capture.release()

    def _open(self) -> None:
        import cv2  # slow to import

        try:
            path = self._path.expanduser().resolve()
            if not path.is_file():  # OpenCV would also take an address, a pipe or a device
                raise self._error("no_file")
            path.open("rb").close()
        except (OSError, ValueError, RuntimeError) as error:
            raise CameraError(
                Phrase("camera.video.unreadable", path=str(self._path), cause=str(error))
            ) from None
        self._capture = cv2.VideoCapture(str(path), cv2.CAP_FFMPEG)
        is_text = self._capture.get(cv2.CAP_PROP_FOURCC) == cv2.VideoWriter.fourcc(*"ansi")  # FFmpeg plays it
        if is_text or not self._capture.isOpened():
            raise self._error("not_video")
        rate, length = self._capture.get(cv2.CAP_PROP_FPS), self._capture.get(cv2.CAP_PROP_FRAME_COUNT)
        self._rate: float = rate if 0 < rate <= 1000 else _USUAL_RATE
        self._length = int(length) if 1 <= length < _UNKNOWN else _UNKNOWN
        self._next = 0

    def _go_to(self, index: int) -> bool:
        """Whether there is such a frame."""
        import cv2

        if index < self._next - 1 or (index > self._next + _FAR and self._length != _UNKNOWN):
            self._capture.set(cv2.CAP_PROP_POS_FRAMES, index)
            self._next = index
        while self._next <= index:
            if not self._capture.grab():
                return False
            self._next += 1
        return True

    def _find_end(self) -> None:
        """The frames have run out."""
        length = self._next
        if not length or (self._length != _UNKNOWN and length < _NEARLY_ALL * self._length):
            raise self._error("damaged")
        self.close()
        self._open()
        self._length = length

    def _decoded(self) -> Frame:
        import cv2

        is_whole, frame = self._capture.retrieve()
        if not is_whole:
            raise self._error("damaged")
        if (scale := LONGEST_SIDE / max(frame.shape)) < 1:
            frame = cv2.resize(frame, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        return np.ascontiguousarray(frame[..., ::-1])

    def _error(self, fault: str) -> CameraError:
        return CameraError(Phrase(f"camera.video.{fault}", path=str(self._path)))
