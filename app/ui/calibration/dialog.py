"""The calibration wizard. It is not modal, so that the window's Stop stays within reach."""

from __future__ import annotations

import asyncio
from collections.abc import Coroutine

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QWidget

from app.core.calibration.wizard import Step, Wizard
from app.core.companion import Companion
from app.ui.calibration import pages
from app.ui.calibration.pages import KEY
from app.ui.calibration.picture import Overlay, Picture, Pixel
from app.ui.calibration.printing import Printing
from app.ui.controls import ENTER_KEYS, STRETCH, Button, PhraseLabel, column, rounded, row
from app.ui.fields import scrolling
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from app.ui.window import bring_forward
from vision.calibration.views import CORNER_OF, NEAR_CORNER

_SIDE_WIDTH = 340  # px
_FIRST_SIZE = QSize(1200, 620)


class CalibrationDialog(QDialog):
    """For whichever camera `companion.calibration` has. Make one, and call `begin` at each click."""

    def __init__(self, appearance: Appearance, companion: Companion, parent: QWidget) -> None:
        super().__init__(parent)
        self.wizard = Wizard(companion)
        self._appearance, self._companion = appearance, companion
        self._live: asyncio.Task[None] | None = None
        self._action: asyncio.Task[None] | None = None
        self._mark: Pixel | None = None
        self._shown: Step | None = None

        self.picture = Picture(appearance, f"{KEY}.picture")
        self.start, self.print = pages.StartPage(appearance), pages.PrintPage(appearance)
        self.hold, self.lay = pages.HoldPage(appearance), pages.GatePage(appearance, "lay")
        self.clear, self.touch = pages.GatePage(appearance, "clear"), pages.TouchPage(appearance)
        self.outcome = pages.ResultPage(appearance)
        self._pages: dict[Step, pages.Page] = {
            Step.START: self.start,
            Step.PRINT: self.print,
            Step.HOLD: self.hold,
            Step.LAY: self.lay,
            Step.CLEAR: self.clear,
            Step.MOVE: self.touch,
            Step.CLICK: self.touch,
            Step.REFUSED: pages.RefusedPage(appearance),
            Step.RESULT: self.outcome,
        }
        self.printing = Printing(self.print, companion, appearance, self._act)
        self.problem = PhraseLabel(appearance, "problem")
        self.stop_button = Button(appearance, "stop.label", "stop", icon="stop", tone=Tone.ON_STOP)
        self.back_button, self.close_button = (
            Button(appearance, f"{KEY}.back"),
            Button(appearance, f"{KEY}.close"),
        )

        side = scrolling(
            column(*dict.fromkeys(self._pages.values()), self.problem, STRETCH, margins=(0, 0, 8, 0))
        )
        side.setFixedWidth(_SIDE_WIDTH)
        self.picture.setMinimumSize(320, 180)
        footer = row(self.back_button, STRETCH, self.stop_button, self.close_button)
        body = row(rounded(appearance, self.picture), side, spacing=18)
        self.setLayout(column(body, footer, spacing=12, margins=(18, 18, 18, 14)))
        self.resize(self.screen().availableSize().boundedTo(_FIRST_SIZE))
        self._connect()
        self._refresh()

    def begin(self) -> None:
        if self._live is None:
            self.wizard.frame = None
            self._start_again()
            self._live = asyncio.create_task(self.wizard.run())
            self._live.add_done_callback(_pass_on_failure)
        bring_forward(self)

    def done(self, result: int) -> None:
        """However it is closed, the arm's task and the pictures end, and what was not accepted is dropped."""
        live, self._live = self._live, None
        if live is not None:
            live.cancel()
        self.printing.chooser.hide()
        self._start_again()
        super().done(result)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS and self.wizard.step is Step.CLICK:
            self.touch.next.click()
        else:
            super().keyPressEvent(event)

    def _connect(self) -> None:
        wizard, start, touch = self.wizard, self.start, self.touch
        wizard.on_change = self._refresh
        self._appearance.language_changed.connect(self._refresh)
        start.sheet.clicked.connect(lambda: self._go(Step.PRINT))
        start.touch.clicked.connect(lambda: self._go(Step.CLEAR))
        start.vouch.clicked.connect(lambda: self._act(wizard.vouch()))
        start.nudge.clicked.connect(lambda: self._act(wizard.nudge()))
        start.put_back.clicked.connect(lambda: self._act(wizard.put_back()))
        self.print.next.clicked.connect(lambda: wizard.begin_sheet(self.print.bar.value()))
        self.lay.next.clicked.connect(lambda: self._act(wizard.finish_sheet()))
        self.clear.next.clicked.connect(lambda: self._act(wizard.move_on()))
        touch.next.clicked.connect(lambda: self._act(wizard.click(self._mark)))
        touch.skip.clicked.connect(lambda: self._act(wizard.click(None)))
        touch.retry.clicked.connect(lambda: self._act(wizard.reset_and_move_on()))
        self.outcome.accept.clicked.connect(lambda: self._act(wizard.accept()))
        for picture in (self.picture, touch.magnifier):
            picture.marked.connect(self._put_mark)
        self.stop_button.pressed.connect(self._companion.stop)
        self.back_button.clicked.connect(self._start_again)
        self.close_button.clicked.connect(self.reject)

    def _act(self, work: Coroutine[object, object, None]) -> None:
        """A second click while the first is being dealt with does nothing."""
        if self._action is None or self._action.done():
            self._action = asyncio.create_task(work)
            self._action.add_done_callback(_pass_on_failure)
        else:
            work.close()

    def _start_again(self) -> None:
        self._go(Step.START)

    def _go(self, step: Step) -> None:
        if self._action is not None:
            self._action.cancel()
        self.wizard.go(step)

    def _put_mark(self, mark: Pixel) -> None:
        self._mark = mark
        self._refresh()

    def _refresh(self) -> None:
        wizard, keeper = self.wizard, self._companion.calibration
        step, sheet = wizard.step, wizard.sheet
        self.setWindowTitle(self._appearance.text(f"{KEY}.title"))
        for page in self._pages.values():
            page.setVisible(page is self._pages[step])
        self.problem.show_phrase(wizard.problem or wizard.camera_problem)
        self.back_button.setVisible(step is not Step.START)
        self.stop_button.setVisible(step in (Step.CLEAR, Step.MOVE, Step.CLICK))
        self.start.show_camera(keeper, shows_the_arm=self._companion.cameras.shows_the_arm)
        for note in (self.print.simulated, self.hold.simulated):
            note.setVisible(keeper.is_simulated)
        if sheet is not None:
            self.hold.show_round(sheet)
            self.lay.hint.show_phrase(sheet.hint)
            self.lay.next.setEnabled(sheet.is_lying_still and not wizard.is_busy)
        if wizard.proposal is not None:
            self.outcome.show_proposal(wizard.proposal)
        self._show_touch()
        self.picture.show_frame(wizard.frame, self._overlay())
        if step is not self._shown:
            self._shown = step
            self._focus(step)

    def _show_touch(self) -> None:
        wizard, page = self.wizard, self.touch
        is_asking = wizard.step is Step.CLICK
        self._mark = self._mark if is_asking else None
        for picture in (self.picture, page.magnifier):
            picture.show_mark(self._mark, takes_marks=is_asking)
        if wizard.touch is not None:
            page.show_round(wizard.touch, is_moving=wizard.is_busy)
            page.magnifier.show_frame(wizard.frame if is_asking else None, Overlay())
            page.next.setEnabled(self._mark is not None)
            page.skip.setEnabled(is_asking)
            page.retry.setVisible(not is_asking and not wizard.is_busy)

    def _focus(self, step: Step) -> None:
        """Never on a button that moves the arm or saves, which a second Enter would press unread."""
        first = {Step.START: self.start.sheet, Step.PRINT: self.print.papers["a4"], Step.CLICK: self.picture}
        first.get(step, self._pages[step]).setFocus()

    def _overlay(self) -> Overlay:
        proposal, sheet, frame = self.wizard.proposal, self.wizard.sheet, self.wizard.frame
        if proposal is not None:
            return Overlay(grid=proposal.grid, marks=proposal.landmarks)
        if sheet is None or frame is None:
            return Overlay()
        marks = []
        if sheet.wish in CORNER_OF:
            edge = np.array([(NEAR_CORNER, 0), (NEAR_CORNER, NEAR_CORNER), (0, NEAR_CORNER)])
            marks.append(np.abs(edge - CORNER_OF[sheet.wish]) * frame.shape[1::-1])
        return Overlay(dots=sheet.view.pixels if sheet.view else None, marks=marks)


def _pass_on_failure(task: asyncio.Task[None]) -> None:
    if not task.cancelled():
        task.result()  # to the loop's exception handler
