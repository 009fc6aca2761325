"""The calibration wizard's steps. A front end shows its fields, and calls its methods."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from enum import StrEnum, auto

from app.cameras.source import CameraError
from app.core.calibration.report import grid_of, landmarks_of, report_on
from app.core.calibration.sheet_round import SheetRound
from app.core.calibration.touch_round import HeldUpError, TouchRound
from app.core.companion import Companion
from app.storage.calibrations import Calibrated, Method
from app.storage.database import StorageError
from robot.phrase import Phrase
from vision.calibration.results import DegenerateError
from vision.calibration.sheet import LONGEST_BAR, PAPER, SHORTEST_BAR
from vision.desk.camera import Array
from vision.frames import Frame

_BETWEEN_PICTURES = 0.25  # s


class Step(StrEnum):
    START = auto()
    PRINT = auto()
    HOLD = auto()
    LAY = auto()
    CLEAR = auto()  # the desk, before the arm moves
    MOVE = auto()
    CLICK = auto()
    REFUSED = auto()
    RESULT = auto()


@dataclass(frozen=True, eq=False)
class Proposal:
    """A calibration that waits for the user's yes."""

    record: Calibrated
    report: list[Phrase]
    grid: list[Array]
    landmarks: list[Array]


class Wizard:
    """Call one method at a time, and cancel the call to interrupt it. Nothing is stored before `accept`."""

    def __init__(self, companion: Companion) -> None:
        self.on_change: Callable[[], None] = lambda: None
        self.frame: Frame | None = None
        self.camera_problem: Phrase | None = None
        self._companion, self._keeper = companion, companion.calibration
        self.go(Step.START)

    def go(self, step: Step) -> None:
        """To the start, or to the first step of a method. What was gathered is dropped."""
        self.step, self.is_busy = step, False
        self.problem: Phrase | None = None
        self.proposal: Proposal | None = None
        self.sheet: SheetRound | None = None
        self.touch: TouchRound | None = None
        self.identity = self._keeper.identity
        self.on_change()

    async def run(self) -> None:
        """Keeps the picture live until it is cancelled."""
        while True:
            await self.refresh()
            await self._companion.clock.sleep(_BETWEEN_PICTURES)

    async def refresh(self) -> None:
        if self.identity != self._keeper.identity:
            self.go(Step.START)
        step, sheet = self.step, self.sheet
        if step in (Step.CLICK, Step.RESULT, Step.REFUSED) or (self.is_busy and step is not Step.MOVE):
            return
        try:
            frame = await self._companion.cameras.picture()
            if sheet is not None:
                frame = await sheet.consider(frame)
            elif step is Step.START:
                with suppress(CameraError):  # the keeper's standing tells of it
                    await self._keeper.vet(frame)
        except CameraError as error:
            self.camera_problem = Phrase("calibration.no_picture", reason=error.reason)
        else:
            if step is self.step:
                self.frame, self.camera_problem = frame, None
                if sheet is not None and sheet.wish is None:
                    self.step = Step.LAY
        self.on_change()

    def begin_sheet(self, bar: float) -> None:
        """`bar` is what the printed scale bar measures, in millimetres."""
        if SHORTEST_BAR <= bar <= LONGEST_BAR:
            self.step, self.problem, self.sheet = Step.HOLD, None, SheetRound(self._companion, bar)
        else:
            self.problem = Phrase("calibration.odd_bar", bar=bar, least=SHORTEST_BAR, most=LONGEST_BAR)
        self.on_change()

    async def finish_sheet(self) -> None:
        if (sheet := self.sheet) is not None:
            with self._working():
                await self._propose(sheet, Method.SHEET, [sheet.placement.points(PAPER)])

    async def move_on(self) -> None:
        """Send the arm to the first point, or try again after it was held up."""
        touch = self.touch = self.touch or TouchRound(self._companion)
        self.step = Step.MOVE
        with self._working():
            if (frame := await touch.reach()) is not None:
                self.step, self.frame = Step.CLICK, frame
            else:
                self.frame = await self._companion.cameras.picture()
                await self._propose(touch, Method.TOUCH, [])

    async def reset_and_move_on(self) -> None:
        await self._companion.reset()
        await self.move_on()

    async def click(self, pixel: tuple[float, float] | None) -> None:
        """Where the fingertip is in the picture; None if it is hidden."""
        if self.touch is not None and self.step is Step.CLICK:
            self.touch.answer(pixel)
            await self.move_on()

    async def accept(self) -> None:
        if self.proposal is not None and self.identity == self._keeper.identity:
            with self._working():
                await self._keeper.keep(self.proposal.record)
                self.go(Step.START)

    async def vouch(self) -> None:
        with self._working():
            await self._keeper.vouch()

    async def nudge(self) -> None:
        with self._working():
            await self._keeper.nudge()

    async def put_back(self) -> None:
        with self._working():
            await self._keeper.forget()

    async def _propose(self, gathered: SheetRound | TouchRound, method: Method, covers: list[Array]) -> None:
        companion = self._companion
        frame = await companion.cameras.picture()  # now, since the camera may be bumped before the user's yes
        solution = await gathered.solve()
        camera = solution.calibration
        signature = await self._keeper.sign(frame, camera, covers)
        mount = companion.eyes.simulated.mount if self._keeper.is_simulated else None
        self.proposal = Proposal(
            Calibrated(camera, method, solution.accuracy, companion.clock.now(), signature),
            report_on(solution, method, mount),
            grid_of(camera),
            landmarks_of(camera, companion.eyes.arm.kinematics, companion.desk.joints),
        )
        self.step = Step.RESULT

    @contextmanager
    def _working(self) -> Iterator[None]:
        self.is_busy, self.problem = True, None
        self.on_change()
        try:
            yield
        except DegenerateError as error:
            self.step, self.problem = Step.REFUSED, Phrase(f"calibration.flaw.{error.flaw}")
        except HeldUpError as error:
            self.problem = error.reason
        except CameraError as error:
            self.problem = Phrase("calibration.no_picture", reason=error.reason)
        except StorageError as error:
            self.problem = Phrase("calibration.not_saved", cause=error)
        finally:
            self.is_busy = False
            self.on_change()
