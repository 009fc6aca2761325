import subprocess
import sys

import mujoco
import numpy as np
import pytest

from app.storage.paths import database_path, log_path, settings_path
from tests.app.cli.command import as_json, complaint, deskhand
from tests.desks import SHARED
from tests.scripted_server import ScriptedServer, move, reading

pytestmark = pytest.mark.journey

RED = "put the red cube in the box"


def replayed(folder):
    model = mujoco.MjModel.from_binary_path("model.mjb", {"model.mjb": (folder / "model.mjb").read_bytes()})
    data, run = mujoco.MjData(model), np.load(folder / "run.npz")
    mujoco.mj_setState(model, data, run["state"], mujoco.mjtState.mjSTATE_INTEGRATION)
    for row in run["ctrl"]:
        data.ctrl[:] = row
        mujoco.mj_step(model, data)
    mujoco.mj_forward(model, data)
    return data, len(run["ctrl"]) * model.opt.timestep


def test_a_replay_repeats_the_run_in_plain_mujoco(tmp_path):
    folder = tmp_path / "回放 1"
    (turn,) = as_json("do", "把红色方块放进盒子", "--replay-out", folder, PYTHONIOENCODING="ascii")["turns"]
    assert (turn["status"], turn["source"], turn["reply"][:2]) == ("done", "grammar", "已把")
    data, _ = replayed(folder)
    assert data.body("red_cube").xpos == pytest.approx(data.body("box").xpos, abs=0.03)
    assert log_path().exists()


def test_a_replay_is_written_even_when_nothing_moves(tmp_path):
    (turn,) = as_json("do", RED, "--plan-only", "--replay-out", tmp_path)["turns"]
    assert (turn["status"], len(turn["steps"]), replayed(tmp_path)[1]) == ("planned", 2, 0)


def test_the_last_turn_decides_the_exit_status():
    turns = as_json("do", RED, "put the glass in the bowl", exits=1)["turns"]
    assert [turn["status"] for turn in turns] == ["done", "needs_confirmation"]
    assert as_json("do", "put the glass in the bowl", "--yes")["turns"][0]["status"] == "done"


def test_the_speed_setting_is_obeyed(tmp_path):
    settings_path().parent.mkdir(parents=True, exist_ok=True)
    settings_path().write_text("[arm]\nspeed = 0.5\n")
    as_json("do", RED, "--replay-out", tmp_path)
    commands = np.load(tmp_path / "run.npz")["ctrl"]
    assert 0.4 < np.abs(np.diff(commands, axis=0)).max() / 0.004 <= 0.5


def test_the_environment_chooses_a_model():
    with ScriptedServer(reading(move("red_cube", "in", "gray_box"))) as server:
        turns = as_json("do", "banish yon scarlet trinket", "yes", **server.environment())["turns"]
    assert [(turn["status"], turn["source"]) for turn in turns] == [
        ("needs_confirmation", "model"),
        ("done", "model"),
    ]


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["do"], "TEXT"),
        (["do", RED, "--scene", "nowhere.json"], "nowhere.json"),
        (["do", RED, "--seed", "many"], "--seed"),
        (["dance"], "dance"),
        (["eval", "motion", "juggling"], "juggling"),
        (["eval", "language", "--profile", "nobody"], "nobody"),
        (["trace", "show", "99"], "99"),
    ],
)
def test_bad_usage_gets_one_line(arguments, named):
    assert named in complaint(*arguments)


def test_a_folder_that_cannot_be_made_gets_one_line(tmp_path):
    (tmp_path / "file").touch()
    assert "cannot write" in complaint("do", "wave", "--replay-out", tmp_path / "file" / "below")


def test_broken_settings_are_reported_and_kept():
    settings_path().parent.mkdir(parents=True, exist_ok=True)
    settings_path().write_text("[arm\nspeed = 1")
    assert "line 1" in complaint("do", RED)
    assert settings_path().read_text() == "[arm\nspeed = 1"


def test_a_damaged_database_is_reported_and_kept_and_the_work_is_done():
    database_path().parent.mkdir(parents=True, exist_ok=True)
    database_path().write_bytes(b"not a database" * 100)
    done = deskhand("do", RED)
    assert (done.returncode, "nothing will be saved" in done.stderr) == (0, True)
    assert database_path().read_bytes() == b"not a database" * 100


@pytest.mark.skipif(
    not (SHARED / "checks").is_dir(), reason="the independent judges are not beside the checkout"
)
def test_the_independent_judge_agrees():
    done = subprocess.run(
        [sys.executable, "-B", SHARED / "checks/motion.py", "-n", "1"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
