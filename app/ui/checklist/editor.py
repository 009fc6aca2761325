"""The page on which one item is changed."""

from __future__ import annotations

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from app.ui.controls import ENTER_KEYS, STRETCH, Button, Label, PhraseLabel, column, row
from app.ui.fields import Segments, TextField, scrolling
from app.ui.look.appearance import Appearance
from robot.phrase import Phrase
from scheduler.checklist.item import Item, Priority


class TextArea(QPlainTextEdit):
    """Ctrl+Enter is left to the form, and so is Enter if the text is one long line."""

    def __init__(self, appearance: Appearance, key: str, height: int, *, has_lines: bool) -> None:
        super().__init__()
        self.setObjectName("itemText")
        self._appearance, self._key, self._has_lines = appearance, key, has_lines
        self.setTabChangesFocus(True)
        self.setFixedHeight(height)
        self._translate()
        appearance.language_changed.connect(self._translate)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        has_control = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if event.key() in ENTER_KEYS and (has_control or not self._has_lines):
            event.ignore()
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = self.createStandardContextMenu()
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(event.globalPos())

    def _translate(self) -> None:
        self.setAccessibleName(self._appearance.text(self._key))


class ItemEditor(QWidget):
    save_wanted = Signal()
    cancelled = Signal()

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.item: Item | None = None  # as it was when it was opened
        self._opened_with: dict[str, str] = {}
        self.content = TextArea(appearance, "checklist.editor.content", 76, has_lines=False)
        self.due = TextField(appearance, "checklist.editor.due", "checklist.editor.due_hint")
        self.due_reading = PhraseLabel(appearance, "hint")
        self.priority = Segments(appearance, "checklist.priority", tuple(Priority), Priority.NORMAL)
        self.notes = TextArea(appearance, "checklist.editor.notes", 120, has_lines=True)
        self.origin = PhraseLabel(appearance, "hint")
        self.problem = PhraseLabel(appearance, "problem")
        self.cancel_button = Button(appearance, "checklist.editor.cancel")
        self.save_button = Button(appearance, "checklist.editor.save", "primary")
        self.cancel_button.clicked.connect(self.cancelled)
        self.save_button.clicked.connect(self.save_wanted)

        groups: dict[str, list[QWidget]] = {
            "content": [self.content],
            "due": [self.due, self.due_reading],
            "priority": [self.priority],
            "notes": [self.notes],
        }
        fields = [
            column(Label(appearance, f"checklist.editor.{name}", "caption"), *widgets, spacing=4)
            for name, widgets in groups.items()
        ]
        page = scrolling(column(*fields, self.origin, STRETCH, spacing=12, margins=(0, 2, 0, 0)))
        buttons = row(STRETCH, self.cancel_button, self.save_button)
        self.setLayout(column(page, self.problem, buttons, margins=(4, 0, 4, 2)))

    def open(self, item: Item, due: str, origin: Phrase) -> None:
        self.item = item
        self.content.setPlainText(item.content)
        self.content.moveCursor(QTextCursor.MoveOperation.End)
        self.due.setText(due)
        self.priority.buttons[item.priority].setChecked(True)
        self.notes.setPlainText(item.notes)
        self.origin.show_phrase(origin)
        self.problem.show_phrase(None)
        self._opened_with = self._texts()

    def edits(self) -> dict[str, str]:
        """The fields that the user changed, by Item's names for them."""
        return {name: text for name, text in self._texts().items() if text != self._opened_with[name]}

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS:
            self.save_wanted.emit()
        elif event.key() == Qt.Key.Key_Escape:
            self.cancelled.emit()
        else:
            super().keyPressEvent(event)

    def _texts(self) -> dict[str, str]:
        return {
            "content": self.content.toPlainText(),
            "due": self.due.text(),
            "priority": next(value for value, button in self.priority.buttons.items() if button.isChecked()),
            "notes": self.notes.toPlainText(),
        }
