"""Joins the camera's page to the cameras. Pictures are fetched only while it is shown."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from PySide6.QtCore import QObject

from app.cameras.identity import SIMULATED, WEBCAM
from app.cameras.source import CameraError
from app.core.calibration.keeper import Standing
from app.core.companion import Companion
from app.perception.eyes import AFTER_FAILURE
from app.ui.calibration.dialog import CalibrationDialog
from app.ui.camera.picture import Picture
from app.ui.camera.things import ThingsWiring
from app.ui.look.appearance import Appearance
from app.ui.preferences import Preferences
from app.ui.side.wiring import Start
from app.ui.window import MainWindow
from robot.phrase import Phrase
from vision.frames import Frame

_BETWEEN_FRAMES = 0.08  # s
_BETWEEN_LISTINGS = 2.0  # s


class CameraWiring(QObject):
    def __init__(
        self,
        window: MainWindow,
        companion: Companion,
        appearance: Appearance,
        preferences: Preferences,
        start: Start,
    ) -> None:
        super().__init__()
        self._page = page = window.desk_panel.camera
        self._choices, self._cameras, self._keeper = page.choices, companion.cameras, companion.calibration
        self._companion, self._preferences, self._start = companion, preferences, start
        self._things = ThingsWiring(page, companion, appearance, preferences, start)
        self._previewed: tuple[str, str] | None = None  # the cameras whose pictures are being fetched
        self._tasks: list[asyncio.Task[Any]] = []
        self._desk_camera = self._cameras.identity
        self._is_closing = False
        self.wizard = CalibrationDialog(
            appearance, companion, window
        )  # now, since building it stalls the loop

        self._choices.chosen.connect(self._choose)
        self._choices.swap_button.clicked.connect(self._swap)
        self._choices.by_camera.clicked.connect(
            lambda is_on: preferences.change("camera", perception="camera" if is_on else "truth")
        )
        self._choices.calibrate_button.clicked.connect(self.wizard.begin)
        page.shown_changed.connect(self._refresh)
        preferences.changed.connect(self._refresh)
        appearance.language_changed.connect(self._refresh)
        self._keeper.subscribe(self._refresh)
        self._cameras.on_change = self._refresh

    def close(self) -> None:
        self._is_closing = True
        self.wizard.reject()
        self._refresh()

    def _choose(self, role: str, identity: str) -> None:
        """A webcam serves one role, so choosing the other role's makes them change places."""
        settings = self._preferences.settings.camera
        roles = {"desk": settings.desk, "wrist": settings.wrist}
        other, vacant = ("wrist", "") if role == "desk" else ("desk", SIMULATED)
        if identity.startswith(WEBCAM) and identity == roles[other]:
            roles[other] = roles[role] if roles[role].startswith(WEBCAM) else vacant
        self._preferences.change("camera", **roles | {role: identity})

    def _swap(self) -> None:
        settings = self._preferences.settings.camera
        self._preferences.change("camera", desk=settings.wrist, wrist=settings.desk)

    def _refresh(self) -> None:
        settings, cameras = self._preferences.settings, self._cameras
        if self._desk_camera != cameras.identity:
            self._desk_camera = cameras.identity
            self.wizard.reject()  # what it has gathered is of the camera before
        is_live = self._page.is_shown and not self._is_closing and not settings.quiet.pause_watching
        self._preview((cameras.identity, cameras.wrist_identity) if is_live else None)
        self._things.search(is_live and self._keeper.standing is not Standing.MISSING)
        if not self._page.is_shown:
            return
        if settings.quiet.pause_watching:
            self._page.picture.show_message(Phrase("ui.camera.paused"))
        self._page.wrist_seat.setVisible(is_live and bool(cameras.wrist_identity))
        self._choices.show_cameras(settings.camera.desk, settings.camera.wrist)
        self._choices.show_calibration(self._keeper.summary, is_trusted=self._keeper.standing.is_trusted)
        by_camera = settings.camera.perception == "camera" and cameras.shows_the_arm
        self._choices.show_perception(by_camera, cameras.objection)
        self._things.refresh()

    def _preview(self, identities: tuple[str, str] | None) -> None:
        if identities == self._previewed:
            return
        self._previewed = identities
        while self._tasks:
            self._tasks.pop().cancel()
        for picture in (self._page.picture, self._page.wrist_picture):
            picture.show_message(Phrase("ui.camera.opening"))
        if identities is None:
            self._cameras.release_wrist()
            return
        work = [self._list_webcams(), self._play(self._page.picture, self._cameras.picture)]
        if self._cameras.wrist_identity:
            work.append(self._play(self._page.wrist_picture, self._cameras.wrist_picture))
        self._tasks = list(map(self._start, work))

    async def _play(self, picture: Picture, fetch: Callable[[], Awaitable[Frame]]) -> None:
        told = None
        while True:
            try:
                picture.show_frame(await fetch())
                pause = _BETWEEN_FRAMES
            except CameraError as error:
                cause = Phrase("camera.sentence", clause=error.reason)
                picture.show_message(Phrase("ui.camera.trouble", cause=cause))
                pause = AFTER_FAILURE
            if (state := (pause, self._companion.eyes.problem)) != told:
                told = state
                self._things.refresh()
            await self._companion.clock.sleep(pause)

    async def _list_webcams(self) -> None:
        while True:
            try:
                self._choices.show_webcams(await self._cameras.webcams())
            except CameraError as error:
                self._choices.problem.show_phrase(Phrase("camera.sentence", clause=error.reason))
                return
            self._choices.problem.show_phrase(None)
            await self._companion.clock.sleep(_BETWEEN_LISTINGS)
