"""The checklist's tab: a field to add with, a filter, the list, and what can be done to an item."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QHideEvent,
    QKeySequence,
    QShortcut,
    QShowEvent,
)
from PySide6.QtWidgets import QFileDialog, QFrame, QMenu, QStackedLayout, QWidget

from app.ui.checklist.editor import ItemEditor
from app.ui.checklist.view import ItemView
from app.ui.controls import (
    STRETCH,
    Action,
    Button,
    Glyph,
    IconButton,
    Label,
    PhraseLabel,
    attach_menu,
    column,
    framed,
    row,
)
from app.ui.dialogs.chooser import Chooser
from app.ui.fields import Choice, TextField
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from robot.phrase import Phrase
from scheduler.checklist.item import Item, ItemStatus

ALL = "all"  # in place of a status
_CLEAR_ROOM = 18  # px

# What can be done to the current item: its name, which is also the key of its words, its icon and its keys.
_ITEM_ACTIONS = {
    "run": ("play", ("Ctrl+Return", "Ctrl+Enter")),
    "tick": ("check", ("Space",)),
    "reopen": ("reset", ("Space",)),
    "edit": ("item-edit", ("Return", "Enter", "F2")),
    "dismiss": ("item-dismissed", ("-",)),
    "move_up": ("item-up", ("Alt+Up",)),
    "move_down": ("item-down", ("Alt+Down",)),
    "delete": ("trash", ("Del", "Backspace")),
}
_BAR = ("edit", "dismiss", "move_up", "move_down", "delete")
_LIST_ACTIONS = {"import": "folder", "export_json": "save", "export_markdown": "save", "clear": "trash"}


class Strip(QFrame):
    """A line of words that can be closed. It is hidden while it has none."""

    def __init__(
        self, appearance: Appearance, styles: tuple[str, str], close_key: str, *extras: QWidget
    ) -> None:
        super().__init__()
        self.setObjectName(styles[0])
        self.label = PhraseLabel(appearance, styles[1])
        self.close_button = IconButton(appearance, close_key, "close", "small")
        self.close_button.clicked.connect(self.hide)
        self.setLayout(row(self.label, *extras, self.close_button, spacing=2, margins=(10, 4, 4, 4)))
        self.hide()

    def show_phrase(self, phrase: Phrase | None) -> None:
        before = self.label.text()
        self.label.show_phrase(phrase)
        self.setVisible(phrase is not None)
        if phrase is not None and self.label.text() != before:
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, self.label.text()))


class ChecklistPanel(QWidget):
    appeared = Signal()
    disappeared = Signal()

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._appearance = appearance
        self._counts: Mapping[str, int] = {}
        self.field = TextField(appearance, "checklist.new", "checklist.new_hint")
        self.add_button = IconButton(appearance, "checklist.add", "plus", "send", tone=Tone.ON_ACCENT)
        self.due_chip = Strip(appearance, ("chip", "chipText"), "checklist.keep_words")
        self.problem = Strip(appearance, ("fault", "itemProblem"), "checklist.close")
        self.damage = Strip(appearance, ("reason", "itemNews"), "checklist.close")
        self.search = TextField(appearance, "checklist.search", "checklist.search_hint")
        self.clear_search_button = IconButton(appearance, "checklist.clear_search", "close", "small")
        self.status = Choice(appearance, "checklist.show")
        self.more_button = IconButton(appearance, "checklist.more", "more", "square")
        self.view = ItemView(appearance)
        self.undo_button = Button(appearance, "checklist.undo", "undo")
        self.news = Strip(appearance, ("well", "itemNews"), "checklist.close", self.undo_button)
        self.buttons = {
            name: IconButton(appearance, f"checklist.{name}", _ITEM_ACTIONS[name][0]) for name in _BAR
        }
        self.editor = ItemEditor(appearance)
        self.chooser = Chooser(appearance, self, QFileDialog.FileMode.ExistingFile)
        self.saver = Chooser(appearance, self, QFileDialog.FileMode.AnyFile)
        self.commands: dict[str, Action] = {}
        self._add_item_actions()
        self._add_list_actions()
        self._lay_out()
        self._translate()
        appearance.language_changed.connect(self._translate)

    def show_items(self, items: Sequence[Item], counts: Mapping[str, int]) -> None:
        """`counts` is of the whole list, by status."""
        self._counts = counts
        self._word_statuses()
        self.view.show_items(items)
        if not items:
            is_finished = self.status.value == ItemStatus.PENDING and not counts.get(ItemStatus.PENDING)
            state = "none" if not counts[ALL] else "finished" if is_finished else "no_match"
            self.empty_title.set_key(f"checklist.empty.{state}")
            self.empty_hint.set_key(f"checklist.empty.{state}_hint")
            if self.view.hasFocus():
                self.add_button.setFocus()  # where no key does harm, and Ctrl+Z still reaches the panel
        self._empty.setVisible(not items)
        self.view.setVisible(bool(items))
        self._bar.setVisible(bool(items))
        self.commands["clear"].setEnabled(counts[ALL] > counts.get(ItemStatus.PENDING, 0))

    def show_news(self, phrase: Phrase | None, *, can_undo: bool = False) -> None:
        self.undo_button.setVisible(can_undo)
        self.news.show_phrase(phrase)

    def show_editor(self, is_shown: bool) -> None:
        self._pages.setCurrentIndex(int(is_shown))
        (self.editor.content if is_shown else self.view if self.view.items else self.field).setFocus()

    def update_actions(self) -> None:
        index, last = self.view.currentIndex(), len(self.view.items) - 1
        possible = set()
        if index.isValid():
            current = self.view.rows.row_at(index)
            is_pending = current.item.status is ItemStatus.PENDING
            possible = {"edit", "delete", *(("tick", "dismiss") if is_pending else ("reopen",))}
            possible |= {"run"} if current.run_label and not current.is_running else set()
            possible |= {"move_up"} if index.row() > 0 else set()
            possible |= {"move_down"} if index.row() < last else set()
        for name in _ITEM_ACTIONS:
            self.commands[name].setVisible(name in possible)  # which also turns its keys on or off
        for name, button in self.buttons.items():
            button.setEnabled(name in possible)

    def showEvent(self, event: QShowEvent) -> None:
        self.appeared.emit()

    def hideEvent(self, event: QHideEvent) -> None:
        self.disappeared.emit()

    def _add_item_actions(self) -> None:
        self.item_menu = QMenu(self)
        for name, (icon, keys) in _ITEM_ACTIONS.items():
            action = self.commands[name] = Action(self._appearance, f"checklist.{name}", self, icon=icon)
            action.setShortcuts([QKeySequence(each) for each in keys])
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            action.setShortcutVisibleInContextMenu(True)
            action.setAutoRepeat(name.startswith("move"))
            self.view.addAction(action)
            self.item_menu.addAction(action)
        for name, button in self.buttons.items():
            button.clicked.connect(self.commands[name].trigger)
        self.view.current_changed.connect(self.update_actions)
        self.view.opened.connect(self.commands["edit"].trigger)
        self.view.run_clicked.connect(self.commands["run"].trigger)
        self.view.customContextMenuRequested.connect(self._show_item_menu)
        self.update_actions()

    def _add_list_actions(self) -> None:
        menu = attach_menu(self.more_button)
        for name, icon in _LIST_ACTIONS.items():
            self.commands[name] = Action(self._appearance, f"checklist.{name}", self, icon=icon)
            menu.addAction(self.commands[name])
        menu.insertSeparator(self.commands["clear"])
        within = Qt.ShortcutContext.WidgetWithChildrenShortcut
        QShortcut(QKeySequence("Ctrl+F"), self, context=within).activated.connect(self.search.setFocus)
        QShortcut(QKeySequence("Ctrl+Z"), self, context=within).activated.connect(self.undo_button.click)

    def _show_item_menu(self, point: QPoint) -> None:
        if self.view.current is not None:
            self.item_menu.popup(self.view.viewport().mapToGlobal(point))

    def _lay_out(self) -> None:
        self._add_clear_button()
        self.status.setMinimumWidth(136)
        filters = row(self.search, self.status, self.more_button, spacing=6)
        strips = (self.due_chip, filters, self.problem, self.damage)
        top = column(row(self.field, self.add_button, spacing=6), *strips, spacing=6, margins=(4, 2, 4, 0))
        *moves, delete = self.buttons.values()
        self._bar = framed(column(framed(row(), "rule"), row(*moves, STRETCH, delete, spacing=2), spacing=6))
        self._empty = self._empty_state()
        page = column(top, self.view, self._empty, self.news, self._bar, spacing=6)
        page.setStretchFactor(self.view, 1)
        page.setStretchFactor(self._empty, 1)
        self._pages = QStackedLayout()
        self._pages.addWidget(framed(page))
        self._pages.addWidget(self.editor)
        self.setLayout(column(self._pages, margins=(6, 0, 6, 0)))

    def _add_clear_button(self) -> None:
        """Qt's own has no name, and Tab does not reach it."""
        button = self.clear_search_button
        self.search.setLayout(row(STRETCH, button, margins=(0, 0, 3, 0)))
        self.search.setTextMargins(0, 0, _CLEAR_ROOM, 0)
        self.search.textChanged.connect(lambda text: button.setVisible(bool(text)))
        button.setCursor(Qt.CursorShape.ArrowCursor)
        button.clicked.connect(lambda: self.search.setFocus())
        button.clicked.connect(self.search.clear)
        button.hide()

    def _empty_state(self) -> QWidget:
        self.empty_title = Label(self._appearance, "checklist.empty.none", "strong", wrap=True)
        self.empty_hint = Label(self._appearance, "checklist.empty.none_hint", "muted", wrap=True)
        for label in (self.empty_title, self.empty_hint):
            label.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        glyph = row(STRETCH, Glyph(self._appearance, "checklist", Tone.ACCENT, 40), STRETCH)
        return framed(
            column(STRETCH, glyph, self.empty_title, self.empty_hint, STRETCH, margins=(20, 0, 20, 40))
        )

    def _word_statuses(self) -> None:
        text = self._appearance.text
        for index, status in enumerate((*ItemStatus, ALL)):
            name, count = text(f"checklist.status.{status}"), self._counts.get(status, 0)
            if index == self.status.count():
                self.status.addItem("", str(status))
            self.status.setItemText(
                index, text("checklist.counted", status=name, count=count) if count else name
            )

    def _translate(self) -> None:
        self._word_statuses()
        self.view.setAccessibleName(self._appearance.text("checklist.items"))
        self.view.viewport().update()
        self.chooser.setWindowTitle(self._appearance.text("checklist.import_title"))
        self.saver.setWindowTitle(self._appearance.text("checklist.export_title"))
