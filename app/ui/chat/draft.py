"""A model's reply while it is being written."""

from __future__ import annotations

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QWidget

from app.ui.chat.markdown import draft_html
from app.ui.chat.messages import AVATAR, AVATAR_GAP
from app.ui.chat.text_block import ProseBlock
from app.ui.controls import STRETCH, Button, Glyph, Label, column, row
from app.ui.look.appearance import Appearance

_REDRAW_MS = 80
_PULSE_MS = 400


class DraftView(QWidget):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._markdown = ""
        self._dots = 1
        self.text = ProseBlock(appearance, "")
        self.text.setAccessibleName("Deskhand")
        self.state = Label(appearance, "chat.cancel_reply", "muted")
        self.cancel_button = Button(appearance, "chat.cancel_reply", "quiet", icon="close")
        self._redraw = QTimer(self, singleShot=True, interval=_REDRAW_MS)
        self._redraw.timeout.connect(self._render)
        self._pulse = QTimer(self, interval=_PULSE_MS)
        self._pulse.timeout.connect(self._beat)
        avatar = Glyph(appearance, "deskhand", size=AVATAR)
        body = column(self.text, row(self.state, STRETCH, self.cancel_button), spacing=4)
        layout = row(avatar, body, spacing=AVATAR_GAP)
        layout.setAlignment(avatar, Qt.AlignmentFlag.AlignTop)
        self.setLayout(layout)

    def show_draft(self, markdown: str | None) -> None:
        """None ends it."""
        self._markdown = markdown or ""
        if markdown is None:
            self._pulse.stop()
            self.hide()
        elif self.isHidden():
            self._pulse.start()
            self._render()
            self.show()
        elif not self._redraw.isActive():
            self._redraw.start()

    def _render(self) -> None:
        self.text.show_html(draft_html(self._markdown))
        self.text.setVisible(bool(self._markdown))
        self._show_state()

    def _beat(self) -> None:
        self._dots = self._dots % 3 + 1
        self._show_state()

    def _show_state(self) -> None:
        self.state.set_key("chat.writing" if self._markdown else "chat.thinking", dots="." * self._dots)
