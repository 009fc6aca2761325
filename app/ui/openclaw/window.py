"""The OpenClaw window: a list of pages, each built when it is first opened."""

from __future__ import annotations

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QHideEvent, QShowEvent
from PySide6.QtWidgets import QProgressBar, QStackedWidget, QWidget

from app.gateways.openclaw.errors import OpenClawError
from app.gateways.openclaw.installation import Stage
from app.gateways.openclaw.service import OpenClaw
from app.ui.controls import STRETCH, Button, Label, PhraseLabel, column, framed, restyle, row
from app.ui.duties.parts import EmptyNote
from app.ui.focus import OneOf, PagedDialog
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from app.ui.openclaw.config_page import ConfigPage
from app.ui.openclaw.doctor_page import DoctorPage
from app.ui.openclaw.page import CONFIGURED, Context, Page, Start
from app.ui.openclaw.skills_page import SkillsPage
from app.ui.openclaw.status_page import StatusPage
from app.ui.openclaw.tasks_page import ErrandsPage, TasksPage
from app.ui.openclaw.tools_page import ToolsPage
from app.ui.preferences import Preferences
from robot.phrase import Phrase

_PAGES: dict[str, tuple[str, type[Page]]] = {
    "status": ("power", StatusPage),
    "task": ("send", TasksPage),
    "errand": ("globe", ErrandsPage),
    "tools": ("plug", ToolsPage),
    "skills": ("idea", SkillsPage),
    "config": ("settings", ConfigPage),
    "doctor": ("pulse", DoctorPage),
}
_LOOK_MS = 3000  # between looks at OpenClaw, while the window is shown


class OpenClawWindow(PagedDialog):
    """Open it with show(). `start` runs a coroutine on the Companion's loop. Closing it ends no work."""

    def __init__(
        self,
        appearance: Appearance,
        preferences: Preferences,
        openclaw: OpenClaw,
        start: Start,
        parent: QWidget | None,
    ) -> None:
        super().__init__(parent)
        self._appearance, self._openclaw, self._start = appearance, openclaw, start
        self._context = Context(appearance, preferences, openclaw, start, self._tell)
        self.pages: dict[str, Page] = {}
        self.tabs = {name: self._make_tab(name, icon) for name, (icon, _) in _PAGES.items()}
        self._name, self._is_looking = "status", False
        self._ticker = QTimer(self, interval=_LOOK_MS)
        self._ticker.timeout.connect(self._look)

        self._heading = Label(appearance, "openclaw.page.status", "heading")
        self._stack = QStackedWidget()
        self.not_yet = EmptyNote(appearance, "openclaw.not_yet.off")
        self._stack.addWidget(self.not_yet)
        self.problem = PhraseLabel(appearance, "smallPrint")
        self.problem.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        restyle(self.problem, "tone", Tone.DANGER)
        self._fault = framed(row(self.problem, margins=(10, 6, 10, 6)), "fault")
        self.doing = PhraseLabel(appearance, "hint")
        self.give_up = Button(appearance, "openclaw.give_up")
        self.give_up.clicked.connect(lambda: start(openclaw.give_up()))
        self._bar = QProgressBar(textVisible=False, maximum=0)
        self._lay_out()

        self._tell(None)
        self.tabs["status"].setChecked(True)
        self.tabs["status"].setFocus()
        appearance.language_changed.connect(self._refresh)
        appearance.theme_changed.connect(self._refresh)
        unsubscribe = openclaw.subscribe(self._on_change)
        self.destroyed.connect(lambda: unsubscribe())

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._ticker.start()
        self._look()
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._ticker.stop()

    def _make_tab(self, name: str, icon: str) -> Button:
        tab = Button(self._appearance, f"openclaw.page.{name}", "tab", icon=icon)
        tab.toggled.connect(lambda is_checked: self._turn_to(name) if is_checked else None)
        return tab

    def _lay_out(self) -> None:
        group = OneOf(self)
        for tab in self.tabs.values():
            group.add(tab)
        sidebar = framed(column(*self.tabs.values(), STRETCH, spacing=2, margins=(10, 14, 10, 14)), "pages")
        sidebar.setFixedWidth(176)
        self._progress = framed(row(column(self.doing, self._bar, spacing=4), self.give_up, spacing=16))
        body = column(
            self._heading, self._stack, self._fault, self._progress, spacing=12, margins=(24, 18, 24, 18)
        )
        body.setStretchFactor(self._stack, 1)
        self.setLayout(row(sidebar, body, spacing=0))
        self.resize(900, 620)

    def _turn_to(self, name: str) -> None:
        self._name = name
        self._heading.set_key(f"openclaw.page.{name}")
        self._tell(None)
        self._refresh()

    def _refresh(self) -> None:
        self.setWindowTitle(self._appearance.text("openclaw.title"))
        self._bar.setAccessibleName(self._appearance.text("openclaw.progress"))
        stage, doing = self._openclaw.status.stage, self._openclaw.doing
        self.doing.show_phrase(doing)
        self._progress.setVisible(doing is not None)
        _, kind = _PAGES[self._name]
        if stage not in kind.needs:
            why = "off" if stage is Stage.OFF else "stopped" if stage in CONFIGURED else "not_set_up"
            self.not_yet.set_key(f"openclaw.not_yet.{why}")
            self._stack.setCurrentWidget(self.not_yet)
            return
        if (page := self.pages.get(self._name)) is None:
            page = self.pages[self._name] = kind(self._context)
            self._stack.addWidget(page)
        if self._stack.currentWidget() is not page:
            self._stack.setCurrentWidget(page)
            page.enter()
        page.refresh()

    def _on_change(self) -> None:
        if self.isVisible():
            self._refresh()
            if self._openclaw.status.stage is Stage.UNKNOWN:
                self._tell(None)
                self._look()

    def _look(self) -> None:
        async def look() -> None:
            try:
                await self._openclaw.refresh()
            except OpenClawError as error:
                self._tell(error.reason)
            finally:
                self._is_looking = False

        if not self._is_looking:
            self._is_looking = True
            self._start(look())

    def _tell(self, problem: Phrase | None) -> None:
        before = self.problem.text()
        self.problem.show_phrase(problem)
        self._fault.setVisible(problem is not None)
        if problem is not None and self.problem.text() != before:
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self._fault, self.problem.text()))
