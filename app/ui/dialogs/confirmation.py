"""Asks before a step that needs approval, and plays its rehearsal if it is a motion of the arm."""

from __future__ import annotations

import math

from PySide6.QtCore import QDeadlineTimer, QMargins, QPoint, Qt, QTimer, Signal
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QFrame,
    QPlainTextEdit,
    QProgressBar,
    QScrollArea,
    QSizePolicy,
    QWidget,
)

from app.core import consent
from app.core.events import Confirmation
from app.ui.chat.composer import MessageField
from app.ui.controls import STRETCH, Button, Glyph, Label, PlainLabel, column, framed, rounded, row
from app.ui.dialogs.stray_input import SURPRISE_MS, StrayInputGuard
from app.ui.dialogs.typing_relay import TypingRelay
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from app.ui.modes import desktop
from app.ui.modes.geometry import Placement, next_to
from app.ui.viewport import PreviewPlayer, Viewport

_TICK_MS = 100
_HEADER_HEIGHT = 64  # px
_MARGIN = 44
_FRAME = QMargins(8, 36, 8, 12)  # room for the title bar and borders, and a gap


class ConfirmationDialog(QDialog):
    """Shows open questions one at a time. The Companion denies on silence; this only counts down."""

    answered = Signal(int, bool)  # the confirmation's id, and whether it is approved

    def __init__(
        self, appearance: Appearance, parent: QWidget, viewport: Viewport, field: MessageField
    ) -> None:
        super().__init__(parent)
        self.setWindowFlag(Qt.WindowType.WindowStaysOnTopHint)  # hidden, it would expire unseen
        self.is_user_elsewhere = False  # in another program
        self._appearance, self._window, self._field = appearance, parent, field
        self._floating: Placement | None = None
        self._has_intruded = False
        self._queue: list[tuple[Confirmation, QDeadlineTimer]] = []
        self._ticker = QTimer(self, interval=_TICK_MS)
        self._ticker.timeout.connect(self._count_down)

        self.player = PreviewPlayer(appearance.language, lender=viewport)
        self.player.setMinimumSize(340, 250)
        self.caption = Label(appearance, "confirm.rehearsal", "hint", wrap=True)
        self.reasons = PlainLabel(wrap=True)
        self.steps = PlainLabel(wrap=True)
        self.things = PlainLabel(wrap=True)
        # A label would cut off a word that is too long to wrap, and the person approves the exact text.
        self.exact_text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.exact_text.setObjectName("settingNotes")
        self.exact_text.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.exact_text.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.exact_text.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.exact_text.setMinimumHeight(80)
        self.countdown = Label(appearance, "confirm.rehearsal", "hint")
        self._time_left = QProgressBar(textVisible=False)
        self._time_left.setObjectName("countdown")
        self.deny_button = Button(appearance, "confirm.deny", "safe")
        self.deny_button.setDefault(True)
        self.deny_button.clicked.connect(self.reject)
        self.approve_button = Button(appearance, "confirm.approve")
        self.approve_button.setMinimumWidth(96)
        self.approve_button.clicked.connect(lambda: self._answer(approved=True))
        self._reading_time = QTimer(self, interval=SURPRISE_MS, singleShot=True)
        self._reading_time.timeout.connect(lambda: self.approve_button.setEnabled(True))
        self._lay_out()
        self.relay = TypingRelay(self, field)
        self._guard = StrayInputGuard(self, self.approve_button)  # made last, so it sees events first

        self._refresh()
        appearance.language_changed.connect(self._refresh)
        appearance.theme_changed.connect(self._refresh)

    def attend(self, field: MessageField, floating: Placement | None) -> None:
        """Say where messages are written now, and which room to leave to the floating window, if any."""
        self._field = self.relay.field = field
        self._floating = floating

    def ask(self, confirmation: Confirmation) -> None:
        self._queue.append((confirmation, QDeadlineTimer(round(confirmation.seconds * 1000))))
        if len(self._queue) == 1:
            self._show_first()

    def withdraw(self, confirmation_id: int) -> None:
        was_shown = bool(self._queue) and self._queue[0][0].id == confirmation_id
        self._queue = [entry for entry in self._queue if entry[0].id != confirmation_id]
        if was_shown:
            self._show_first()

    def reject(self) -> None:
        """Closing the dialog in any way is a no."""
        self._answer(approved=False)

    def _lay_out(self) -> None:
        appearance = self._appearance
        heading = row(
            Glyph(appearance, "shield", Tone.WARNING, 28), Label(appearance, "confirm.heading", "heading")
        )
        why = column(
            Label(appearance, "confirm.why", "caption"), self.reasons, spacing=2, margins=(12, 8, 12, 10)
        )
        what = column(Label(appearance, "confirm.what", "caption"), self.steps, self.exact_text, spacing=2)
        what.setStretchFactor(self.exact_text, 1)
        whom = framed(column(Label(appearance, "confirm.things", "caption"), self.things, spacing=2))
        details = QScrollArea(widgetResizable=True)
        details.setFrameShape(QFrame.Shape.NoFrame)
        details.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        details.setMinimumWidth(280)
        self._account = column(framed(why, "reason"), what, whom, STRETCH, spacing=14)
        details.setWidget(framed(self._account))
        self._details, self._what = details, what
        picture = rounded(appearance, self.player)
        rehearsal = column(picture, self.caption, spacing=6)
        rehearsal.setStretchFactor(picture, 1)
        self._of_the_arm, self._whom = (framed(rehearsal), self.steps), whom
        body = row(self._of_the_arm[0], details, spacing=20)
        footer = row(self.countdown, STRETCH, self.approve_button, self.deny_button)
        layout = column(heading, body, self._time_left, footer, spacing=14, margins=(22, 18, 22, 18))
        layout.setStretchFactor(body, 1)
        self.setLayout(layout)
        self.resize(720, 430)

    def _answer(self, *, approved: bool) -> None:
        if self._queue:
            confirmation_id = self._queue[0][0].id
            self.withdraw(confirmation_id)
            self.answered.emit(confirmation_id, approved)

    def _show_first(self) -> None:
        if not self._queue:
            self._ticker.stop()
            self.player.stop()
            if self.isActiveWindow() and not self._has_intruded and self._field.isVisible():
                self._field.activateWindow()  # a window manager passes over a floating window
            self.hide()
            return
        confirmation = self._queue[0][0]
        self.reasons.setText("\n".join(confirmation.reasons))
        self.steps.setText("\n".join(f"{n}. {step}" for n, step in enumerate(confirmation.steps, start=1)))
        self.things.setText("\n".join(name[:1].upper() + name[1:] for name in confirmation.things))
        self._fit_to(confirmation)
        self.setAccessibleDescription("\n".join((*confirmation.reasons, *confirmation.steps)))
        self._time_left.setMaximum(round(confirmation.seconds * 1000))
        self._count_down()
        self._ticker.start()
        self.player.play(confirmation.preview)
        if self.isHidden():
            self._place()
        if self.isHidden() or not self.isActiveWindow():
            self._has_intruded = self._is_intruding()
            self._guard.set_up(self._has_intruded)
        takes_focus = not (self._has_intruded or self._field.is_being_written)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating, not takes_focus)
        self.show()
        if takes_focus:
            self.activateWindow()
        self.deny_button.setFocus()

    def _fit_to(self, confirmation: Confirmation) -> None:
        """A question that is not about the arm has no rehearsal, and its text takes the room."""
        is_of_the_arm = confirmation.conversation != consent.CONVERSATION
        for part in self._of_the_arm:
            part.setVisible(is_of_the_arm)
        is_rehearsed = confirmation.preview.is_rehearsed
        self.caption.set_key("confirm.rehearsal" if is_rehearsed else "policies.unrehearsed")
        self._whom.setVisible(bool(confirmation.things))
        self.exact_text.setVisible(not is_of_the_arm)
        self.exact_text.setPlainText("" if is_of_the_arm else "\n\n".join(confirmation.steps))
        self._account.setStretchFactor(self._what, int(not is_of_the_arm))
        self._account.setStretch(self._account.count() - 1, int(is_of_the_arm))
        # It may take another's place under the pointer. A click meant for that one must not approve it.
        self.approve_button.setEnabled(self.isHidden())
        self._reading_time.start()

    def _is_intruding(self) -> bool:
        """Whether the user is at something other than the conversation, as when a duty asks."""
        focused = QApplication.focusWidget()
        is_in_other_field = (
            focused is not None
            and focused is not self._field
            and focused.testAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)
        )
        return self.is_user_elsewhere or is_in_other_field

    def _place(self) -> None:
        """Over the desk or next to the ball, where it hides neither the conversation nor Stop."""
        if self._floating is not None:
            room = next_to(self.size().grownBy(_FRAME), self._floating, desktop.screens())
            self.move(room.topLeft() + QPoint(_FRAME.left(), 0))
            return
        window = self._window.geometry()
        room = self._window.screen().availableGeometry()
        x = min(max(window.right() - self.width() - _MARGIN, room.left()), room.right() - self.width())
        y = max(window.center().y() - self.height() // 2, window.top() + _HEADER_HEIGHT)
        self.move(x, min(y, room.bottom() - self.height() - _MARGIN))

    def _count_down(self) -> None:
        milliseconds = self._queue[0][1].remainingTime()
        self._time_left.setValue(min(milliseconds, self._time_left.maximum()))
        self.countdown.set_key("confirm.countdown", seconds=math.ceil(milliseconds / 1000))

    def _refresh(self) -> None:
        self.setWindowTitle(self._appearance.text("confirm.title"))
        self._details.setAccessibleName(self._appearance.text("confirm.what"))
        self.exact_text.setAccessibleName(self._appearance.text("confirm.what"))
        self._time_left.setAccessibleName(self._appearance.text("confirm.time_left"))
        self.player.set_language(self._appearance.language)
        self.player.set_dark(self._appearance.is_dark)
