import json
import os
from contextlib import contextmanager
from pathlib import Path

import pytest

from robot.episodes.export.destination import Destination
from robot.episodes.export.options import BadRequestError, ExportError, OccupiedError
from tests.exported import everything_in, meta


def fill(folder, name):
    (folder / "meta").mkdir(parents=True)
    (folder / "meta/info.json").write_text(json.dumps({"codebase_version": name, "features": {}}))
    (folder / "data").mkdir()
    (folder / "data" / name).touch()


@contextmanager
def drafted(folder, *, overwrite=True):
    destination = Destination(folder, overwrite=overwrite)
    try:
        destination.claim()
        fill(destination.draft, "new")
        yield destination
    finally:
        destination.release()


@pytest.mark.parametrize("is_current", [False, True])
@pytest.mark.parametrize("is_empty", [False, True])
def test_an_empty_folder_is_filled_and_a_data_set_replaced(tmp_path, monkeypatch, is_current, is_empty):
    (folder := tmp_path / "数据 set").mkdir(0o700)
    mode = folder.stat().st_mode
    if not is_empty:
        fill(folder, "old")
        with pytest.raises(OccupiedError):
            Destination(folder, overwrite=False)
    if is_current:
        monkeypatch.chdir(folder)
        folder = Path()
    with drafted(folder, overwrite=not is_empty) as destination:
        destination.publish()
    assert {path.as_posix() for path in everything_in(folder)} == {
        "meta",
        "meta/info.json",
        "data",
        "data/new",
    }
    assert ([each.name for each in tmp_path.iterdir()], folder.stat().st_mode) == (["数据 set"], mode)


def test_problem_17_nothing_but_a_data_set_is_ever_replaced(tmp_path):
    (tmp_path / "papers/data").mkdir(parents=True)
    fill(tmp_path / "both", "old")
    (tmp_path / "both/thesis.tex").touch()
    before = everything_in(tmp_path)
    refusals = {"papers": "not_empty", "both": "thesis.tex", "both/thesis.tex": "not_a_folder"}
    for name, reason in (refusals | {"both/thesis.tex/x": "disk", "a\0": "disk"}).items():
        with pytest.raises(BadRequestError, match=reason), drafted(tmp_path / name):
            pass
    assert everything_in(tmp_path) == before

    with drafted(tmp_path / "late") as destination:
        (tmp_path / "late/letters").mkdir(parents=True)
        with pytest.raises(BadRequestError, match="not_empty"):
            destination.publish()
    assert (tmp_path / "late/letters").exists()


def test_two_exports_do_not_share_a_folder(tmp_path):
    with drafted(tmp_path / "set") as first:
        with pytest.raises(ExportError, match="busy"), drafted(tmp_path / "set"):
            pass
        first.publish()
    assert meta(tmp_path / "set", "info")["codebase_version"] == "new"


@pytest.mark.parametrize("failure", [OSError, KeyboardInterrupt])
def test_problem_17_the_old_data_set_survives_an_end_between_the_two_moves(tmp_path, monkeypatch, failure):
    fill(folder := tmp_path / "set", "old")
    before, rename = everything_in(tmp_path), os.rename

    def fail_for_the_draft(source, target):
        if Path(source).name == "new":
            raise failure
        rename(source, target)

    monkeypatch.setattr(os, "rename", fail_for_the_draft)
    with pytest.raises((ExportError, KeyboardInterrupt)), drafted(folder) as destination:
        destination.publish()
    with pytest.raises(OccupiedError), drafted(folder, overwrite=False):
        pass
    assert everything_in(tmp_path) == before
