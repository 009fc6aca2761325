import sys

import pytest

from app.storage import paths
from app.ui.session import Session
from app.ui.startup import read_startup
from scheduler.conditions import WindowMode
from tests.app.ui.helpers import notices, open_session, until

pytestmark = [
    pytest.mark.usefixtures("english_system"),
    pytest.mark.skipif(sys.platform != "linux", reason="looks for an XDG entry"),
    pytest.mark.journey,
]


async def test_the_switch_makes_the_entry_and_broken_settings_leave_it(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    async with open_session() as session:
        session.window.settings_dialog.system.start_at_login.click()
        await until(lambda: list(tmp_path.glob("autostart/*.desktop")))
    (entry,) = tmp_path.glob("autostart/*.desktop")

    paths.settings_path().write_text("[desktop")
    session = Session(read_startup(None))
    try:
        session.show(as_ball=True)
        assert session.modes.switcher.mode is WindowMode.BALL
        assert session.window.isHidden()
    finally:
        await session.close()
        session.window.deleteLater()
    assert entry.exists()

    paths.settings_path().write_text("[desktop]\nstart_at_login = false\n")
    async with open_session() as session:
        await until(lambda: not entry.exists())
        entry.parent.rmdir()
        entry.parent.touch()
        session.window.settings_dialog.system.start_at_login.click()
        await until(lambda: notices(session.window))
        assert "at login" in notices(session.window)[0]
