"""The transcript above the composer."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from app.core.events import Message, Role, TaskCard
from app.ui.chat.composer import Composer
from app.ui.chat.task_bar import TaskBar
from app.ui.chat.transcript import Insert, Transcript
from app.ui.controls import column, framed, row
from app.ui.look.appearance import Appearance

_WIDEST = 780  # px; longer lines are hard to read


class ChatPanel(QFrame):
    said = Signal(str, bool, object)  # the text, whether to preview only, and a picture or None

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setMinimumWidth(340)
        self.transcript = Transcript(appearance)
        self.transcript.chosen.connect(self._say)
        self.composer = Composer(appearance)
        self.composer.submitted.connect(self._say)
        self.composer.submitted_with_picture.connect(self._say)
        self.composer.attachment.accept_drops_on(self)
        self.task_bar = TaskBar(appearance)
        controls = column(self.task_bar, self.composer, spacing=6, margins=(12, 0, 12, 12))
        content = framed(column(self.transcript, controls, spacing=4))
        self.task_bar.hide()
        content.setMaximumWidth(_WIDEST)
        self.setLayout(row(content, margins=(0, 4, 0, 0)))

    def add_message(self, message: Message) -> None:
        self.transcript.add_message(message)
        if message.role is Role.USER:
            self.composer.field.remember([message.text])

    def show_card(self, card: TaskCard) -> None:
        self.transcript.show_card(card)
        self.task_bar.show_card(card)

    def add_insert(self, insert: Insert) -> None:
        self.transcript.add_insert(insert)

    def add_older(self, messages: Sequence[Message], *, has_more: bool) -> None:
        if not self.transcript.rows:
            self.composer.field.remember(each.text for each in messages if each.role is Role.USER)
        self.transcript.add_older(messages, has_more=has_more)

    def clear(self) -> None:
        self.transcript.clear()
        self.composer.field.forget()

    def _say(self, text: str, picture: Path | bytes | None = None) -> None:
        self.composer.field.setFocus()
        self.said.emit(text, self.composer.preview_only.isChecked(), picture)
