"""A webcam as a source of frames."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Collection
from functools import partial
from typing import Any

import numpy as np

from app.cameras.devices import Device, Devices, find
from app.cameras.identity import title_of
from app.cameras.remote import HungError, Remote
from app.cameras.source import CameraError
from robot.phrase import Phrase
from vision.frames import Frame

SIZE = (1280, 720)  # px; the driver gives the nearest that it has
STALL_SECONDS = 3.0
_WARM_UP = 10  # frames, while exposure and white balance settle
_FROZEN = 45  # frames in a row that are the same to the last bit, which no live sensor gives

Capture = Any  # cv2.VideoCapture


def open_capture(device: Device) -> Capture:
    import cv2  # slow to import

    capture = cv2.VideoCapture(device.address, device.backend)
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, SIZE[0])
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, SIZE[1])
    capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))  # raw, two would not fit one USB bus
    return capture


class WebcamSource:
    """Implements `FrameSource`. It is found anew whenever it is opened, so its number may change."""

    def __init__(
        self,
        identity: str,
        devices: Devices,
        taken: Callable[[], Collection[str]],
        opener: Callable[[Device], Capture] = open_capture,
    ) -> None:
        """`taken` gives the identities of other cameras, which must never be mistaken for this one."""
        self._taken = taken
        self._remote = Remote(partial(Webcam, identity, devices, opener), title_of(identity))

    async def picture(self) -> Frame:
        return await self._remote.fetch(Webcam.picture, tuple(self._taken()))

    def close(self) -> None:
        self._remote.close()


class Webcam:
    """The worker's side. After any failure the device is let go, and the next picture starts afresh."""

    def __init__(self, identity: str, devices: Devices, opener: Callable[[Device], Capture]) -> None:
        self._identity, self._devices, self._opener = identity, devices, opener
        self._title = title_of(identity)
        self._twins: set[str] = set()  # every camera that was plugged in together with this one
        self._stream: _Stream | None = None
        self._last: Frame | None = None

    def picture(self, taken: Collection[str]) -> Frame:
        self._twins.update(taken)
        try:
            self._stream = self._stream or self._open()
            return self._fresh_frame(self._stream)
        except CameraError:
            self.close()
            raise
        except TimeoutError:
            self.close()
            raise HungError(Phrase("camera.stalled", camera=self._title)) from None

    def close(self) -> None:
        stream, self._stream = self._stream, None
        if stream is not None:
            stream.close()

    def _open(self) -> _Stream:
        plugged_in = self._devices.plugged_in()
        if (device := find(self._identity, plugged_in, self._twins)) is None:
            raise CameraError(Phrase("camera.absent", camera=self._title))
        self._twins.update(other.identity for other in plugged_in if other != device)
        if isinstance(device.address, str) and not os.access(device.address, os.R_OK | os.W_OK):
            raise CameraError(Phrase("camera.denied", camera=self._title, node=device.address))
        self._stream = stream = _Stream(self._opener(device))
        for _ in range(_WARM_UP):
            if (frame := stream.next_frame()) is None:
                is_allowed = isinstance(device.address, str)  # elsewhere, a refusal looks just the same
                key = "camera.busy" if is_allowed else "camera.busy_or_denied"
                raise CameraError(Phrase(key, camera=self._title))
            self._last = frame
        return stream

    def _fresh_frame(self, stream: _Stream) -> Frame:
        for _ in range(_FROZEN):
            if (frame := stream.next_frame()) is None:
                is_there = find(self._identity, self._devices.plugged_in(), self._twins) is not None
                raise CameraError(
                    Phrase("camera.stalled" if is_there else "camera.absent", camera=self._title)
                )
            if self._last is None or not np.array_equal(frame, self._last):
                self._last = frame
                return np.ascontiguousarray(frame[..., ::-1])
        raise CameraError(Phrase("camera.frozen", camera=self._title))


class _Stream:
    """Takes every frame from the driver, which would queue old ones, and decodes only those asked for."""

    def __init__(self, capture: Capture) -> None:
        self._capture = capture
        self._turn = threading.Condition()
        self._is_wanted = self._is_over = False
        self._frame: Frame | None = None
        self._thread = threading.Thread(target=self._drain, daemon=True)
        self._thread.start()

    def next_frame(self) -> Frame | None:
        """Blue, green, red. None if the stream has ended. Raises TimeoutError."""
        with self._turn:
            self._is_wanted = True
            if not self._turn.wait_for(lambda: self._is_over or not self._is_wanted, STALL_SECONDS):
                raise TimeoutError
            frame, self._frame = self._frame, None
        return frame

    def close(self) -> None:
        self._is_over = True
        self._thread.join(STALL_SECONDS / 10)

    def _drain(self) -> None:
        try:
            while not self._is_over and self._capture.grab():
                if self._is_wanted:
                    self._decode()
        finally:
            self._capture.release()
            with self._turn:
                self._is_over = True
                self._turn.notify()

    def _decode(self) -> None:
        is_whole, frame = self._capture.retrieve()
        if is_whole:  # a torn frame is passed over
            with self._turn:
                self._frame, self._is_wanted = frame, False
                self._turn.notify()
