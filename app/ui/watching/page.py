"""What the panel's lesser pages have in common."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLayout, QWidget

from app.ui.controls import STRETCH, IconButton, Label, Part, column, row
from app.ui.duties.parts import PAGE_MARGINS
from app.ui.fields import scrolling
from app.ui.look.appearance import Appearance

_POLL_MS = 1500


class Page(QWidget):
    """Under its title and the way back."""

    def __init__(self, appearance: Appearance, name: str) -> None:
        super().__init__()
        self.setObjectName("dutyForm")
        self.back_button = IconButton(appearance, "watching.back", "go-back")
        self._title = Label(appearance, f"watching.{name}.title", "strong")
        within = Qt.ShortcutContext.WidgetWithChildrenShortcut
        QShortcut(QKeySequence("Alt+Left"), self, context=within).activated.connect(self.back_button.click)

    def _set_body(self, body: QWidget | QLayout) -> None:
        heading = row(self.back_button, self._title, STRETCH, spacing=6, margins=(4, 0, 4, 0))
        self.setLayout(column(heading, body, spacing=0))

    def _set_sections(self, *sections: Part) -> None:
        self._set_body(scrolling(column(*sections, STRETCH, spacing=12, margins=PAGE_MARGINS)))


class Poller(QObject):
    """Calls `refresh` again and again while the widget is on show, for what sends no event."""

    def __init__(self, widget: QWidget, refresh: Callable[[], object]) -> None:
        super().__init__(widget)
        self._refresh = refresh
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(refresh)
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self._refresh()
            self._timer.start()
        elif event.type() == QEvent.Type.Hide:
            self._timer.stop()
        return False
