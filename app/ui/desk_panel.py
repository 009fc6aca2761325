"""The live view of the desk, under its name and the ways into the side panels."""

from __future__ import annotations

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame

from app.core.lab import Setup
from app.ui.controls import STRETCH, Button, IconButton, PlainLabel, column, framed, restyle, rounded, row
from app.ui.look.appearance import Appearance
from app.ui.side.lab import title_of
from app.ui.side.panel import TABS
from app.ui.viewport import Viewport
from robot.world.scene import DEFAULT_SCENE

_LONGEST_TITLE = 230  # px
_BARE_BUTTON = 32  # px, with only its icon
_AROUND_WORDS = 20  # px that a button gains with its words, besides their own width
_GAP = 6  # px
_MARGIN = 8  # px


class WayIn(IconButton):
    """Opens a side panel. Where there is no room for its words, they are only its tooltip."""

    def __init__(self, appearance: Appearance, tab: str) -> None:
        self._has_words = False
        super().__init__(appearance, f"side.{tab}", tab, "wayIn")

    @property
    def width_with_words(self) -> int:
        return _BARE_BUTTON + _AROUND_WORDS + self.fontMetrics().horizontalAdvance(self.accessibleName())

    def show_words(self, has_words: bool) -> None:
        if has_words != self._has_words:
            self._has_words = has_words
            restyle(self, "worded", has_words)
            self._tint()
            self._translate()

    def _translate(self) -> None:
        super()._translate()
        self.setText(self.accessibleName() if self._has_words else "")

    def _tint(self) -> None:
        gap = Button._ICON_GAP if self._has_words else 0
        self.setIconSize(QSize(18 + gap, 18))
        self.setIcon(self._appearance.icon(self._icon, self._tone, gap=gap))


class DeskPanel(QFrame):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.setObjectName("card")
        self._appearance = appearance
        self._setup = Setup(DEFAULT_SCENE, ())

        self.title = PlainLabel(style="strong")
        self.title.setMinimumSize(1, 34)
        self.put_back_button = Button(appearance, "desk.put_back", "quiet", icon="reset")
        self.side_buttons = {name: WayIn(appearance, name) for name in TABS}
        self.ways_in = framed(row(*self.side_buttons.values(), spacing=_GAP))
        self.ways_in.setMinimumWidth(len(TABS) * (_BARE_BUTTON + _GAP) - _GAP)  # words never widen the window
        self.viewport = Viewport(appearance.language)
        self.viewport.setMinimumSize(380, 200)

        tools = row(_MARGIN, self.title, STRETCH, self.put_back_button, self.ways_in, spacing=_GAP)
        picture = rounded(appearance, self.viewport)
        layout = column(tools, picture, spacing=6, margins=(_MARGIN, 6, _MARGIN, _MARGIN))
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
        self._fit_ways_in()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_ways_in()

    def _fit_ways_in(self) -> None:
        others = self.title.sizeHint().width() + self.put_back_button.sizeHint().width()
        room = self.width() - others - 3 * _MARGIN - _GAP
        wanted = sum(button.width_with_words + _GAP for button in self.side_buttons.values())
        for button in self.side_buttons.values():
            button.show_words(wanted <= room)

    def _translate(self) -> None:
        self.show_setup(self._setup)
        self.viewport.set_language(self._appearance.language)

    def _tint(self) -> None:
        self.viewport.set_dark(self._appearance.is_dark)
