"""The icon in the system tray: Deskhand's state at a glance, and a menu with Stop at its top."""

from __future__ import annotations

import sys
from functools import cache

from PySide6.QtCore import QObject, QRect, Qt, Signal
from PySide6.QtGui import QActionGroup, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from app.core.events import Activity
from app.ui.controls import Action
from app.ui.look import icons
from app.ui.look.appearance import Appearance
from app.ui.preferences import Preferences
from app.ui.system.services import APPLICATION, Notifier
from scheduler.conditions import WindowMode

_SIZE, _BADGE_SIZE = 64, 42  # px
_LIMP = "limp"  # shown instead of the halt that it is
_BADGES: dict[str, str] = {
    Activity.PLANNING: "badge-thinking",
    Activity.WAITING: "badge-waiting",
    Activity.MOVING: "badge-moving",
    Activity.HALTED: "badge-halted",
    Activity.LOST: "badge-halted",
    _LIMP: "badge-limp",
}


@cache
def _badged_icon(badge: str) -> QIcon:
    """The badges differ in shape as well as in colour."""
    pixmap = QPixmap(_SIZE, _SIZE)
    pixmap.fill(Qt.GlobalColor.transparent)
    corner = _SIZE - _BADGE_SIZE
    with QPainter(pixmap) as painter:
        icons.application_icon().paint(painter, pixmap.rect())
        if badge:
            place = QRect(corner, corner, _BADGE_SIZE, _BADGE_SIZE)
            icons.tinted_icon(badge, "", _BADGE_SIZE).paint(painter, place)
    return QIcon(pixmap)


class Tray(QSystemTrayIcon):
    summon_wanted = Signal()
    mode_wanted = Signal(object)  # a WindowMode

    def __init__(self, appearance: Appearance, preferences: Preferences, parent: QObject) -> None:
        super().__init__(parent)
        self._appearance, self._preferences = appearance, preferences
        self._activity: str = Activity.READY
        self.stop_action = Action(appearance, "tray.stop", self)
        self.summon_action = Action(appearance, "tray.summon", self)
        self.summon_action.triggered.connect(self.summon_wanted)
        self._modes = QActionGroup(self)
        self.mode_actions = {mode: self._mode_action(mode) for mode in WindowMode}
        self.quiet_action = self._quiet_action("do_not_disturb")
        self.pause_action = self._quiet_action("pause_watching")
        self.quit_action = Action(appearance, "tray.quit", self)

        self.menu = QMenu()
        for group in (
            [self.stop_action, self.summon_action],
            list(self.mode_actions.values()),
            [self.quiet_action, self.pause_action],
        ):
            self.menu.addActions(group)
            self.menu.addSeparator()
        self.menu.addAction(self.quit_action)
        self.setContextMenu(self.menu)
        self.destroyed.connect(self.menu.deleteLater)

        self.activated.connect(self._summon_on_click)
        self.show_mode(WindowMode.CLASSIC)
        self._refresh()
        preferences.changed.connect(self._refresh)
        appearance.language_changed.connect(self._refresh)

    def show_mode(self, mode: WindowMode) -> None:
        self.mode_actions[mode].setChecked(True)

    def show_activity(self, activity: Activity, *, is_limp: bool = False) -> None:
        self._activity = _LIMP if is_limp else activity
        self._refresh()

    def _mode_action(self, mode: WindowMode) -> Action:
        action = Action(self._appearance, f"modes.name.{mode}", self._modes)
        action.setCheckable(True)
        action.triggered.connect(lambda: self.mode_wanted.emit(mode))
        self._modes.addAction(action)
        return action

    def _quiet_action(self, name: str) -> Action:
        action = Action(self._appearance, f"tray.{name}", self)
        action.setCheckable(True)
        action.triggered.connect(lambda: self._preferences.change("quiet", **{name: action.isChecked()}))
        return action

    def _summon_on_click(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        # On macOS a click opens the menu, and a window that came forward would close it again.
        if reason is QSystemTrayIcon.ActivationReason.Trigger and sys.platform != "darwin":
            self.summon_wanted.emit()

    def _refresh(self) -> None:
        quiet = self._preferences.settings.quiet
        self.quiet_action.setChecked(quiet.do_not_disturb)
        self.pause_action.setChecked(quiet.pause_watching)
        icon = _badged_icon(_BADGES.get(self._activity, "badge-quiet" if quiet.do_not_disturb else ""))
        if icon.cacheKey() != self.icon().cacheKey():
            self.setIcon(icon)
        keys = [f"activity.{self._activity}"]
        if quiet.do_not_disturb:
            keys.append("tray.do_not_disturb")
        if quiet.pause_watching:
            keys.append("tray.watching_paused")
        self.setToolTip(" · ".join([APPLICATION, *map(self._appearance.text, keys)]))


class TrayNotifier(Notifier):
    """Windows and macOS show a tray icon's messages as the system's own notifications."""

    def __init__(self, tray: QSystemTrayIcon) -> None:
        super().__init__(tray)
        self._tray = tray
        tray.messageClicked.connect(self.clicked)

    @property
    def is_available(self) -> bool:
        return self._tray.isVisible() and self._tray.isSystemTrayAvailable() and self._tray.supportsMessages()

    def show(self, text: str) -> bool:
        if not self.is_available:
            return False
        self._tray.showMessage(APPLICATION, text, icons.application_icon())
        return True
