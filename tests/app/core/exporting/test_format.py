"""The workers' scripts, in this process. tests/peers/test_lerobot.py asks LeRobot itself."""

import json

import numpy as np
import pyarrow.parquet as pq
import pytest

from resources.workers import encode_video, lerobot_dataset
from robot.arm.hardware.units import JOINT_NAMES
from tests.exported import meta, table, video

FPS, KEY = 30, "observation.images.front"
EPISODES = (("wave", 7), ("把方块放进盒子", 1), ("wave", 28), ("pick", 9), ("pick", 3))
ROWS = np.random.default_rng(0).normal(0, 50, (2, 48, 6)).astype(np.float32)
COLORS = np.array([(5 * index, 128, 250 - 5 * index) for index in range(48)], np.uint8)


@pytest.fixture(scope="module", params=[100, 0], ids=["one table", "many tables"])
def data_set(request, tmp_path_factory):
    """Its limits are so low that it needs several files and chunks."""
    folder, first = tmp_path_factory.mktemp("数据"), 0
    with pytest.MonkeyPatch.context() as patch:
        limits = {"VIDEO_SECONDS": 1, "FILES_IN_A_CHUNK": 2, "EPISODES_IN_MEMORY": 2}
        for name, value in (limits | {"TABLE_MEGABYTES": request.param}).items():
            patch.setattr(lerobot_dataset, name, value)
        written = lerobot_dataset.DataSet(folder, FPS, list(JOINT_NAMES), ["front"])
        for task, length in EPISODES:
            during, first = slice(first, first + length), first + length
            part = encode_video.Video(path := str(folder / "part.mp4"), 32, 16, FPS)
            part.add(np.repeat(COLORS[during], 32 * 16, axis=0).tobytes())
            written.add(task, ROWS[:, during], [{"path": path, "levels": part.close()}])
        written.finish("so_follower")
    return folder


def test_each_episode_finds_its_own_rows_and_pictures(data_set):
    info, first = meta(data_set, "info"), 0
    assert (info["total_episodes"], info["total_frames"], info["total_tasks"]) == (5, 48, 3)
    assert info["features"][KEY]["shape"] == [16, 32, 3]
    for index, entry in enumerate(entries := table(data_set / "meta/episodes")):

        def path(pattern, prefix, entry=entry):
            place = {name: entry[f"{prefix}/{name}"] for name in ("chunk_index", "file_index")}
            return data_set / info[pattern].format(video_key=KEY, **place)

        task, length = EPISODES[index]
        during, first = range(first, first + length), first + length
        assert (entry["episode_index"], entry["tasks"], entry["length"]) == (index, [task], length)
        assert range(entry["dataset_from_index"], entry["dataset_to_index"]) == during
        rows = pq.read_table(path("data_path", "data"), filters=[("episode_index", "=", index)]).to_pydict()
        assert rows.keys() == info["features"].keys() - {
            KEY
        }  # LeRobot fails on a column that is not declared
        assert (rows["index"], rows["frame_index"]) == ([*during], [*range(length)])
        assert [rows["action"], rows["observation.state"]] == ROWS[:, during].tolist()

        times, pictures = video(path("video_path", f"videos/{KEY}"))
        wanted = entry[f"videos/{KEY}/from_timestamp"] + np.array(rows["timestamp"])
        places = np.round(wanted * FPS).astype(int)
        assert np.array(times)[places] == pytest.approx(wanted, abs=1e-5)
        assert pictures[places].mean(axis=(1, 2)) == pytest.approx(COLORS[during], abs=4)
    assert (len(entries), len([*data_set.rglob("*.mp4")])) == (5, 3)


def test_tasks_are_the_index_for_pandas(data_set):
    tasks = pq.read_table(data_set / "meta/tasks.parquet")
    assert json.loads(tasks.schema.metadata[b"pandas"])["index_columns"] == ["task"]
    assert tasks.to_pydict() == {"task_index": [0, 1, 2], "task": ["wave", "把方块放进盒子", "pick"]}


def test_every_feature_has_the_statistics_of_the_whole_data_set(data_set):
    stats = meta(data_set, "stats")
    assert stats.keys() == meta(data_set, "info")["features"].keys()
    for key, values, shape in (("observation.state", ROWS[1], (6,)), (KEY, COLORS / 255, (3, 1, 1))):
        wanted = {name: getattr(values, name)(axis=0) for name in ("min", "max", "mean", "std")}
        method = "inverted_cdf" if key == KEY else "linear"
        wanted |= {f"q{n:02}": np.percentile(values, n, axis=0, method=method) for n in (1, 10, 50, 90, 99)}
        assert stats[key].pop("count") == [48]
        assert stats[key].keys() == wanted.keys()
        for name, value in wanted.items():
            assert np.array(stats[key][name]) == pytest.approx(value.reshape(shape), abs=0.02), name
