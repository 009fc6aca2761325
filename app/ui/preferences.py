"""The settings in force: a change applies at once, and is written behind the window's back."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from app.storage.settings import Settings
from app.storage.settings_file import SettingsError, save_settings


class Preferences(QObject):
    changed = Signal()
    not_saved = Signal(object)  # the SettingsError

    def __init__(self, path: Path, settings: Settings) -> None:
        super().__init__()
        self.settings = settings
        self._path = path
        self._saved = settings
        self._writer = ThreadPoolExecutor(max_workers=1, thread_name_prefix="settings")

    def change(self, section: str, /, **values: object) -> None:
        updated = getattr(self.settings, section).model_copy(update=values)
        self.adopt(self.settings.model_copy(update={section: updated}))

    def adopt(self, settings: Settings) -> None:
        if settings != self.settings:
            self.settings = settings
            self.changed.emit()
            self._writer.submit(self._save)  # only now, or the two would take turns with the interpreter

    def close(self) -> None:
        """Wait until the last change has been written."""
        self._writer.shutdown()

    def _save(self) -> None:
        settings = self.settings
        if settings is self._saved:
            return  # an earlier call has already written this burst of changes
        self._saved = settings
        try:
            save_settings(self._path, settings)
        except SettingsError as error:
            self.not_saved.emit(error)
