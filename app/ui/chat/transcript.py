"""The scrolling list of messages and cards."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, Signal
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from app.core.events import Message, Role, TaskCard
from app.ui.chat.draft import DraftView
from app.ui.chat.messages import Reply, UserMessage
from app.ui.chat.task_card import TaskCardView
from app.ui.chat.welcome import Welcome
from app.ui.controls import Button, column, discard, framed
from app.ui.look.appearance import Appearance

# Building, resizing and restyling take time for every row, and the loop must never stall. So only a
# stretch of the conversation has rows, and a button at either end slides that stretch along.
MOST_ROWS = 30
SLIDE = 12  # rows
MOST_ENTRIES = 100  # beyond these, earlier messages are read from the database again when they are wanted
_NEAR_END = 24  # px


@dataclass(frozen=True)
class Insert:
    """A card that keeps itself up to date. It is built anew each time that it slides into view."""

    build: Callable[[], QWidget]


Entry = Message | TaskCard | Insert


class Transcript(QScrollArea):
    """Follows the newest entry, unless the user has scrolled up to read."""

    chosen = Signal(str)  # an example or an answer was clicked
    cancel_wanted = Signal(int)  # a task card's id
    older_wanted = Signal()  # answer with `add_older`

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._appearance = appearance
        self.rows: list[QWidget] = []
        self._entries: list[Entry] = []
        self._first = 0  # the index of the entry in the first row
        self._has_stored_more = False
        self._open_question: Message | None = None  # whose choices can still be clicked
        self._is_following = True
        self._anchor: tuple[QWidget, int] | None = None  # a row to hold still, and its height in the view

        self.welcome = Welcome(appearance)
        self.welcome.chosen.connect(self.chosen)
        self.older_button = Button(appearance, "chat.older", "quiet")
        self.older_button.clicked.connect(self._show_older)
        self.newer_button = Button(appearance, "chat.newer", "quiet")
        self.newer_button.clicked.connect(self._slide_on)
        self._row_list = column(spacing=14)
        self.draft = DraftView(appearance)
        self.draft.setContentsMargins(0, 6, 0, 0)
        parts = (self.older_button, self._row_list, self.newer_button, self.draft)
        content = column(*parts, margins=(15, 12, 15, 8))
        content.addWidget(self.welcome, stretch=1000)
        content.addStretch(1)
        self.setWidget(framed(content))
        self.draft.hide()

        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalScrollBar().rangeChanged.connect(self._hold_position)
        self.verticalScrollBar().actionTriggered.connect(self._note_scrolling)
        self._show_ends()
        self._translate()
        appearance.language_changed.connect(self._translate)

    @property
    def messages(self) -> list[Message]:
        return [entry for entry in self._entries if isinstance(entry, Message)]

    def add_message(self, message: Message) -> None:
        if message.role is Role.USER:
            self.close_question()
            self._jump_to_end()
        else:
            if message.choices:
                self.close_question()
                self._open_question = message
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, message.text))
        self._append(message)

    def add_older(self, messages: Sequence[Message], *, has_more: bool) -> None:
        """Put earlier messages, oldest first, before the others."""
        self._entries[:0] = messages
        self._first += len(messages)
        self._has_stored_more = has_more
        self._slide_back()

    def add_insert(self, insert: Insert) -> None:
        self._append(insert)

    def show_card(self, card: TaskCard) -> None:
        for index, entry in reversed(list(enumerate(self._entries))):
            if isinstance(entry, TaskCard) and entry.id == card.id:
                self._entries[index] = card
                break
        else:
            self._append(card)
        for row in self.rows:
            if isinstance(row, TaskCardView) and row.card.id == card.id:
                row.show_card(card)

    def close_question(self) -> None:
        self._open_question = None
        for row in self.rows:
            if isinstance(row, Reply):
                row.withdraw_choices()

    def travel_light(self) -> None:
        """Before a move to another window, which restyles every row: let go of those scrolled past."""
        while self._is_following and len(self.rows) > SLIDE:
            row = self.rows[0]
            if row.isAncestorOf(self.focusWidget() or self):
                break  # it may be the one that asked for the move
            self._drop_row(0)
            self._first += 1
            QCoreApplication.sendPostedEvents(row, QEvent.Type.DeferredDelete)
        self._show_ends()

    def clear(self) -> None:
        self._entries.clear()
        self._has_stored_more = False
        self._start_at_end()
        self._show_ends()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Move and watched is not self.widget():
            self._hold_position()
        return super().eventFilter(watched, event)

    @property
    def _end(self) -> int:
        """The index of the entry after the last row."""
        return self._first + len(self.rows)

    def _append(self, entry: Entry) -> None:
        is_next = self._end == len(self._entries)
        self._entries.append(entry)
        if is_next and (self._is_following or len(self.rows) < MOST_ROWS):
            self._add_last_row()
        if (surplus := min(len(self._entries) - MOST_ENTRIES, self._first)) > 0:
            del self._entries[:surplus]
            self._first -= surplus
            self._has_stored_more = True
        self._show_ends()

    def _show_older(self) -> None:
        if self._first < SLIDE and self._has_stored_more:
            self.older_wanted.emit()
        else:
            self._slide_back()

    def _slide_back(self) -> None:
        if self.rows:
            self._hold_still(self.rows[0])
        for _ in range(min(SLIDE, self._first)):
            self._first -= 1
            self._insert_row(0)
        while len(self.rows) > MOST_ROWS:
            self._drop_row(-1)
        self._show_ends()

    def _slide_on(self) -> None:
        self._hold_still(self.rows[-1])
        for _ in range(min(SLIDE, len(self._entries) - self._end)):
            self._add_last_row()
        self._show_ends()

    def _jump_to_end(self) -> None:
        if self._end < len(self._entries):
            self._start_at_end()
            self._slide_back()
        self._is_following, self._anchor = True, None
        self._hold_position()

    def _start_at_end(self) -> None:
        while self.rows:
            self._drop_row(-1)
        self._first = len(self._entries)
        self._is_following, self._anchor = True, None

    def _add_last_row(self) -> None:
        self._insert_row(len(self.rows))
        if len(self.rows) > MOST_ROWS:
            self._drop_row(0)
            self._first += 1

    def _insert_row(self, index: int) -> None:
        row = self._row_for(self._entries[self._first + index])
        self.rows.insert(index, row)
        self._row_list.insertWidget(index, row)

    def _drop_row(self, index: int) -> None:
        row = self.rows.pop(index)
        self._row_list.removeWidget(row)
        discard(row)

    def _row_for(self, entry: Entry) -> QWidget:
        if isinstance(entry, Insert):
            return entry.build()
        if isinstance(entry, TaskCard):
            card = TaskCardView(self._appearance, entry)
            card.cancel_wanted.connect(self.cancel_wanted)
            return card
        if entry.role is Role.USER:
            return UserMessage(self._appearance, entry)
        reply = Reply(self._appearance, entry)
        reply.chosen.connect(self.chosen)
        if entry is not self._open_question:
            reply.withdraw_choices()
        return reply

    def _show_ends(self) -> None:
        self.welcome.setVisible(not self._entries)
        self.older_button.setVisible(self._first > 0 or self._has_stored_more)
        self.newer_button.setVisible(self._end < len(self._entries))

    def _hold_still(self, row: QWidget) -> None:
        self._is_following = False
        self._anchor = (row, row.y() - self.verticalScrollBar().value())
        row.installEventFilter(self)

    def _hold_position(self) -> None:
        bar = self.verticalScrollBar()
        if self._anchor is not None:
            row, height_in_view = self._anchor
            bar.setValue(row.y() - height_in_view)
        elif self._is_following and self.rows:
            bar.setValue(bar.maximum())

    def _note_scrolling(self) -> None:
        bar = self.verticalScrollBar()
        self._anchor = None
        self._is_following = bar.maximum() - bar.sliderPosition() < _NEAR_END

    def _translate(self) -> None:
        self.setAccessibleName(self._appearance.text("chat.transcript"))
