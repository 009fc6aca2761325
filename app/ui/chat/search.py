"""The dialog that searches the conversation as the user types."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Coroutine, Sequence
from typing import Any

from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from app.core.events import Message, Role
from app.core.finder import Finder
from app.core.wording import as_plain_text
from app.storage.database import StorageError
from app.ui.controls import Label, column, shortened
from app.ui.fields import TextField
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from app.ui.side.rows import Row, RowList

MOST_FOUND = 50
_LONGEST_QUOTE = 140  # characters


class SearchDialog(QDialog):
    def __init__(
        self,
        appearance: Appearance,
        finder: Finder,
        start: Callable[[Coroutine[Any, Any, object]], asyncio.Task[Any]],
        parent: QWidget,
    ) -> None:
        super().__init__(parent)
        self._appearance, self._finder, self._start = appearance, finder, start
        self._searching: asyncio.Task[Any] | None = None
        self.found: Sequence[Message] = ()
        self.field = TextField(appearance, "find.title", "find.placeholder")
        self.field.textChanged.connect(self._restart)
        self.summary = Label(appearance, "find.hint", "hint", wrap=True)
        self.list = RowList(appearance, is_choice=True)
        self.list.currentRowChanged.connect(self._show_text)
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setObjectName("itemText")
        layout = column(self.field, self.summary, self.list, self.text, margins=(16, 16, 16, 16))
        layout.setStretchFactor(self.list, 3)
        layout.setStretchFactor(self.text, 1)
        self.setLayout(layout)
        self.resize(520, 560)
        self._fill()
        appearance.language_changed.connect(self._fill)

    def begin(self) -> None:
        """The last words are looked for again, and typing replaces them."""
        self.field.selectAll()
        self.field.setFocus()
        self._restart()

    def _restart(self) -> None:
        if self._searching is not None:
            self._searching.cancel()
        self._searching = self._start(self._search(self.field.text()))

    async def _search(self, text: str) -> None:
        try:
            self.found = await self._finder.find(text, MOST_FOUND)
        except StorageError as error:
            self.found = ()
            self.summary.set_key("find.failed", cause=error)
        else:
            count = len(self.found)
            key = {0: "none", MOST_FOUND: "newest"}.get(count, "count") if text.strip() else "hint"
            self.summary.set_key(f"find.{key}", count=count)
        self._fill()

    def _fill(self) -> None:
        text = self._appearance.text
        self.setWindowTitle(text("find.title"))
        self.list.setAccessibleName(text("find.found"))
        self.text.setAccessibleName(text("find.text"))
        self.list.show_rows([self._row(message) for message in self.found])
        self.list.setCurrentRow(0)
        self.text.setVisible(bool(self.found))

    def _row(self, message: Message) -> Row:
        is_own = message.role is Role.USER
        icon, speaker = ("chat", self._appearance.text("chat.you")) if is_own else ("deskhand", "Deskhand")
        quote = shortened(" ".join(_as_shown(message)[: 2 * _LONGEST_QUOTE].split()), _LONGEST_QUOTE)
        return Row(icon, Tone.MUTED, quote, "", f"{speaker} · {message.sent_at.astimezone():%Y-%m-%d %H:%M}")

    def _show_text(self, place: int) -> None:
        self.text.setPlainText(_as_shown(self.found[place]) if 0 <= place < len(self.found) else "")


def _as_shown(message: Message) -> str:
    """A reply is Markdown; what the person wrote is not."""
    return message.text if message.role is Role.USER else as_plain_text(message.text)
