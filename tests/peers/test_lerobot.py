"""Real LeRobot loads our export, offline. tests/peers/lerobot.sh installs it and runs this."""

import os
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from app.cameras.simulated import Conditions, SimulatedCamera
from app.cameras.wrist import mount_on
from robot.arm.so101 import So101
from robot.episodes.episode import RATE
from robot.episodes.folder import episode_ids, read_episode
from tests.app.cli.command import as_json, deskhand
from tests.exported import jpeg, record, table
from vision.desk.camera import STANDARD

pytestmark = pytest.mark.peers

SENTENCES = ("put the red cube in the box", "把蓝色方块放到绿色方块上")
FPS = 30


@pytest.fixture(autouse=True)
def installed():
    if "LEROBOT_PYTHON" not in os.environ:
        pytest.fail("Run tests/peers/lerobot.sh")


@pytest.fixture
def episodes(deskhand_home):
    assert deskhand("do", *SENTENCES).returncode == 0
    root = deskhand_home / "episodes"
    return [read_episode(root / name) for name in episode_ids(root)]


def loaded(folder, *options):
    """What LeRobot makes of an export, by way of reading and then by key."""
    report, out = as_json("episodes", "export", folder / "set", *options), folder / "read.npz"
    offline = {"HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1", "HF_HOME": str(folder / "hub")}
    command = [os.environ["LEROBOT_PYTHON"], "-P", Path(__file__).with_name("lerobot_reader.py")]
    subprocess.run([*command, folder / "set", out], env=os.environ | offline, check=True, timeout=900)
    ways = {}
    with np.load(out) as arrays:
        for name, value in arrays.items():
            way, key = name.split("/")
            ways.setdefault(way, {})[key] = value
    assert [ways[way]["frames"] / report["frames"] for way in ("pyav", "torchcodec", "merged")] == [1, 1, 2]
    return ways


def in_lerobot_units(rows, tick):
    radians = np.array([np.interp(tick, range(len(rows)), joint) for joint in rows.T])
    return [*np.degrees(radians[:5]), (np.degrees(radians[5]) + 10) / 110 * 100]


def drawn(camera, episode, tick, name, size):
    desk = episode.desk_at(min(max(round(tick), 0), len(episode.state) - 1))
    mount = mount_on(So101(), desk.joints) if name == "wrist" else STANDARD
    return camera.picture(desk, replace(mount, lens=mount.lens.resized(*size)), Conditions(noise=0))


def test_whole_tasks_load_with_their_states_actions_pictures_and_sentences(episodes, tmp_path):
    ways, camera = loaded(tmp_path), SimulatedCamera()
    for way, found in ways.items():
        assert (found["fps"], [*found["names"]]) == (FPS, [f"{name}.pos" for name in So101.joint_names])
        assert set(found["task"]) == set(SENTENCES)
        for row, number in enumerate(found["episode_index"] % len(episodes)):
            episode, tick = episodes[number], found["frame_index"][row] * RATE / FPS
            assert found["task"][row] == SENTENCES[number]
            for key, rows in (("observation.state", episode.state), ("action", episode.action)):
                assert found[key][row] == pytest.approx(in_lerobot_units(rows, tick), abs=1e-3)
            for name, size in (("front", (320, 180)), ("wrist", (320, 240))):
                picture = 255 * found[f"observation.images.{name}"][row].transpose(1, 2, 0)
                assert np.abs(picture - drawn(camera, episode, tick, name, size)).mean() < 4, (way, name, row)

    # The wrist's view moves fast, so a picture that was a frame early or late would fit another tick.
    found, fits = ways["pyav"], []
    for row, number in enumerate(found["episode_index"]):
        picture = 255 * found["observation.images.wrist"][row].transpose(1, 2, 0)
        ticks = (found["frame_index"][row] + np.array([-1, 0, 1])) * RATE / FPS
        views = [drawn(camera, episodes[number], tick, "wrist", (320, 240)) for tick in ticks]
        fits.append([np.square(picture - view).mean() for view in views])
    camera.close()
    early, right, late = np.mean(fits, axis=0)
    assert 2 * right < min(early, late)
    for key in ("observation.images.front", "observation.images.wrist"):
        assert found[f"mean of {key}"].ravel() == pytest.approx(found[key].mean(axis=(0, 2, 3)), abs=0.02)


def test_single_skills_load_without_video_and_with_their_labels(episodes, tmp_path):
    found = loaded(tmp_path, "--skills", "--no-video")["pyav"]
    labels = [span.label for episode in episodes for span in episode.summary.skills]
    assert len(labels) >= 4 and [labels[number] for number in found["episode_index"]] == [*found["task"]]
    states = [row["observation.state"] for row in table(tmp_path / "set/data")]
    assert found["mean of observation.state"] == pytest.approx(np.mean(states, axis=0))


def test_a_real_arms_long_episodes_find_their_pictures_in_several_files(deskhand_home, tmp_path):
    seconds = 240
    for number in range(3):
        shots = {RATE * second: jpeg((second, 100 * number, 0)) for second in range(seconds)}
        record(deskhand_home / "episodes", ticks=RATE * seconds, pictures={"front": shots})
    ways = loaded(tmp_path, "--width", 64)
    assert len([*(tmp_path / "set").rglob("*.mp4")]) == 2
    for found in ways.values():
        red, green, _ = 255 * found["observation.images.front"].mean(axis=(2, 3)).T
        assert red == pytest.approx(found["timestamp"], abs=5)
        assert green == pytest.approx(100 * (found["episode_index"] % 3), abs=5)
