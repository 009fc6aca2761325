"""A form with a field for each setting of a gateway's table."""

from __future__ import annotations

from functools import partial

from pydantic import ValidationError
from PySide6.QtWidgets import QLayout, QWidget

from app.ui.controls import STRETCH, column, row
from app.ui.dialogs.settings_fields import Setting, SettingNumber, SettingSwitch, SettingText
from app.ui.dialogs.settings_pages import named_fields
from app.ui.look.appearance import Appearance
from app.ui.preferences import Preferences
from robot.phrase import Phrase


class TableForm:
    """The words for a setting are `connections.<table>.<name>`, and for a switch also `<name>_hint`."""

    def __init__(self, appearance: Appearance, preferences: Preferences, table: str) -> None:
        self.fields: dict[str, QWidget] = {}
        named: dict[str, QWidget] = {}
        switches = []
        for name, value in getattr(preferences.settings, table):
            key, setting = f"connections.{table}.{name}", Setting(preferences, table, name)
            if isinstance(value, bool):
                self.fields[name] = SettingSwitch(appearance, key, f"{key}_hint", setting)
                switches += [] if name == "enabled" else [row(self.fields[name], STRETCH)]
            elif isinstance(value, str):
                read = partial(_checked, setting)
                self.fields[name] = named[key] = SettingText(appearance, key, "", setting, read, is_long=True)
            elif isinstance(value, int | float):
                self.fields[name] = named[key] = SettingNumber(appearance, key, setting)
        self.details: QLayout = column(named_fields(appearance, named), *switches)


def _checked(setting: Setting, text: str) -> str | Phrase:
    """By the same rules as the settings file."""
    section = getattr(setting.preferences.settings, setting.section)
    try:
        section.model_validate(section.model_dump() | {setting.name: text.strip()})
    except ValidationError as error:
        cause = error.errors()[0]["msg"].removeprefix("Value error, ")
        return Phrase("ui.connections.refused", cause=cause)
    return text.strip()
