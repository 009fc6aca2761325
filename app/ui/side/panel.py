"""The card that holds the side panels, one to a tab."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QFrame, QStackedWidget, QWidget

from app.ui.checklist.panel import ChecklistPanel
from app.ui.controls import STRETCH, Button, IconButton, column, row
from app.ui.duties.panel import DutiesPanel
from app.ui.look.appearance import Appearance
from app.ui.side.lab import LabPanel
from app.ui.side.timeline import Timeline

# Each tab's name, which is also its icon's and the key of its words, and its shortcut.
TABS = {"checklist": "Ctrl+K", "duties": "Ctrl+U", "timeline": "Ctrl+T", "lab": "Ctrl+E"}


class SidePanel(QFrame):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setMinimumWidth(340)
        self.tabs = {name: Button(appearance, f"side.{name}", "sideTab") for name in TABS}
        self.fold_button = IconButton(appearance, "side.hide", "close")
        self.timeline = Timeline(appearance)
        self.lab = LabPanel(appearance)
        self.checklist = ChecklistPanel(appearance)
        self.duties = DutiesPanel(appearance)
        pages: dict[str, QWidget] = {
            "checklist": self.checklist,
            "duties": self.duties,
            "timeline": self.timeline,
            "lab": self.lab,
        }

        self._pages = QStackedWidget()
        self._group = QButtonGroup(self)
        for name, tab in self.tabs.items():
            tab.setCheckable(True)
            tab.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            self._group.addButton(tab, self._pages.addWidget(pages[name]))
        self._group.idToggled.connect(lambda: self._pages.setCurrentIndex(self._group.checkedId()))
        self.tabs["timeline"].setChecked(True)
        heading = row(*self.tabs.values(), STRETCH, self.fold_button, spacing=0, margins=(8, 0, 2, 0))
        self.setLayout(column(heading, self._pages, spacing=6, margins=(2, 6, 2, 8)))

    @property
    def tab(self) -> str:
        return next(name for name, tab in self.tabs.items() if tab.isChecked())
