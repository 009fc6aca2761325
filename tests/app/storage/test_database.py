import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass

import pytest

from app.core.events import Message, Role
from app.core.wording import Wording
from app.storage import database as module
from app.storage.database import Database, StorageError
from app.storage.migrations import MIGRATIONS
from app.storage.records import Memo
from robot.phrase import Language
from tests.app.storage.samples import NOON, run_python, run_sql, said, texts


@pytest.fixture
def path(tmp_path):
    return tmp_path / "我的 data" / "deskhand.sqlite3"


@pytest.fixture
def database(path):
    with closing(Database(path)) as opened:
        yield opened


@pytest.fixture
def add_steps():
    """Turns this Deskhand into a later one."""
    count = len(MIGRATIONS)
    yield lambda *steps: MIGRATIONS.extend(steps)
    del MIGRATIONS[count:]


def test_messages_and_state_outlive_a_restart(database, path):
    question = Message("main", Role.ASSISTANT, "哪一个?'); DROP TABLE messages; --", NOON, ("左", "右"))
    database.add_message(question)
    database.remember("window", "old")
    database.remember("window", "new")
    database.close()
    with closing(Database(path)) as reopened:
        assert reopened.messages("main") == [question]
        assert (reopened.recall("window"), reopened.recall("ball")) == ("new", None)
    assert run_sql(path, "PRAGMA journal_mode") == [("wal",)]


def test_pages_count_back_from_the_newest(database):
    for letter in "abcde":
        database.add_message(said(letter))
        database.add_message(said("x", "other"))
    assert texts(database.messages("main", limit=2)) == ["d", "e"]
    assert texts(database.messages("main", limit=2, skip=2)) == ["b", "c"]
    assert texts(database.messages("main", limit=2, skip=4)) == ["a"]


def test_clearing_spares_other_conversations(database):
    database.add_message(said("a"))
    database.add_message(said("b", "other"))
    database.clear_messages("main")
    assert (database.messages("main"), texts(database.messages("other"))) == ([], ["b"])


def test_a_long_conversation_is_shortened_from_its_oldest(database, monkeypatch):
    monkeypatch.setattr(module, "CLEARED_AT_ONCE", 2)
    for letter in "abcde":
        database.add_message(said(letter))
        database.add_message(said(letter, "other"))
    assert [database.shorten_messages("main") for _ in range(3)] == [True, True, False]
    assert (texts(database.messages("main")), len(database.messages("other"))) == (["e"], 5)


def test_odd_text_is_stored(database):
    database.add_message(Message("\udc80", Role.USER, "a\0b\ud83d😀", NOON, ("\ud83d",)))
    (message,) = database.messages("\udc80")
    assert (message.text, message.choices) == ("a\0b\ufffd😀", ("\ufffd",))


def test_an_upgrade_keeps_the_data(database, path, add_steps):
    database.add_message(said("a"))
    add_steps(("CREATE TABLE later (x)",))
    with closing(Database(path)) as upgraded:
        assert texts(upgraded.messages("main")) == ["a"]
    assert run_sql(path, "SELECT * FROM later") == []


def test_a_failed_upgrade_changes_nothing(database, path, add_steps):
    database.add_message(said("a"))
    add_steps(("DROP TABLE messages",), ("NONSENSE",))
    with pytest.raises(StorageError):
        Database(path)
    assert texts(database.messages("main")) == ["a"]
    assert run_sql(path, "PRAGMA user_version") == [(len(MIGRATIONS) - 2,)]


@pytest.mark.parametrize(
    ("spoil", "hint"),
    [
        (lambda path: run_sql(path, "PRAGMA user_version = 999"), "newer Deskhand"),
        (lambda path: run_sql(path, "PRAGMA application_id = 7"), "another program"),
        (lambda path: path.write_bytes(b"a shopping list" * 99), "damaged.*deskhand backups restore"),
        (
            lambda path: path.write_bytes(path.read_bytes()[:-4096] + b"\xff" * 4096),
            "damaged.*deskhand backups restore",
        ),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "damaged.*deskhand backups restore"),
    ],
)
def test_an_unusable_file_is_refused_untouched(database, path, spoil, hint):
    database.close()
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(StorageError, match=hint) as caught:
        Database(path)
    assert path.read_bytes() == before
    assert "请" in Wording(Language.CHINESE).text("ui.problem.database", cause=caught.value)


def test_a_record_from_a_newer_version_is_neither_used_nor_replaced(database):
    @dataclass(frozen=True)
    class Tally:
        count: int = 0

    newer, problems = '{"version": 2, "count": 5}', []
    database.remember("tally", newer)
    memo = Memo(database, "tally", Tally(), problems.append)
    memo.refresh()
    assert memo.value == Tally()
    memo.value = Tally(1)
    assert "newer Deskhand" in str(*problems)
    assert database.recall("tally", version=2) == newer


def test_an_impossible_folder_is_reported(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StorageError, match="writable"):
        Database(tmp_path / "file" / "deskhand.sqlite3")


def test_a_lock_is_reported_and_passes(path, monkeypatch):
    monkeypatch.setattr(module, "LOCK_PATIENCE", 0)
    with closing(Database(path)) as database:
        with closing(sqlite3.connect(path)) as other:
            other.execute("BEGIN IMMEDIATE")
            with pytest.raises(StorageError, match="locked"):
                database.add_message(said("a"))
        database.add_message(said("b"))
        assert texts(database.messages("main")) == ["b"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_a_full_disk_is_reported_and_loses_nothing(database, path):
    database.remember("key", "old")
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))"
    assert "StorageError" in run_python(path, f"{limit}; db.remember('key', 'x' * 10**6)").stderr
    assert database.recall("key") == "old"


def test_a_crash_loses_nothing(path):
    run_python(path, "import os; db.remember('key', 'kept'); os._exit(1)")
    with closing(Database(path)) as database:
        assert database.recall("key") == "kept"


def test_several_may_create_and_write_at_once(path):
    def write(text):
        with closing(Database(path)) as database:
            database.add_message(said(text))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, "abcd"))
    assert sorted(run_sql(path, "SELECT text FROM messages")) == [("a",), ("b",), ("c",), ("d",)]
