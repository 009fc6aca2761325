"""The Arm tab: a few pages, and under them what is running and what was refused."""

from __future__ import annotations

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from app.ui.arm.parts import Callout
from app.ui.controls import STRETCH, Button, IconButton, column, row
from app.ui.fields import Segments, scrolling
from app.ui.look.appearance import Appearance

PAGES = ("connection", "health", "jog", "teach", "leader")
_SIDE_MARGINS = (12, 0, 12, 0)


class ArmPanel(QWidget):
    """It starts without pages, since most runs never open one. `add_page` answers `turned`."""

    turned = Signal()  # `page` may have changed

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.setObjectName("armPanel")
        self.pages: dict[str, QWidget] = {}
        self._is_shown = False  # and not minimised
        self._stack = QStackedWidget()
        self._seats: dict[str, QWidget] = {}
        self.segments = Segments(appearance, "arm.page", PAGES, PAGES[0])
        self.segments.chosen.connect(self._turn)

        self.problem = Callout(appearance, "fault")
        dismiss_button = IconButton(appearance, "notice.dismiss", "close", "small")
        dismiss_button.clicked.connect(self.problem.hide)
        self.problem.add(dismiss_button)
        self.running = Callout(appearance, "chip")
        self.cancel_button = Button(appearance, "arm.cancel", "undo")
        self.running.add(self.cancel_button)
        footer = column(self.problem, self.running, spacing=6, margins=_SIDE_MARGINS)
        layout = column(row(self.segments, margins=_SIDE_MARGINS), self._stack, footer, spacing=6)
        layout.setStretchFactor(self._stack, 1)
        self.setLayout(layout)

    @property
    def page(self) -> str | None:
        """The name of the one on show."""
        chosen = next(name for name, button in self.segments.buttons.items() if button.isChecked())
        return chosen if self._is_shown else None

    def add_page(self, name: str, page: QWidget) -> None:
        self.pages[name] = page
        self._seats[name] = scrolling(column(page, STRETCH, spacing=0, margins=(11, 4, 11, 4)))
        self._stack.addWidget(self._seats[name])
        self._stack.setCurrentWidget(self._seats[name])

    def showEvent(self, event: QShowEvent) -> None:
        self._is_shown = True
        self.turned.emit()

    def hideEvent(self, event: QHideEvent) -> None:
        self._is_shown = False

    def _turn(self, name: str) -> None:
        self.problem.hide()
        if name in self._seats:
            self._stack.setCurrentWidget(self._seats[name])
        self.turned.emit()
