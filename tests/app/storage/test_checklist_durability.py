import json
import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from app.storage.database import Database, StorageError
from tests.scheduler.checklist.lists import contents, fill, open_checklist

needs_posix = pytest.mark.skipif(os.name != "posix", reason="forks, and limits the size of files")


def run_writers(mishap, path):
    command = [sys.executable, "-m", "tests.app.storage.checklist_writer", mishap, path]
    done = subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def stored(path):
    with closing(Database(path)) as database:
        checklist = open_checklist(database)
        assert not checklist.damaged
        return contents(checklist)


@needs_posix
def test_a_hundred_kills_lose_no_acknowledged_item_and_tear_no_write(tmp_path):
    acknowledged = run_writers("kill", tmp_path / "db")
    assert len({name.split(".")[0] for name in acknowledged}) == 100
    found = stored(tmp_path / "db")
    firsts, seconds = ({content[:-1] for content in found if content.endswith(half)} for half in "ab")
    assert firsts == seconds >= set(acknowledged)


@needs_posix
def test_writes_that_the_system_refuses_lose_nothing_and_work_again_later(tmp_path):
    report = run_writers("fill", tmp_path / "db")
    assert "Check that the disk has room" in report["error"]
    assert report["shown"] == report["acknowledged"] != []
    assert stored(tmp_path / "db") == [*report["acknowledged"], "there is room again"]


def test_a_full_database_takes_all_of_a_write_or_none(tmp_path):
    with closing(Database(tmp_path / "db")) as database:
        changes = []
        checklist = open_checklist(database, changes.append)
        (kept,) = fill(checklist, "kept")
        database.execute("PRAGMA max_page_count = 1")  # as small as it can be
        with pytest.raises(StorageError, match="Free some disk space"):
            fill(checklist, *map(str, range(100)))
        with pytest.raises(StorageError, match="Free some disk space"):
            checklist.change(kept.id, notes="x" * 9000)
        assert checklist.items() == open_checklist(database).items() == [kept]
        assert len(changes) == 1

        database.execute("PRAGMA max_page_count = 100000")
        fill(checklist, "later")
    assert stored(tmp_path / "db") == ["kept", "later"]
