"""A form with a field for each setting of a gateway's table."""

from __future__ import annotations

import re
from functools import partial

from pydantic import ValidationError
from PySide6.QtWidgets import QWidget

from app.storage.sections.section import first_problem
from app.ui.connections.password import PASSWORD, PasswordField
from app.ui.controls import STRETCH, column, row
from app.ui.dialogs.settings_fields import Setting, SettingNumber, SettingSwitch, SettingText
from app.ui.dialogs.settings_pages import named_fields
from app.ui.look.appearance import Appearance
from app.ui.preferences import Preferences
from robot.phrase import Phrase


class _Names(Setting):
    """A list of names, shown as one line."""

    @property
    def value(self) -> str:
        return ", ".join(super().value)

    def change(self, value: object) -> None:
        super().change(re.findall(r"[^\s,，、]+", str(value)))


class TableForm(QWidget):
    """The words for a setting are `connections.<table>.<name>`, and for a switch also `<name>_hint`.

    The `enabled` switch is made here, but placed by the owner. Redis's password follows its address.
    """

    def __init__(self, appearance: Appearance, preferences: Preferences, table: str) -> None:
        super().__init__()
        self.fields: dict[str, QWidget] = {}
        self.password: PasswordField | None = None
        named: dict[str, QWidget] = {}
        switches = []
        for name, value in getattr(preferences.settings, table):
            key = f"connections.{table}.{name}"
            setting = (_Names if isinstance(value, list) else Setting)(preferences, table, name)
            if isinstance(value, bool):
                self.fields[name] = SettingSwitch(appearance, key, f"{key}_hint", setting)
                switches += [] if name == "enabled" else [row(self.fields[name], STRETCH)]
            elif isinstance(value, int | float):
                self.fields[name] = named[key] = SettingNumber(appearance, key, setting)
            else:
                read = str.strip if isinstance(value, list) else partial(_checked, setting)
                empty = f"{key}_empty" if _is_empty_by_default(setting) else ""
                text = SettingText(appearance, key, empty, setting, read, is_long=True)
                text.field.setCursorPosition(0)
                self.fields[name] = named[key] = text
            if (table, name) == ("redis", "url"):
                self.password = named[PASSWORD] = PasswordField(appearance)
        self.setLayout(column(named_fields(appearance, named), *switches))


def _is_empty_by_default(setting: Setting) -> bool:
    """Its field then says, in the words of `<name>_empty`, what that means."""
    section = getattr(setting.preferences.settings, setting.section)
    return not getattr(type(section)(), setting.name)


def _checked(setting: Setting, text: str) -> str | Phrase:
    """By the same rules as the settings file."""
    section = getattr(setting.preferences.settings, setting.section)
    try:
        section.model_validate(section.model_dump() | {setting.name: text.strip()})
    except ValidationError as error:
        return Phrase("ui.connections.refused", cause=first_problem(error))
    return text.strip()
