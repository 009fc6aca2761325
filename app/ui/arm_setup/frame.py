"""What surrounds the wizard's pages: the steps, Stop, the pictures, the torque and the buttons."""

from __future__ import annotations

from collections.abc import Mapping

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QLayout, QProgressBar, QWidget

from app.core.arm_setup.wizard import ArmWizard, Step
from app.ui.arm_setup.arm_view import ArmView
from app.ui.arm_setup.page import Page
from app.ui.arm_setup.parts import KEY, NextButton, Note, Trail
from app.ui.controls import STRETCH, Button, Label, column, framed, restyle, rounded, row
from app.ui.fields import scrolling
from app.ui.focus import PagedDialog
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from robot.arm.hardware.status import Torque

_SIDE_WIDTH = 400  # px
_FIRST_SIZE = QSize(1120, 640)
_TRAIL = {
    "port": (Step.PORT,),
    "check": (Step.CHECK, Step.NUMBER),
    "calibration": (Step.CHOOSE, Step.CALIBRATE),
    "ready": (Step.READY,),
}
_TORQUE_TONES = {Torque.ON: Tone.WARNING, Torque.MIXED: Tone.WARNING, Torque.OFF: Tone.ACCENT}


class WizardFrame(PagedDialog):
    def __init__(self, appearance: Appearance, pages: Mapping[Step, Page], parent: QWidget) -> None:
        super().__init__(parent)
        self._appearance, self._pages = appearance, pages
        self._shown: object = None
        self._trail = Trail([Label(appearance, f"{KEY}.trail.{name}") for name in _TRAIL], appearance)
        self.torque = Label(appearance, f"{KEY}.torque.{Torque.UNKNOWN}", "pill")
        self.torque.setFixedHeight(22)
        # Its own, since the dialog may lie over the window's.
        self.stop_button = Button(appearance, "stop.label", "stop", icon="stop", tone=Tone.ON_STOP)
        self.back_button, self.close_button = (Button(appearance, f"{KEY}.{n}") for n in ("back", "close"))
        self.next_button = NextButton(appearance, f"{KEY}.next", "primary")
        self._busy = QProgressBar(textVisible=False, maximum=0)
        self._busy.setFixedWidth(120)

        self.pose_view, self.live_view = ArmView(appearance), ArmView(appearance)
        self._seats = {view: framed(_flush(appearance, view)) for view in (self.pose_view, self.live_view)}
        self._mains = scrolling(column(*(page.main for page in pages.values() if page.main), STRETCH))
        self._side = scrolling(column(*pages.values(), STRETCH, margins=(0, 0, 8, 0)))
        self._side.setFixedWidth(_SIDE_WIDTH)

        header = row(self._trail, self.torque, self.stop_button, spacing=14)
        self.problems, self.news, self.doubts = (Note(appearance, s) for s in ("fault", "well", "notice"))
        left = column(self.problems, self.news, row(self._mains, *self._seats.values()), self.doubts)
        left.setStretch(2, 1)
        body = row(left, self._side, spacing=18)
        footer = row(self.back_button, STRETCH, self._busy, 8, self.close_button, self.next_button)
        layout = column(header, body, footer, spacing=12, margins=(18, 12, 18, 14))
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.resize(self.screen().availableSize().boundedTo(_FIRST_SIZE))

    def set_look(self, shadows: bool, skin_folder: str) -> None:
        for view in self._seats:
            view.set_look(shadows, skin_folder)

    def done(self, result: int) -> None:
        self._shown = None
        super().done(result)
        for view in self._seats:
            view.rest()

    def show_wizard(self, wizard: ArmWizard) -> None:
        page = self._pages[wizard.step]
        # Qt would pass the focus from a button that is disabled to the next, which may be Cancel.
        if wizard.is_busy or (self.focusWidget() is self.next_button and not wizard.can_go_on):
            self._trail.setFocus()
        page.show_wizard(wizard)
        objection = wizard.ports.objection if wizard.step is Step.PORT else wizard.silence
        self.problems.show_phrases([*wizard.problems, objection] if objection else wizard.problems)
        self.news.show_phrases(wizard.news)
        self.doubts.show_phrases(wizard.doubts)
        for each in self._pages.values():
            each.setVisible(each is page)
            if each.main is not None:
                each.main.setVisible(each is page)
        self._mains.setVisible(page.main is not None)
        self._show_pictures(wizard, page)
        self._show_frame(wizard, page)
        if (shown := (wizard.step, wizard.round and wizard.round.stage)) != self._shown:
            self._shown = shown
            self._side.verticalScrollBar().setValue(0)
            self._trail.setFocus()
        first = page.first or self.next_button
        if self.focusWidget() is self._trail and first.isEnabled() and not wizard.is_busy:
            first.setFocus()

    def _show_pictures(self, wizard: ArmWizard, page: Page) -> None:
        angles = wizard.angles
        if page.pose is not None:
            self.pose_view.show_posture(page.pose.joints, page.pose.caption_key, page.pose.callouts)
        self.live_view.follow(None if wizard.reading.silent else angles)
        self._seats[self.pose_view].setVisible(page.pose is not None)
        has_live = page.main is None and (page.pose is None or angles is not None)
        self._seats[self.live_view].setVisible(has_live)

    def _show_frame(self, wizard: ArmWizard, page: Page) -> None:
        self.setWindowTitle(self._appearance.text(f"{KEY}.title.{wizard.role}"))
        reached = next(index for index, steps in enumerate(_TRAIL.values()) if wizard.step in steps)
        self._trail.show_progress(range(reached), reached)
        torque = wizard.reading.torque
        self.torque.set_key(f"{KEY}.torque.{torque}")
        restyle(self.torque, "tone", _TORQUE_TONES.get(torque, Tone.MUTED))
        self._busy.setVisible(wizard.is_busy)
        self.back_button.setVisible(wizard.step is not Step.PORT)
        self.back_button.setEnabled(not wizard.is_busy)
        self.close_button.set_key(f"{KEY}.{'cancel' if wizard.round else 'close'}")
        self.next_button.set_key(page.next_key)
        self.next_button.setEnabled(wizard.can_go_on and page.is_answered and not wizard.is_busy)


def _flush(appearance: Appearance, view: ArmView) -> QLayout:
    layout = rounded(appearance, view)
    layout.setContentsMargins(0, 0, 0, 0)
    return layout
