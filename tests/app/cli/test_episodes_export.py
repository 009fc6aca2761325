"""`deskhand episodes export`."""

import json
import signal
import subprocess
import sys
import time

import pytest
from click.testing import CliRunner

from app.cli.episodes_export import export
from tests.app.cli.command import DESKHAND, as_json, deskhand
from tests.exported import everything_in, meta, record, table

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and resource limits")


def run(*arguments):
    return CliRunner().invoke(export, list(map(str, arguments)), standalone_mode=False)


def test_nothing_to_export_is_one_line_and_status_1(deskhand_home, tmp_path):
    done = run(tmp_path / "set")
    assert (done.return_value, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert "no episodes to export" in done.stderr

    damaged = record(deskhand_home / "episodes")
    (damaged / "episode.json").unlink()
    done = run(tmp_path / "set", "--json")
    assert (done.return_value, json.loads(done.stdout)["skipped"][0]["id"]) == (1, damaged.name)
    assert damaged.name in done.stderr and not everything_in(tmp_path)


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--width", "321"], "even"), (["--fps", "0"], "range"), (["--id", "zz"], "no episode zz")],
)
def test_bad_options_are_turned_down(deskhand_home, tmp_path, options, cause):
    record(deskhand_home / "episodes")
    assert cause in run(tmp_path, *options).exception.format_message()


@pytest.mark.journey
def test_what_do_recorded_is_exported(tmp_path):
    assert deskhand("do", "挥挥手").returncode == 0
    report = as_json("episodes", "export", tmp_path, "--no-video", "--units", "range", "--fps", 10)
    assert (report["episodes"], report["frames"]) == (1, len(table(tmp_path / "data")))
    assert table(tmp_path / "meta/episodes")[0]["tasks"] == ["挥挥手"]
    assert (meta(tmp_path, "info")["fps"], meta(tmp_path, "deskhand")["units"]) == (10, "range")


@posix_only
@pytest.mark.journey
def test_problem_17_a_killed_export_or_a_full_disk_leaves_the_old_data_set(deskhand_home, tmp_path):
    import resource

    record(deskhand_home / "episodes", ticks=3000)
    (folder := tmp_path / "set").joinpath("meta").mkdir(parents=True)
    (folder / "meta/info.json").write_text('{"codebase_version": "v3.0", "features": {}}')
    before, command = everything_in(tmp_path), [DESKHAND, "episodes", "export", folder, "--overwrite"]

    with subprocess.Popen(command) as process:
        while process.poll() is None and not any(tmp_path.glob(".*/new")):
            time.sleep(0.01)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    assert before.items() < everything_in(tmp_path).items() and len([*tmp_path.rglob("info.json")]) == 1

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    done = subprocess.run([*command, "--no-video"], capture_output=True, text=True, preexec_fn=fill_the_disk)
    assert done.returncode == 1 and "(File too large). Check the free disk space" in done.stderr
    assert everything_in(tmp_path) == before  # the killed one's draft has gone too
