import json
import subprocess
import sys
from contextlib import closing

import pytest
from click.testing import CliRunner

from app.cli.checklist import checklist
from app.storage.database import Database
from app.storage.paths import database_path
from tests.app.cli.command import complaint


@pytest.fixture(autouse=True)
def english_terminal(monkeypatch):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")


def run(*arguments):
    return CliRunner().invoke(checklist, list(map(str, arguments)), catch_exceptions=False)


def items(*arguments):
    result = run(*arguments, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)["items"]


def test_items_are_added_marked_filtered_and_deleted():
    (milk,) = items("add", "buy", "milk", "--priority", "HIGH", "--due", "2020-01-02 08:30", "--notes", "oat")
    (plants,) = items("add", "浇花")
    assert run().stdout.splitlines() == [
        f"{milk['id']}  [ ] buy milk  (Overdue · 2020-01-02 08:30, High priority)",
        " " * 18 + "oat",
        f"{plants['id']}  [ ] 浇花",
    ]
    assert items("done", "Buy Milk")[0]["status"] == "done"
    assert items() == [plants]
    assert items("dismiss", plants["id"][:8])[0]["status"] == "dismissed"
    assert items("reopen", milk["id"]) == items("list", "OAT", "--status", "all") == [milk]
    assert json.loads(run("delete", "浇花", milk["id"], "--json").stdout) == {
        "deleted": [plants["id"], milk["id"]]
    }
    assert run("list", "--status", "all").stdout == "There are no such items.\n"


def test_a_name_that_fits_no_one_item_changes_nothing():
    before = items("add", "once") + items("add", "twice") + items("add", "twice")
    assert "fits 2 items" in run("done", "once", "twice").stderr
    assert "There is no item “onc”" in run("delete", "once", "onc").stderr
    assert "cannot read “blue” as a time" in run("add", "x", "--due", "blue").stderr
    assert items() == before


def test_an_export_replaces_no_file_unasked_and_moves_the_list_to_another_home(tmp_path, monkeypatch):
    before = items("add", "buy *milk*", "--due", "2999-01-02", "--notes", "a\nb")
    target = tmp_path / "list.json"
    target.write_text("precious")
    assert "--force" in run("export", target).stderr
    assert "was not exported" in run("export", target / "beneath").stderr
    assert target.read_text() == "precious"
    assert json.loads(run("export", target, "--force", "--json").stdout)["exported"] == 1
    assert run("export", "--format", "markdown").stdout.startswith(
        "- [ ] buy \\*milk\\* [due:: 2999-01-02T09"
    )

    monkeypatch.setenv("DESKHAND_HOME", str(tmp_path / "other"))
    assert items("import", target) == before
    assert run("import", target).stdout == "Imported: 0. Already on the list: 1.\n"


def test_a_damaged_row_is_shown_until_it_is_deleted():
    with closing(Database(database_path())) as database:
        database.execute("INSERT INTO checklist VALUES ('abc', 'call B')")
    listed = run("--json")
    assert json.loads(listed.stdout) == {"items": [], "damaged": {"abc": "call B"}}
    assert "cannot be read, and are kept: abc" in listed.stderr
    run("delete", "abc")
    assert not run().stderr


def test_the_real_command_turns_a_bad_file_down_in_one_line(tmp_path):
    assert "Nothing was imported" in complaint("checklist", "import", tmp_path / "missing.md")


def test_help_needs_none_of_the_checklists_code():
    probe = "import sys, app.cli.checklist; sys.exit('scheduler' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", probe]).returncode == 0
