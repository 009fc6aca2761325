"""Joins the Episodes panel and the player to the recorded episodes."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

from PySide6.QtCore import QObject, QTimer

from app.core.companion import Companion
from app.core.episodes.library import Library
from app.core.events import Activity, ActivityChanged, Event
from app.storage.episodes import EpisodeStore
from app.storage.paths import episodes_folder
from app.ui.controls import shortened
from app.ui.episodes.page import EpisodesPage
from app.ui.episodes.player import EpisodePlayer
from app.ui.export.dialog import ExportDialog
from app.ui.look.appearance import Appearance
from app.ui.preferences import Preferences
from app.ui.window import MainWindow

POLL_MS = 1000  # while the panel is in view; other processes record too
_AT_WORK = (Activity.PLANNING, Activity.WAITING, Activity.MOVING)
_LONGEST_QUOTE = 60  # characters


class EpisodesWiring(QObject):
    def __init__(
        self,
        window: MainWindow,
        companion: Companion,
        appearance: Appearance,
        preferences: Preferences,
        start: Callable[[Coroutine[Any, Any, object]], asyncio.Task[Any]],
    ) -> None:
        super().__init__()
        self._window, self._companion, self._appearance = window, companion, appearance
        self._preferences, self._start = preferences, start
        self._panel = window.side.episodes
        self._store = EpisodeStore(episodes_folder())
        self.library = Library(self._store)
        self.player = EpisodePlayer(appearance, window.viewport)
        self.export_dialog = ExportDialog(appearance, self._store.root, window)
        self.page = EpisodesPage(appearance, preferences)
        self._poll = QTimer(self, interval=POLL_MS)
        window.settings_dialog.add_page("episodes.settings.title", "episodes", self.page)
        window.desk_panel.add_cover(self.player)
        self._connect()
        self._unsubscribe = companion.subscribe(self._on_event)

    async def close(self) -> None:
        self._poll.stop()
        self._unsubscribe()
        self._leave_replay()
        self.player.view.shut_down()
        await self.export_dialog.shut_down()
        await asyncio.to_thread(self._store.close)

    def _connect(self) -> None:
        panel, library, start = self._panel, self.library, self._start
        library.on_change = self._show
        self._poll.timeout.connect(self._refresh)
        self._preferences.changed.connect(self._show)
        self._appearance.language_changed.connect(self._show)
        panel.shown.connect(self._follow_visibility)
        panel.filter_changed.connect(lambda wanted: start(library.narrow(wanted)))
        panel.chosen.connect(lambda entry: start(library.choose(entry)))
        panel.more_wanted.connect(lambda: start(library.show_more()))
        panel.replay_button.clicked.connect(lambda: self._replay())
        panel.plots.tick_chosen.connect(self._seek)
        panel.star_button.clicked.connect(self._turn_star)
        panel.delete_button.clicked.connect(self._offer_deleting)
        panel.export_button.clicked.connect(lambda: start(self._export()))
        self.player.moved.connect(panel.plots.show_tick)
        self.player.leave_button.clicked.connect(self._leave_replay)
        desk_panel = self._window.desk_panel
        for button in (*desk_panel.views.buttons.values(), desk_panel.put_back_button):
            button.clicked.connect(self._leave_replay)
        desk_panel.views.chosen.connect(self._leave_replay)

    def _follow_visibility(self, is_shown: bool) -> None:
        if is_shown:
            self._refresh()
            self._poll.start()
        else:
            self._poll.stop()

    def _refresh(self) -> None:
        if not self.library.is_busy:
            self._start(self.library.refresh())

    def _show(self) -> None:
        self._panel.show_library(self.library, self._preferences.settings.episodes)
        if self.player.episode not in (None, self.library.episode):
            self._replay()

    def _on_event(self, event: Event) -> None:
        if isinstance(event, ActivityChanged) and event.activity in _AT_WORK:
            self._leave_replay()

    def _replay(self) -> None:
        """A recording must never hide what the arm is doing."""
        if (episode := self.library.episode) is None:
            self._leave_replay()
        elif self._companion.activity.activity in _AT_WORK:
            self._window.notices.tell(self._appearance.text("episodes.busy"))
        else:
            self._window.fold_desk(False)
            self._window.desk_panel.show_cover(self.player)
            self.player.play(episode)

    def _seek(self, tick: int) -> None:
        if self.player.episode is None:
            self._replay()
        if self.player.episode is not None:
            self.player.seek(tick)

    def _leave_replay(self) -> None:
        if self.player.episode is not None:
            self.player.stop()
            self._panel.plots.show_tick(None)
            self._window.desk_panel.show_cover(None)

    def _turn_star(self) -> None:
        if (entry := self.library.chosen) is not None:
            self._start(self.library.star(entry, not entry.is_starred))

    def _offer_deleting(self) -> None:
        if (entry := self.library.chosen) is None:
            return

        def delete() -> None:
            self._start(self.library.delete(entry))

        facts = {
            "sentence": shortened(entry.sentence, _LONGEST_QUOTE),
            "when": f"{entry.started_at.astimezone():%Y-%m-%d %H:%M:%S}",
        }
        self._window.notices.ask(
            self._appearance.text("episodes.delete_question", **facts), "episodes.delete", delete
        )

    async def _export(self) -> None:
        if (ids := await self.library.ids_for_export()) is not None:
            self.export_dialog.open_for(ids)
