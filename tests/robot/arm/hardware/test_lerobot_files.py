import json
import math
from pathlib import Path

import pytest

from robot.arm.hardware.calibration import CLOSED, CalibrationError
from robot.arm.hardware.lerobot_files import (
    Role,
    calibration_root,
    file_content,
    find_files,
    path_for,
    read_file,
)
from robot.arm.so101 import ROLL_AT_ZERO, So101
from tests.robot.arm.hardware.calibration_helpers import SOUND, english

TEXT = file_content(SOUND).decode()
OVERRIDES = ("XDG_CACHE_HOME", "HF_HOME", "HF_LEROBOT_HOME", "HF_LEROBOT_CALIBRATION")


@pytest.fixture
def home(tmp_path, monkeypatch):
    for name in OVERRIDES:
        monkeypatch.delenv(name, raising=False)
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.chdir(tmp_path)
    return tmp_path


def read(folder, content):
    path = folder / "arm.json"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_file(path)


def test_each_override_of_the_root_beats_the_one_before(home, monkeypatch):
    assert calibration_root() == home / ".cache/huggingface/lerobot/calibration"
    below = ("huggingface/lerobot/calibration", "lerobot/calibration", "calibration", "")
    for name, rest in zip(OVERRIDES, below, strict=True):
        monkeypatch.setenv(name, f"~/{name}")
        assert calibration_root() == home / name / rest


def test_files_are_found_in_current_older_and_legacy_places(home):
    followers = [
        *(calibration_root() / f"robots/{model}_follower/a.json" for model in ("so", "so101", "so100")),
        home / ".cache/calibration/so101/main_follower.json",
    ]
    leaders = [path_for(Role.LEADER, "b"), home / ".cache/calibration/so100/main_leader.json"]
    for path in *followers, *leaders, followers[0].with_name("._a.json"), Path(f"{followers[0]}.1.bak"):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    assert (find_files(Role.FOLLOWER), find_files(Role.LEADER)) == (followers, leaders)
    assert leaders[0] == calibration_root() / "teleoperators/so_leader/b.json"


def test_any_name_stays_inside_the_folder(home):
    stems = {"../../x": "x", "my arm.json": "my_arm", "左臂": "左臂", " ": "follower", "NUL": "arm_NUL"}
    for name, stem in (stems | {"a" * 300: "a" * 60}).items():
        assert path_for(Role.FOLLOWER, name) == calibration_root() / f"robots/so_follower/{stem}.json"


def test_a_file_reads_the_same_however_it_was_saved(tmp_path):
    motors = json.loads(TEXT)
    assert motors["elbow_flex"] == {
        "id": 3,
        "drive_mode": 0,
        "homing_offset": 905,
        "range_min": 950,
        "range_max": 3160,
    }
    for content in (
        TEXT.encode("utf-8-sig"),
        TEXT.replace("\n", "\r\n").encode("utf-16"),
        json.dumps(motors, sort_keys=True),
        json.dumps(json.loads(TEXT, parse_int=float)),
        json.dumps(motors | {"note": "left arm"}),
    ):
        assert read(tmp_path, content).calibration == SOUND


def legacy(first, second):
    """As LeRobot wrote it, from the encoders' ticks in its two poses."""
    modes = [int(end < start) for start, end in zip(first, second, strict=True)]
    ends = [-end if mode else end for end, mode in zip(second, modes, strict=True)]
    return json.dumps(
        {
            "homing_offset": [1024 - end for end in ends],
            "drive_mode": modes,
            "start_pos": first,
            "end_pos": ends,
            "calib_mode": ["DEGREE"] * 5 + ["LINEAR"],
            "motor_names": So101.joint_names,
        }
    )


FIRST, SECOND = (2000, 3100, 1000, 2100, 2050, 2000), (3024, 2076, 2024, 3124, 1026, 3400)


def test_what_cannot_be_read_is_explained_in_one_line(tmp_path):
    for content, words in (
        ("", "is empty"),
        (TEXT[:200], "not valid JSON at line"),
        (b"\x89PNG\xff\xfe", "not a LeRobot calibration"),
        ("[" * 50_000, "not a LeRobot calibration"),
        ("[1]", "not a LeRobot calibration"),
        (TEXT + " " * 100_000, "not a LeRobot calibration"),
        (TEXT.replace("wrist_flex", "wrist"), "no entry for wrist_flex"),
        (TEXT.replace("wrist_flex", "gripper"), '"gripper" appears twice'),
        (TEXT.replace('"id": 3,', ""), "elbow_flex has no id"),
        *((TEXT.replace("905", bad), "should be a whole number") for bad in ("9.5", "NaN", "true", '"a\\n"')),
        (TEXT.replace("905", "1e300"), "far too large"),
        (legacy(FIRST, SECOND).replace("3100, ", ""), "homing_offset should list"),
    ):
        with pytest.raises(CalibrationError) as caught:
            read(tmp_path, content)
        (line,) = english(caught.value.reason).splitlines()
        assert words in line
        assert "arm.json" in line


@pytest.mark.parametrize("turned", [0, 1500, 2500])
@pytest.mark.parametrize("opening", [1400, -1400])
def test_a_legacy_file_gives_its_two_poses_in_the_models_angles(tmp_path, turned, opening):
    poses = FIRST, (*SECOND[:5], FIRST[5] + opening)
    first, second = ([(ticks + turned) % 4096 for ticks in pose] for pose in poses)
    file = read(tmp_path, legacy(first, second))

    def angles(pose):
        joints = zip(pose, file.calibration.joints, strict=True)
        return file.calibration.angles([(ticks - joint.homing_offset) % 4096 for ticks, joint in joints])

    quarter = math.pi / 2
    assert (file.is_legacy, file.doubts) == (True, {})
    assert "no travel" in english(*file.assumptions)
    assert angles(first) == pytest.approx((0, quarter, -quarter, 0, ROLL_AT_ZERO, CLOSED), abs=0.003)
    assert angles(second) == pytest.approx(
        (quarter, 0, 0, quarter, ROLL_AT_ZERO - quarter, CLOSED + 1400 * math.tau / 4096), abs=0.003
    )


def test_a_legacy_file_that_cannot_be_right_is_doubted_by_joint(tmp_path):
    found = read(tmp_path, legacy(FIRST, (2010, 4090, *SECOND[2:5], 2050))).doubts
    assert list(found) == ["shoulder_pan", "shoulder_lift", "gripper"]
    assert "1° apart" in english(*found["shoulder_pan"])
    assert "opposite way" in english(*found["shoulder_lift"])
