"""Keeps a message whole when a dialog takes the keyboard from its writer."""

from __future__ import annotations

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QWidget


class TypingRelay(QObject):
    """Passes the first letter typed in `dialog`, and every key after it, to `field`.

    Otherwise the space in "don't move it" would press a button, and only "move it" would be sent.
    """

    began = Signal()  # the last chance to show `field`, or to replace it

    def __init__(self, dialog: QDialog, field: QWidget) -> None:
        super().__init__(dialog)
        self.field = field
        self._is_relaying = False  # keys still arrive here until the window manager has moved the focus
        for widget in (dialog, *dialog.findChildren(QWidget)):
            widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.WindowActivate, QEvent.Type.Show):
            self._is_relaying = False
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        if not self._is_relaying and event.text().strip() and event.text().isprintable():
            self._is_relaying = True
            self.began.emit()
            self.field.activateWindow()
            self.field.setFocus()
        if not self._is_relaying:
            return False
        QCoreApplication.sendEvent(self.field, event)
        return True
