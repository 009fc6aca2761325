"""Steers all the tasks under way. It stays in view when their cards have scrolled away."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from app.core.events import Progress, TaskCard
from app.ui.chat.task_card import LIVE
from app.ui.controls import STRETCH, Button, Label, row
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone


class TaskBar(QFrame):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.setObjectName("well")
        self._live: dict[int, Progress] = {}
        self.count = Label(appearance, "tasks.one", "hint")
        self.count.setMinimumWidth(1)
        self.pause_button = Button(appearance, "tasks.pause", "quiet", icon="pause")
        self.resume_button = Button(appearance, "tasks.resume", "quiet", icon="play", tone=Tone.ACCENT)
        self.cancel_all_button = Button(appearance, "tasks.cancel_all", "quiet", icon="close")
        # Cancel all comes and goes, so it must never take the place where Pause or Resume just was.
        buttons = (self.cancel_all_button, self.resume_button, self.pause_button)
        self.setLayout(row(self.count, STRETCH, *buttons, spacing=0, margins=(12, 3, 3, 3)))

    def show_card(self, card: TaskCard) -> None:
        if card.progress in LIVE:
            self._live[card.id] = card.progress
        else:
            self._live.pop(card.id, None)
        count, paused = len(self._live), list(self._live.values()).count(Progress.PAUSED)
        had_focus = self.pause_button.hasFocus() or self.resume_button.hasFocus()
        self.count.set_key("tasks.one" if count == 1 else "tasks.several", count=count)
        self.pause_button.setVisible(paused < count)
        self.resume_button.setVisible(paused > 0)
        self.cancel_all_button.setVisible(count > 1)
        self.setVisible(count > 0)
        if had_focus and paused in (0, count):  # one button has taken the other's place
            (self.resume_button if paused else self.pause_button).setFocus(Qt.FocusReason.TabFocusReason)
