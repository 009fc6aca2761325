"""What an empty conversation shows: a greeting, and sentences to try."""

from __future__ import annotations

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from app.ui.controls import STRETCH, Glyph, Label, PlainButton, column, row
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone

# The key of each sentence's words, and its icon. All of them work on the default desk.
EXAMPLES = {
    "examples.put": "into",
    "examples.stack": "stack",
    "examples.fragile": "glass",
    "examples.ask": "question",
    "examples.remind": "duty-reminder",
}


class ExampleButton(PlainButton):
    def __init__(self, appearance: Appearance, key: str, icon: str) -> None:
        super().__init__("example")
        self._appearance, self._key = appearance, key
        glyph = Glyph(appearance, icon, Tone.ACCENT, 20)
        self.setLayout(row(glyph, Label(appearance, key, wrap=True), spacing=12, margins=(14, 2, 10, 2)))
        self._translate()
        appearance.language_changed.connect(self._translate)

    def _translate(self) -> None:
        self.setAccessibleName(self._appearance.text(self._key))


class Welcome(QWidget):
    chosen = Signal(str)

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        heading = Label(appearance, "welcome.heading", "heading", wrap=True)
        introduction = Label(appearance, "welcome.introduction", "muted", wrap=True)
        for label in (heading, introduction):
            label.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self.examples = [ExampleButton(appearance, key, icon) for key, icon in EXAMPLES.items()]
        for button, key in zip(self.examples, EXAMPLES, strict=True):
            button.clicked.connect(lambda _=False, key=key: self.chosen.emit(appearance.text(key)))
        logo = row(STRETCH, Glyph(appearance, "deskhand", size=56), STRETCH)
        self.setLayout(
            column(STRETCH, logo, 4, heading, introduction, 12, *self.examples, STRETCH, margins=(4, 0, 4, 0))
        )
