"""The Watching tab and its pages."""

from __future__ import annotations

from app.ui.duties.parts import Pages
from app.ui.look.appearance import Appearance
from app.ui.preferences import Preferences
from app.ui.watching.editor import RuleEditor
from app.ui.watching.metrics import MetricsPage
from app.ui.watching.options import OptionsPage
from app.ui.watching.overview import Overview
from app.ui.watching.page import Page
from app.ui.watching.scope import ScopePage
from app.ui.watching.sent import SentPage


class WatchingPanel(Pages):
    def __init__(self, appearance: Appearance, preferences: Preferences) -> None:
        super().__init__()
        self.overview = Overview(appearance, preferences)
        self.editor = RuleEditor(appearance)
        self.scope = ScopePage(appearance)
        self.options = OptionsPage(appearance, preferences)
        self.metrics = MetricsPage(appearance)
        self.sent = SentPage(appearance)
        self.addWidget(self.overview)
        self.addWidget(self.editor)
        for name, page in self._lesser_pages.items():
            self.addWidget(page)
            way_in = self.overview.page_buttons[name]
            way_in.clicked.connect(lambda _=False, page=page: self.turn_to(page, page.back_button))
            page.back_button.clicked.connect(lambda _=False, way=way_in: self.turn_to(self.overview, way))

    @property
    def _lesser_pages(self) -> dict[str, Page]:
        return {"scope": self.scope, "options": self.options, "metrics": self.metrics, "sent": self.sent}
