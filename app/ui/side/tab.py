"""A button for one side panel."""

from __future__ import annotations

from PySide6.QtCore import QSize

from app.ui.controls import Button, IconButton, restyle
from app.ui.look.appearance import Appearance

BARE_WIDTH = 32  # px, with only its icon
_AROUND_WORDS = 20  # px that it gains with its words, besides their own width


class TabButton(IconButton):
    """Where there is no room for its words, they are only its tooltip."""

    def __init__(self, appearance: Appearance, tab: str, style: str) -> None:
        self._has_words = False
        super().__init__(appearance, f"side.{tab}", tab, style)

    @property
    def width_with_words(self) -> int:
        return BARE_WIDTH + _AROUND_WORDS + self.fontMetrics().horizontalAdvance(self.accessibleName())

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
