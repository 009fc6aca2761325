"""Where the user writes: the message field and the controls around it."""

from __future__ import annotations

import math
from collections.abc import Iterable

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import QFocusEvent, QInputMethodEvent, QKeyEvent, QTextCursor
from PySide6.QtWidgets import QFrame, QSizePolicy, QTextEdit

from app.ui.chat.attachment import Attachment, PictureChip, holds_picture
from app.ui.chat.welcome import EXAMPLES
from app.ui.controls import (
    ENTER_KEYS,
    STRETCH,
    Action,
    Glyph,
    IconButton,
    Label,
    Switch,
    attach_menu,
    column,
    framed,
    restyle,
    row,
)
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from app.ui.voice.controls import TalkButton, TalkStatus
from robot.language.controls import read_control

_MOST_LINES = 6
_MOST_RECALLED = 100  # sentences
_THUMBNAIL_HEIGHT = 44  # px


class MessageField(QTextEdit):
    """Enter sends and Shift+Enter breaks the line. Up and Down go through what was sent before."""

    submitted = Signal(str)  # empty only if a picture is attached
    focus_changed = Signal(bool)

    def __init__(self, attachment: Attachment) -> None:
        super().__init__()
        self._attachment = attachment
        attachment.accept_drops_on(self.viewport())
        self._sent: list[str] = []
        self._steps_back = 0  # 0 is the draft
        self._draft = ""
        self._is_composing = False
        self.setAcceptRichText(False)
        self.setTabChangesFocus(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.document().documentLayout().documentSizeChanged.connect(self._fit_height)
        self._fit_height()

    @property
    def is_being_written(self) -> bool:
        return self.hasFocus() and (self._is_composing or not self.document().isEmpty())

    @property
    def can_be_sent(self) -> bool:
        if self._attachment.picture is not None:
            return self._attachment.can_be_sent
        return bool(self.toPlainText().strip())

    def remember(self, sentences: Iterable[str]) -> None:
        """Offer these, oldest first, to the Up key."""
        for sentence in sentences:
            if self._sent[-1:] != [sentence]:
                self._sent.append(sentence)
        del self._sent[:-_MOST_RECALLED]
        self._steps_back = 0

    def forget(self) -> None:
        self._sent.clear()
        self._steps_back = 0

    def submit(self) -> None:
        if self.can_be_sent:
            text = self.toPlainText().strip()
            self.clear()
            self.submitted.emit(text)

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return holds_picture(source) or super().canInsertFromMimeData(source)

    def insertFromMimeData(self, source: QMimeData) -> None:
        if holds_picture(source):
            self._attachment.paste(source)
        else:
            super().insertFromMimeData(source)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        self._is_composing = bool(event.preeditString())
        super().inputMethodEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        is_shifted = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if self._is_composing and key in (*ENTER_KEYS, Qt.Key.Key_Up, Qt.Key.Key_Down):
            return  # these belong to the input method, which is choosing characters
        if key in ENTER_KEYS and not is_shifted:
            self.submit()
        elif key == Qt.Key.Key_Up and not is_shifted and self._is_at_edge(QTextCursor.MoveOperation.Up):
            self._recall(self._steps_back + 1)
        elif key == Qt.Key.Key_Down and not is_shifted and self._is_at_edge(QTextCursor.MoveOperation.Down):
            self._recall(self._steps_back - 1)
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.focus_changed.emit(True)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._is_composing = False
        self.focus_changed.emit(False)

    def _is_at_edge(self, direction: QTextCursor.MoveOperation) -> bool:
        return not self.textCursor().movePosition(direction)

    def _recall(self, steps_back: int) -> None:
        if not 0 <= steps_back <= len(self._sent):
            return
        if self._steps_back == 0:
            self._draft = self.toPlainText()
        self._steps_back = steps_back
        self.setPlainText(self._sent[-steps_back] if steps_back else self._draft)
        self.moveCursor(QTextCursor.MoveOperation.End)

    def _fit_height(self) -> None:
        line = self.fontMetrics().lineSpacing()
        margins = 2 * self.document().documentMargin()
        wanted = max(self.document().size().height(), line + margins)
        self.setFixedHeight(math.ceil(min(wanted, _MOST_LINES * line + margins)) + 2)


class Composer(QFrame):
    submitted = Signal(str)
    submitted_with_picture = Signal(str, object)  # a Path or bytes
    deselected = Signal()

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.setObjectName("composer")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._appearance = appearance

        self.selection = Label(appearance, "chat.deselect", "chipText", wrap=True)
        self.deselect_button = IconButton(appearance, "chat.deselect", "close", "small", tone=Tone.ACCENT)
        self.deselect_button.clicked.connect(self.deselected)
        pointer = Glyph(appearance, "pointer", Tone.ACCENT, 16)
        self.chip = framed(
            row(pointer, self.selection, self.deselect_button, spacing=6, margins=(8, 2, 2, 2)), "chip"
        )

        self.attachment = Attachment(appearance, self)
        self.attachment.changed.connect(self._offer_sending)
        self.attachment.changed.connect(self._translate)
        self.picture_chip = PictureChip(appearance, self.attachment, _THUMBNAIL_HEIGHT)
        self.attach_button = IconButton(appearance, "picture.attach", "picture")
        self.attach_button.clicked.connect(self.attachment.choose)

        self.field = MessageField(self.attachment)
        self.picture_chip.removed.connect(self.field.setFocus)
        self.field.submitted.connect(self.submit)
        self.field.focus_changed.connect(self._show_focus)
        self.field.textChanged.connect(self._offer_sending)
        self.preview_only = Switch(appearance, "chat.preview_only", "chat.preview_only_hint")
        self.preview_only.toggled.connect(self._translate)
        self.send_button = IconButton(appearance, "chat.send", "send", "send", tone=Tone.ON_ACCENT)
        self.send_button.clicked.connect(self.field.submit)

        self.talk_button, self.talk_status = TalkButton(appearance), TalkStatus(appearance)

        tools = (self.attach_button, self._examples_button(), self.talk_button, self.send_button)
        controls = row(self.preview_only, STRETCH, *tools, spacing=4)
        parts = (self.chip, self.picture_chip, self.talk_status, self.field, controls)
        self.setLayout(column(*parts, spacing=4, margins=(8, 8, 8, 8)))
        self.chip.hide()
        self._offer_sending()
        self._translate()
        appearance.language_changed.connect(self._translate)

    def submit(self, text: str) -> None:
        """What was written in a field. Like an example or a choice, "stop" leaves the picture where it is."""
        if self.attachment.picture is None or read_control(text) is not None:
            self.submitted.emit(text)
        else:
            question = text or self._appearance.text("picture.question")
            self.submitted_with_picture.emit(question, self.attachment.take())

    def show_selection(self, name: str | None) -> None:
        self.chip.setVisible(name is not None)
        if name is not None:
            self.selection.set_key("chat.selected", name=name)

    def _examples_button(self) -> IconButton:
        button = IconButton(self._appearance, "chat.examples", "idea")
        menu = attach_menu(button)
        for key, icon in EXAMPLES.items():
            menu.addAction(Action(self._appearance, key, menu, icon=icon))
        menu.triggered.connect(lambda action: self.submitted.emit(action.text()))
        return button

    def _show_focus(self, has_focus: bool) -> None:
        restyle(self, "focused", has_focus)

    def _offer_sending(self) -> None:
        self.send_button.setEnabled(self.field.can_be_sent)

    def _translate(self) -> None:
        key = "chat.placeholder_preview" if self.preview_only.isChecked() else "chat.placeholder"
        if self.attachment.picture is not None:
            key = "picture.placeholder"
        self.field.setPlaceholderText(self._appearance.text(key))
        self.field.setAccessibleName(self._appearance.text("chat.field"))
