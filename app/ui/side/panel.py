"""The card that holds the side panels, one to a tab."""

from __future__ import annotations

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from app.ui.arm.panel import ArmPanel
from app.ui.checklist.panel import ChecklistPanel
from app.ui.controls import STRETCH, IconButton, Label, column, row
from app.ui.duties.panel import DutiesPanel
from app.ui.episodes.panel import EpisodesPanel
from app.ui.focus import OneOf, tab_as_laid_out
from app.ui.look.appearance import Appearance
from app.ui.preferences import Preferences
from app.ui.side.lab import LabPanel
from app.ui.side.memory import MemoryPanel
from app.ui.side.tab import BARE_WIDTH, TabButton
from app.ui.side.timeline import Timeline
from app.ui.watching.panel import WatchingPanel

# Each tab's name, which is also its icon's and the key of its words, and its shortcut.
TABS = {
    "checklist": "Ctrl+K",
    "duties": "Ctrl+U",
    "watching": "Ctrl+I",
    "timeline": "Ctrl+T",
    "memory": "Ctrl+Shift+M",
    "episodes": "Ctrl+Shift+E",
    "lab": "Ctrl+E",
    "arm": "Ctrl+J",
}
_BESIDE_TABS = 50  # px: the margins, and the button that folds the panel


class SidePanel(QFrame):
    def __init__(self, appearance: Appearance, preferences: Preferences) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setMinimumWidth(340)
        self.tabs = {name: TabButton(appearance, name, "sideTab") for name in TABS}
        self.fold_button = IconButton(appearance, "side.hide", "close")
        self.title = Label(appearance, "side.timeline", "strong")
        self.title.setIndent(10)
        self.timeline = Timeline(appearance)
        self.memory = MemoryPanel(appearance)
        self.episodes = EpisodesPanel(appearance)
        self.lab = LabPanel(appearance)
        self.checklist = ChecklistPanel(appearance)
        self.duties = DutiesPanel(appearance)
        self.watching = WatchingPanel(appearance, preferences)
        self.arm = ArmPanel(appearance)
        pages: dict[str, QWidget] = {
            "checklist": self.checklist,
            "duties": self.duties,
            "watching": self.watching,
            "timeline": self.timeline,
            "memory": self.memory,
            "episodes": self.episodes,
            "lab": self.lab,
            "arm": self.arm,
        }

        self._pages = QStackedWidget()
        self._group = OneOf(self)
        for name, tab in self.tabs.items():
            self._group.add(tab, self._pages.addWidget(pages[name]))
        self._group.idToggled.connect(lambda: self._pages.setCurrentIndex(self._group.checkedId()))
        self._group.idToggled.connect(self._fit_tabs)
        appearance.language_changed.connect(self._fit_tabs)
        self.tabs["timeline"].setChecked(True)
        heading = row(*self.tabs.values(), STRETCH, self.fold_button, spacing=0, margins=(8, 0, 2, 0))
        self.setLayout(column(heading, self.title, self._pages, spacing=6, margins=(2, 6, 2, 8)))

    @property
    def tab(self) -> str:
        return next(name for name, tab in self.tabs.items() if tab.isChecked())

    def focusNextPrevChild(self, forward: bool) -> bool:
        tab_as_laid_out(self)
        return super().focusNextPrevChild(forward)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_tabs()

    def _fit_tabs(self) -> None:
        """In a narrow panel only the open tab has its words, and in the narrowest a title has them."""
        spare = self.width() - _BESIDE_TABS - len(self.tabs) * BARE_WIDTH
        words = {tab: tab.width_with_words - BARE_WIDTH for tab in self.tabs.values()}
        for tab, width in words.items():
            tab.show_words(sum(words.values()) <= spare or (tab.isChecked() and width <= spare))
        self.title.set_key(f"side.{self.tab}")
        self.title.setVisible(words[self.tabs[self.tab]] > spare)
