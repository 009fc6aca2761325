from contextlib import closing

import pytest

from app.storage.arm_calibrations import ArmCalibrations, save_for_lerobot
from app.storage.database import Database, StorageError
from robot.arm.hardware.calibration import CalibrationError
from robot.arm.hardware.lerobot_files import Role, read_file
from tests.robot.arm.hardware.calibration_helpers import SOUND, changed, english

MIRRORED = changed("gripper", drive_mode=1)
OTHER = changed("shoulder_pan", homing_offset=5)


@pytest.fixture
def database():
    with closing(Database.in_memory()) as database:
        ArmCalibrations(database).keep(MIRRORED)
        yield database


def test_the_grippers_direction_is_remembered_for_the_arm_that_has_it(database):
    kept = ArmCalibrations(database)
    assert kept.completing(OTHER) == OTHER
    kept.keep(OTHER)
    assert kept.completing(SOUND) == MIRRORED


def test_a_newer_record_is_neither_used_nor_replaced(database):
    database.execute("UPDATE remembered SET value = ?", '{"version": 2}')
    for use in ArmCalibrations(database).completing, ArmCalibrations(database).keep:
        with pytest.raises(StorageError, match="newer Deskhand"):
            use(SOUND)
    assert database.execute("SELECT value FROM remembered") == [('{"version": 2}',)]


def test_a_damaged_record_is_reported_and_set_aside_when_replaced(database):
    database.execute("UPDATE remembered SET value = '{torn'")
    kept = ArmCalibrations(database)
    with pytest.raises(StorageError, match="damaged"):
        kept.completing(SOUND)
    kept.keep(MIRRORED)
    assert kept.completing(SOUND) == MIRRORED
    assert ("{torn",) in database.execute("SELECT value FROM remembered")


def test_every_different_file_that_a_save_replaces_is_kept(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_LEROBOT_CALIBRATION", str(tmp_path))
    saves = [save_for_lerobot(each, Role.FOLLOWER, "arm") for each in (SOUND, SOUND, MIRRORED, OTHER)]
    assert [saved.backup for saved in saves[:2]] == [None, None]
    paths = saves[2].backup, saves[3].backup, tmp_path / "robots/so_follower/arm.json"
    assert [read_file(path).calibration for path in paths] == [SOUND, MIRRORED, OTHER]
    assert "arm.json.2.bak" in english(*saves[3].report)

    (tmp_path / "teleoperators").touch()
    with pytest.raises(CalibrationError) as caught:
        save_for_lerobot(SOUND, Role.LEADER, "arm")
    assert "could not be saved" in english(caught.value.reason)
