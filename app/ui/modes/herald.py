"""Gets what Deskhand has to say to the user while the chat is out of sight."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, QPoint, QRect
from PySide6.QtWidgets import QApplication

from app.core import events
from app.core.events import Activity, Message, Role
from app.ui.look.appearance import Appearance
from app.ui.modes import desktop
from app.ui.modes.bubble import Bubble, plain_text
from app.ui.modes.geometry import Placement
from app.ui.modes.switcher import Switcher
from app.ui.window import CONVERSATION, MainWindow
from scheduler.conditions import WindowMode

_WITHOUT_CHAT = (WindowMode.BALL, WindowMode.COMPACT)
_CORNER_MARGIN = QPoint(16, 8)  # px


class Herald(QObject):
    """By the ball's face, a bubble, or `notify`, which says whether the system showed a notification."""

    def __init__(
        self, appearance: Appearance, window: MainWindow, switcher: Switcher, notify: Callable[[str], bool]
    ) -> None:
        super().__init__(window)
        self._window, self._switcher, self._notify = window, switcher, notify
        self._floating = floating = switcher.floating
        self._question: Message | None = None  # whose choices can still be clicked
        self.bubble = Bubble(appearance, floating, floating.placement)
        self.bubble.clicked.connect(switcher.open_chat)
        self.bubble.dismissed.connect(self.mark_read)
        self.bubble.chosen.connect(window.chat.composer.submitted)
        floating.placed.connect(self._anchor_bubble)
        switcher.mode_changed.connect(self._follow_mode)
        switcher.focus_moved.connect(self._notice_reading)
        window.notices.told.connect(self._tell_notice)

    def show_event(self, event: events.Event) -> None:
        match event:
            case events.Message(role=Role.USER) if event.conversation == CONVERSATION:
                self._question = None
                self._floating.strip.field.remember([event.text])
                self.bubble.clear()
            case events.Message() if event.conversation == CONVERSATION:
                self._tell_message(event)
            case events.Draft() if event.conversation == CONVERSATION:
                self.show_signs(is_replying=event.text is not None)
            case events.ConfirmationClosed() if self._question is not None:
                self._question = None
                self.bubble.clear()
            case events.WatchingChanged(is_watching, sees_screen=sees_screen):
                self.show_signs(is_watching=is_watching, sees_screen=sees_screen)
            case events.RealArmChanged(status):
                self.show_signs(torque=status.torque if status else None)
            case events.ActivityChanged(activity, detail):
                if self._floating.ball.signs.activity in (Activity.HALTED, Activity.LOST):
                    self.bubble.clear()  # it told of the halt
                self.show_signs(activity=activity, is_limp=event.is_limp)
                if detail and self._switcher.mode in _WITHOUT_CHAT:
                    self.bubble.say(detail)

    def show_signs(self, **changes: Any) -> None:
        """Change these fields of the ball's Signs."""
        signs = replace(self._floating.ball.signs, **changes)
        if signs != self._floating.ball.signs:
            self._floating.ball.show_signs(signs)
            self._floating.strip.state.set_key(signs.words_key)
            self._floating.strip.arm_banner.show_torque(signs.torque)

    def mark_read(self) -> None:
        self.show_signs(has_unread=False)

    def _tell_message(self, message: Message) -> None:
        mode = self._switcher.mode
        if message.choices:
            self._question = message
        if self._switcher.is_chat_being_read:
            return
        # A confirmation has a dialog to show that it waits, and only for as long as it does.
        has_dialog = bool(message.choices) and self._floating.ball.signs.activity is Activity.WAITING
        if not has_dialog and (message.is_unprompted or (message.choices and mode is WindowMode.BALL)):
            self.show_signs(has_unread=True)
        text = plain_text(message.text)
        if mode in _WITHOUT_CHAT:
            self.bubble.say(text, message.choices if mode is WindowMode.COMPACT else ())
        # Wayland keeps no window on top, so there the ball may be covered too.
        may_be_covered = mode is WindowMode.CLASSIC or not desktop.can_place_windows()
        if message.is_unprompted and may_be_covered and not self._notify(text):
            QApplication.alert(self._window)
            if not has_dialog and desktop.can_place_windows():
                self._say_in_corner(text)

    def _say_in_corner(self, text: str) -> None:
        corner = self._window.screen().availableGeometry().bottomRight() - _CORNER_MARGIN
        spot = QRect(corner, corner)
        self.bubble.follow(Placement(spot, spot), has_tail=False)
        self.bubble.say(text)

    def _tell_notice(self, text: str) -> None:
        if self._switcher.mode in _WITHOUT_CHAT:
            self.show_signs(has_unread=True)
            self.bubble.say(text)

    def _follow_mode(self) -> None:
        mode = self._switcher.mode
        if mode not in _WITHOUT_CHAT or self.bubble.choices:
            self.bubble.clear()
        if self._question is not None and mode is WindowMode.COMPACT:
            self.bubble.say(plain_text(self._question.text), self._question.choices)
        if mode not in _WITHOUT_CHAT:
            self.mark_read()

    def _notice_reading(self) -> None:
        if self._switcher.is_chat_being_read:
            self.mark_read()
            self.bubble.clear()

    def _anchor_bubble(self) -> None:
        placement = self._floating.placement
        if not desktop.can_place_windows():  # there a popup goes by where Qt believes its parent is
            placement = placement.moved(self._floating.mapToGlobal(QPoint()))
        self.bubble.follow(placement)
