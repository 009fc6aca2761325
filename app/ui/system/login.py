"""Keeps the system's login entry as the setting has it."""

from __future__ import annotations

import asyncio

from PySide6.QtCore import QObject, Signal

from app.autostart import set_autostart
from app.ui.preferences import Preferences
from app.ui.side.wiring import Start


class LoginEntry(QObject):
    failed = Signal(str)  # why

    def __init__(self, preferences: Preferences, start: Start) -> None:
        super().__init__(preferences)
        self._preferences, self._start = preferences, start
        self._is_wanted = preferences.settings.desktop.start_at_login
        self._one_at_a_time = asyncio.Lock()
        preferences.changed.connect(self._follow)

    def renew(self) -> None:
        """Also at each start, since the settings may have been edited, or Deskhand moved."""
        self._start(self._apply())

    def _follow(self) -> None:
        if self._is_wanted != self._preferences.settings.desktop.start_at_login:
            self._is_wanted = not self._is_wanted
            self.renew()

    async def _apply(self) -> None:
        async with self._one_at_a_time:
            try:
                await asyncio.to_thread(set_autostart, self._is_wanted)
            except OSError as error:
                self.failed.emit(str(error))
