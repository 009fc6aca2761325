"""Joins the Help menu to what it opens. Each part is built when it is first wanted."""

from __future__ import annotations

from PySide6.QtCore import QObject

from app.core.companion import Companion
from app.ui.help.doctor import DoctorDialog
from app.ui.look.appearance import Appearance
from app.ui.preferences import Preferences
from app.ui.side.wiring import Start
from app.ui.window import MainWindow, bring_forward


class HelpWiring(QObject):
    def __init__(
        self,
        window: MainWindow,
        companion: Companion,
        appearance: Appearance,
        preferences: Preferences,
        start: Start,
    ) -> None:
        super().__init__(window)
        self._window, self._companion, self._appearance = window, companion, appearance
        self._preferences, self._start = preferences, start
        self.doctor: DoctorDialog | None = None
        window.header.doctor_action.triggered.connect(self.open_doctor)

    def open_doctor(self) -> None:
        if self.doctor is None:
            self.doctor = DoctorDialog(
                self._appearance, self._companion, self._preferences, self._start, self._window
            )
        if self.doctor.isHidden():
            self.doctor.begin()
        bring_forward(self.doctor)
