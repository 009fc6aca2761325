"""Joins the pages that move the arm by hand to manual control."""

from __future__ import annotations

from collections.abc import Awaitable, Callable

from PySide6.QtCore import QObject, Signal

from app.core.manual.control import ManualControl
from app.ui.arm.jog import JogPage
from app.ui.arm.leader import LeaderPage
from app.ui.arm.teach import Shelf, TeachPage
from app.ui.banners import Notices
from app.ui.fields import TextField
from app.ui.look.appearance import Appearance
from app.ui.side.wiring import Start
from robot.arm.hardware.calibration import Connection
from robot.phrase import Phrase


class HandsWiring(QObject):
    answered = Signal(object)  # the Phrase that says why a wish was refused, or None if it was granted

    def __init__(self, manual: ManualControl, appearance: Appearance, notices: Notices, start: Start) -> None:
        super().__init__()
        self.leader: Connection | None = None
        self._manual, self._appearance, self._notices, self._start = manual, appearance, notices, start

    def join_jog(self, page: JogPage) -> None:
        page.joint_jogged.connect(lambda joint, angle: self._run(self._manual.jog_joint(joint, angle)))
        page.tip_jogged.connect(lambda shift: self._run(self._manual.jog_tip(shift)))

    def join_teach(self, page: TeachPage) -> None:
        manual, poses, recordings = self._manual, page.poses, page.recordings
        page.save_button.clicked.connect(lambda: self._name(page.pose_name, manual.save_pose))
        page.record_button.clicked.connect(lambda: self._name(page.recording_name, manual.start_recording))
        page.finish_button.clicked.connect(lambda: self.answered.emit(manual.finish_recording()))
        page.discard_button.clicked.connect(lambda: manual.discard_recording())
        poses.run_wanted.connect(lambda name: self._run(manual.go_to_pose(name)))
        recordings.run_wanted.connect(lambda name: self._run(manual.replay(name)))
        self._join_shelf(poses, manual.rename_pose, manual.delete_pose)
        self._join_shelf(recordings, manual.rename_recording, manual.delete_recording)

    def join_leader(self, page: LeaderPage) -> None:
        page.follow_button.clicked.connect(lambda: self._start(self._follow(page, align=False)))
        page.align_button.clicked.connect(lambda: self._start(self._follow(page, align=True)))

    def _join_shelf(
        self,
        shelf: Shelf,
        rename: Callable[[str, str], Phrase | None],
        delete: Callable[[str], Phrase | None],
    ) -> None:
        def offer_deleting(name: str) -> None:
            question = self._appearance.text("arm.teach.delete", name=name)
            self._notices.ask(question, "clear.action", lambda: self.answered.emit(delete(name)))

        shelf.rename_wanted.connect(lambda name, new_name: self.answered.emit(rename(name, new_name)))
        shelf.delete_wanted.connect(offer_deleting)

    def _name(self, field: TextField, use: Callable[[str], Phrase | None]) -> None:
        if (refusal := use(field.text())) is None:
            field.clear()
        self.answered.emit(refusal)

    def _run(self, move: Awaitable[Phrase | None]) -> None:
        async def answer() -> None:
            refusal = await move
            if refusal is not None or not self._manual.is_busy:  # a repeat that was dropped is no answer
                self.answered.emit(refusal)

        self._start(answer())

    async def _follow(self, page: LeaderPage, *, align: bool) -> None:
        if self.leader is None:
            return
        page.refusal.show_phrase(None)
        refusal = await self._manual.teleoperate(self.leader, align=align)
        if self._manual.state.offers_alignment:
            page.refusal.show_phrase(refusal)  # beside the offer, instead of under the page
            refusal = None
        self.answered.emit(refusal)
