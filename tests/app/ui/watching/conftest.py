"""The real side panel and chat with the real Companion, on a virtual clock and a drawn monitor."""

import asyncio
from contextlib import asynccontextmanager
from types import SimpleNamespace

import numpy as np
import pytest

from app.core.watching.viewpoints import Snapshot
from app.storage.database import Database
from app.storage.settings import Settings
from app.ui.banners import Notices
from app.ui.chat.panel import ChatPanel
from app.ui.controls import column, framed, row
from app.ui.duties.wiring import DutiesWiring
from app.ui.preferences import Preferences
from app.ui.side.panel import SidePanel
from app.ui.watching.wiring import WatchingWiring
from tests.app.core.duties.household import Household
from tests.app.core.watching.monitor import drawn
from tests.app.ui.helpers import activate


class Monitor:
    """Of which a region is watched. Its text can be seen only while the window does not cover it."""

    CORNER = (1000, 500)

    def __init__(self, window):
        self.window, self.lines, self.looks = window, (), 0

    async def look(self):
        self.looks += 1
        return Snapshot(np.array(drawn(*(() if self.window.isVisible() else self.lines))), (), self.CORNER)


@pytest.fixture
def open_scene(qtbot, appearance, tmp_path, monkeypatch):
    monkeypatch.setattr("app.ui.watching.own_windows._UNCOVERING", 0.05)
    monkeypatch.setattr("app.ui.watching.viewfinder._BETWEEN_PICTURES", 0.05)
    monkeypatch.setattr("app.ui.watching.page._POLL_MS", 50)

    @asynccontextmanager
    async def open_scene(*, has_real_screen=False, **settings):
        database, tasks = Database.in_memory(), []
        home = Household(database=database, **settings)
        preferences = Preferences(tmp_path / "settings.toml", Settings.model_validate(settings))
        preferences.changed.connect(lambda: home.companion.configure(preferences.settings))
        side, chat, notices = SidePanel(appearance, preferences), ChatPanel(appearance), Notices(appearance)
        side.setFixedWidth(side.minimumWidth())
        side.tabs["watching"].setChecked(True)
        frame = framed(column(notices, row(chat, side)))
        qtbot.addWidget(frame)
        appearance.dress(frame)
        frame.resize(740, 900)
        monitor = Monitor(frame)
        if not has_real_screen:
            home.companion.watch.screen.look = monitor.look

        def start(work):
            tasks.append(asyncio.create_task(work))
            return tasks[-1]

        window = SimpleNamespace(
            side=side, chat=chat, notices=notices, open_side=lambda tab: side.tabs[tab].setChecked(True)
        )
        parts = (window, home.companion, appearance, preferences, start)
        wiring = WatchingWiring(*parts, DutiesWiring(*parts))
        frame.show()
        await activate(frame)
        await home.rest()
        try:
            yield SimpleNamespace(
                home=home,
                watch=home.companion.watch,
                monitor=monitor,
                preferences=preferences,
                wiring=wiring,
                frame=frame,
                side=side,
                notices=notices,
                panel=side.watching,
                overview=side.watching.overview,
                editor=side.watching.editor,
                cards=chat.transcript.rows,
            )
        finally:
            frame.hide()
            for task in tasks:
                task.cancel()
            ends = await asyncio.gather(*tasks, return_exceptions=True)
            await home.companion.close(park_arm=False)
            preferences.close()
            database.close()
        assert not [end for end in ends if isinstance(end, Exception)]

    return open_scene
