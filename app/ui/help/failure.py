"""Tells of an error that nobody expected. There is one such dialog, however many errors come."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from app.storage import paths
from app.ui.controls import STRETCH, Button, Glyph, Label, PlainLabel, column, framed, row, shortened
from app.ui.dialogs.stray_input import StrayInputGuard
from app.ui.dialogs.typing_relay import TypingRelay
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone

_WIDTH = 540  # px
_LONGEST_CAUSE = 300  # characters; the log has the whole text


class FailureDialog(QDialog):
    """Not modal, so Stop stays within reach, and what is typed into it goes on to the message field."""

    def __init__(self, appearance: Appearance, parent: QWidget, field: QWidget) -> None:
        super().__init__(parent)
        self._appearance = appearance
        self._count = 0  # since it opened
        self.cause = PlainLabel(wrap=True)
        self.cause.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.more = Label(appearance, "failure.title", "hint", wrap=True)
        self.report_button = Button(appearance, "failure.report", icon="pulse")
        self.close_button = Button(appearance, "settings.close", "safe")
        for button in (self.report_button, self.close_button):
            button.clicked.connect(self.reject)

        heading = row(
            Glyph(appearance, "warning", Tone.DANGER, 28),
            Label(appearance, "failure.title", "heading", wrap=True),
        )
        parts = (
            heading,
            Label(appearance, "failure.what", wrap=True),
            framed(column(self.cause, margins=(12, 8, 12, 8)), "fault"),
            self.more,
            STRETCH,
            row(self.report_button, STRETCH, self.close_button),
        )
        self.setLayout(column(*parts, spacing=12, margins=(22, 18, 22, 18)))
        self.relay = TypingRelay(self, field)
        self._guard = StrayInputGuard(self, self.report_button)  # made last, so it sees events first

    def tell(self, error: BaseException) -> None:
        """While it is open it keeps the first error, which is the likeliest cause of the others."""
        self._count = self._count + 1 if self.isVisible() else 1
        key = "failure.logged" if self._count == 1 else "failure.counted"
        self.more.set_key(key, count=self._count, log=paths.log_path())
        if self.isVisible():
            return
        self.cause.setText(shortened(" ".join(f"{type(error).__name__}: {error}".split()), _LONGEST_CAUSE))
        self.setWindowTitle(self._appearance.text("failure.title"))
        is_user_elsewhere = QApplication.activeWindow() is None
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating, is_user_elsewhere)
        self._guard.set_up(is_user_elsewhere)
        self.ensurePolished()
        self.resize(_WIDTH, self.heightForWidth(_WIDTH))
        self.close_button.setFocus()
        self.show()
