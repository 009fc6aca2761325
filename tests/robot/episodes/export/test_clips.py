import math

import numpy as np
import pytest

from robot.arm.hardware.units import Unit
from robot.episodes.episode import Outcome, ServoRange
from robot.episodes.export.clips import rows_of, select
from robot.episodes.export.options import Arm, BadRequestError, ExportError, Options
from robot.episodes.folder import STAR_FILE, EpisodeError
from tests.exported import LEAD, PAN_SPEED, jpeg, record

SHOT = {0: jpeg("red")}


def tasks(root, **options):
    return [clip.task for clip in select(root, Options(video=False, **options)).clips]


def test_episodes_are_chosen_by_id_star_outcome_and_arm(tmp_path):
    first = record(tmp_path, "first", skills=[("pick it", 0, 5, True)])
    second = record(
        tmp_path, "第二", 11, Outcome.FAILED, [("pick 它", 0, 5, True), ("place 它", 5, 11, False)]
    )
    record(tmp_path, " ", pictures={})
    (second / STAR_FILE).touch()

    assert tasks(tmp_path) == ["first", "第二", "chat"]
    assert tasks(tmp_path, ids=(second.name[-4:], first.name, first.name)) == ["first", "第二"]
    assert tasks(tmp_path, starred_only=True) == ["第二"]
    assert tasks(tmp_path, successes_only=True, arm=Arm.SIMULATED) == ["first"]
    assert tasks(tmp_path, arm=Arm.REAL) == ["chat"]
    assert tasks(tmp_path, by_skill=True) == ["pick it", "pick 它", "place 它"]
    assert tasks(tmp_path, by_skill=True, successes_only=True) == ["pick it", "pick 它"]
    for unknown in ("", "1999", "../x"):
        with pytest.raises(BadRequestError, match="unknown"):
            tasks(tmp_path, ids=(unknown,))
    with pytest.raises(ExportError, match="none_recorded"):
        tasks(tmp_path / "nowhere")


@pytest.mark.parametrize(("rate", "length"), [(30, 25), (50, 41), (1, 1)])
def test_an_even_motion_stays_even_at_any_rate_and_within_its_skill(tmp_path, rate, length):
    record(tmp_path, ticks=60, skills=[("pick", 10, 51, True)])
    (clip,) = select(tmp_path, Options(by_skill=True, rate=rate)).clips
    action, state = rows_of(clip, Unit.DEGREES)
    pan = np.degrees(PAN_SPEED * (0.2 + np.arange(length) / rate))
    assert state[:, 0] == pytest.approx(pan)
    assert action[:, 0] == pytest.approx(pan + math.degrees(LEAD))


def test_a_real_arm_is_exported_with_its_own_travel(tmp_path):
    record(tmp_path, pictures={})  # half a turn for each joint
    (clip,) = select(tmp_path, Options()).clips
    assert rows_of(clip, Unit.RANGE)[0, 0, 0] == pytest.approx(100 * LEAD / (math.pi / 2))


def test_a_real_arms_missing_video_is_told_of_and_never_made_up(tmp_path):
    def outcome():
        selection = select(tmp_path, Options())
        return (
            len(selection.clips),
            selection.cameras,
            [note.key for note in selection.notes],
            [*selection.skipped],
        )

    unfilmed = record(tmp_path, pictures={}).name
    assert outcome() == (1, (), ["export.note.no_video"], [])
    record(tmp_path)
    assert outcome() == (1, ("front", "wrist"), [], [unfilmed])
    record(tmp_path, pictures={"front": SHOT})
    assert outcome() == (2, ("front",), ["export.note.camera_missing"], [unfilmed])


def test_what_makes_no_sense_is_skipped_whole(tmp_path, monkeypatch):
    record(tmp_path, skills=[("pick", 0, 5, True), ("place", 5, 99, True)])
    record(tmp_path, skills=[("pick", 0, 5, True)], calibration=(ServoRange(1, 0, 0, 7, 7),) * 6)
    record(tmp_path, joint_names=tuple("abcdef"))
    (record(tmp_path) / "episode.json").write_text("{")
    selection = select(tmp_path, Options(by_skill=True))
    assert (selection.clips, len(selection.skipped)) == ([], 4)

    monkeypatch.setattr("tests.exported.LEAD", math.nan)
    (clip,) = select(tmp_path, Options(ids=(record(tmp_path).name,))).clips
    with pytest.raises(EpisodeError, match="damaged"):
        rows_of(clip, Unit.DEGREES)
