"""What works on this desktop, as the links find it and the settings page shows it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from app.ui.preferences import Preferences
from app.ui.system.services import Purpose
from robot.phrase import Phrase


@dataclass(frozen=True)
class Remark:
    phrase: Phrase
    is_problem: bool = False  # the user can put it right


@dataclass(frozen=True)
class Findings:
    has_tray: bool = False
    has_notifications: bool = False
    knows_idle_time: bool = False
    shortcuts: dict[Purpose, Remark] = field(default_factory=dict)


class DesktopStatus(QObject):
    changed = Signal()
    wanted = Signal()  # someone is looking, and a tray may have come or gone

    def __init__(self, preferences: Preferences) -> None:
        super().__init__(preferences)
        self.findings = Findings()

    @classmethod
    def of(cls, preferences: Preferences) -> DesktopStatus:
        """The one that tells how these preferences fare, so that page and links need not know each other."""
        return preferences.findChild(cls) or cls(preferences)

    def update(self, **found: Any) -> None:
        self.findings = replace(self.findings, **found)
        self.changed.emit()
