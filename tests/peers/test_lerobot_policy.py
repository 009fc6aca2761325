"""Real LeRobot trains on our export for a few steps, and a sentence runs what comes of it.

This shows the plumbing and not skill: nobody expects a cube to be moved. tests/peers/lerobot.sh runs it.
"""

import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from app.core.policies.process import PolicyProcess
from app.core.policies.registration import Registration
from app.core.policies.sight import Sight
from robot.episodes.folder import episode_ids, read_episode
from robot.policies.fit import PICTURES, STATE
from robot.world.scene import load_scene
from tests.app.cli.command import as_json, deskhand
from tests.app.core.harness import Harness, in_a_loop

pytestmark = pytest.mark.peers

SENTENCES = ("put the red cube in the box", "go home", "把蓝色方块放到绿色方块上")
CHUNK = 30
ACT = {
    "policy.type": "act",
    "policy.pretrained_backbone_weights": "null",
    "policy.chunk_size": CHUNK,
    "policy.n_action_steps": CHUNK,
    "policy.dim_model": 64,
    "policy.dim_feedforward": 256,
    "policy.optimizer_lr": 1e-3,
    "steps": 60,
    "batch_size": 8,
}


def in_lerobot(folder, *arguments, is_online=False):
    if "LEROBOT_PYTHON" not in os.environ:
        pytest.fail("Run tests/peers/lerobot.sh")
    variables = {"HF_HUB_OFFLINE": str(int(not is_online)), "HF_HOME": str(folder / "hub")}
    command = [os.environ["LEROBOT_PYTHON"], "-P", *arguments]
    subprocess.run(command, env=os.environ | variables, check=True, timeout=1800)


def train(folder, sentences, options):
    """Leaves the data set in `set`, and the training run in `run`."""
    as_json("do", *sentences, DESKHAND_HOME=str(folder / "home"))
    as_json("episodes", "export", folder / "set", "--width", 96, DESKHAND_HOME=str(folder / "home"))
    places = {"dataset.repo_id": "deskhand/set", "dataset.root": folder / "set", "output_dir": folder / "run"}
    plain = {"policy.device": "cpu", "policy.push_to_hub": "false", "num_workers": 0, "seed": 1}
    flags = (f"--{key}={value}" for key, value in (options | places | plain).items())
    in_lerobot(folder, "-m", "lerobot.scripts.lerobot_train", *flags)
    return folder


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    return train(tmp_path_factory.mktemp("act"), SENTENCES, ACT)


def last_episode(home):
    return read_episode(home / "episodes" / episode_ids(home / "episodes")[-1])


def add(checkpoint, *options):
    python = os.environ["LEROBOT_PYTHON"]
    return deskhand("policy", "add", "cubes", checkpoint, "--python", python, "--trust", *options)


def test_it_is_registered_from_what_it_says_of_itself_and_a_sentence_runs_it(trained, deskhand_home):
    added = add(trained / "run", "--seconds", 3)
    assert added.returncode == 0, added.stderr
    (policy,) = as_json("policy", "list")["policies"]
    assert (policy["units"], policy["fps"]) == ("degrees", 30)
    assert policy["cameras"] == {"front": "desk", "wrist": "wrist"}

    # So far it has learnt little but the mean of its data, which is a jump away from the home pose.
    _, turn = as_json("do", "pick up the red cube", "运行 cubes", "--yes")["turns"]
    assert turn["status"] == "done" and "我无法判断它是否完成了任务" in turn["reply"]
    episode = last_episode(deskhand_home)
    assert len(episode.state) >= 150 and np.ptp(episode.state, axis=0).max() > 0.1


@in_a_loop
async def compare(trained, theirs):
    wish = Registration("cubes", trained / "run", Path(os.environ["LEROBOT_PYTHON"])).located()
    process, user = PolicyProcess(wish), Harness(load_scene("default"))
    sight = Sight(user.arm, user.companion.cameras)
    try:
        facts = await process.load()
        filmed = {name: 255 * theirs[PICTURES + name].transpose(1, 2, 0) for name in facts.pictures}
        pictures = {name: each.round().astype(np.uint8) for name, each in filmed.items()}
        assert await process.predict(theirs[STATE], pictures) == pytest.approx(theirs["actions"], abs=0.01)
        for name, shown in (await sight.pictures(wish.settled(facts), facts)).items():
            assert np.abs(shown - filmed[name]).mean() < 6, name
    finally:
        sight.close()
        await process.close()


def test_it_is_shown_what_it_was_trained_on_and_answers_as_it_does_inside_lerobot(trained):
    checkpoint, out = trained / "run/checkpoints/last/pretrained_model", trained / "acted.npz"
    in_lerobot(trained, Path(__file__).with_name("lerobot_actor.py"), checkpoint, trained / "set", out)
    with np.load(out) as theirs:
        assert theirs["actions"].shape == (CHUNK, 6)
        compare(trained, dict(theirs))


def test_wrong_units_and_a_rate_that_nothing_records_are_turned_down(trained, tmp_path):
    wrong = add(trained / "run", "--units", "range")
    assert wrong.returncode == 2 and "its data set records degrees" in wrong.stderr

    copy = shutil.copytree(trained / "run/checkpoints/last/pretrained_model", tmp_path / "copy")
    config = json.loads((copy / "train_config.json").read_text())
    config["dataset"]["root"] = str(tmp_path / "on another computer")
    (copy / "train_config.json").write_text(json.dumps(config))
    unknown = add(copy, "--units", "degrees")
    assert unknown.returncode == 2 and "(--fps)" in unknown.stderr


def test_a_smolvla_that_was_fine_tuned_with_renamed_cameras_runs(tmp_path, deskhand_home, monkeypatch):
    in_lerobot(
        tmp_path, Path(__file__).with_name("lerobot_smolvla_base.py"), tmp_path / "base", is_online=True
    )
    renamed = {f"{PICTURES}front": f"{PICTURES}camera1", f"{PICTURES}wrist": f"{PICTURES}camera2"}
    options = {
        "policy.path": tmp_path / "base",
        "rename_map": json.dumps(renamed),
        "steps": 2,
        "batch_size": 2,
    }
    # Its answers are still noise, as wide as its data. In these only the gripper moves, so the arm is safe.
    train(tmp_path, ("open the gripper", "close the gripper"), options)

    monkeypatch.setenv("HF_HOME", str(tmp_path / "empty hub"))
    offline = add(tmp_path / "run")
    assert offline.returncode == 2 and "(--online)" in offline.stderr
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
    assert "(--task)" in add(tmp_path / "run").stderr
    added = add(tmp_path / "run", "--task", "open the gripper", "--seconds", 3)
    assert added.returncode == 0, added.stderr
    assert as_json("policy", "list")["policies"][0]["cameras"] == {"front": "desk", "wrist": "wrist"}
    (turn,) = as_json("do", "run the cubes policy", "--yes")["turns"]
    assert turn["status"] == "done" and np.ptp(last_episode(deskhand_home).state[:, -1]) > 0.1
