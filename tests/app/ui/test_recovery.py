import asyncio
from contextlib import closing

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from app.storage import paths
from app.storage.backups import Backups, Occasion
from app.storage.database import Database
from app.ui.dialogs.recovery import RecoveryDialog
from app.ui.startup import read_startup, recovered
from tests.app.storage.samples import damage, said, texts
from tests.app.ui.helpers import click, until


@pytest.fixture
def backups(english_system):
    """Two backups of a database that is then damaged."""
    backups = Backups(paths.database_path())
    with closing(Database(paths.database_path())) as database:
        for text in ("older", "newer"):
            database.add_message(said(text))
            backups.make(Occasion.DAILY)
    damage(paths.database_path())
    return backups


def shown_dialogs():
    return [w for w in QApplication.topLevelWidgets() if isinstance(w, RecoveryDialog) and w.isVisible()]


async def launch():
    starting = asyncio.create_task(recovered(read_startup(None), None))
    await until(shown_dialogs)
    return starting, *shown_dialogs()


async def test_an_earlier_backup_is_offered_when_the_last_is_damaged_too(backups):
    damage(backups.all()[0].path)
    starting, dialog = await launch()
    click(dialog.restore_button)
    await until(lambda: "2-daily.sqlite3 is damaged too" in dialog.problem.text())
    click(dialog.restore_button)
    startup = await starting
    with closing(startup.database) as database:
        assert (texts(database.messages("main")), startup.problems) == (["older"], {})
    assert startup.news[1].values["path"].exists()


async def test_escape_leaves_the_file_and_starting_empty_sets_it_aside(backups):
    damaged = paths.database_path().read_bytes()
    starting, dialog = await launch()
    QTest.keyClick(dialog, Qt.Key.Key_Escape)
    assert ((await starting).database, paths.database_path().read_bytes()) == (None, damaged)

    starting, dialog = await launch()
    click(dialog.empty_button)
    startup = await starting
    with closing(startup.database) as database:
        assert (database.messages("main"), startup.news[1].values["path"].read_bytes()) == ([], damaged)
