"""Notices that the user is at work in one of Deskhand's windows."""

from __future__ import annotations

from PySide6.QtCore import QDeadlineTimer, QEvent, QObject, Signal
from PySide6.QtGui import QGuiApplication, QWindow

_INPUT = frozenset({QEvent.Type.KeyPress, QEvent.Type.MouseButtonPress, QEvent.Type.Wheel})
_PAUSE_MS = 5000  # between two reports; presence is judged in minutes


class InputWatch(QObject):
    """It filters the system's windows, which see few events. A filter on the application would see all."""

    seen = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._pause = QDeadlineTimer(0)
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.focusWindowChanged.connect(self._watch)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _INPUT and self._pause.hasExpired():
            self._pause.setRemainingTime(_PAUSE_MS)
            self.seen.emit()
        return False

    def _watch(self, window: QWindow | None) -> None:
        if window is not None:
            window.installEventFilter(self)  # Qt keeps it only once
