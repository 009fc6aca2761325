"""The settings dialog: a list of pages. Every change applies and is saved at once."""

from __future__ import annotations

from PySide6.QtWidgets import QStackedWidget, QWidget

from app.ui.controls import STRETCH, Button, Label, column, framed, row
from app.ui.dialogs.companion_pages import DutiesPage, HeartbeatPage, QuietPage
from app.ui.dialogs.settings_pages import ArmPage, GeneralPage, ViewPage
from app.ui.dialogs.system_page import SystemPage
from app.ui.fields import scrolling
from app.ui.focus import OneOf, PagedDialog
from app.ui.look.appearance import Appearance
from app.ui.models.page import ModelsPage
from app.ui.preferences import Preferences


class SettingsDialog(PagedDialog):
    def __init__(self, appearance: Appearance, preferences: Preferences, parent: QWidget) -> None:
        super().__init__(parent)
        self._appearance = appearance
        self._tabs = column(spacing=2)
        self._pages = QStackedWidget()
        self._tab_group = OneOf(self)
        self._tab_group.idToggled.connect(lambda: self._pages.setCurrentIndex(self._tab_group.checkedId()))
        self.tabs: list[Button] = []

        self.general = GeneralPage(appearance, preferences)
        self.view = ViewPage(appearance, preferences)
        self.arm = ArmPage(appearance, preferences)
        self.system = SystemPage(appearance, preferences)
        self.quiet = QuietPage(appearance, preferences)
        self.heartbeat = HeartbeatPage(appearance, preferences)
        self.duties = DutiesPage(appearance, preferences)
        self.models = ModelsPage(appearance, preferences)
        self.add_page("settings.general", "globe", self.general)
        self.add_page("settings.system", "keyboard", self.system, scrolls=True)
        self.add_page("settings.view", "cube", self.view)
        self.add_page("settings.arm", "arm", self.arm)
        self.add_page("settings.quiet", "quiet-hours", self.quiet, scrolls=True)
        self.add_page("settings.duties", "duties", self.duties)
        self.add_page("settings.heartbeat", "pulse", self.heartbeat, scrolls=True)
        self.add_page("settings.models", "model", self.models, scrolls=True)

        sidebar = framed(column(self._tabs, STRETCH, margins=(10, 14, 10, 14)), "pages")
        sidebar.setFixedWidth(170)
        close_button = Button(appearance, "settings.close")
        close_button.clicked.connect(self.reject)
        footer = row(Label(appearance, "settings.saved_hint", "hint", wrap=True), close_button)
        self.setLayout(row(sidebar, column(self._pages, footer, margins=(24, 18, 24, 18)), spacing=0))
        self.tabs[0].setChecked(True)
        self.tabs[0].setFocus()
        self.resize(760, 640)
        self._translate()
        appearance.language_changed.connect(self._translate)

    def add_page(self, key: str, icon: str, page: QWidget, *, scrolls: bool = False) -> None:
        heading = Label(self._appearance, key, "heading")
        body = column(page, STRETCH, spacing=0, margins=(0, 0, 10 if scrolls else 0, 0))
        titled = framed(column(heading, scrolling(body) if scrolls else body, spacing=12))
        self._pages.addWidget(titled)
        tab = Button(self._appearance, key, "tab", icon=icon)
        self._tab_group.add(tab, self._pages.indexOf(titled))
        self._tabs.addWidget(tab)
        self.tabs.append(tab)

    def turn_to(self, page: QWidget) -> None:
        for index, tab in enumerate(self.tabs):
            if (titled := self._pages.widget(index)) is not None and titled.isAncestorOf(page):
                tab.setChecked(True)
                tab.setFocus()

    def _translate(self) -> None:
        self.setWindowTitle(self._appearance.text("settings.title"))
