"""One message in the transcript."""

from __future__ import annotations

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QFrame, QWidget

from app.core.events import Message
from app.ui.chat.markdown import Code, split_reply
from app.ui.chat.text_block import ProseBlock, TextBlock
from app.ui.controls import (
    STRETCH,
    Button,
    Glyph,
    Label,
    PlainButton,
    PlainLabel,
    column,
    framed,
    row,
    without_mnemonics,
)
from app.ui.look.appearance import Appearance
from app.ui.look.fonts import code_font
from app.ui.look.palette import Tone

AVATAR = 24  # px
AVATAR_GAP = 10
_COPIED_MS = 1500
_SHORT_CHOICES = 12  # characters in all; so few fit side by side
_LONG_MESSAGE = 400  # characters; a bubble for more takes the full width without being measured


class MessageRow(QWidget):
    def __init__(self, message: Message) -> None:
        super().__init__()
        self.message = message
        self.setToolTip(f"{message.sent_at.astimezone():%Y-%m-%d %H:%M}")


class UserMessage(MessageRow):
    def __init__(self, appearance: Appearance, message: Message) -> None:
        super().__init__(message)
        self.text = TextBlock(message.text)
        self.text.setAccessibleName(appearance.text("chat.you"))
        content = column(self.text, spacing=2, margins=(13, 8, 10, 9))
        bubble = framed(content, "bubble")
        self.picture_mark = _picture_mark(appearance) if message.has_picture else None
        mark_width = 0
        if self.picture_mark is not None:
            content.insertWidget(0, self.picture_mark)
            mark_width = self.picture_mark.sizeHint().width()
        if len(message.text) < _LONG_MESSAGE:
            longest_line = self.fontMetrics().size(Qt.TextFlag.TextExpandTabs, message.text).width()
            bubble.setMaximumWidth(max(longest_line, mark_width) + 26)
        layout = row(spacing=0, margins=(48, 0, 0, 0))
        layout.addStretch(0)
        layout.addWidget(bubble, stretch=1)
        self.setLayout(layout)


def _picture_mark(appearance: Appearance) -> QWidget:
    """No thumbnail, since the picture is not kept."""
    glyph = Glyph(appearance, "picture", Tone.ACCENT, 16)
    return framed(row(glyph, Label(appearance, "picture.sent", "chipText"), STRETCH, spacing=4))


class CodeBlock(QFrame):
    def __init__(self, appearance: Appearance, code: Code) -> None:
        super().__init__()
        self.setObjectName("well")
        self._code = code
        self.copy_button = Button(appearance, "chat.copy", "quiet", icon="copy")
        self.copy_button.clicked.connect(self._copy)
        text = TextBlock(code.text)
        text.setFont(code_font())
        text.setAccessibleName(appearance.text("chat.code"))
        heading = row(PlainLabel(code.language[:24], "hint"), STRETCH, self.copy_button)
        self.setLayout(column(heading, text, spacing=0, margins=(12, 4, 4, 12)))

    def _copy(self) -> None:
        QApplication.clipboard().setText(self._code.text)
        self.copy_button.set_key("chat.copied")
        self.copy_button.set_icon("check")
        QTimer.singleShot(_COPIED_MS, self, self._offer_copy)

    def _offer_copy(self) -> None:
        self.copy_button.set_key("chat.copy")
        self.copy_button.set_icon("copy")


class Reply(MessageRow):
    chosen = Signal(str)

    def __init__(self, appearance: Appearance, message: Message) -> None:
        super().__init__(message)
        body = column(margins=(0, 2, 0, 0))
        self.unprompted_mark = self._unprompted_mark(appearance) if message.is_unprompted else None
        if self.unprompted_mark is not None:
            body.addWidget(self.unprompted_mark)
        for piece in split_reply(message.text):
            block = (
                CodeBlock(appearance, piece)
                if isinstance(piece, Code)
                else ProseBlock(appearance, piece.html)
            )
            block.setAccessibleName("Deskhand")
            body.addWidget(block)
        self.choices = [self._choice_button(choice) for choice in message.choices]
        if sum(map(len, message.choices)) <= _SHORT_CHOICES:
            body.addLayout(row(*self.choices, STRETCH))
        else:
            for button in self.choices:
                body.addWidget(button, alignment=Qt.AlignmentFlag.AlignLeft)
        avatar = Glyph(appearance, "deskhand", size=AVATAR)
        layout = row(avatar, body, spacing=AVATAR_GAP)
        layout.setAlignment(avatar, Qt.AlignmentFlag.AlignTop)
        self.setLayout(layout)

    def withdraw_choices(self) -> None:
        """The conversation has moved on, and a click would now answer some other question."""
        for button in self.choices:
            button.hide()

    def _unprompted_mark(self, appearance: Appearance) -> QWidget:
        """It comes in answer to nothing, and may be read much later, so it says when it came."""
        time = PlainLabel(f"· {self.message.sent_at.astimezone():%H:%M}", "hint")
        words = Label(appearance, "chat.unprompted", "hint")
        return framed(row(Glyph(appearance, "duties", size=14), words, time, STRETCH, spacing=4))

    def _choice_button(self, choice: str) -> PlainButton:
        button = PlainButton("choice")
        button.setText(without_mnemonics(choice))
        button.setMinimumWidth(1)
        button.clicked.connect(lambda: self.chosen.emit(choice))
        return button
