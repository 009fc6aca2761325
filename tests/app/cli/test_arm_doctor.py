"""In this process, where the stepped emulator's port is."""

import json
import os
import sys
from unittest.mock import patch

import pytest

from app.cli.main import main
from app.storage.paths import settings_path
from robot.arm.emulator.assembly import Variant
from robot.arm.emulator.emulator import Emulator
from robot.arm.emulator.url import stepped_port


@pytest.fixture
def doctor(monkeypatch, capsys):
    def run(*arguments, language="en"):
        monkeypatch.setattr(sys, "argv", ["deskhand", "arm", "doctor", *arguments])
        monkeypatch.setenv("LC_ALL", language)
        return main(), *capsys.readouterr()

    monkeypatch.setattr("app.storage.logs.start_logging", lambda: None)
    with patch.dict(os.environ):  # `main` sets some variables
        yield run


def test_a_sound_arm_on_the_saved_port_is_listed_servo_by_servo(doctor):
    with stepped_port(Emulator()) as url:
        settings_path().write_text(f'[real_arm]\nport = "{url}"\n')
        status, output, _ = doctor()
    assert status == 0
    assert output.splitlines()[7].split() == ["6", "gripper", "12.0", "4.0-14.0", "28", "3.10", "Off"]
    assert "The arm is sound" in output


def test_a_warning_is_status_0_and_a_problem_is_status_1(doctor):
    emulator = Emulator(variant=Variant(firmware={4: (3, 9)}))
    with stepped_port(emulator) as url:
        status, output, _ = doctor("--port", url, language="zh_CN")
        assert (status, "提醒：腕部俯仰（4 号舵机）的固件是 3.9" in output) == (0, True)
        emulator.faults.dead.add(3)
        status, output, _ = doctor("--port", url, "--json")
    report = json.loads(output)
    assert (status, report["sound"], len(report["servos"])) == (1, False, 5)
    assert [(each["kind"], each["severity"], each["servos"]) for each in report["findings"]] == [
        ("silent_joints", "problem", [3]),
        ("odd_firmware", "warning", [4]),
    ]


def test_a_missing_port_is_a_problem_and_a_malformed_one_is_bad_usage(doctor, tmp_path):
    status, output, _ = doctor("--port", str(tmp_path / "ttyACM0"))
    assert (status, output.startswith("Problem: there is no port")) == (1, True)
    for port in ("", "sokcet://arm"):
        status, output, complaint = doctor("--port", port, "--json")
        assert (status, output, len(complaint.splitlines())) == (2, "", 1)
