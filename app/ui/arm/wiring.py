"""Joins the Arm tab and the Wake button to the Companion. Only the page on show is built and refreshed."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from app.core import events
from app.core.companion import Companion
from app.core.manual.state import Running
from app.core.wording import Wording
from app.ui.arm.connection import ConnectionPage
from app.ui.arm.deeds import Deeds
from app.ui.arm.hands import HandsWiring
from app.ui.arm.health import HealthPage
from app.ui.arm.jog import JogPage
from app.ui.arm.leader import LeaderPage
from app.ui.arm.situation import Deed, Situation
from app.ui.arm.teach import TeachPage
from app.ui.arm_setup.dialog import ArmSetupDialog
from app.ui.look.appearance import Appearance
from app.ui.preferences import Preferences
from app.ui.side.wiring import Start
from app.ui.window import MainWindow
from robot.arm.hardware.calibration import Connection
from robot.phrase import Phrase

_REFRESH_MS = 80  # changes are gathered for this long; a moving arm brings dozens a second


class ArmWiring(QObject):
    def __init__(
        self,
        window: MainWindow,
        companion: Companion,
        appearance: Appearance,
        preferences: Preferences,
        start: Start,
    ) -> None:
        super().__init__(window)
        self._window, self._panel, self._companion = window, window.side.arm, companion
        self._appearance, self._preferences, self._start = appearance, preferences, start
        self.deeds = Deeds(appearance, companion, window)
        self.hands = HandsWiring(companion.manual, appearance, window.notices, start)
        self.wizards: dict[bool, ArmSetupDialog] = {}  # by whether it is the leader's
        self._builders: dict[str, Callable[[], QWidget]] = {
            "connection": self._build_connection,
            "health": lambda: HealthPage(appearance, companion.manual.joint_names),
            "jog": self._build_jog,
            "teach": self._build_teach,
            "leader": self._build_leader,
        }
        self._pause = QTimer(self, singleShot=True, interval=_REFRESH_MS)
        self._pause.timeout.connect(self._refresh)

        window.halt_banner.wake_button.clicked.connect(lambda: self._do(Deed.WAKE))
        self._panel.turned.connect(self._refresh)
        self._panel.cancel_button.clicked.connect(lambda: companion.manual.cancel())
        self.deeds.refused.connect(self._show_answer)
        self.deeds.remembered.connect(lambda: window.notices.tell(appearance.text("arm.deed.remember.done")))
        self.hands.answered.connect(self._show_answer)
        for signal in (self.deeds.changed, preferences.changed, appearance.language_changed):
            signal.connect(self._refresh_soon)
        companion.manual.subscribe(lambda _state: self._refresh_soon())

    def show_event(self, event: events.Event) -> None:
        match event:
            case events.Message(role=events.Role.USER):
                self.deeds.call_off()  # it may be "stop", and the user is at the keyboard, not at the arm
            case events.RealArmChanged():
                self._explain_desk()
                self._refresh_soon()
            case events.ActivityChanged():
                self._refresh_soon()
            case events.DeskChanged() if self._panel.page == "jog":
                self._refresh_soon()

    def stop(self) -> None:
        """End what would act later: a question, a countdown, or a held button between two of its steps."""
        self.deeds.call_off()
        if isinstance(page := self._panel.pages.get("jog"), JogPage):
            page.let_go()

    async def close_wizards(self) -> None:
        for wizard in self.wizards.values():
            await wizard.shut_down()

    def _do(self, deed: Deed) -> None:
        self._panel.problem.hide()
        self._start(self.deeds.do(deed))

    def _show_answer(self, refusal: Phrase | None) -> None:
        if refusal is None or self._panel.page is not None:
            self._panel.problem.show_phrase(refusal)
        else:
            self._window.notices.tell(Wording(self._appearance.language, self._companion.desk).say(refusal))
        self._refresh_soon()

    def _explain_desk(self) -> None:
        is_real = self._companion.real_arm.status is not None
        source = "by_camera" if self._companion.eyes.by_camera else "by_hand"
        self._window.side.lab.note.show_phrase(Phrase(f"ui.arm.lab.{source}.note") if is_real else None)
        self._window.desk_panel.show_real_desk(f"arm.lab.{source}.title" if is_real else None)

    def _refresh_soon(self) -> None:
        if self._panel.page is not None and not self._pause.isActive():
            self._pause.start()

    def _refresh(self) -> None:
        if (name := self._panel.page) is None:
            return
        if name not in self._panel.pages:
            self._panel.add_page(name, self._builders[name]())
        situation = self.deeds.situation
        match page := self._panel.pages[name]:
            case ConnectionPage():
                page.show_situation(situation, by_camera=self._companion.eyes.by_camera)
            case HealthPage():
                page.show_status(situation.status)
            case JogPage():
                page.show_arm(self._companion.desk.joints, situation.objection_to_moving)
            case TeachPage():
                page.show_situation(situation)
            case LeaderPage():
                page.show_situation(situation, self.hands.leader.port if self.hands.leader else None)
        self._panel.running.show_phrase(_running(situation))

    def _build_connection(self) -> ConnectionPage:
        page = ConnectionPage(self._appearance, self._preferences)
        page.connect_button.clicked.connect(lambda: self._open_wizard(for_leader=False))
        page.deed_wanted.connect(self._do)
        page.lab_button.clicked.connect(self._window.open_objects)
        page.camera_button.clicked.connect(self._window.open_camera)
        return page

    def _build_jog(self) -> JogPage:
        page = JogPage(self._appearance, self._companion.manual.joint_names)
        self.hands.join_jog(page)
        return page

    def _build_teach(self) -> TeachPage:
        page = TeachPage(self._appearance)
        page.deed_wanted.connect(self._do)
        self.hands.join_teach(page)
        return page

    def _build_leader(self) -> LeaderPage:
        page = LeaderPage(self._appearance)
        page.choose_button.clicked.connect(lambda: self._open_wizard(for_leader=True))
        self.hands.join_leader(page)
        return page

    def _open_wizard(self, *, for_leader: bool) -> None:
        # The button lags behind the arm, and building the wizard stalls the loop for long enough to halt it.
        if objection := self.deeds.situation.objection_to_connecting:
            self._show_answer(objection)
            return
        if for_leader not in self.wizards:
            parts = (self._appearance, self._companion, self._preferences, self._start, self._window)
            self.wizards[for_leader] = wizard = ArmSetupDialog(*parts, for_leader=for_leader)
            if for_leader:
                wizard.ready.connect(self._take_leader)
        self.wizards[for_leader].begin()

    def _take_leader(self, leader: Connection) -> None:
        self.hands.leader = leader
        self._refresh_soon()


def _running(situation: Situation) -> Phrase | None:
    """A jog is too short to be worth cancelling."""
    manual = situation.manual
    if manual.running in (None, Running.JOG):
        return None
    return Phrase(f"ui.arm.running.{manual.running}", name=manual.name)
