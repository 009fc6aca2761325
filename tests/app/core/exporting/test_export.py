"""Whole exports, with their real processes."""

import asyncio

import numpy as np
import psutil
import pytest

from app.core.exporting.export import export
from app.core.exporting.studio import Studio
from robot.episodes.episode import Outcome
from robot.episodes.export.clips import select
from robot.episodes.export.options import ExportError, Options
from robot.episodes.folder import EpisodeError
from tests.app.core.harness import in_a_loop
from tests.exported import everything_in, jpeg, meta, record, table, tear, video

RED, BLUE = (200, 30, 30), (30, 30, 200)


@pytest.fixture
def root(deskhand_home):
    return deskhand_home / "episodes"


@in_a_loop
async def test_a_damaged_episode_is_named_and_leaves_no_gap(root, tmp_path):
    first, torn = record(root, "wave"), record(root, "torn")
    last = record(root, "挥手", outcome=Outcome.FAILED, pictures={})
    tear(torn)
    report = await export(root, tmp_path / "set", Options(video=False))

    assert (report.episodes, report.frames, [*report.skipped]) == (2, 14, [torn.name])
    assert [note.key for note in report.notes] == ["export.note.failures", "export.note.mixed"]
    entries = table(tmp_path / "set/meta/episodes")
    assert [(each["episode_index"], each["tasks"]) for each in entries] == [(0, ["wave"]), (1, ["挥手"])]
    ours = meta(tmp_path / "set", "deskhand")
    assert (ours["units"], ours["joint_units"]["gripper.pos"]) == ("degrees", "0..100")
    sources = [(each["id"], each["success"], each["calibration"]) for each in ours["episodes"]]
    assert sources == [(first.name, True, None), (last.name, False, 0)]
    assert [each.name for each in tmp_path.iterdir()] == ["set"]


@in_a_loop
async def test_without_the_extra_nothing_is_begun(root, tmp_path, monkeypatch):
    record(root)
    monkeypatch.setattr("sys.frozen", True, raising=False)  # a packaged app has only what it installs
    with pytest.raises(ExportError, match="no_extra"):
        await export(root, tmp_path / "set", Options())
    assert not everything_in(tmp_path)


@pytest.mark.parametrize(("shots", "reason"), [({0: jpeg(RED)}, "gap"), ({0: b"x", 99: b""}, "damaged")])
def test_video_that_stops_or_is_damaged_is_not_passed_off_as_a_still_desk(root, monkeypatch, shots, reason):
    monkeypatch.setattr("os.nice", lambda _: 0, raising=False)
    record(root, ticks=110, pictures={"front": shots})
    (clip,), studio = select(root, Options()).clips, Studio()
    studio.load(clip, "front", (32, 24))
    with pytest.raises(EpisodeError, match=reason):
        studio.take(clip.length)


@pytest.mark.journey
@in_a_loop
async def test_simulated_video_is_drawn_and_real_video_is_the_recorded_one(root, tmp_path):
    record(root)
    record(root, pictures={camera: {1: jpeg(RED), 5: jpeg(BLUE)} for camera in ("front", "wrist")})
    progress = []
    report = await export(root, tmp_path, Options(width=160), progress.append)

    assert [note.key for note in report.notes] == ["export.note.stretched", "export.note.mixed"]
    assert progress == sorted(progress) and progress[-1] == 1
    for camera, height in (("front", 90), ("wrist", 120)):
        _, pictures = video(tmp_path / f"videos/observation.images.{camera}/chunk-000/file-000.mp4")
        assert pictures.shape == (14, height, 160, 3)
        drawn, recorded = pictures[:7].astype(int), pictures[7:]
        assert (drawn[0, ..., 0] - drawn[0, ..., 1] > 90).any()  # the red cube
        assert np.abs(drawn[0] - drawn[-1]).max() > 60  # the arm has moved
        assert recorded.mean(axis=(1, 2)) == pytest.approx(np.array([RED] * 3 + [BLUE] * 4), abs=6)


@pytest.mark.journey
@in_a_loop
async def test_problem_17_a_cancelled_export_leaves_no_file_and_no_process(root, tmp_path):
    record(root, ticks=3000)
    before, has_begun = set(psutil.Process().children()), asyncio.Event()
    running = asyncio.create_task(export(root, tmp_path / "set", Options(), lambda _: has_begun.set()))
    await has_begun.wait()
    workers = set(psutil.Process().children()) - before
    running.cancel()
    await asyncio.wait([running])
    assert running.cancelled() and not everything_in(tmp_path)
    while any(each.is_running() for each in workers):  # noqa: ASYNC110 - other processes are waited for
        await asyncio.sleep(0.01)
