"""Fills a preview with pictures while it is on show, and keeps none once it is not."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QEvent, QObject, Signal

from app.core.companion import Companion
from app.core.events import Activity
from app.core.watching.viewpoints import BlindError, Snapshot
from app.ui.images import image_of
from app.ui.look.palette import Tone
from app.ui.preferences import Preferences
from app.ui.side.wiring import Start
from app.ui.watching.canvas import Picture
from app.ui.watching.own_windows import stepping_aside
from app.ui.watching.preview import Preview
from robot.phrase import Phrase
from scheduler.triggers import Eye
from vision.frames import Region
from vision.screen.capture import BLANK

_BETWEEN_PICTURES = 0.7  # s
_LONGEST_SIDE = 2560  # px; a larger image would be slow to fit on the loop
_BUSY = (Activity.PLANNING, Activity.WAITING, Activity.MOVING)


@dataclass(frozen=True)
class Source:
    eye: Eye
    look: Callable[[], Awaitable[Snapshot]]


class Viewfinder(QObject):
    moved_on = Signal()  # whatever was found in the last picture no longer applies

    def __init__(
        self, preview: Preview, companion: Companion, preferences: Preferences, start: Start
    ) -> None:
        super().__init__(preview)
        self._preview, self._companion, self._preferences = preview, companion, preferences
        self._start = start
        self._source: Source | None = None
        self._snapshot: Snapshot | None = None
        self._task: asyncio.Task[Any] | None = None
        self._is_shown = self._is_aside = self._is_still = False
        preview.installEventFilter(self)
        preview.enlargement.stop_button.pressed.connect(companion.stop)
        preview.live_button.clicked.connect(self.go_live)
        preview.behind_button.clicked.connect(lambda: self._do(self._look_behind()))
        preview.enlarge_button.clicked.connect(lambda: self._do(self._enlarge()))

    def aim(self, source: Source) -> None:
        self._source = source
        self._preview.behind_button.setVisible(source.eye is Eye.SCREEN)
        self.go_live()

    def go_live(self) -> None:
        self._rest()
        if self._is_shown and self._source is not None:
            self._do(self._keep_looking(self._source))

    def hold(self) -> Snapshot | None:
        """Stay on the picture that is shown, if there is one."""
        if self._snapshot is not None and not self._is_still and not self._is_aside:
            self._cancel()
            self._show_still(self._preview.canvas.picture)
        return self._snapshot

    def blank(self, area: Region) -> None:
        """Make a still show what a new picture would."""
        if self._is_still and self._snapshot is not None:
            self._snapshot.frame[area.moved(*(-each for each in self._snapshot.corner)).slices] = BLANK
            self._do(self._redraw(self._snapshot))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """It goes by events, since `isVisible` is true of a minimised window."""
        if event.type() == (QEvent.Type.Hide if self._is_shown else QEvent.Type.Show) and not self._is_aside:
            self._is_shown = not self._is_shown
            self.go_live()
        return False

    def _do(self, work: Coroutine[Any, Any, None]) -> None:
        self._cancel()
        self._task = self._start(work)

    def _cancel(self) -> None:
        if self._task is not None:
            self._task.cancel()

    def _rest(self) -> None:
        self._cancel()
        self._snapshot, self._is_still = None, False
        self._preview.enlargement.hide()
        self._preview.show_picture(None)
        self.moved_on.emit()

    async def _keep_looking(self, source: Source) -> None:
        while True:
            if self._preferences.settings.quiet.pause_watching:
                self._show_nothing(Phrase("ui.watching.preview.paused"))
            elif (picture := await self._take(source)) is not None:
                self._preview.show_picture(picture)
                self._preview.show_remark(Phrase(f"ui.watching.preview.live_{source.eye}"))
            await asyncio.sleep(_BETWEEN_PICTURES)

    async def _take(self, source: Source) -> Picture | None:
        try:
            snapshot = await source.look()
        except BlindError as error:
            self._show_nothing(error.reason)
            return None
        return await self._picture_of(snapshot)

    async def _redraw(self, snapshot: Snapshot) -> None:
        self._show_still(await self._picture_of(snapshot))

    async def _picture_of(self, snapshot: Snapshot) -> Picture:
        image = await asyncio.to_thread(image_of, snapshot.frame, _LONGEST_SIDE)
        self._snapshot = snapshot
        return Picture(image, Region.of(snapshot.frame).moved(*snapshot.corner))

    async def _look_behind(self) -> None:
        assert self._source is not None
        if self._companion.activity.activity in _BUSY:  # Stop is in the window
            self._show_still(self._preview.canvas.picture)
            self._preview.show_remark(Phrase("ui.watching.preview.arm_busy"), Tone.WARNING)
            return
        self._preview.enlargement.hide()
        self._is_aside = True
        try:
            async with stepping_aside(self._preview.window()):
                picture = await self._take(self._source)
        finally:
            self._is_aside = False
        self.moved_on.emit()
        if picture is None:
            await self._keep_looking(self._source)
        else:
            self._show_still(picture)

    async def _enlarge(self) -> None:
        """Always a still: a live picture would show the enlargement itself, blanked."""
        assert self._source is not None
        if not self._is_still and self._source.eye is Eye.SCREEN:
            await self._look_behind()
        elif not self._is_still:
            self._show_still(self._preview.canvas.picture)
        self._preview.enlargement.appear()

    def _show_still(self, picture: Picture | None) -> None:
        self._is_still = True
        self._preview.show_picture(picture, is_still=True)
        self._preview.show_remark(Phrase("ui.watching.preview.still"))

    def _show_nothing(self, why: Phrase) -> None:
        self._snapshot = None
        self._preview.show_picture(None)
        self._preview.show_remark(why, Tone.WARNING)
