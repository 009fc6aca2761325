"""The page that lists everything that was sent to a model."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtWidgets import QPlainTextEdit

from app.core.wording import Wording
from app.storage.sent import Sent
from app.ui.controls import STRETCH, Button, Label, column, row, shortened
from app.ui.duties.parts import EmptyNote, Problem
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from app.ui.side.rows import Row, RowList
from app.ui.watching.page import Page

KEY = "watching.sent"
_LONGEST_DESTINATION = 80  # characters


class SentPage(Page):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__(appearance, "sent")
        self._appearance = appearance
        self.entries: Sequence[Sent] = ()
        self.list = RowList(appearance, is_choice=True)
        self.list.currentRowChanged.connect(self._show_text)
        self.empty = EmptyNote(appearance, f"{KEY}.empty")
        self._caption = Label(appearance, f"{KEY}.text", "caption")
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setObjectName("itemText")
        self.problem = Problem(appearance)
        self.older_button = Button(appearance, f"{KEY}.older", "quiet")
        self.clear_button = Button(appearance, f"{KEY}.clear", "quiet", icon="trash")

        buttons = row(self.older_button, STRETCH, self.clear_button)
        parts = (self.list, self.empty, self._caption, self.text, self.problem, buttons)
        body = column(*parts, spacing=5, margins=(8, 0, 8, 0))
        for part, share in ((self.list, 3), (self.empty, 3), (self.text, 2)):
            body.setStretchFactor(part, share)
        self._set_body(body)
        self.show_entries((), has_more=False)
        appearance.language_changed.connect(self._fill)

    def show_entries(self, entries: Sequence[Sent], *, has_more: bool) -> None:
        """The newest first. The one that is being read stays chosen."""
        chosen = self.entries[self.list.currentRow()] if self.list.currentRow() > 0 else None
        self.entries = entries
        self._fill()
        if chosen in entries:
            self.list.setCurrentRow(entries.index(chosen))
        for part in (self.list, self._caption, self.text):
            part.setVisible(bool(entries))
        self.empty.setVisible(not entries)
        self.older_button.setVisible(has_more)

    def _fill(self) -> None:
        self.list.setAccessibleName(self._appearance.text(f"{KEY}.title"))
        self.text.setAccessibleName(self._appearance.text(f"{KEY}.text"))
        self.list.show_rows([self._row(each) for each in self.entries])
        self.list.setCurrentRow(0)

    def _row(self, sent: Sent) -> Row:
        model = shortened(sent.destination, _LONGEST_DESTINATION)
        if sent.picture is None:
            what = self._appearance.text(f"{KEY}.only_text", model=model)
        else:
            width, height = sent.picture
            what = self._appearance.text(f"{KEY}.picture", model=model, width=width, height=height)
        purpose = Wording(self._appearance.language).text(f"watch.purpose.{sent.purpose}")
        when = f"{sent.at.astimezone():%Y-%m-%d %H:%M:%S}"
        return Row("picture" if sent.picture else "chat", Tone.MUTED, purpose, "", f"{when}\n{what}")

    def _show_text(self, place: int) -> None:
        self.text.setPlainText(self.entries[place].text if 0 <= place < len(self.entries) else "")
