"""The card in the chat that reads a duty back, and stays true to it."""

from __future__ import annotations

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from app.core.duty_views import DutyView
from app.ui.chat.messages import AVATAR, AVATAR_GAP
from app.ui.controls import STRETCH, Button, Glyph, column, framed, row
from app.ui.duties.approval import ApprovalBox
from app.ui.duties.board import Board, Refresher
from app.ui.duties.eye_offer import EyeOffer
from app.ui.duties.parts import Badge, Line, Problem, badge_of, icon_of, summary_tone
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from scheduler.duty import Duty


class DutyCardView(QWidget):
    """`duty` is as it was made; that is what the card shows once it is deleted."""

    details_wanted = Signal(str)  # the duty's id

    def __init__(self, appearance: Appearance, board: Board, duty: Duty) -> None:
        super().__init__()
        self._appearance, self._board, self._duty = appearance, board, duty
        self._glyph = Glyph(appearance, icon_of(duty), Tone.ACCENT, 20)
        self.title = Line("strong")
        self.badge = Badge()
        self.trigger, self.conditions = Line("smallPrint"), Line("hint")
        self.next_run, self.note = Line("smallPrint"), Line("smallPrint")
        self.approval = ApprovalBox(appearance)
        self.eye_offer = EyeOffer(appearance)
        self.problem = Problem(appearance)
        self.details_button = Button(appearance, "duties.details", "quiet", icon="duties")
        self.delete_button = Button(appearance, "duties.delete", "quiet", icon="trash")
        self.undo_button = Button(appearance, "duties.undo", "quiet", icon="reset")

        heading = row(self._glyph, self.title, self.badge, spacing=6)
        for part in (self._glyph, self.badge):
            heading.setAlignment(part, Qt.AlignmentFlag.AlignTop)
        facts = column(self.trigger, self.conditions, self.next_run, self.note, spacing=2)
        buttons = row(STRETCH, self.details_button, self.delete_button, self.undo_button, spacing=0)
        parts = (heading, facts, self.eye_offer, self.approval, self.problem, buttons)
        content = column(*parts, spacing=6, margins=(12, 10, 12, 6))
        self.setLayout(row(framed(content, "task"), margins=(AVATAR + AVATAR_GAP, 0, 0, 0)))

        self.details_button.clicked.connect(lambda: self.details_wanted.emit(duty.id))
        self.delete_button.clicked.connect(self._delete)
        self.undo_button.clicked.connect(self._restore)
        self.approval.connect_to(board, self.problem)
        self.eye_offer.connect_to(board)
        self._refresher = Refresher(self, self._refresh)
        board.changed.connect(self._note_change)
        board.outdated.connect(self._refresher.ask)

    def _note_change(self, ids: frozenset[str]) -> None:
        if self._duty.id in ids:
            self._refresher.ask()

    def _refresh(self) -> None:
        view, deleted = self._board.find(self._duty.id), self._board.deleted.get(self._duty.id)
        self._duty = duty = view.duty if view else deleted or self._duty
        had_focus = self.delete_button.hasFocus() or self.undo_button.hasFocus()
        wording, tone = self._board.wording, Tone.TEXT if view else Tone.MUTED
        self._glyph.set_icon(icon_of(duty), Tone.ACCENT if view else Tone.MUTED)
        self.title.show_text(wording.title(duty), tone)
        self.trigger.show_text(wording.trigger(duty.trigger), tone)
        self.conditions.show_text(wording.conditions(duty.conditions))
        self._show_standing(view)
        self.eye_offer.show_for(view)
        self.details_button.setVisible(view is not None)
        self.delete_button.setVisible(view is not None)
        self.undo_button.setVisible(view is None and deleted is not None)
        for button in (self.details_button, self.delete_button, self.undo_button):
            button.setAccessibleDescription(self.title.words)
        if had_focus:
            (self.delete_button if view else self.undo_button).setFocus()

    def _show_standing(self, view: DutyView | None) -> None:
        if view is None:
            self.badge.show_text(self._appearance.text("duties.gone"), Tone.MUTED)
            self.next_run.show_text("")
            self.note.show_text("")
            self.approval.show_offer(None)
            return
        self.badge.show_text(*badge_of(view, self._appearance))
        self.next_run.show_text(view.summary, summary_tone(view))
        self.note.show_text(view.duty.note, Tone.WARNING)
        self.approval.show_offer(self._board.offer(view))

    def _delete(self) -> None:
        with self.problem.catching():
            self._board.delete(self._duty.id)
        self._refresh()

    def _restore(self) -> None:
        with self.problem.catching():
            self._board.restore(self._duty.id)
        self._refresh()
