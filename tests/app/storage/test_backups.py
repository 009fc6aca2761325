import asyncio
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import pytest

from app.core import safekeeper
from app.core.events import Notice
from app.core.origin import Origin
from app.storage import inspection
from app.storage.backups import Backups, Occasion
from app.storage.database import Database
from app.storage.errors import DamagedError, StorageError
from robot.phrase import Language
from scheduler.duty import Duty, Remind, State
from scheduler.triggers import Every
from tests.app.core.duties.household import Household
from tests.app.core.harness import Harness, in_a_loop
from tests.app.storage.samples import FIRST, contents, damage, run_python, run_sql, said, texts, unpack


@pytest.fixture
def path(tmp_path):
    """Of a closed database with one message."""
    path = tmp_path / "我的 #data? 100%" / "deskhand.sqlite3"
    with closing(Database(path)) as database:
        database.add_message(said("first"))
    return path


@pytest.fixture
def backups(path):
    return Backups(path)


def messages_in(path):
    with closing(Database(path)) as database:
        return texts(database.messages("main"))


def test_a_damaged_database_is_set_aside_whole_and_the_backup_takes_its_place(path, backups):
    with closing(Database(path)) as database:
        database.add_message(said("still in the log"))
        backup = backups.make(Occasion.DAILY)
        database.add_message(said("too late"))
    for _ in range(2):
        damaged = damage(path)
        with pytest.raises(DamagedError):
            Database(path)
        assert backups.restore(backup).read_bytes() == damaged
        assert messages_in(path) == ["first", "still in the log"]
    assert len(list(backups.aside_folder.glob("*/deskhand.sqlite3"))) == 2


def test_the_oldest_of_each_kind_go_but_never_a_newer_deskhands(backups):
    newer = backups.make(Occasion.DAILY)
    run_sql(newer.path, "PRAGMA user_version = 999")
    backups.make(Occasion.MANUAL)
    for _ in range(4):
        backups.make(Occasion.DAILY)
    assert ([each.number for each in backups.all()], newer.path.exists()) == ([6, 5, 4, 2], True)


def test_damage_in_a_large_file_costs_no_backup_and_is_refused_at_the_next_start(path, backups, monkeypatch):
    monkeypatch.setattr(inspection, "CHECKED_AT_ONCE", 0)
    backups.make(Occasion.UPGRADE)
    before = contents(backups.folder)
    damage(path)
    assert messages_in(path) == ["first"]
    with pytest.raises(DamagedError):
        backups.make(Occasion.UPGRADE)
    assert contents(backups.folder) == before
    with pytest.raises(DamagedError):
        Database(path)


def test_damage_that_a_query_meets_is_refused_at_the_next_start(path, monkeypatch):
    monkeypatch.setattr(inspection, "CHECKED_AT_ONCE", 0)
    sound = path.read_bytes()
    damage(path, "messages")
    with pytest.raises(DamagedError):
        messages_in(path)
    with pytest.raises(DamagedError):
        Database(path)
    path.write_bytes(sound)  # mended by hand
    assert (messages_in(path), inspection.suspicion(path).exists()) == (["first"], False)


def test_an_emptied_file_is_not_taken_for_a_new_one(path, backups):
    backups.make(Occasion.DAILY)
    path.write_bytes(b"")
    with pytest.raises(DamagedError):
        Database(path)
    backups.set_aside()
    assert messages_in(path) == []


@pytest.mark.parametrize("spoil", [damage, lambda path: path.write_bytes(b"")])
def test_a_damaged_backup_changes_nothing(path, backups, spoil):
    backup = backups.make(Occasion.DAILY)
    spoil(backup.path)
    before = contents(path.parent)
    with pytest.raises(DamagedError, match=r"1-daily\.sqlite3 is damaged too"):
        backups.restore(backup)
    assert contents(path.parent) == before


def test_a_database_in_use_is_not_replaced(path, backups):
    backup = backups.make(Occasion.DAILY)
    with closing(Database(path)) as database:
        with pytest.raises(StorageError, match="locked"):
            backups.restore(backup)
        database.add_message(said("second"))
    assert messages_in(path) == ["first", "second"]


def test_writes_do_not_hold_a_backup_up_and_an_abandoned_one_leaves_nothing(path, backups, monkeypatch):
    monkeypatch.setattr("app.storage.backups._PAGES_AT_ONCE", 1)
    with closing(Database(path)) as database, ThreadPoolExecutor(1) as pool, database.unhurried():
        making = pool.submit(backups.make, Occasion.DAILY)
        while not making.done():
            database.add_message(said("meanwhile"))
    assert run_sql(making.result().path, "SELECT text FROM messages")[0] == ("first",)
    before = contents(backups.folder)
    backups.abandon()
    with pytest.raises(StorageError):
        backups.make(Occasion.DAILY)
    assert contents(backups.folder) == before


def test_an_upgrade_waits_for_room_for_its_backup(tmp_path, monkeypatch):
    path = unpack(FIRST, tmp_path)
    with monkeypatch.context() as patch, pytest.raises(StorageError, match=r"not upgraded.*Free some disk"):
        patch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
        Database(path)
    assert run_sql(path, "PRAGMA user_version") == [(1,)]
    upgraded = messages_in(path)
    (backup,) = Backups(path).all()
    assert (backup.occasion, run_sql(backup.path, "PRAGMA user_version")) == (Occasion.UPGRADE, [(1,)])
    Backups(path).restore(backup)
    assert messages_in(path) == upgraded


def test_a_newer_file_keeps_even_the_log_of_its_crash(path):
    run_python(path, "import os; db.execute('PRAGMA user_version = 999'); os._exit(1)")
    log = inspection.beside(path, "-wal")
    before = path.read_bytes(), log.read_bytes()
    with pytest.raises(StorageError, match="newer Deskhand"):
        Database(path)
    assert (path.read_bytes(), log.read_bytes()) == before


@in_a_loop
async def test_nothing_moves_the_arm_on_the_strength_of_a_backup(path, backups):
    with closing(Database(path)) as database:
        home = Household(database=database)
        for action in (home.duties.read_action("wave"), Remind("stretch")):
            home.duties.save(Duty(Every(3600), action))
        home.companion.trust.grant(Origin.HTTP)
        await home.companion.close(park_arm=False)
    backups.restore(backups.make(Occasion.DAILY))
    with closing(Database(path)) as database:
        home = Household(database=database)
        assert [each.duty.state for each in home.own] == [State.DISABLED, State.ENABLED]
        assert home.companion.trust.until(Origin.HTTP) is None
        await home.companion.close(park_arm=False)


@in_a_loop
async def test_the_app_backs_up_daily_and_tells_of_a_failure(path, backups):
    async def until(condition):
        while not condition():
            desk.clock.advance(safekeeper.RETRY)
            await asyncio.sleep(0.001)

    with closing(Database(path)) as database:
        desk = Harness((), database)
        desk.companion.language = Language.CHINESE
        backups.folder.touch()  # in the folder's way
        desk.companion.safekeeper.start()
        await until(lambda: desk.all(Notice))
        backups.folder.unlink()
        await until(lambda: len(backups.all()) > 1)
        await desk.companion.close(park_arm=False)
    later, earlier = backups.all()[:2]
    assert later.made_at - earlier.made_at >= safekeeper.EVERY
    assert [notice.text[:8] for notice in desk.all(Notice)] == ["无法备份数据库，"]
