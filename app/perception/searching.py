"""Runs the detector off the app's loop, and only on pictures that differ from the last one searched."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vision.desk.camera import Calibration
from vision.desk.detection import Hull, View
from vision.frames import Frame
from vision.in_process import InProcess
from vision.worker import Worker

_BLOCK = 8  # pixels; averaging so many leaves little of a sensor's noise
_CHANGED = 14  # levels of 255 by which a block differs once an edge has moved a millimetre or two


@dataclass(frozen=True, eq=False)
class _Search:
    frame: Frame
    thumbnail: NDArray[np.int16]
    calibration: Calibration  # which fixes the frame's size
    view: View


class Searcher:
    def __init__(self, *, in_process: bool) -> None:
        self._detector = InProcess(_Detector) if in_process else Worker(_Detector, name="The detector")
        self._last: _Search | None = None

    async def search(
        self, frame: Frame, calibration: Calibration, hulls: tuple[Hull, ...], *, anew: bool
    ) -> View:
        """`anew` asks for a second opinion, which another exposure of the same desk can give."""
        last = self._last if self._last and self._last.calibration == calibration else None
        if last and frame is last.frame:
            return last.view
        thumbnail = _thumbnail(frame)
        if last and not anew and np.abs(thumbnail - last.thumbnail).max() < _CHANGED:
            return last.view
        view = await self._detector.call(_Detector.detect, frame, calibration, hulls)
        self._last = _Search(frame, thumbnail, calibration, view)
        return view

    def close(self) -> None:
        self._last = None
        self._detector.close()


class _Detector:
    def detect(self, frame: Frame, calibration: Calibration, hulls: tuple[Hull, ...]) -> View:
        from vision.desk.detector import detect  # with OpenCV, which is slow to import

        return detect(frame, calibration, hulls)


def _thumbnail(frame: Frame) -> NDArray[np.int16]:
    from PIL import Image  # with the first picture, so never while a stall would halt the arm

    return np.asarray(Image.fromarray(frame).reduce(_BLOCK), np.int16)
