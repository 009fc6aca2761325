"""`deskhand arm emulate`, and the lines that it obeys."""

import signal
import subprocess
import sys
from contextlib import closing, contextmanager
from itertools import pairwise

import click
import pytest
from click.testing import CliRunner

from app.cli.arm.emulate import emulate
from app.cli.arm.emulator_console import Console
from robot.arm.emulator.emulator import Emulator
from robot.arm.emulator.faults import Faults
from robot.world.scene import load_scene
from tests.app.cli.command import DESKHAND
from tests.robot.arm.emulator.vendor import IDS, PatientPort, Vendor


@contextmanager
def running(*options):
    command = [DESKHAND, "arm", "emulate", *options]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
    ) as process:
        try:
            yield process, process.stdout.readline().strip()
        finally:
            process.kill()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these signals")
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_it_obeys_lines_outlives_its_input_and_ends_cleanly(ending):
    with running("--firmware", "elbow_flex=3.9", "--overload", "6") as (process, port):
        process.stdin.write("dance\n\noverheat 2\n")
        process.stdin.close()
        assert "not a command" in process.stdout.readline()
        assert process.stdout.readline() == "ok\n"
        with closing(Vendor(PatientPort(port))) as vendor:
            assert [vendor.ping(servo) for servo in IDS] == [0, 0x04, 0, 0, 0, 0x20]
            assert vendor.read(3, 1) == 9
        process.send_signal(ending)
        assert process.wait(30) == 0


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--volts nan", "from 0 to 25"),
        ("--corrupt 2", "from 0 to 1"),
        ("--kill 7", "no joint '7'"),
        ("--firmware 3.9", "such as 3=3.9"),
        ("--socket --link arm", "leave it out"),
    ],
)
def test_bad_options_are_explained(options, cause):
    result = CliRunner().invoke(emulate, options)
    assert result.exit_code == 2 and cause in result.stderr


def test_a_sweep_reaches_every_stop_without_a_jump_or_a_touch():
    things = load_scene("default")
    emulator, seen = Emulator(things), []

    def wait(seconds):
        emulator.step(min(seconds, 0.004))
        seen.append([servo.position for servo in emulator.servos.values()])

    assert Console(emulator, wait).obey("sweep") == "ok"
    for ticks, (name, true) in zip(zip(*seen, strict=True), emulator.calibration.items(), strict=True):
        assert max(abs(b - a) for a, b in pairwise(ticks)) < 40
        if name != "wrist_roll":
            assert (min(ticks), max(ticks)) == pytest.approx((true["range_min"], true["range_max"]), abs=1)
    for thing in things:
        assert emulator.look()[thing.id].position == pytest.approx(thing.position, abs=1e-3)


def test_lines_change_the_faults_and_the_arm():
    emulator = Emulator(load_scene("default"))
    obey = Console(emulator, emulator.step).obey
    for line in (
        "volts 16",
        "late 0.1",
        "kill 2",
        "kill 3",
        "revive 2",
        "JAM gripper",
        "move 1 30",
        "unplug",
    ):
        assert obey(line) == "ok"
    assert emulator.faults == Faults(16, late_rate=0.1, dead={3}, jammed={6})
    assert not emulator.is_plugged_in
    _, pan, *rest = obey("state").splitlines()
    assert pan.split()[:3] == ["shoulder_pan", "1", "30.0"] and pan.endswith("voltage")
    assert any(line.startswith("red_cube is at 0.2") for line in rest)
    emulator.servos[1].write(40, b"\1")
    with pytest.raises(click.UsageError, match="Torque is on in shoulder_pan"):
        obey("pose home")
    assert obey("power cycle") == obey("move 1 20") == "ok"
