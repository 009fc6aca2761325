"""Keeps what was meant for another program from answering a dialog that came up by itself."""

from __future__ import annotations

from PySide6.QtCore import QDeadlineTimer, QEvent, QObject
from PySide6.QtWidgets import QDialog, QWidget

SURPRISE_MS = 800  # nobody has read a dialog, and chosen to turn to it, this soon

_KEYS = (QEvent.Type.KeyPress, QEvent.Type.KeyRelease, QEvent.Type.InputMethod)
_PRESSES = (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)


class StrayInputGuard(QObject):
    """Asking not to be focused is not enough: some window managers focus every new window.

    Once raised, it drops every key until the user clicks the dialog or switches to it, and a click on
    `risky` that was already on its way.
    """

    def __init__(self, dialog: QDialog, risky: QWidget) -> None:
        super().__init__(dialog)
        self._risky = risky
        self._is_up = False
        self._surprise = QDeadlineTimer(0)
        for widget in (dialog, *dialog.findChildren(QWidget)):
            widget.installEventFilter(self)

    def set_up(self, is_up: bool) -> None:
        self._is_up = is_up
        self._surprise.setRemainingTime(SURPRISE_MS)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not self._is_up:
            return False
        kind = event.type()
        if kind in (*_PRESSES, QEvent.Type.WindowActivate) and self._surprise.hasExpired():
            self._is_up = False
            return False
        return kind in _KEYS or (kind in _PRESSES and watched is self._risky)
