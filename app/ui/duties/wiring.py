"""Joins the Duties panel, and the duty cards in the chat, to the Companion."""

from __future__ import annotations

from PySide6.QtCore import QObject, Qt, Signal

from app.core.companion import Companion
from app.core.events import DutyCard, Event
from app.ui.chat.transcript import Insert
from app.ui.duties.board import Board
from app.ui.duties.card import DutyCardView
from app.ui.duties.form import Form
from app.ui.duties.pages import DetailsWiring, EditorWiring, OverviewWiring
from app.ui.look.appearance import Appearance
from app.ui.preferences import Preferences
from app.ui.side.wiring import Start
from app.ui.window import CONVERSATION, MainWindow
from scheduler.duty import Duty
from scheduler.triggers import Observed


class DutiesWiring(QObject):
    rule_editor_wanted = Signal(str)  # the id of a duty that the Watching panel edits

    def __init__(
        self,
        window: MainWindow,
        companion: Companion,
        appearance: Appearance,
        preferences: Preferences,
        start: Start,
    ) -> None:
        super().__init__()
        self.board = Board(companion, appearance, preferences)
        self._window, self._appearance, self._panel = window, appearance, window.side.duties
        self._overview = OverviewWiring(self._panel.overview, self.board, preferences)
        self._details = DetailsWiring(self._panel.details, self.board)
        self._editor = EditorWiring(self._panel.editor, self.board, appearance)
        self._connect_pages()
        companion.subscribe(self._hear)

    def open_details(self, duty_id: str) -> None:
        self._window.open_side("duties")
        if self._panel.currentWidget() is not self._panel.editor or not self._editor.is_touched:
            self._show_details(duty_id)

    def _connect_pages(self) -> None:
        overview, details = self._panel.overview, self._panel.details
        overview.list.opened.connect(self._show_details)
        overview.new_button.clicked.connect(lambda: self._show_editor(Form()))
        details.back_button.clicked.connect(self._show_overview)
        details.edit_button.clicked.connect(self._edit_shown)
        details.delete_button.clicked.connect(self._delete_shown)
        # Queued, since the page may find its duty gone in the very act of being shown.
        self._details.gone.connect(self._leave_details, Qt.ConnectionType.QueuedConnection)
        self._editor.closed.connect(self._show_details)

    def _hear(self, event: Event) -> None:
        self.board.hear(event)
        if not isinstance(event, DutyCard) or event.conversation != CONVERSATION:
            return
        if (standing := self.board.duties.standing(event.duty_id)) is not None:
            self._window.chat.add_insert(Insert(lambda: self._card(standing.duty)))

    def _card(self, duty: Duty) -> DutyCardView:
        card = DutyCardView(self._appearance, self.board, duty)
        card.details_wanted.connect(self.open_details)
        return card

    def _show_overview(self) -> None:
        self._panel.turn_to(self._panel.overview, self._panel.overview.list)

    def _show_details(self, duty_id: str) -> None:
        if self._details.open(duty_id):
            self._panel.turn_to(self._panel.details, self._panel.details.back_button)
        else:
            self._show_overview()

    def _leave_details(self) -> None:
        if self._panel.currentWidget() is self._panel.details and self._details.duty is None:
            self._show_overview()

    def _edit_shown(self) -> None:
        if (duty := self._details.duty) is not None and isinstance(duty.trigger, Observed):
            self.rule_editor_wanted.emit(duty.id)
        elif duty is not None:
            self._show_editor(duty)

    def _show_editor(self, subject: Duty | Form) -> None:
        self._editor.open(subject)
        self._panel.turn_to(self._panel.editor, self._panel.editor.action.text)
        self._panel.editor.action.text.setFocus()

    def _delete_shown(self) -> None:
        if self._details.duty is not None:
            with self._panel.details.problem.catching():
                self._panel.overview.undo.delete(self._details.duty.id)
                self._show_overview()
