import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime, timedelta, timezone
from pathlib import Path

import pytest

from app.core.events import Message, Role
from app.storage import database as module
from app.storage.database import Database, StorageError
from app.storage.migrations import MIGRATIONS

NOON = datetime(2025, 3, 1, 12, tzinfo=timezone(timedelta(hours=8)))


def said(text, conversation="main"):
    return Message(conversation, Role.USER, text, NOON)


def texts(messages):
    return [message.text for message in messages]


def run_sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def run_python(path, code):
    opening = (
        "import sys, pathlib; from app.storage.database import *; db = Database(pathlib.Path(sys.argv[1]))"
    )
    command = [sys.executable, "-c", f"{opening}\n{code}", str(path)]
    return subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "我的 data" / "deskhand.sqlite3"


@pytest.fixture
def database(path):
    with closing(Database(path)) as opened:
        yield opened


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


def test_odd_text_is_stored(database):
    database.add_message(Message("\udc80", Role.USER, "a\0b\ud83d😀", NOON, ("\ud83d",)))
    (message,) = database.messages("\udc80")
    assert (message.text, message.choices) == ("a\0b\ufffd😀", ("\ufffd",))


def test_an_upgrade_keeps_the_data(database, path, monkeypatch):
    database.add_message(said("a"))
    monkeypatch.setattr(module, "MIGRATIONS", [*MIGRATIONS, ("CREATE TABLE later (x)",)])
    with closing(Database(path)) as upgraded:
        assert texts(upgraded.messages("main")) == ["a"]
    assert run_sql(path, "SELECT * FROM later") == []


def test_a_failed_upgrade_changes_nothing(database, path, monkeypatch):
    database.add_message(said("a"))
    monkeypatch.setattr(module, "MIGRATIONS", [*MIGRATIONS, ("DROP TABLE messages",), ("NONSENSE",)])
    with pytest.raises(StorageError):
        Database(path)
    assert texts(database.messages("main")) == ["a"]
    assert run_sql(path, "PRAGMA user_version") == [(len(MIGRATIONS),)]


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
    with pytest.raises(StorageError, match=hint):
        Database(path)
    assert path.read_bytes() == before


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
