"""Goes between the classic window and the floating one, and remembers where it was left."""

from __future__ import annotations

from typing import Annotated

from pydantic import BaseModel, Field, ValidationError
from PySide6.QtCore import QObject, QPoint, QPropertyAnimation, QTimer, Signal
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QApplication

from app.ui.chat.composer import MessageField
from app.ui.look.appearance import Appearance
from app.ui.modes import desktop
from app.ui.modes.ball import TRANSITION_MS
from app.ui.modes.floating import FloatingWindow
from app.ui.modes.menu import BallMenu
from app.ui.modes.mood import Mood
from app.ui.window import MainWindow, bring_forward
from scheduler.conditions import WindowMode

_OPEN = (WindowMode.COMPACT, WindowMode.FULL)
_WANT_READING = (Mood.NEEDS_YOU, Mood.HALTED, Mood.LIMP)
_FOCUS_GRACE_MS = 150  # on its way between two of our windows, the focus is briefly nowhere

_Coordinate = Annotated[int, Field(ge=-1_000_000, le=1_000_000)]


class _Memory(BaseModel):
    """What is remembered of the modes between runs."""

    mode: WindowMode
    x: _Coordinate
    y: _Coordinate
    is_pinned: bool
    opens_to_chat: bool


class Switcher(QObject):
    """Nothing is shown until `start`."""

    mode_changed = Signal(object)  # a WindowMode
    memory_changed = Signal()
    focus_moved = Signal()

    def __init__(self, appearance: Appearance, window: MainWindow) -> None:
        super().__init__(window)
        self.mode = WindowMode.CLASSIC
        self.floating = floating = FloatingWindow(appearance, window.chat.composer.attachment)
        self.menu = BallMenu(appearance, floating)
        self._window = window
        self._opens_to_chat = self._is_chat_lent = self._had_focus = False
        self._fade = QPropertyAnimation(window, b"windowOpacity", self)
        self._fade.setDuration(TRANSITION_MS)
        self._fade.setStartValue(0.0)
        self._fade.setEndValue(1.0)
        self._focus_lost = QTimer(self, singleShot=True, interval=_FOCUS_GRACE_MS)
        self._focus_lost.timeout.connect(self._collapse_if_left)
        self._connect()
        appearance.language_changed.connect(self._copy_placeholder)

    @property
    def field(self) -> MessageField:
        """Where a message is written in this mode. The ball keeps a draft in its hidden input."""
        has_chat = self.mode in (WindowMode.CLASSIC, WindowMode.FULL)
        return self._window.chat.composer.field if has_chat else self.floating.strip.field

    @property
    def is_chat_being_read(self) -> bool:
        chat = self._window.chat
        return chat.isVisible() and QApplication.activeWindow() is chat.window()

    def saved(self) -> str:
        return _Memory(
            mode=self.mode,
            x=self.floating.home.x(),
            y=self.floating.home.y(),
            is_pinned=self.floating.strip.pin_button.isChecked(),
            opens_to_chat=self._opens_to_chat,
        ).model_dump_json()

    def start(self, saved: str, *, as_ball: bool = False) -> None:
        """Show what was `saved`. A record that cannot be read gives the classic window."""
        try:
            memory = _Memory.model_validate_json(saved)
        except ValidationError:
            self.set_mode(WindowMode.BALL if as_ball else WindowMode.CLASSIC)
            return
        self.floating.home = QPoint(memory.x, memory.y)
        self.floating.strip.pin_button.setChecked(memory.is_pinned)
        self.set_mode(WindowMode.BALL if as_ball else memory.mode)
        self._opens_to_chat = memory.opens_to_chat

    def set_mode(self, mode: WindowMode) -> None:
        """Every mode but the ball takes the focus."""
        old_mode, old_field = self.mode, self.field
        self.mode, self._had_focus = mode, False
        if mode is WindowMode.CLASSIC:
            self._show_classic()
        elif mode is not old_mode:
            self._show_floating()
        _carry_draft(old_field, self.field)
        self.menu.modes[mode].setChecked(True)
        self._host_confirmations()
        if mode in _OPEN and mode is not old_mode:
            self._opens_to_chat = mode is WindowMode.FULL
        if mode in _OPEN:
            self._had_focus = QApplication.activeWindow() is self.floating
            bring_forward(self.floating)
        if mode is not WindowMode.BALL:
            self.field.setFocus()
        if mode is not old_mode:
            self.mode_changed.emit(mode)
            self.memory_changed.emit()

    def summon(self) -> None:
        """Bring up the input, ready for typing."""
        if self.mode is not WindowMode.BALL:
            self.set_mode(self.mode)
        elif self._opens_to_chat or self.floating.ball.signs.mood in _WANT_READING:
            self.open_chat()
        else:
            self.set_mode(WindowMode.COMPACT)

    def open_chat(self) -> None:
        """For something that wants reading. It does not change what a click on the ball opens."""
        opens_to_chat = self._opens_to_chat
        self.set_mode(WindowMode.CLASSIC if self.mode is WindowMode.CLASSIC else WindowMode.FULL)
        self._opens_to_chat = opens_to_chat

    def show_closing(self) -> None:
        for part in (self.floating.strip, self.floating.body, self.floating.ball.reset_button):
            part.setEnabled(False)

    def shut_down(self) -> None:
        self._focus_lost.stop()
        self.floating.put_away()
        self._return_chat()

    def _connect(self) -> None:
        window, floating, menu = self._window, self.floating, self.menu
        window.header.shrink_button.clicked.connect(lambda: self.set_mode(WindowMode.BALL))
        window.needed.connect(lambda: self.set_mode(WindowMode.CLASSIC))
        window.chat.said.connect(lambda: self.field.setFocus())  # the chat has taken it, even if hidden
        window.destroyed.connect(floating.deleteLater)
        window.confirmation_dialog.relay.began.connect(self.summon)
        floating.mode_wanted.connect(self.set_mode)
        floating.quit_wanted.connect(window.quit_wanted)
        floating.ball.clicked.connect(self._toggle)
        floating.placed.connect(self._host_confirmations)
        floating.rehomed.connect(self.memory_changed)
        floating.strip.pin_button.clicked.connect(self.memory_changed)
        floating.strip.field.submitted.connect(window.chat.composer.submit)
        attachment = window.chat.composer.attachment
        attachment.changed.connect(self._copy_placeholder)
        attachment.dropped.connect(self.summon)
        attachment.chooser.fileSelected.connect(self.summon)
        menu.mode_wanted.connect(self.set_mode)
        menu.checklist_action.triggered.connect(lambda: window.open_side("checklist"))
        menu.arm_action.triggered.connect(lambda: window.open_side("arm"))
        floating.strip.arm_banner.clicked.connect(menu.arm_action.trigger)
        menu.watching_action.triggered.connect(lambda: window.open_side("watching"))
        menu.settings_action.triggered.connect(lambda: bring_forward(window.settings_dialog))
        menu.quit_action.triggered.connect(window.quit_wanted)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusWindowChanged.connect(self._follow_focus)

    def _toggle(self) -> None:
        if self.mode is WindowMode.BALL:
            self.summon()
        else:
            self.set_mode(WindowMode.BALL)

    def _show_classic(self) -> None:
        was_floating = self.floating.isVisible()
        self.floating.put_away()
        self._return_chat()
        if was_floating and desktop.can_place_windows():  # Wayland has no opacity either
            self._fade.start()
        bring_forward(self._window)

    def _show_floating(self) -> None:
        self._window.put_away()
        if self.mode is WindowMode.FULL and not self._is_chat_lent:
            self._is_chat_lent = True
            self._window.lend_chat(self.floating.seats)
        self._copy_placeholder()
        self.floating.show_mode(self.mode)

    def _copy_placeholder(self) -> None:
        """It says when requests are only previewed, or about a picture."""
        self.floating.strip.field.setPlaceholderText(self._window.chat.composer.field.placeholderText())

    def _return_chat(self) -> None:
        if self._is_chat_lent:
            self._is_chat_lent = False
            self._window.take_chat_back()

    def _host_confirmations(self) -> None:
        dialog = self._window.confirmation_dialog
        dialog.is_user_elsewhere = QApplication.activeWindow() is None
        is_floating = self.mode is not WindowMode.CLASSIC
        # The room of the largest mode, which also leaves room for a bubble.
        dialog.attend(self.field, self.floating.placement_for(WindowMode.FULL) if is_floating else None)

    def _follow_focus(self) -> None:
        active = QApplication.activeWindow()
        self._window.confirmation_dialog.is_user_elsewhere = active is None
        if active is self.floating:
            self._had_focus = True
        elif self.mode in _OPEN and self._had_focus:
            self._focus_lost.start()
        self.focus_moved.emit()

    def _collapse_if_left(self) -> None:
        dialogs = (self._window.confirmation_dialog, self._window.chat.composer.attachment.chooser)
        is_ours = QApplication.activeWindow() in (self.floating, *dialogs)
        is_held = self.floating.strip.pin_button.isChecked() or QApplication.activePopupWidget() is not None
        if self.mode in _OPEN and self._had_focus and not is_ours and not is_held:
            self.set_mode(WindowMode.BALL)


def _carry_draft(source: MessageField, target: MessageField) -> None:
    if source is not target:
        target.setPlainText(source.toPlainText())
        target.moveCursor(QTextCursor.MoveOperation.End)
        source.clear()
