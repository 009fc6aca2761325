"""Calibrating with the marker sheet: first held up in several ways, and then laid against the base."""

from __future__ import annotations

import asyncio

from app.core.calibration.surveyor import Survey
from app.core.companion import Companion
from robot.arm.simulation.hulls import arm_hulls
from robot.phrase import Phrase
from vision.calibration.results import DegenerateError, Flaw, Solution
from vision.calibration.sheet import Placement, SheetView
from vision.calibration.views import Album, Wish, is_held_still
from vision.frames import Frame

_PICTURES_PER_HOLD = 3  # then the simulated hand tries another


class SheetRound:
    def __init__(self, companion: Companion, bar: float) -> None:
        """`bar` is the length of the printed scale bar, in millimetres."""
        self.album = Album()
        self.view: SheetView | None = None  # in the last picture
        self.hint = Phrase("calibration.hint.show")
        self.placement = Placement(companion.eyes.arm.kinematics.toes.front, bar)
        self.is_lying_still = False
        self._laid: SheetView | None = None  # when it last was
        self._companion, self._keeper = companion, companion.calibration
        self._pictures = 0

    @property
    def wish(self) -> Wish | None:
        """None once the lens has all its views, and the sheet is to be laid down."""
        return next(iter(self.album.missing), None)

    async def consider(self, frame: Frame) -> Frame:
        """Returns the picture to show: a simulated camera's gains the sheet. Raises CameraError."""
        if self._keeper.is_simulated:
            frame = await self._with_sheet(frame)
        before, self.hint = self.view, Phrase("calibration.hint.show")
        try:
            self.view = await self._keeper.surveyor.call(Survey.find_sheet, frame)
        except DegenerateError as error:
            self.view, self.hint = None, Phrase(f"calibration.flaw.{error.flaw}")
        self.is_lying_still = False
        if self.view is not None:
            self.hint = Phrase(f"calibration.hint.{self._take(self.view, before)}")
        return frame

    async def solve(self) -> Solution:
        """Raises DegenerateError and CameraError."""
        if self._laid is None:
            raise DegenerateError(Flaw.LITTLE_SHEET)
        views = list(self.album.views.values())
        return await self._keeper.surveyor.call(Survey.solve_sheet, views, self._laid, self.placement)

    def _take(self, view: SheetView, before: SheetView | None) -> str:
        """Returns the key of what to say."""
        granted = self.album.wish_granted_by(view)
        if granted is None and self.wish is not None:
            return "further"
        if self.album.has(view):
            return "lay"
        if not is_held_still(view, before):
            return "hold"
        if granted is None:
            self.is_lying_still, self._laid = True, view
            return "lying"
        self.album.views[granted], self._pictures = view, 0
        return "taken"

    async def _with_sheet(self, frame: Frame) -> Frame:
        mount, call = self._companion.eyes.simulated.mount, self._keeper.surveyor.call
        if (wish := self.wish) is None:
            arm = await asyncio.to_thread(arm_hulls, self._companion.desk.joints)
            return await call(Survey.lay_sheet, frame, mount, Placement(self.placement.front), arm)
        attempt = len(self.album.views) + len(Wish) * (self._pictures // _PICTURES_PER_HOLD)
        self._pictures += 1
        return await call(Survey.hold_sheet, frame, mount.lens, wish, attempt)
