"""Keeps the system-wide shortcuts as the settings have them, and says how each fares."""

from __future__ import annotations

from PySide6.QtCore import QObject, Signal

from app.storage.settings import DesktopSettings
from app.ui.system.keys import Shortcut, ShortcutError
from app.ui.system.services import Binding, Hotkeys, Purpose
from app.ui.system.status import Remark
from robot.phrase import Phrase


def written_shortcuts(settings: DesktopSettings) -> dict[Purpose, str]:
    return {Purpose.STOP: settings.stop_shortcut, Purpose.SUMMON: settings.summon_shortcut}


class Shortcuts(QObject):
    changed = Signal()

    def __init__(self, hotkeys: Hotkeys, parent: QObject) -> None:
        super().__init__(parent)
        self.remarks: dict[Purpose, Remark] = {}
        self._hotkeys = hotkeys
        self._written: dict[Purpose, str] = {}
        hotkeys.settled.connect(self._note)

    def follow(self, settings: DesktopSettings) -> None:
        written = written_shortcuts(settings)
        if written == self._written:
            return
        self._written, self.remarks = written, {}
        wanted: dict[Purpose, Shortcut] = {}
        for purpose, text in written.items():  # Stop comes first, so it keeps keys that are given twice
            try:
                shortcut = Shortcut.read(text)
                if shortcut in wanted.values():
                    raise ShortcutError("twice", text)
            except ShortcutError as error:
                self.remarks[purpose] = Remark(error.phrase, is_problem=True)
            else:
                if shortcut is not None:
                    wanted[purpose] = shortcut
        self._hotkeys.bind(wanted)
        self.changed.emit()

    def _note(self, purpose: str, binding: str, keys: str) -> None:
        is_problem = binding in (Binding.TAKEN, Binding.NO_KEY)
        self.remarks[Purpose(purpose)] = Remark(
            Phrase(f"ui.desktop.binding.{binding}", keys=keys), is_problem
        )
        self.changed.emit()
