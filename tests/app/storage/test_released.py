"""Data in each released format. These files are never regenerated: every version must open them."""

import sqlite3
from contextlib import closing
from pathlib import Path

from app.storage.database import Database
from app.storage.settings_file import load_settings
from robot.tasks.outcome import Status
from tests.app.core.harness import Harness, in_a_loop

FIRST = Path(__file__).parent / "released" / "1"


def test_the_first_settings_open_whole():
    settings = load_settings(FIRST / "settings.toml")
    profile = settings.models.profiles[settings.models.chat]
    assert (settings.window.theme, settings.window.language, settings.arm.speed) == ("dark", "zh", 1.5)
    assert (profile.preset, profile.model, profile.confirm_readings) == ("ollama", "qwen3", False)


@in_a_loop
async def test_the_first_database_opens_whole(tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.sqlite3")) as connection:
        connection.executescript((FIRST / "database.sql").read_text(encoding="utf-8"))
    with closing(Database(tmp_path / "old.sqlite3")) as database:
        desk = Harness(database=database)
        (trace,) = desk.companion.traces()
        assert (len(desk.companion.history()), database.recall("window.layout")) == (4, "{}")
        assert (trace.status, trace.desk["white_glass"].fragile) == (Status.DONE, True)
        assert (await desk.companion.replay(trace)).reply == trace.reply
        assert (await desk.say("run 收工")).status is Status.SKIPPED  # the box is no longer empty
