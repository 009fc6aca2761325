"""The live view of the desk, under its name and the ways into the side panels."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from app.core.lab import Setup
from app.ui.controls import STRETCH, Button, PlainLabel, column, framed, rounded, row
from app.ui.look.appearance import Appearance
from app.ui.side.lab import title_of
from app.ui.side.panel import TABS
from app.ui.viewport import Viewport
from robot.world.scene import DEFAULT_SCENE

_LONGEST_TITLE = 230  # px


class DeskPanel(QFrame):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.setObjectName("card")
        self._appearance = appearance
        self._setup = Setup(DEFAULT_SCENE, ())

        self.title = PlainLabel(style="strong")
        self.title.setMinimumSize(1, 34)
        self.put_back_button = Button(appearance, "desk.put_back", "quiet", icon="reset")
        self.side_buttons = {name: Button(appearance, f"side.{name}", "compact", icon=name) for name in TABS}
        self.ways_in = framed(row(*self.side_buttons.values(), spacing=6))
        self.viewport = Viewport(appearance.language)
        self.viewport.setMinimumSize(380, 200)

        tools = row(8, self.title, STRETCH, self.put_back_button, self.ways_in, spacing=6)
        picture = rounded(appearance, self.viewport)
        layout = column(tools, picture, spacing=6, margins=(8, 6, 8, 8))
        layout.setStretchFactor(picture, 1)
        self.setLayout(layout)
        self._translate()
        self._tint()
        appearance.language_changed.connect(self._translate)
        appearance.theme_changed.connect(self._tint)

    def show_setup(self, setup: Setup) -> None:
        self._setup = setup
        title = title_of(setup, self._appearance)
        self.title.setText(self.fontMetrics().elidedText(title, Qt.TextElideMode.ElideMiddle, _LONGEST_TITLE))

    def _translate(self) -> None:
        self.show_setup(self._setup)
        self.viewport.set_language(self._appearance.language)

    def _tint(self) -> None:
        self.viewport.set_dark(self._appearance.is_dark)
