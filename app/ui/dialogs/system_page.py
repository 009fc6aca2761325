"""The settings page for login, shortcuts, notifications and the tray. It tells what this desktop lacks."""

from __future__ import annotations

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from app.ui.controls import STRETCH, Label, column, row
from app.ui.dialogs.settings_fields import Setting, SettingSwitch, SettingText
from app.ui.dialogs.settings_pages import named_fields, setting
from app.ui.look.appearance import Appearance
from app.ui.preferences import Preferences
from app.ui.system.keys import Shortcut, ShortcutError
from app.ui.system.services import Purpose
from app.ui.system.status import DesktopStatus
from robot.phrase import Phrase


def _read_shortcut(text: str) -> str | Phrase:
    try:
        shortcut = Shortcut.read(text)
    except ShortcutError as error:
        return error.phrase
    return str(shortcut) if shortcut else ""


class SystemPage(QWidget):
    def __init__(self, appearance: Appearance, preferences: Preferences) -> None:
        super().__init__()
        self._status = DesktopStatus.of(preferences)
        desktop = partial(Setting, preferences, "desktop")
        keys = ("settings.login.switch", "settings.login.switch_hint")
        self.start_at_login = SettingSwitch(appearance, *keys, desktop("start_at_login"))
        self.shortcuts = {
            purpose: SettingText(
                appearance,
                f"settings.shortcuts.{purpose}",
                "settings.shortcuts.placeholder",
                desktop(f"{purpose}_shortcut"),
                _read_shortcut,
            )
            for purpose in Purpose
        }
        keys = ("settings.notifications.switch", "settings.notifications.switch_hint")
        self.notifications = SettingSwitch(appearance, *keys, desktop("notifications"))
        self.no_notifications = Label(appearance, "settings.notifications.missing", "hint", wrap=True)
        keys = ("settings.notifications.tray", "settings.notifications.tray_hint")
        self.tray = SettingSwitch(appearance, *keys, desktop("tray"))
        self.no_tray = Label(appearance, "settings.notifications.no_tray", "hint", wrap=True)
        self.idle_time = Label(appearance, "settings.idle.unknown", "hint", wrap=True)

        fields = {f"settings.shortcuts.{purpose}": field for purpose, field in self.shortcuts.items()}
        notices = (
            row(self.notifications, STRETCH),
            self.no_notifications,
            row(self.tray, STRETCH),
            self.no_tray,
        )
        self.setLayout(
            column(
                setting(appearance, "settings.login", row(self.start_at_login, STRETCH)),
                setting(appearance, "settings.shortcuts", named_fields(appearance, fields)),
                setting(appearance, "settings.notifications", *notices),
                column(Label(appearance, "settings.idle.name", "strong"), self.idle_time, spacing=2),
                spacing=22,
            )
        )
        self._show_findings()
        self._status.changed.connect(self._show_findings)

    def showEvent(self, event: QShowEvent) -> None:
        self._status.wanted.emit()

    def _show_findings(self) -> None:
        findings = self._status.findings
        for purpose, field in self.shortcuts.items():
            field.show_remark(findings.shortcuts.get(purpose))
        self.no_notifications.setVisible(not findings.has_notifications)
        self.no_tray.setVisible(not findings.has_tray)
        self.idle_time.set_key("settings.idle.known" if findings.knows_idle_time else "settings.idle.unknown")
