"""The Duties tab: the list, one duty, or the editor."""

from __future__ import annotations

from PySide6.QtWidgets import QStackedWidget

from app.ui.duties.details import Details
from app.ui.duties.editor import DutyEditor
from app.ui.duties.overview import Overview
from app.ui.look.appearance import Appearance


class DutiesPanel(QStackedWidget):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.overview = Overview(appearance)
        self.details = Details(appearance)
        self.editor = DutyEditor(appearance)
        for page in (self.overview, self.details, self.editor):
            self.addWidget(page)
