import subprocess
import sys
from pathlib import Path

from app.storage.logs import MAX_BYTES, OLD_FILES
from app.storage.paths import data_folder, database_path, log_path, settings_path


def run_logged(code):
    """In a process of its own, since logging is global."""
    opening = "import logging, threading; from app.storage.logs import start_logging; start_logging()"
    command = [sys.executable, "-c", f"{opening}\n{code}"]
    return subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True)


def test_deskhand_home_holds_everything(deskhand_home):
    paths = (data_folder(), database_path(), log_path(), settings_path())
    assert all(path.is_relative_to(deskhand_home) for path in paths)


def test_an_empty_deskhand_home_means_the_users_folders(monkeypatch):
    monkeypatch.setenv("DESKHAND_HOME", "")
    assert data_folder().is_absolute()
    assert data_folder().name == settings_path().parent.name == "deskhand"


def test_text_is_logged_once_as_utf8_and_not_to_the_terminal():
    result = run_logged(r"start_logging(); logging.warning('\u65b9\u5757 \ud800')")
    assert log_path().read_text(encoding="utf-8").count("方块 \\ud800") == 1
    assert result.stdout == result.stderr == ""


def test_uncaught_exceptions_are_recorded_and_still_shown():
    result = run_logged("t = threading.Thread(target=lambda: 1 / 0); t.start(); t.join(); {}['lost']")
    for text in (log_path().read_text(encoding="utf-8"), result.stderr):
        assert "ZeroDivisionError" in text
        assert "KeyError: 'lost'" in text


def test_the_log_does_not_grow_without_end():
    run_logged("for _ in range(80): logging.info('x' * 100_000)")
    sizes = [file.stat().st_size for file in log_path().parent.iterdir()]
    assert len(sizes) == OLD_FILES + 1
    assert max(sizes) <= MAX_BYTES


def test_an_unwritable_folder_does_not_stop_the_app():
    log_path().parent.touch()
    result = run_logged("logging.info('lost'); print('running')")
    assert result.stdout.strip() == "running"
    assert "No log is kept" in result.stderr
