import json
from contextlib import closing

import pytest
from click.testing import CliRunner

import resources
from app.cli.arm.calibration import calibrate, check_calibration
from app.storage.arm_calibrations import ArmCalibrations
from app.storage.database import Database
from app.storage.paths import database_path
from robot.arm.emulator.assembly import Variant
from robot.arm.emulator.emulator import Emulator
from robot.arm.emulator.url import stepped_port
from robot.arm.feetech.ports import open_bus
from robot.arm.hardware.calibrating import POSTURES, Calibrating
from robot.arm.hardware.calibration import read_calibration
from robot.arm.hardware.lerobot_files import file_content, read_file
from robot.arm.so101 import So101
from tests.app.cli.command import complaint
from tests.robot.arm.hardware.calibration_helpers import SOUND, changed

SAMPLES = resources.ROOT.parent.parent / "shared" / "reference" / "calibrations"


@pytest.fixture(autouse=True)
def private_terminal(monkeypatch, tmp_path):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.setenv("HF_LEROBOT_CALIBRATION", str(tmp_path))


@pytest.fixture
def arm():
    emulator = Emulator(variant=Variant(reversed_gripper=True))
    with stepped_port(emulator) as url:
        yield emulator, url


def run(command, *arguments, typed=""):
    return CliRunner().invoke(command, list(map(str, arguments)), input=typed, standalone_mode=False)


def stored(url):
    with open_bus(url) as bus:
        return read_calibration(bus)


def file_of(calibration, folder):
    path = folder / "given.json"
    path.write_bytes(file_content(calibration))
    return path


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="../shared is not beside the repository")
@pytest.mark.parametrize(
    ("name", "suspects"),
    [("so_follower_plausible", []), ("legacy_so101", []), ("so_follower_pan_not_swept", ["shoulder_pan"])],
)
def test_owners_files_are_judged_rightly(name, suspects):
    for options in (), ("--json",):
        result = run(check_calibration, SAMPLES / f"{name}.json", *options)
        assert result.return_value == len(suspects)
        if suspects:
            assert [joint for joint in So101.joint_names if joint in result.output] == suspects
    assert list(json.loads(result.stdout)["doubts"]) == suspects


def test_an_unreadable_file_is_bad_input(tmp_path):
    assert "No such file" in complaint("arm", "check-calibration", tmp_path / "absent.json")


def test_calibrating_saves_to_the_servos_the_database_and_lerobot(arm, tmp_path, monkeypatch):
    (emulator, url), advance = arm, Calibrating.advance

    def acting_first(procedure):
        for posture in POSTURES[procedure.stage]:
            emulator.move_by_hand(posture)
            procedure.sample()
        return advance(procedure)

    monkeypatch.setattr(Calibrating, "advance", acting_first)
    result = run(calibrate, "--port", url, "--leader", "--name", "my arm", typed="\n\n\nb\n\n\n\n\n")
    assert result.return_value == 0
    assert "[####################] Swept 219°" in result.output
    assert "gripper: It counts backwards" in result.output
    saved = read_file(tmp_path / "teleoperators/so_leader/my_arm.json").calibration
    with closing(Database(database_path())) as database:
        assert ArmCalibrations(database).completing(stored(url)) == saved
    assert saved.joints[5].drive_mode == 1


def test_a_file_is_stored_only_if_it_is_sound_and_the_user_goes_through_with_it(arm, tmp_path):
    emulator, url = arm
    old = stored(url)
    suspect = file_of(changed("elbow_flex", range_max=999), tmp_path)
    assert run(calibrate, "--port", url, "--from", suspect, typed="\n\n").return_value == 1
    given = ("--port", url, "--from", file_of(SOUND, tmp_path))
    left = run(calibrate, *given, typed="\nno\n")
    assert "the calibration that they had before" in left.output
    assert stored(url) == old
    assert run(calibrate, *given, typed="\n\n").return_value == 0
    assert stored(url) == SOUND

    emulator.faults.dead.add(5)
    silent = run(calibrate, *given)
    assert (silent.return_value, silent.stdout) == (1, "This calibration is sound.\n")
    assert "no answer from wrist roll" in silent.stderr


def test_without_a_port_nothing_is_tried():
    assert "--port" in run(calibrate).exception.message
