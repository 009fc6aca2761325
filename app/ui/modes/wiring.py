"""Joins the window modes and the desktop's tray, shortcuts and notifications to the Companion."""

from __future__ import annotations

from PySide6.QtCore import QObject, Signal

from app.core.companion import Companion
from app.core.events import ActivityChanged, Event
from app.ui.look.appearance import Appearance
from app.ui.modes.herald import Herald
from app.ui.modes.input_watch import InputWatch
from app.ui.modes.switcher import Switcher
from app.ui.preferences import Preferences
from app.ui.side.wiring import Start
from app.ui.system.links import SystemLinks
from app.ui.window import MainWindow
from scheduler.conditions import WindowMode


class ModesWiring(QObject):
    stopped = Signal()  # by the ball, the tray or the system-wide shortcut

    def __init__(
        self,
        window: MainWindow,
        companion: Companion,
        appearance: Appearance,
        preferences: Preferences,
        start: Start,
    ) -> None:
        super().__init__(window)
        self._companion, self._preferences = companion, preferences
        self.switcher = switcher = Switcher(appearance, window)
        self.links = links = SystemLinks(appearance, preferences, self)
        self.herald = Herald(appearance, window, switcher, links.notify)
        self._input = InputWatch(self)

        ball = switcher.floating.ball
        ball.stop_button.pressed.connect(self._stop)  # not `clicked`, which waits for the release
        ball.reset_button.clicked.connect(lambda: start(companion.reset()))
        ball.watch_button.clicked.connect(
            lambda: preferences.change("quiet", pause_watching=not preferences.settings.quiet.pause_watching)
        )
        switcher.menu.quiet_action.triggered.connect(
            lambda is_quiet: preferences.change("quiet", do_not_disturb=is_quiet)
        )
        switcher.mode_changed.connect(self._tell_mode)
        preferences.changed.connect(self._show_settings)
        self._show_settings()

        links.stop_wanted.connect(self._stop)
        links.summon_wanted.connect(switcher.summon)
        links.mode_wanted.connect(switcher.set_mode)
        links.quit_wanted.connect(window.quit_wanted)
        links.problem.connect(window.notices.tell)
        links.show_mode(switcher.mode)
        companion.duties.set_idle_source(links.idle_seconds)
        self._input.seen.connect(companion.duties.note_activity)
        self.show_event(companion.duties.watching)

    def show_event(self, event: Event) -> None:
        self.herald.show_event(event)
        if isinstance(event, ActivityChanged):
            self.links.show_activity(event.activity, is_limp=event.is_limp)

    def show_closing(self) -> None:
        self.herald.show_signs(is_closing=True)
        self.switcher.show_closing()

    def shut_down(self) -> None:
        self._input.blockSignals(True)
        self.links.close()
        self.herald.bubble.clear()
        self.switcher.shut_down()

    def _stop(self) -> None:
        had_unread = self.switcher.floating.ball.signs.has_unread
        self._companion.stop()
        self.stopped.emit()
        self.herald.show_signs(has_unread=had_unread)  # "nothing to stop" is an answer, not news

    def _tell_mode(self, mode: WindowMode) -> None:
        self._companion.duties.set_window_mode(mode)
        self.links.show_mode(mode)

    def _show_settings(self) -> None:
        quiet = self._preferences.settings.quiet
        self.switcher.menu.quiet_action.setChecked(quiet.do_not_disturb)
        self.herald.show_signs(is_quiet=quiet.do_not_disturb, is_watching_paused=quiet.pause_watching)
