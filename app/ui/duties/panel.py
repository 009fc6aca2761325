"""The Duties tab: the list, one duty, or the editor."""

from __future__ import annotations

from app.ui.duties.details import Details
from app.ui.duties.editor import DutyEditor
from app.ui.duties.overview import Overview
from app.ui.duties.parts import Pages
from app.ui.look.appearance import Appearance


class DutiesPanel(Pages):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.overview = Overview(appearance)
        self.details = Details(appearance)
        self.editor = DutyEditor(appearance)
        for page in (self.overview, self.details, self.editor):
            self.addWidget(page)
