"""Asks before the motors are switched on or off. It is not modal, so Stop stays within reach."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence

from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QDialog, QWidget

from app.core.clock import Clock
from app.ui.controls import Button, Glyph, Label, PhraseLabel, column, discard, framed, row
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from app.ui.window import bring_forward
from robot.phrase import Phrase

_WIDTH = 440  # px


class Prompt(QDialog):
    """A `key` names a table with a heading, a text, words for declining, and words for each choice."""

    def __init__(self, appearance: Appearance, parent: QWidget) -> None:
        super().__init__(parent)
        self._appearance = appearance
        self._answer: asyncio.Future[str | None] | None = None
        self.choices: dict[str, Button] = {}
        self.heading = Label(appearance, "side.arm", "heading", wrap=True)
        self.text = Label(appearance, "side.arm", wrap=True)
        self.reason = PhraseLabel(appearance)
        self._reason_box = framed(row(self.reason, margins=(12, 8, 12, 8)), "reason")
        self.decline_button = Button(appearance, "settings.close", "safe")
        self.decline_button.clicked.connect(self.reject)
        self._choice_list = column()
        heading = row(Glyph(appearance, "warning", Tone.WARNING, 28), self.heading, spacing=10)
        buttons = column(self._choice_list, self.decline_button)
        self.setLayout(
            column(heading, self._reason_box, self.text, buttons, spacing=14, margins=(22, 18, 22, 18))
        )
        self.setWindowTitle("Deskhand")

    async def ask(self, key: str, choices: Sequence[str], reason: Phrase | None = None) -> str | None:
        """The choice, or None if it was declined in any way."""
        self._answer = asyncio.get_running_loop().create_future()
        self._offer(key, choices)
        self.reason.show_phrase(reason)
        self._reason_box.setVisible(reason is not None)
        self._present(key)
        try:
            return await self._answer
        finally:
            self.hide()

    async def count_down(self, key: str, seconds: int, clock: Clock) -> bool:
        """Whether it reached zero without being declined."""
        self._answer = answer = asyncio.get_running_loop().create_future()
        self._offer(key, ())
        self._reason_box.hide()
        try:
            for left in range(seconds, 0, -1):
                self._present(key, seconds=left)
                second = asyncio.ensure_future(clock.sleep(1))
                answer.add_done_callback(second.cancel)
                await asyncio.wait([second])
                if answer.done():
                    return False
            return True
        finally:
            self.hide()

    def reject(self) -> None:
        self._choose(None)

    def _choose(self, choice: str | None) -> None:
        if self._answer is not None and not self._answer.done():
            self._answer.set_result(choice)

    def _offer(self, key: str, choices: Sequence[str]) -> None:
        for button in self.choices.values():
            discard(button)
        self.choices = {choice: Button(self._appearance, f"{key}.{choice}") for choice in choices}
        for choice, button in self.choices.items():
            button.clicked.connect(lambda _=False, choice=choice: self._choose(choice))
            self._choice_list.addWidget(button)
        self.decline_button.set_key(f"{key}.decline")

    def _present(self, key: str, **values: object) -> None:
        self.heading.set_key(f"{key}.heading", **values)
        self.text.set_key(f"{key}.text")
        self.setAccessibleDescription(f"{self.reason.text()} {self.text.text()}".strip())
        if self.isHidden():
            self.ensurePolished()
            self.setFixedSize(_WIDTH, self.heightForWidth(_WIDTH))
            bring_forward(self)
            self.decline_button.setFocus()  # a stray Enter must not move the arm, or drop it
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, self.heading.text()))
