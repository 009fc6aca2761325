"""An arm duty's standing approval: the offer of one, or the one that it has."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from app.ui.controls import STRETCH, Button, Glyph, Label, column, framed, row
from app.ui.duties.board import Board, Offer
from app.ui.duties.parts import Line, Problem, WordedChoice
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone

_KEY = "duties.approval"
_DAYS = ("1", "7", "30", "90")
_USUAL_DAYS = "7"


class ApprovalBox(QFrame):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.setObjectName("well")
        self.offer: Offer | None = None
        self._shield = Glyph(appearance, "shield", size=16)
        self.granted = Line("smallPrint")
        self.scope = Line("smallPrint")
        self.purpose = Label(appearance, f"{_KEY}.purpose", "hint", wrap=True)
        self.expiry = WordedChoice(appearance, f"{_KEY}.expiry", f"{_KEY}.days_{{}}", _DAYS)
        self.expiry.set_value(_USUAL_DAYS)
        self.grant_button = Button(appearance, f"{_KEY}.grant", "compact")
        self.revoke_button = Button(appearance, f"{_KEY}.revoke", "compact")
        self._granting = framed(row(self.expiry, self.grant_button, spacing=6))

        heading = row(self._shield, Label(appearance, f"{_KEY}.title", "caption"), STRETCH, spacing=6)
        parts = (heading, self.granted, self.scope, self.purpose, self._granting)
        layout = column(*parts, spacing=6, margins=(10, 8, 10, 10))
        layout.addWidget(self.revoke_button, alignment=Qt.AlignmentFlag.AlignRight)
        self.setLayout(layout)
        self.hide()

    def connect_to(self, board: Board, problem: Problem) -> None:
        def grant() -> None:
            if self.offer is not None:
                with problem.catching():
                    board.approve(self.offer, int(self.expiry.value))

        def revoke() -> None:
            if self.offer is not None:
                with problem.catching():
                    board.duties.revoke(self.offer.duty.id)

        self.grant_button.clicked.connect(grant)
        self.revoke_button.clicked.connect(revoke)

    def show_offer(self, offer: Offer | None) -> None:
        self.offer = offer
        self.setVisible(offer is not None)
        if offer is None:
            return
        leaving = (self.expiry, self.grant_button) if offer.is_granted else (self.revoke_button,)
        had_focus = any(control.hasFocus() for control in leaving)
        self._shield.set_icon("shield", Tone.SUCCESS if offer.is_granted else Tone.MUTED)
        self.granted.show_text(offer.approval, Tone.SUCCESS if offer.is_granted else Tone.MUTED)
        self.scope.show_text("" if offer.is_granted else offer.scope)
        self.purpose.set_key(f"{_KEY}.purpose_asking" if offer.is_needed_in_simulation else f"{_KEY}.purpose")
        self.purpose.setVisible(not offer.is_granted)
        self._granting.setVisible(not offer.is_granted)
        self.revoke_button.setVisible(offer.is_granted)
        if had_focus:  # one button may have taken the other's place
            (self.revoke_button if offer.is_granted else self.grant_button).setFocus()
