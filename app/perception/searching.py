"""Runs the detector off the app's loop, and only on pictures that differ from the last one searched."""

from __future__ import annotations

import numpy as np

from vision.desk.camera import Calibration
from vision.desk.detection import Hull, View
from vision.frames import Frame
from vision.in_process import InProcess
from vision.worker import Worker

_BLOCK = 8  # pixels; averaging so many leaves little of a sensor's noise
_CHANGED = 14  # levels of 255 by which a block differs once an edge has moved a millimetre or two


class Searcher:
    def __init__(self, *, in_process: bool) -> None:
        self._detector = InProcess(_Detector) if in_process else Worker(_Detector, name="The detector")
        self._last: tuple[Frame, Calibration, View] | None = None

    async def search(
        self, frame: Frame, calibration: Calibration, hulls: tuple[Hull, ...], *, anew: bool
    ) -> View:
        """`anew` asks for a second opinion, which another exposure of the same desk can give."""
        if self._last is not None:
            last_frame, last_calibration, view = self._last
            is_known = frame is last_frame or (not anew and _shows_the_same(frame, last_frame))
            if is_known and calibration == last_calibration:
                return view
        view = await self._detector.call(_Detector.detect, frame, calibration, hulls)
        self._last = frame, calibration, view
        return view

    def close(self) -> None:
        self._last = None
        self._detector.close()


class _Detector:
    def detect(self, frame: Frame, calibration: Calibration, hulls: tuple[Hull, ...]) -> View:
        from vision.desk.detector import detect  # with OpenCV, which is slow to import

        return detect(frame, calibration, hulls)


def _shows_the_same(frame: Frame, earlier: Frame) -> bool:
    from PIL import Image

    if frame.shape != earlier.shape:
        return False
    now, before = (np.asarray(Image.fromarray(each).reduce(_BLOCK), np.int16) for each in (frame, earlier))
    return bool(np.abs(now - before).max() < _CHANGED)
