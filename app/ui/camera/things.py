"""Joins the things that the camera sees to the marks in the picture and to the form."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject

from app.core.calibration.keeper import Standing
from app.core.camera_naming import NamingError, suggest_name
from app.core.companion import Companion
from app.perception.observer import Glimpse
from app.ui.camera.marks import marks_of
from app.ui.camera.page import CameraPage
from app.ui.look.appearance import Appearance
from app.ui.preferences import Preferences
from app.ui.side.wiring import Start
from robot.language.modelled import ModelError
from robot.phrase import Phrase
from robot.world.desk import Desk


class ThingsWiring(QObject):
    def __init__(
        self,
        page: CameraPage,
        companion: Companion,
        appearance: Appearance,
        preferences: Preferences,
        start: Start,
    ) -> None:
        super().__init__()
        self._picture, self._form = page.picture, page.form
        self._companion, self._eyes, self._cameras = companion, companion.eyes, companion.cameras
        self._appearance, self._preferences, self._start = appearance, preferences, start
        self._camera = self._cameras.identity
        self._selected: str | None = None
        self._outdated: Glimpse | None = None  # from before the page was shown
        self._stop_searching: Callable[[], None] | None = None
        self._asking: asyncio.Task[Any] | None = None
        self._picture.chosen.connect(self.select)
        self._form.thing.chosen.connect(lambda thing_id: self.select(thing_id or None))
        self._form.save_wanted.connect(self._save)
        self._form.ask_button.clicked.connect(self._ask)

    def refresh(self) -> None:
        glimpse, desk = self._glimpse, self._desk
        is_gone = self._selected is not None and self._selected not in desk and not self._form.is_edited
        if is_gone or self._camera != self._cameras.identity:  # another desk's things may have the same ids
            self._camera = self._cameras.identity
            self._select(None)
        marks = marks_of(glimpse, desk, self._appearance.language) if glimpse else []
        self._picture.show_marks(marks, self._selected)
        self._form.show_things(desk, self._selected)
        self._form.show_saving(turns_camera_on=self._would_turn_camera_on)
        if self._selected is None:
            self._form.tell(self._invitation())

    def search(self, is_wanted: bool) -> None:
        """Have the things on the desk looked for, or no longer."""
        if is_wanted and self._stop_searching is None:
            self._outdated = self._eyes.latest
            self._stop_searching = self._eyes.subscribe(lambda glimpse: self.refresh(), keeps_watch=True)
        elif not is_wanted and self._stop_searching is not None:
            stop, self._stop_searching = self._stop_searching, None
            stop()

    def select(self, thing_id: str | None) -> None:
        self._select(thing_id if thing_id in self._desk else None)
        if self._cameras.shows_the_arm:
            self._companion.select(self._selected)
        self.refresh()

    @property
    def _is_calibrated(self) -> bool:
        return self._companion.calibration.standing is not Standing.MISSING

    @property
    def _glimpse(self) -> Glimpse | None:
        """Only one whose outlines belong on the live picture."""
        latest = self._eyes.latest
        is_live = self._stop_searching is not None and latest is not self._outdated
        return latest if is_live and self._eyes.problem is None else None

    @property
    def _desk(self) -> Desk:
        return self._eyes.desk if self._is_calibrated else Desk(())

    @property
    def _would_turn_camera_on(self) -> bool:
        """A fragile flag that the arm does not heed would be worse than none."""
        return self._preferences.settings.camera.perception != "camera" and self._cameras.objection is None

    def _invitation(self) -> Phrase | None:
        if not self._is_calibrated:
            return Phrase("ui.camera.needs_calibration")
        if self._picture.image.isNull():
            return None
        if not self._companion.calibration.standing.is_trusted:
            return None  # the calibration's own line says why
        if self._eyes.problem is not None:
            return Phrase("camera.sentence", clause=self._eyes.problem)
        if self._glimpse is None:
            return Phrase("ui.camera.looking")
        return Phrase("ui.camera.click_one" if self._desk.things else "ui.camera.nothing_seen")

    def _select(self, thing_id: str | None) -> None:
        if self._asking is not None:
            self._asking.cancel()
        self._selected = thing_id
        self._form.fill(None if thing_id is None else self._desk[thing_id])
        self._form.tell(None if self._is_heeded else Phrase("camera.naming.only_shown"))

    @property
    def _is_heeded(self) -> bool:
        return self._eyes.by_camera or self._cameras.objection is None

    def _save(self) -> None:
        if self._selected is None:
            return
        try:
            self._eyes.correct(self._selected, self._form.correction)
        except NamingError as error:
            self._form.tell(error.reason, is_problem=True)
        except KeyError:
            self._form.tell(Phrase("camera.naming.gone"), is_problem=True)
        else:
            if self._would_turn_camera_on:
                self._preferences.change("camera", perception="camera")
            self._select(self._selected)
            if self._is_heeded:
                self._form.tell(Phrase("camera.naming.saved"))
            self.refresh()

    def _ask(self) -> None:
        if self._selected is not None and (self._asking is None or self._asking.done()):
            self._asking = self._start(self._suggest(self._selected))

    async def _suggest(self, thing_id: str) -> None:
        if (model := self._companion.watch.vision_model) is None:
            self._form.tell(Phrase("camera.naming.no_model"), is_problem=True)
            return
        self._form.tell(Phrase("camera.naming.asking", model=model.name))
        envoy, language = self._companion.watch.envoy, self._appearance.language
        try:
            name = await suggest_name(envoy, model, self._glimpse, thing_id, language)
        except ModelError as error:
            self._form.tell(error.reason, is_problem=True)
        else:
            self._form.suggest(name)
            self._form.tell(Phrase("camera.naming.suggested", model=model.name, name=name))
