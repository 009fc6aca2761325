"""Joins the Help menu to what it opens. Each part is built when it is first wanted."""

from __future__ import annotations

from PySide6.QtCore import QObject

from app.core.companion import Companion
from app.ui.failures import origin_of
from app.ui.help.doctor import DoctorDialog
from app.ui.help.failure import FailureDialog
from app.ui.help.welcome import WelcomeWiring
from app.ui.look.appearance import Appearance
from app.ui.modes.switcher import Switcher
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
        switcher: Switcher,
    ) -> None:
        super().__init__(window)
        self._window, self._companion, self._appearance = window, companion, appearance
        self._preferences, self._start, self._switcher = preferences, start, switcher
        self.first_steps: WelcomeWiring | None = None
        self.doctor: DoctorDialog | None = None
        self._failure: FailureDialog | None = None
        self._told: set[str] = set()  # the origins of errors
        window.header.doctor_action.triggered.connect(self.open_doctor)
        window.header.welcome_action.triggered.connect(lambda: self.welcome(takes_focus=True))

    def welcome(self, *, takes_focus: bool = False) -> None:
        if self.first_steps is None:
            self.first_steps = WelcomeWiring(self._window, self._companion, self._appearance)
        self.first_steps.show(takes_focus=takes_focus)

    def open_doctor(self) -> None:
        if self.doctor is None:
            self.doctor = DoctorDialog(
                self._appearance, self._companion, self._preferences, self._start, self._window
            )
        if self.doctor.isHidden():
            self.doctor.begin()
        bring_forward(self.doctor)

    def show_failure(self, error: BaseException, *, has_stopped_work: bool) -> None:
        """Once the user has closed the dialog, the same error opens it again only to explain a halt."""
        if self._failure is None:
            self._failure = FailureDialog(self._appearance, self._window, self._switcher.field)
            self._failure.report_button.clicked.connect(self.open_doctor)
            self._failure.relay.began.connect(self._take_typing)
        origin = origin_of(error)
        if has_stopped_work or origin not in self._told or self._failure.isVisible():
            self._told.add(origin)
            self._failure.tell(error)

    def _take_typing(self) -> None:
        assert self._failure is not None
        self._switcher.summon()
        self._failure.relay.field = self._switcher.field
