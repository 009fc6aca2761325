"""Asks before the motors are switched on or off. It is not modal, so Stop stays within reach."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence

from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QDialog, QWidget

from app.core.clock import Clock
from app.ui.arm.parts import Callout
from app.ui.controls import Button, Glyph, Label, column, row
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from app.ui.window import bring_forward
from robot.phrase import Phrase

_WIDTH = 440  # px


class Prompt(QDialog):
    """One question. `key` names a table with its heading, its text and the words of each button."""

    def __init__(
        self,
        appearance: Appearance,
        parent: QWidget,
        key: str,
        choices: Sequence[str] = (),
        reason: Phrase | None = None,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Deskhand")
        self._key = key
        self._answer: asyncio.Future[str | None] = asyncio.get_running_loop().create_future()
        self.heading = Label(appearance, f"{key}.heading", "heading", wrap=True)
        self.text = Label(appearance, f"{key}.text", wrap=True)
        self.reason = Callout(appearance, "reason")
        self.reason.show_phrase(reason)
        self.choices = {choice: Button(appearance, f"{key}.{choice}") for choice in choices}
        for choice, button in self.choices.items():
            button.clicked.connect(lambda _=False, choice=choice: self._choose(choice))
        self.decline_button = Button(appearance, f"{key}.decline", "safe")
        self.decline_button.clicked.connect(self.reject)
        heading = row(Glyph(appearance, "warning", Tone.WARNING, 28), self.heading, spacing=10)
        buttons = column(*self.choices.values(), self.decline_button)
        self.setLayout(column(heading, self.reason, self.text, buttons, spacing=14, margins=(22, 18, 22, 18)))
        self.setAccessibleDescription(f"{self.reason.label.text()} {self.text.text()}".strip())

    async def ask(self) -> str | None:
        """The choice, or None if it was declined in any way."""
        self.ensurePolished()
        self.setFixedSize(_WIDTH, self.heightForWidth(_WIDTH))
        bring_forward(self)
        self.decline_button.setFocus()  # a stray Enter must not move the arm, or drop it
        return await self._answer

    async def count_down(self, seconds: int, clock: Clock) -> bool:
        """Whether it reached zero without being declined."""

        async def count() -> None:
            for left in range(seconds, 0, -1):
                self.heading.set_key(f"{self._key}.left", seconds=left)
                QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, self.heading.text()))
                await clock.sleep(1)
            self._choose("elapsed")

        counting = asyncio.create_task(count())
        try:
            return await self.ask() is not None
        finally:
            counting.cancel()

    def reject(self) -> None:
        self._choose(None)

    def _choose(self, choice: str | None) -> None:
        if not self._answer.done():
            self._answer.set_result(choice)
