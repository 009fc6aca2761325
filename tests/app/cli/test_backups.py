import pytest

from app.storage import paths
from app.storage.app_lock import AppLock
from tests.app.cli.command import as_json, complaint, deskhand
from tests.app.storage.samples import damage


@pytest.mark.journey
def test_the_way_back_from_a_damaged_database(monkeypatch):
    assert "no database" in complaint("backups", "make")
    deskhand("checklist", "add", "milk")
    assert "There is no backup." in complaint("backups", "restore")
    deskhand("backups", "make")
    assert [(each["number"], each["occasion"]) for each in as_json("backups")["backups"]] == [(1, "manual")]
    damaged = damage(paths.database_path())
    assert "deskhand backups restore" in complaint("checklist")
    assert "no backup 7" in complaint("backups", "restore", "7")
    with monkeypatch.context() as patch:
        patch.setenv("LC_ALL", "zh_CN.UTF-8")
        assert "已损坏" in complaint("checklist")
        assert "手动备份" in deskhand("backups").stdout

    aside = paths.data_folder() / "set-aside" / "1" / "deskhand.sqlite3"
    assert str(aside) in deskhand("backups", "restore").stdout
    assert ("milk" in deskhand("checklist").stdout, aside.read_bytes()) == (True, damaged)
    deskhand("backups", "start-empty")
    assert "milk" not in deskhand("checklist").stdout


@pytest.mark.parametrize("command", ["restore", "start-empty"])
def test_nothing_is_replaced_under_a_running_app(command):
    lock = AppLock(paths.data_folder())
    assert lock.take()
    assert "Quit it first" in complaint("backups", command)
    lock.release()
