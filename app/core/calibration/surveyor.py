"""Runs calibration's picture work off the app's loop, and keeps OpenCV out of its process."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Concatenate

import numpy as np

from app.cameras.source import CameraError
from robot.phrase import Phrase
from vision.calibration.results import Signature, Solution, Steadiness
from vision.calibration.sheet import Box, Placement, SheetView
from vision.calibration.touches import Touch
from vision.calibration.views import Wish
from vision.desk.camera import Array, Calibration, Lens
from vision.desk.detection import Hull
from vision.frames import Frame
from vision.in_process import InProcess
from vision.worker import Arguments, Result, Worker, WorkerError


class Survey:
    """Each method imports what it needs, since this module is also loaded by the app."""

    def __init__(self) -> None:
        self._random = np.random.default_rng(0)

    def ink(self) -> list[Box]:
        from vision.calibration.markers import ink

        return ink()

    def find_sheet(self, frame: Frame) -> SheetView | None:
        from vision.calibration.markers import find_sheet

        return find_sheet(frame)

    def hold_sheet(self, frame: Frame, lens: Lens, wish: Wish, attempt: int) -> Frame:
        """The same attempt holds it in the same place."""
        from vision.calibration.mockup import held, with_held_sheet

        return with_held_sheet(frame, held(lens, wish, np.random.default_rng(attempt)), self._random)

    def lay_sheet(self, frame: Frame, mount: Calibration, placement: Placement, arm: Sequence[Hull]) -> Frame:
        from vision.calibration.mockup import with_laid_sheet

        return with_laid_sheet(frame, mount, placement, arm, self._random)

    def solve_sheet(self, views: Sequence[SheetView], laid: SheetView, placement: Placement) -> Solution:
        from vision.calibration.sheet_fit import solve_sheet

        return solve_sheet(views, laid, placement)

    def solve_touches(self, touches: Sequence[Touch], size: tuple[int, int]) -> Solution:
        from vision.calibration.touch_fit import solve_touches

        return solve_touches(touches, size)

    def sign(self, frame: Frame, hidden: Sequence[Array]) -> Signature:
        from vision.calibration.probes import sign

        return sign(frame, hidden)

    def check(self, frame: Frame, signature: Signature, calibration: Calibration) -> Steadiness:
        from vision.calibration.steadiness import check

        return check(frame, signature, calibration)


class Surveyor:
    def __init__(self, *, in_process: bool) -> None:
        self._survey = InProcess(Survey) if in_process else Worker(Survey, name="The calibration process")

    async def call(
        self,
        method: Callable[Concatenate[Survey, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        """Raises CameraError, and whatever the method does."""
        try:
            return await self._survey.call(method, *args, **kwargs)
        except WorkerError as error:
            raise CameraError(Phrase("eyes.not_searched", cause=str(error).rstrip("."))) from error

    def close(self) -> None:
        self._survey.close()
