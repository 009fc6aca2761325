"""The bar that names the duty that was last deleted on its page, and brings it back."""

from __future__ import annotations

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QWidget

from app.ui.controls import Button, IconButton, Label, row, shortened
from app.ui.duties.board import Board
from app.ui.duties.parts import Problem
from app.ui.look.appearance import Appearance

_LONGEST_QUOTE = 40  # characters


class UndoBar(QFrame):
    """Ctrl+Z presses its button from anywhere on the `page`."""

    changed = Signal()  # it has deleted or restored a duty

    def __init__(self, appearance: Appearance, page: QWidget) -> None:
        super().__init__()
        self.setObjectName("well")
        self._ids: list[str] = []  # the latest last
        self._deleted = Label(appearance, "duties.gone", "smallPrint", wrap=True)
        self.button = Button(appearance, "duties.undo", "quiet", icon="reset")
        self.dismiss_button = IconButton(appearance, "notice.dismiss", "close", "small")
        self.setLayout(row(self._deleted, self.button, self.dismiss_button, spacing=2, margins=(10, 3, 6, 3)))
        self.hide()
        within = Qt.ShortcutContext.WidgetWithChildrenShortcut
        QShortcut(QKeySequence("Ctrl+Z"), page, context=within).activated.connect(self.button.click)

    def connect_to(self, board: Board, problem: Problem) -> None:
        self._board, self._problem = board, problem
        self.button.clicked.connect(self._undo)
        self.dismiss_button.clicked.connect(self._forget)

    def delete(self, duty_id: str) -> None:
        """Raises as the board does."""
        self._board.delete(duty_id)
        self._ids.append(duty_id)
        self.changed.emit()

    def try_deleting(self, duty_id: str) -> None:
        with self._problem.catching():
            self.delete(duty_id)

    def refresh(self) -> None:
        deleted = self._board.deleted
        self._ids = [each for each in self._ids if each in deleted]
        self.setVisible(bool(self._ids))
        if self._ids:
            title = self._board.wording.title(deleted[self._ids[-1]])
            self._deleted.set_key("duties.deleted", title=shortened(title, _LONGEST_QUOTE))

    def _undo(self) -> None:
        self.refresh()  # a card may have brought it back just now
        if self._ids:
            with self._problem.catching():
                self._board.restore(self._ids[-1])
        self.changed.emit()

    def _forget(self) -> None:
        self._ids.clear()
        self.refresh()
