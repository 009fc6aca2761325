"""Keeps the page about what is watched true to the settings, and changes them."""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import astuple
from functools import partial

from PySide6.QtCore import QObject

from app.core.companion import Companion
from app.core.watching.viewpoints import BlindError
from app.storage.settings import ScreenSettings
from app.ui.controls import shortened, without_mnemonics
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from app.ui.preferences import Preferences
from app.ui.side.wiring import Start
from app.ui.watching.canvas import Mark
from app.ui.watching.page import Poller
from app.ui.watching.scope import KEY, ScopePage
from app.ui.watching.viewfinder import Source, Viewfinder
from robot.phrase import Phrase
from scheduler.triggers import Eye
from vision.frames import Region

_LONGEST_TITLE = 60  # characters


class ScopeWiring(QObject):
    def __init__(
        self,
        page: ScopePage,
        companion: Companion,
        appearance: Appearance,
        preferences: Preferences,
        start: Start,
    ) -> None:
        super().__init__(page)
        self._page, self._screen = page, companion.watch.screen
        self._appearance, self._preferences = appearance, preferences
        self._monitors: list[tuple[str, str]] = []
        self._viewfinder = Viewfinder(page.preview, companion, preferences, start)
        self._viewfinder.aim(Source(Eye.SCREEN, lambda: self._screen.look(whole_monitor=True)))
        Poller(page, lambda: start(self._list_monitors()))
        preferences.changed.connect(self._show_settings)
        appearance.language_changed.connect(self._show_settings)
        page.monitor.chosen.connect(self._choose_monitor)
        page.watch_button.clicked.connect(lambda: preferences.change("screen", region=self._take_area()))
        page.exclude_button.clicked.connect(self._exclude_area)
        page.region.remove_wanted.connect(lambda: preferences.change("screen", region=[]))
        page.areas.remove_wanted.connect(partial(self._remove, "excluded_areas"))
        page.windows.remove_wanted.connect(partial(self._remove, "excluded_windows"))
        page.add_button.clicked.connect(self._exclude_typed)
        page.pick_button.clicked.connect(lambda: start(self._offer_windows()))
        page.open_windows.triggered.connect(lambda action: self._exclude_window(action.data()))
        self._show_settings()

    @property
    def _settings(self) -> ScreenSettings:
        return self._preferences.settings.screen

    def _show_settings(self) -> None:
        page, settings = self._page, self._settings
        watched = [Region(*settings.region)] if settings.region else []
        excluded = [Region(*area) for area in settings.excluded_areas]
        for lines, areas in ((page.region, watched), (page.areas, excluded)):
            lines.show_texts([self._appearance.text(f"{KEY}.area", **vars(area)) for area in areas])
        page.windows.show_texts(settings.excluded_windows)
        marks = [Mark(area, Tone.SUCCESS) for area in watched] + [
            Mark(area, Tone.DANGER) for area in excluded
        ]
        page.preview.show_marks(marks)

    async def _list_monitors(self) -> None:
        text, monitors = self._appearance.text, {}
        with suppress(BlindError):  # the preview says why
            for each in await self._screen.monitors():
                size = {"width": each.area.width, "height": each.area.height}
                monitors[each.id] = text(f"{KEY}.named_monitor", name=each.name, **size)
        if (chosen := self._settings.monitor) and chosen not in monitors:
            monitors[chosen] = text(f"{KEY}.gone_monitor", name=chosen)
        if (options := [("", text(f"{KEY}.primary")), *monitors.items()]) != self._monitors:
            self._monitors = options
            self._page.monitor.offer(options)
            self._page.monitor.set_value(chosen)

    def _choose_monitor(self, monitor: str) -> None:
        if monitor != self._settings.monitor:
            self._change_view(monitor=monitor, region=[])  # it was a part of the other one

    def _take_area(self) -> list[int]:
        fields = self._page.preview.area_fields
        area = fields.area
        fields.set_area(None)
        return list(astuple(area)) if area else []

    def _exclude_area(self) -> None:
        """A still stays, with the area painted over, so that the next one can be dragged on it."""
        area, excluded = self._take_area(), self._settings.excluded_areas
        if area not in excluded:
            self._preferences.change("screen", excluded_areas=[*excluded, area])
            self._viewfinder.blank(Region(*area))

    def _remove(self, setting: str, place: int) -> None:
        listed = getattr(self._settings, setting)
        self._change_view(**{setting: listed[:place] + listed[place + 1 :]})

    def _exclude_typed(self) -> None:
        self._exclude_window(self._page.window_name.text())
        self._page.window_name.clear()

    def _exclude_window(self, name: str) -> None:
        name, excluded = name.strip(), self._settings.excluded_windows
        if name and name.casefold() not in map(str.casefold, excluded):
            self._change_view(excluded_windows=[*excluded, name])

    def _change_view(self, **values: object) -> None:
        """In a way that a still would not show."""
        self._preferences.change("screen", **values)
        self._viewfinder.go_live()

    async def _offer_windows(self) -> None:
        page = self._page
        try:
            windows = await self._screen.windows()
        except BlindError:
            page.windows_problem.show_phrase(Phrase("ui.watching.scope.windows_unknown"))
            return
        others = [each for each in reversed(windows) if each.pid != os.getpid() and not each.is_popup]
        programs = dict.fromkeys(each.application for each in others if each.application.strip())
        titles = dict.fromkeys(each.title for each in others if each.title.strip())
        page.open_windows.clear()
        for key, names in (("program", programs), ("titled", titles)):
            page.open_windows.addSeparator()
            for name in names:
                words = self._appearance.text(f"{KEY}.{key}", name=shortened(name, _LONGEST_TITLE))
                page.open_windows.addAction(without_mnemonics(words)).setData(name)
        if programs or titles:
            page.windows_problem.show_phrase(None)
            page.open_windows.popup(page.pick_button.mapToGlobal(page.pick_button.rect().bottomLeft()))
        else:
            page.windows_problem.show_phrase(Phrase("ui.watching.scope.none_open"))
