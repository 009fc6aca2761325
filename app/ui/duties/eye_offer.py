"""For a rule whose eye is off: what turning it on means, and a button that does."""

from __future__ import annotations

from PySide6.QtWidgets import QFrame

from app.core.duty_views import DutyView
from app.ui.controls import Button, Label, column
from app.ui.duties.board import Board
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from scheduler.triggers import Eye


class EyeOffer(QFrame):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.setObjectName("well")
        self._eye = Eye.SCREEN
        self._privacy = Label(appearance, "watching.screen_privacy", "hint", wrap=True)
        self.button = Button(appearance, "watching.screen", "compact", icon="eye", tone=Tone.ACCENT)
        self.setLayout(column(self._privacy, self.button, spacing=6, margins=(10, 8, 10, 10)))
        self.hide()

    def connect_to(self, board: Board) -> None:
        self._board = board
        self.button.clicked.connect(lambda: board.turn_on(self._eye))

    def show_for(self, view: DutyView | None) -> None:
        eye = None if view is None else self._board.closed_eye(view.duty)
        self.setVisible(eye is not None)
        if eye is not None:
            self._eye = eye
            self._privacy.set_key(f"watching.{eye}_privacy")
            self.button.set_key(f"watching.{eye}")
