"""The wizard that connects a real arm. It is not modal, so that the window's Stop stays within reach."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path

from PySide6.QtCore import QDir, Qt, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from app.core.arm_setup.wizard import ArmWizard, Step
from app.core.companion import Companion
from app.ui.arm_setup.calibrate_page import CalibratePage
from app.ui.arm_setup.check_page import CheckPage
from app.ui.arm_setup.choose_page import ChoosePage
from app.ui.arm_setup.frame import WizardFrame
from app.ui.arm_setup.number_page import NumberPage
from app.ui.arm_setup.parts import KEY
from app.ui.arm_setup.port_page import PortPage
from app.ui.arm_setup.ready_page import ReadyPage
from app.ui.dialogs.chooser import Chooser
from app.ui.look.appearance import Appearance
from app.ui.preferences import Preferences
from app.ui.side.wiring import Start
from app.ui.window import bring_forward
from robot.arm.hardware.calibration import Connection
from robot.arm.hardware.lerobot_files import Role


class ArmSetupDialog(WizardFrame):
    """Make one, and call `begin` at each click. Before quitting, await `shut_down`."""

    ready = Signal(object)  # the Connection, whose port is free again or is now the connected follower's

    def __init__(
        self,
        appearance: Appearance,
        companion: Companion,
        preferences: Preferences,
        start: Start,
        parent: QWidget,
        *,
        for_leader: bool = False,
    ) -> None:
        role = Role.LEADER if for_leader else Role.FOLLOWER
        port, check, number = PortPage(appearance, role), CheckPage(appearance), NumberPage(appearance)
        choose, calibrate = ChoosePage(appearance), CalibratePage(appearance, companion.clock)
        last_look = ReadyPage(appearance, companion, role)
        pages = {
            Step.PORT: port,
            Step.CHECK: check,
            Step.NUMBER: number,
            Step.CHOOSE: choose,
            Step.CALIBRATE: calibrate,
            Step.READY: last_look,
        }
        super().__init__(appearance, pages, parent)
        self.port, self.check, self.number = port, check, number
        self.choose, self.calibrate, self.last_look = choose, calibrate, last_look
        self.chooser = Chooser(appearance, self, QFileDialog.FileMode.ExistingFile)
        self.wizard = ArmWizard(companion, role, "")
        self._companion, self._preferences, self._start = companion, preferences, start
        self._port_setting = "leader_port" if for_leader else "port"
        self._is_open = False
        self._visit: asyncio.Task[None] | None = None
        self._action: asyncio.Task[None] | None = None
        self._connect()

    def begin(self) -> None:
        if not self._is_open:
            settings, self._is_open, self._action = self._preferences.settings, True, None
            last_port = getattr(settings.real_arm, self._port_setting)
            self.wizard = ArmWizard(self._companion, self.wizard.role, last_port)
            self.wizard.on_change = self._refresh
            self._visit = self._start(_after(self._visit, self.wizard))
            self.last_look.objects.buttons[settings.camera.perception].setChecked(True)
            self.set_look(settings.view.shadows, settings.view.skin_folder)
            self._refresh()
        bring_forward(self)

    async def shut_down(self) -> None:
        """Returns once an unfinished calibration has been undone and the port is free."""
        self.done(self.DialogCode.Rejected)
        if self._visit is not None:
            await asyncio.wait([self._visit])

    def reject(self) -> None:
        """Closing ends a calibration first, and stays to say what became of the old one."""
        if self.wizard.round is None:
            super().reject()
        else:
            self._start(self.wizard.choose_again())

    def done(self, result: int) -> None:
        if self._is_open and self._visit is not None:
            self._visit.cancel()
        self._is_open = False
        self.chooser.hide()
        super().done(result)

    def _connect(self) -> None:
        for button, action in (
            (self.next_button, ArmWizard.go_on),
            (self.back_button, ArmWizard.go_back),
            (self.port.search, ArmWizard.toggle_search),
            (self.check.again, ArmWizard.check_again),
            (self.check.number, ArmWizard.begin_numbering),
            (self.number.skip, ArmWizard.skip_servo),
            (self.last_look.mismatch, ArmWizard.choose_again),
        ):
            button.clicked.connect(lambda _checked=False, action=action: self._act(action))
        self.port.adapters.chosen.connect(lambda at: self._choose_port(self.wizard.ports.adapters[at].device))
        self.port.field.textEdited.connect(self._choose_port)
        self.port.field.returnPressed.connect(self.next_button.click)
        self.choose.options.chosen.connect(self._choose_offer)
        self.choose.browse.clicked.connect(self._browse)
        self.chooser.fileSelected.connect(lambda path: self._act(lambda wizard: wizard.add_file(Path(path))))
        self.calibrate.name.textEdited.connect(self._name_arm)
        for gate in self.calibrate.gates.values():
            gate.clicked.connect(self._refresh)
        self.last_look.objects.chosen.connect(self._refresh, Qt.ConnectionType.QueuedConnection)
        self.stop_button.pressed.connect(self._companion.stop)
        self.close_button.clicked.connect(self.reject)
        self._appearance.language_changed.connect(self._refresh)
        self._appearance.theme_changed.connect(self._refresh)

    def _act(self, action: Callable[[ArmWizard], Awaitable[None]]) -> None:
        """A second click while the first is being dealt with does nothing."""
        if self._action is None or self._action.done():
            self._action = self._start(self._perform(action, self.wizard))

    async def _perform(self, action: Callable[[ArmWizard], Awaitable[None]], wizard: ArmWizard) -> None:
        await action(wizard)
        if wizard.step is Step.DONE and wizard.connection is not None:
            self._hand_over(wizard.connection)

    def _hand_over(self, connection: Connection) -> None:
        self._preferences.change("real_arm", **{self._port_setting: connection.port})
        if self.wizard.role is Role.FOLLOWER:
            self._preferences.change("camera", perception=self.last_look.perception)
        self.accept()
        self.ready.emit(connection)

    def _choose_port(self, port: str) -> None:
        self.wizard.ports.choose(port)
        self._refresh()

    def _choose_offer(self, index: int) -> None:
        if (examination := self.wizard.examination) is not None:
            examination.choice = [None, *examination.offers][index]
        self._refresh()

    def _name_arm(self, name: str) -> None:
        if self.wizard.round is not None:
            self.wizard.round.name = name

    def _browse(self) -> None:
        text = self._appearance.text
        self.chooser.setWindowTitle(text(f"{KEY}.choose.browse_title"))
        self.chooser.setNameFilters([f"{text(f'{KEY}.choose.files')} (*.json)", "*"])
        self.chooser.setFilter(self.chooser.filter() | QDir.Filter.Hidden)  # LeRobot's are under .cache
        bring_forward(self.chooser)

    def _refresh(self) -> None:
        if self._is_open and self.wizard.step is not Step.DONE:
            if self.wizard.round is None:
                self.calibrate.forget()
            self.show_wizard(self.wizard)


async def _after(earlier: asyncio.Task[None] | None, wizard: ArmWizard) -> None:
    """The visit before may still be letting go of its port."""
    try:
        if earlier is not None:
            await asyncio.wait([earlier])
    except asyncio.CancelledError:
        await wizard.close()
        raise
    await wizard.run()
