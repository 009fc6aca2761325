"""Joins the checklist's panel to the Companion's checklist."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject

from app.core.companion import Companion
from app.core.events import Event
from app.storage.database import StorageError
from app.ui.checklist.describer import Describer
from app.ui.checklist.files import FileWiring
from app.ui.checklist.panel import ALL, Strip
from app.ui.controls import PhraseLabel, shortened
from app.ui.look.appearance import Appearance
from app.ui.preferences import Preferences
from app.ui.side.wiring import Start
from app.ui.window import MainWindow
from robot.phrase import Phrase
from scheduler.checklist.book import ChecklistChanged
from scheduler.checklist.entry import read_due, read_entry
from scheduler.checklist.item import Item, ItemStatus, Priority, mentioning
from scheduler.language.orders import AddItem
from scheduler.triggers import DutyError

_LONGEST_QUOTE = 60  # characters


class ChecklistWiring(QObject):
    """`start` runs a coroutine in the background, until the session ends."""

    def __init__(
        self,
        window: MainWindow,
        companion: Companion,
        appearance: Appearance,
        preferences: Preferences,
        start: Start,
    ) -> None:
        super().__init__()
        self._panel, self._start = window.side.checklist, start
        self._companion, self._checklist = companion, companion.checklist
        self._describer = Describer(companion, appearance)
        self._files = FileWiring(window, self._checklist, appearance, self._describer.now, start)
        self._deleted: list[Sequence[Item]] = []  # what Undo brings back, the latest last
        self._lingering: set[str] = set()  # ids; a ticked item stays in view, so that a slip can be put right
        self._keeps_words = False  # of the item that is being typed
        self._damage_told = 0
        self._panel.view.rows.describe = self._describer.describe
        self._connect()
        self._connect_commands()
        companion.subscribe(self._on_event)
        self._show_afresh()

    def _connect(self) -> None:
        panel = self._panel
        panel.appeared.connect(self._companion.duties.refresh)  # another process may have written
        panel.appeared.connect(self._show_afresh)
        panel.disappeared.connect(self._describer.rest)
        panel.search.textChanged.connect(self._filter)
        panel.status.chosen.connect(self._filter)
        panel.field.textChanged.connect(self._preview_entry)
        panel.field.returnPressed.connect(self._add)
        panel.add_button.clicked.connect(self._add)
        panel.due_chip.close_button.clicked.connect(self._keep_words)
        panel.view.box_clicked.connect(self._toggle)
        panel.view.dropped.connect(self._move_before)
        panel.undo_button.clicked.connect(lambda: self._start(self._undo()))
        panel.editor.due.textChanged.connect(self._preview_due)
        panel.editor.save_wanted.connect(self._save_edits)
        panel.editor.cancelled.connect(lambda: panel.show_editor(False))
        self._describer.outdated.connect(self._repaint)

    def _connect_commands(self) -> None:
        view = self._panel.view
        slots = {
            "run": self._run_current,
            "tick": self._toggle,
            "reopen": self._toggle,
            "edit": self._edit,
            "dismiss": lambda: self._mark(ItemStatus.DISMISSED),
            "move_up": lambda: self._move_before(view.currentIndex().row() - 1),
            "move_down": lambda: self._move_before(view.currentIndex().row() + 2),
            "delete": lambda: self._delete([view.current] if view.current else []),
            "clear": self._delete_finished,
        }
        for name, slot in slots.items():
            self._panel.commands[name].triggered.connect(slot)

    def _on_event(self, event: Event) -> None:
        if isinstance(event, ChecklistChanged):
            self._show()

    def _show(self) -> None:
        panel = self._panel
        if not panel.isVisible():
            return
        items, status = self._checklist.items(), panel.status.value
        counts: dict[str, int] = {ALL: len(items)}
        counts.update(Counter(item.status for item in items))
        chosen = (item for item in items if status in (ALL, item.status) or item.id in self._lingering)
        shown = mentioning(chosen, panel.search.text())
        self._lingering = {item.id for item in shown}
        panel.show_items(shown, counts)
        if (damaged := len(self._checklist.damaged)) != self._damage_told:
            self._damage_told = damaged
            panel.damage.show_phrase(Phrase("ui.checklist.damaged", count=damaged) if damaged else None)

    def _show_afresh(self) -> None:
        self._lingering.clear()
        self._show()

    def _filter(self) -> None:
        self._show_afresh()
        self._panel.view.scrollToTop()

    def _repaint(self) -> None:
        self._panel.view.viewport().update()
        self._panel.update_actions()

    @contextmanager
    def _reporting(self, place: Strip | PhraseLabel) -> Iterator[None]:
        """What follows a failed change inside the block is skipped, so nothing typed is cleared."""
        try:
            yield
        except DutyError as error:
            place.show_phrase(Phrase(error.key, **error.values))
        except StorageError as error:
            place.show_phrase(Phrase("ui.checklist.not_saved", cause=error))
        else:
            place.show_phrase(None)

    def _entry(self) -> AddItem:
        text = self._panel.field.text()
        return AddItem(text) if self._keeps_words or not text else read_entry(text, self._describer.now())

    def _preview_entry(self) -> None:
        self._keeps_words = self._keeps_words and bool(self._panel.field.text())
        due = self._entry().due
        reading = Phrase("ui.checklist.due_as_typed", when=self._describer.when(due)) if due else None
        self._panel.due_chip.show_phrase(reading)

    def _keep_words(self) -> None:
        self._keeps_words = True

    def _add(self) -> None:
        panel, entry = self._panel, self._entry()
        if not entry.content.strip():
            panel.field.setFocus()
            return
        item = Item(entry.content, self._describer.now(), priority=entry.priority, due=entry.due)
        with self._reporting(panel.problem):
            self._checklist.add(item)
            panel.field.clear()
            self._reveal(item)

    def _reveal(self, item: Item) -> None:
        """The filter gives way if it would hide the item."""
        panel = self._panel
        if item.id not in self._lingering:
            if panel.status.value != ALL:
                panel.status.set_value(item.status.value)
            panel.search.clear()
            self._show_afresh()
        panel.view.reveal(item.id)

    def _toggle(self) -> None:
        if (item := self._panel.view.current) is not None:
            self._mark(ItemStatus.DONE if item.status is ItemStatus.PENDING else ItemStatus.PENDING)

    def _mark(self, status: ItemStatus) -> None:
        if (item := self._panel.view.current) is not None:
            with self._reporting(self._panel.problem):
                self._checklist.change(item.id, status=status)

    def _move_before(self, place: int) -> None:
        view = self._panel.view
        if (item := view.current) is None or place - view.currentIndex().row() in (0, 1):
            return
        with self._reporting(self._panel.problem):
            self._checklist.move(item.id, view.items[place].id if place < len(view.items) else None)
            view.reveal(item.id)

    def _run_current(self) -> None:
        async def run(item_id: str) -> None:
            try:
                with self._reporting(self._panel.problem):
                    await self._companion.run_item(item_id)
            finally:
                self._describer.running.discard(item_id)
                self._repaint()

        if (item := self._panel.view.current) is not None:
            self._describer.running.add(item.id)
            self._repaint()
            self._start(run(item.id))

    def _delete_finished(self) -> None:
        self._delete([item for item in self._checklist.items() if item.status is not ItemStatus.PENDING])

    def _delete(self, items: Sequence[Item]) -> None:
        if not items:
            return
        with self._reporting(self._panel.problem):
            self._checklist.delete(*(item.id for item in items))
            self._deleted.append(items)
            self._offer_undo()

    def _offer_undo(self) -> None:
        match self._deleted[-1] if self._deleted else None:
            case None:
                news = None
            case [item]:
                news = Phrase("ui.checklist.deleted", content=shortened(item.content, _LONGEST_QUOTE))
            case items:
                news = Phrase("ui.checklist.deleted_many", count=len(items))
        self._panel.show_news(news, can_undo=True)

    async def _undo(self) -> None:
        if not self._deleted:
            return
        items = self._deleted[-1]
        with self._reporting(self._panel.problem):
            restored = await self._checklist.restore(items)
            self._deleted = [each for each in self._deleted if each is not items]
            self._panel.view.reveal(restored[0].id)
            self._offer_undo()

    def _edit(self) -> None:
        if (item := self._panel.view.current) is None:
            return
        due = f"{item.due.astimezone(self._describer.now().tzinfo):%Y-%m-%d %H:%M}" if item.due else ""
        author, added = Phrase(f"ui.checklist.by.{item.author}"), self._describer.when(item.created_at)
        self._panel.editor.open(item, due, Phrase("ui.checklist.editor.origin", by=author, when=added))
        self._panel.show_editor(True)

    def _preview_due(self, text: str) -> None:
        try:
            due = read_due(text, self._describer.now())
        except DutyError:
            due = None  # it may be half typed
        self._panel.editor.due_reading.show_phrase(self._describer.when(due) if due else None)

    def _save_edits(self) -> None:
        editor = self._panel.editor
        if editor.item is None:
            return
        with self._reporting(editor.problem):
            values: dict[str, Any] = editor.edits()
            if "due" in values:
                values["due"] = read_due(values["due"], self._describer.now())
            if "priority" in values:
                values["priority"] = Priority(values["priority"])
            if values:  # an item that was deleted meanwhile comes back, rather than lose what was typed
                self._checklist.save(replace(self._checklist.get(editor.item.id) or editor.item, **values))
            self._panel.show_editor(False)
