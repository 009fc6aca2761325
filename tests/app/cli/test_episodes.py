"""`deskhand episodes`, and the commands that leave episodes behind."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from itertools import islice

import numpy as np
import pytest
from click.testing import CliRunner

from app.cli.episodes import episodes
from app.core.episodes.collecting import demonstrate
from app.storage.paths import episodes_folder
from robot.episodes.folder import episode_ids, read_episode
from robot.evaluation.judge import Grade, Judge, Judgement
from tests.app.cli.command import DESKHAND, as_json
from tests.app.storage.test_episodes import CRASHED, REAL, RELEASED, SEEN

needs_signals = pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")


def run(*arguments):
    result = CliRunner().invoke(episodes, arguments, catch_exceptions=False)
    return result.output


def test_episodes_are_listed_shown_starred_and_deleted():
    assert "No episodes" in run() and not episodes_folder().exists()
    shutil.copytree(RELEASED, episodes_folder())
    assert "✗  拿起红色方块" in run("show", CRASHED)
    assert json.loads(run("show", "0002", "--json"))["calibration"][0]["range_max"] == 3100
    run("star", REAL)
    run("star", "--off", SEEN)
    assert [each["id"] for each in json.loads(run("list", "红色", "--starred", "--json"))["episodes"]] == [
        REAL
    ]
    assert "2 more" in run("list", "-n", "1")
    assert "3 episodes fit" in run("delete", "2026")
    assert "no episode" in run("delete", SEEN, "../..") and "no episode" in run("delete", "1")
    assert "Choose from done" in run("list", "--outcome", "fine")
    run("delete", SEEN, SEEN, CRASHED)
    assert episode_ids(episodes_folder()) == [REAL]


def test_a_demonstration_follows_from_its_seed_and_the_judge_has_the_last_word(tmp_path, monkeypatch):
    first = demonstrate(tmp_path, 3, 100)
    monkeypatch.setattr(Judge, "judge", lambda *_: Judgement(Grade.WRONG))
    again = demonstrate(tmp_path, 3, 100)
    assert (first.origin, first.outcome, again.outcome) == ("collect", "done", "failed")
    assert np.array_equal(*(read_episode(tmp_path / each.id).action for each in (first, again)))


@pytest.mark.journey
def test_do_leaves_an_episode_that_tells_what_was_seen_from_what_was_true():
    as_json("do", "put the red cube in the box", "--perception", "camera")
    (episode,) = (read_episode(episodes_folder() / name) for name in episode_ids(episodes_folder()))
    assert (episode.summary.origin, episode.summary.outcome, episode.summary.by_camera) == (
        "do",
        "done",
        True,
    )
    carrying = np.flatnonzero(episode.truth.held >= 0)[25:30]
    seen, true = (
        track.poses[carrying, track.held[carrying], :3] for track in (episode.observed, episode.truth)
    )
    assert 0 < np.abs(seen - true).max() < 0.04


@pytest.mark.journey
@needs_signals
def test_ctrl_c_ends_a_collection_and_keeps_what_is_whole():
    command = [DESKHAND, "episodes", "collect", "-n", "500", "--jobs", "2", "--json"]
    pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, start_new_session=True, **pipes) as process:
        while len(episode_ids(episodes_folder())) < 2 and process.poll() is None:
            time.sleep(0.02)
        os.killpg(process.pid, signal.SIGINT)  # as a terminal does
        out, errors = process.communicate(timeout=60)
    assert (process.returncode, b"Traceback" in errors) == (130, False)
    kept = [read_episode(episodes_folder() / name).summary for name in json.loads(out)["ids"]]
    assert len({each.sentence for each in kept}) > 1 and "cut_short" not in {each.outcome for each in kept}
    assert not any((episodes_folder() / "recording").iterdir())


@pytest.mark.journey
def test_problem_17_a_killed_app_loses_under_a_second_and_corrupts_nothing():
    command = [sys.executable, "-m", "tests.app.core.episodes.doomed_app"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as app:
        lines = list(islice(app.stdout, 90))
        assert json.loads(run("list", "--json"))["episodes"] == []  # it is not taken from a live app
        app.kill()
        lines += app.stdout.readlines()
    (entry,) = json.loads(run("list", "--json"))["episodes"]
    episode = read_episode(episodes_folder() / entry["id"])
    assert (entry["outcome"], episode.summary.skills[0].skill) == ("cut_short", "pick")
    sent = np.array([line.split() for line in lines if line.endswith(b"\n")], float).astype(np.float32)
    starts = range(len(sent) - len(episode.action) + 1)  # it stood still before its first skill
    start = next(
        each for each in starts if np.array_equal(sent[each:][: len(episode.action)], episode.action)
    )
    assert len(sent) - start - len(episode.action) <= episode.summary.rate
