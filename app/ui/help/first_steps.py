"""The welcome of a first run: a card above the desk, which takes no focus and stands in nobody's way."""

from __future__ import annotations

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout

from app.ui.controls import STRETCH, Button, Glyph, Label, PlainButton, column, row
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone

_ICONS = {"simulation": "play", "model": "model", "camera": "camera", "arm": "arm"}
_ROOM_FOR_HINTS = 700  # px of width


class Step(PlainButton):
    def __init__(self, appearance: Appearance, name: str) -> None:
        super().__init__("firstStep")
        self._appearance, self._key = appearance, f"first_steps.{name}"
        self.hint = Label(appearance, f"{self._key}.hint", "hint", wrap=True)
        words = column(
            STRETCH,
            Label(appearance, f"{self._key}.name", "strong", wrap=True),
            self.hint,
            STRETCH,
            spacing=0,
        )
        glyph = Glyph(appearance, _ICONS[name], Tone.ACCENT, 22)
        self.setLayout(row(glyph, words, spacing=12, margins=(14, 2, 8, 2)))
        self._translate()
        appearance.language_changed.connect(self._translate)

    def _translate(self) -> None:
        self.setAccessibleName(self._appearance.text(f"{self._key}.name"))
        self.setAccessibleDescription(self.hint.text())
        self.setToolTip(self.hint.text())


class FirstSteps(QFrame):
    skipped = Signal()

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.setObjectName("well")
        self.steps = {name: Step(appearance, name) for name in _ICONS}
        self.steps["simulation"].setProperty("leading", True)
        self.skip_button = Button(appearance, "first_steps.skip", "quiet", icon="close")
        self.skip_button.clicked.connect(self.skipped)
        self._introduction = Label(appearance, "first_steps.introduction", "muted", wrap=True)
        grid = QGridLayout()
        grid.setSpacing(8)
        for index, step in enumerate(self.steps.values()):
            grid.addWidget(step, *divmod(index, 2))
            grid.setColumnStretch(index % 2, 1)
        heading = row(Label(appearance, "first_steps.heading", "heading", wrap=True), self.skip_button)
        self.setLayout(column(heading, self._introduction, 8, grid, spacing=2, margins=(16, 10, 16, 14)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.skipped.emit()
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        for words in (self._introduction, *(step.hint for step in self.steps.values())):
            words.setVisible(self.width() >= _ROOM_FOR_HINTS)
