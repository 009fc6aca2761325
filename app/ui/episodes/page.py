"""The settings page for episodes."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QWidget

from app.ui.controls import STRETCH, column, row
from app.ui.dialogs.settings_fields import Setting, SettingNumber, SettingSwitch
from app.ui.dialogs.settings_pages import setting
from app.ui.look.appearance import Appearance
from app.ui.preferences import Preferences

_KEY = "episodes.settings"


class EpisodesPage(QWidget):
    def __init__(self, appearance: Appearance, preferences: Preferences) -> None:
        super().__init__()
        episodes = partial(Setting, preferences, "episodes")
        self.record, self.video = (
            SettingSwitch(appearance, f"{_KEY}.{name}.switch", f"{_KEY}.{name}.hint", episodes(name))
            for name in ("record", "video")
        )
        self.quota = SettingNumber(appearance, f"{_KEY}.quota.name", episodes("quota_mb"))
        fields = {"record": self.record, "quota": self.quota, "video": self.video}
        parts = (setting(appearance, f"{_KEY}.{name}", row(field, STRETCH)) for name, field in fields.items())
        self.setLayout(column(*parts, spacing=22))
