"""Everything that joins Deskhand to the desktop around it, behind one object."""

from __future__ import annotations

import os
import sys

from PySide6.QtCore import QObject, QTimer, Signal

from app.core.events import Activity
from app.core.wording import Wording
from app.ui.controls import shortened
from app.ui.look.appearance import Appearance
from app.ui.preferences import Preferences
from app.ui.system.services import Desktop, Notifier, Purpose
from app.ui.system.shortcuts import Shortcuts
from app.ui.system.status import DesktopStatus
from app.ui.system.tray import Tray, TrayNotifier
from robot.phrase import Phrase
from scheduler.conditions import WindowMode

SWITCH = "DESKHAND_DESKTOP"  # set to "off", it keeps Deskhand away from the tray, the bus and the keys
_LONGEST_NOTIFICATION = 300  # characters


def _open_desktop(appearance: Appearance) -> Desktop:
    """Each module loads libraries that only its own system has."""
    if sys.platform == "win32":
        from app.ui.system import windows

        return windows.open_desktop()
    if sys.platform == "darwin":
        from app.ui.system import macos

        return macos.open_desktop()
    if sys.platform == "linux":
        from app.ui.system import linux

        return linux.open_desktop(appearance)
    return Desktop()


class SystemLinks(QObject):
    stop_wanted = Signal()
    summon_wanted = Signal()
    mode_wanted = Signal(object)  # a WindowMode
    quit_wanted = Signal()
    problem = Signal(str)  # in the window's language

    def __init__(self, appearance: Appearance, preferences: Preferences, parent: QObject | None) -> None:
        super().__init__(parent)
        self._appearance, self._preferences = appearance, preferences
        self._is_linked = os.environ.get(SWITCH, "").strip().lower() != "off"
        self._desktop = _open_desktop(appearance) if self._is_linked else Desktop()
        self._status = DesktopStatus.of(preferences)

        self.tray = Tray(appearance, preferences, self)
        self.tray.stop_action.triggered.connect(self.stop_wanted)
        self.tray.summon_wanted.connect(self.summon_wanted)
        self.tray.mode_wanted.connect(self.mode_wanted)
        self.tray.quit_action.triggered.connect(self.quit_wanted)

        self._notifier: Notifier = self._desktop.notifier or TrayNotifier(self.tray)
        self._notifier.clicked.connect(self.summon_wanted)
        self._notifier.availability_changed.connect(self._survey)

        self._shortcuts = Shortcuts(self._desktop.hotkeys, self)
        self._shortcuts.changed.connect(self._survey)
        self._desktop.hotkeys.pressed.connect(self._obey)

        self._apply_settings()
        preferences.changed.connect(self._apply_settings)
        self._status.wanted.connect(self._survey)
        QTimer.singleShot(0, self, self._report_shortcuts)

    def idle_seconds(self) -> float | None:
        """Since the last input in any program. None where the system does not tell."""
        return self._desktop.idle_seconds()

    def notify(self, text: str) -> bool:
        """Show plain text as a system notification. False if there are none, or they are switched off."""
        if not (self._is_linked and self._preferences.settings.desktop.notifications):
            return False
        return self._notifier.show(shortened(text, _LONGEST_NOTIFICATION))

    def show_mode(self, mode: WindowMode) -> None:
        self.tray.show_mode(mode)

    def show_activity(self, activity: Activity, *, is_limp: bool = False) -> None:
        self.tray.show_activity(activity, is_limp=is_limp)

    def close(self) -> None:
        """Give back the keys and leave the tray. Later calls of any method do no harm."""
        desktop, self._desktop = self._desktop, Desktop()
        self._is_linked = False
        self.tray.hide()
        desktop.hotkeys.bind({})
        desktop.close()

    def _apply_settings(self) -> None:
        if self._is_linked:
            settings = self._preferences.settings.desktop
            self.tray.setVisible(settings.tray)  # Qt puts it into a tray that appears later, too
            self._shortcuts.follow(settings)

    def _obey(self, purpose: str) -> None:
        (self.stop_wanted if purpose == Purpose.STOP else self.summon_wanted).emit()

    def _survey(self) -> None:
        if self._is_linked:
            self._status.update(
                has_tray=self.tray.isSystemTrayAvailable(),
                has_notifications=self._notifier.is_available,
                knows_idle_time=self.idle_seconds() is not None,
                shortcuts=dict(self._shortcuts.remarks),
            )

    def _report_shortcuts(self) -> None:
        """Only at the start: later changes come from the settings page, which shows how they fare."""
        for purpose, remark in self._shortcuts.remarks.items():
            if remark.is_problem:
                phrases = (Phrase(f"ui.desktop.not_working.{purpose}"), remark.phrase)
                self.problem.emit(Wording(self._appearance.language).say(*phrases))
