"""The real panel and chat with the real Companion, on a private desk and a virtual clock."""

from contextlib import asynccontextmanager
from types import SimpleNamespace

import pytest

from app.storage.database import Database
from app.storage.settings import Settings
from app.ui.chat.panel import ChatPanel
from app.ui.controls import framed, row
from app.ui.duties.panel import DutiesPanel
from app.ui.duties.wiring import DutiesWiring
from app.ui.preferences import Preferences
from tests.app.core.duties.household import Household
from tests.app.ui.helpers import activate


@pytest.fixture
def open_scene(qtbot, appearance, tmp_path):
    panel, chat, opened_tabs = DutiesPanel(appearance), ChatPanel(appearance), []
    frame = framed(row(chat, panel))
    qtbot.addWidget(frame)
    appearance.dress(frame)
    frame.resize(740, 900)

    @asynccontextmanager
    async def open_scene(**settings):
        database = Database.in_memory()
        home = Household(database=database, **settings)
        preferences = Preferences(tmp_path / "settings.toml", Settings.model_validate(settings))
        preferences.changed.connect(lambda: home.companion.configure(preferences.settings))
        window = SimpleNamespace(
            side=SimpleNamespace(duties=panel),
            chat=chat,
            open_side=opened_tabs.append,
            focusWidget=frame.focusWidget,
        )
        wiring = DutiesWiring(window, home.companion, appearance, preferences, None)
        frame.show()
        await activate(frame)
        await home.rest()
        try:
            yield SimpleNamespace(
                home=home,
                database=database,
                wiring=wiring,
                panel=panel,
                overview=panel.overview,
                details=panel.details,
                editor=panel.editor,
                cards=chat.transcript.rows,
                opened_tabs=opened_tabs,
            )
        finally:
            frame.hide()
            await home.companion.close(park_arm=False)
            preferences.close()
            database.close()

    return open_scene
