"""The control process, with real processes and signals."""

import asyncio
import contextlib
import os
import signal
import subprocess
import sys
import time
from itertools import islice

import psutil
import pytest

from app.evaluation.emulated import calibration_of
from robot.arm.control import BusyError
from robot.arm.emulator.emulator import Emulator
from robot.arm.emulator.serving import served
from robot.arm.hardware.calibration import Connection
from robot.arm.hardware.status import Torque
from robot.arm.motion import Waypoint, blend
from robot.arm.process import messages
from robot.arm.process.client import ProcessArm
from robot.arm.so101 import HOME
from robot.safety.guard import Cause
from tests.desks import cube
from tests.robot.arm import stand_in_app
from tests.robot.arm.stand_in_app import SWEEPS

needs_signals = pytest.mark.skipif(sys.platform == "win32", reason="needs SIGSTOP")


@contextlib.contextmanager
def app_in_motion():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, stand_in_app.__file__], **pipes) as app:
        try:
            control_pid = int(app.stderr.readline())
            reports = messages.receive(app.stdout)
            next(reports)
            app.stdin.write(b"\n")
            app.stdin.flush()
            assert next(report for report in reports if report.desk.joints[0] > 0.3 or report.halt).is_moving
            yield app, control_pid, reports
        finally:
            app.kill()


def until_still(reports):
    return next(report for report in reports if not report.is_moving)


def test_killing_the_app_halts_the_arm_and_ends_control():
    with app_in_motion() as (app, _, reports):
        app.kill()
        last = list(reports)[-1]  # the pipe ends only when control has gone too
    assert last.halt.cause is Cause.NO_PULSE
    assert not last.is_moving
    assert last.desk.targets != SWEEPS.end


@needs_signals
def test_freezing_the_app_halts_the_arm_for_good():
    with app_in_motion() as (app, _, reports):
        app.send_signal(signal.SIGSTOP)
        halted = until_still(reports)
        app.send_signal(signal.SIGCONT)
        later = list(islice(reports, 15))[-1]
    assert halted.halt.cause is Cause.NO_PULSE
    assert later.orders_taken > halted.orders_taken
    assert (later.halt, later.desk.targets) == (halted.halt, halted.desk.targets)


@needs_signals
def test_waking_from_sleep_does_not_resume_a_move():
    with app_in_motion() as (app, control_pid, reports):
        for pid in (control_pid, app.pid):
            os.kill(pid, signal.SIGSTOP)
        time.sleep(0.7)
        woke_at = time.monotonic()
        for pid in (app.pid, control_pid):
            os.kill(pid, signal.SIGCONT)
        after = list(islice((report for report in reports if report.made_at > woke_at), 10))
    assert after[-1].halt.cause is Cause.SLEPT
    assert after[-1].desk.targets == after[0].desk.targets


def with_arm(scenario):
    async def run():
        arm = ProcessArm([cube("red", 0.3, 0.3)])
        try:
            await scenario(arm)
        finally:
            await arm.close()

    asyncio.run(run())


async def sweep_until(arm, interruption):
    def watch(desk):
        if desk.joints[0] > 0.3 and arm.halt is None:
            interruption()
        return False

    async with arm.engaged():
        return await arm.perform(SWEEPS, watch)


async def goes_home(arm):
    async with arm.engaged():
        return await arm.perform(blend((await arm.look()).targets, [Waypoint(HOME)], 2.0), lambda desk: False)


def test_control_starts_on_first_use_and_pauses_at_rest():
    async def scenario(arm):
        await arm.look()
        assert arm.pid is None
        await arm.relocate([cube("red", 0.3, -0.3, floor=0.03)])
        assert arm.desk["red_cube"].position == pytest.approx((0.3, -0.3, 0.0125), abs=0.003)
        resting = arm.report
        await asyncio.sleep(0.2)
        assert arm.report is resting

    with_arm(scenario)


def test_stop_latches_until_reset():
    async def scenario(arm):
        assert not await sweep_until(arm, arm.stop)
        assert arm.report.halt.cause is Cause.STOP
        assert not await goes_home(arm)
        await arm.reset()
        assert await goes_home(arm)

    with_arm(scenario)


def test_a_blocked_event_loop_counts_as_a_frozen_app():
    async def scenario(arm):
        assert not await sweep_until(arm, lambda: time.sleep(0.3))
        assert arm.halt.cause is Cause.NO_PULSE

    with_arm(scenario)


@pytest.mark.parametrize("sent", ["SIGTERM", pytest.param("SIGSTOP", marks=needs_signals)])
def test_lost_control_is_reported_and_can_be_restarted(sent):
    async def scenario(arm):
        assert not await sweep_until(arm, lambda: arm.pid and os.kill(arm.pid, getattr(signal, sent)))
        assert (arm.halt.cause, arm.pid) == (Cause.CONTROL_LOST, None)
        assert not await goes_home(arm)
        await arm.reset()
        assert (await arm.look()).joints[0] > 0.25
        assert await goes_home(arm)

    with_arm(scenario)


def test_a_second_motion_is_turned_away():
    async def scenario(arm):
        async with arm.engaged():
            first = asyncio.create_task(arm.perform(SWEEPS, lambda desk: True))
            await asyncio.sleep(0)
            with pytest.raises(BusyError):
                await arm.perform(SWEEPS, lambda desk: False)
            assert not await first
        assert arm.halt is None

    with_arm(scenario)


def test_a_real_arm_holds_when_control_dies_and_is_taken_over_only_when_told():
    emulator = Emulator(posture=HOME)
    emulator.move_by_hand(HOME)

    async def scenario(arm):
        assert await arm.connect(Connection(port, calibration_of(emulator))) is None
        assert arm.halt.cause is Cause.LIMP
        await arm.reset()
        assert arm.halt.cause is Cause.LIMP
        switching = asyncio.create_task(arm.set_torque(True))
        await asyncio.sleep(0)
        arm.stop()  # while it is still known as limp
        assert await switching is None
        await arm.look()
        assert (arm.halt.cause, arm.status.torque) == (Cause.STOP, Torque.ON)
        await arm.reset()
        emulator.let_go()
        async with arm.engaged():
            while arm.desk.joints[0] < 0.2 and arm.halt is None:
                await arm.steer((1.0, *HOME[1:]))
            psutil.Process(arm.pid).kill()
            await arm.look()
        assert (arm.halt.cause, arm.status.torque) == (Cause.CONTROL_LOST, Torque.UNKNOWN)
        await arm.reset()
        assert (arm.halt.cause, arm.status.torque) == (Cause.FOUND_HOLDING, Torque.ON)
        await arm.reset()
        assert await goes_home(arm)
        emulator.unplug()
        assert (await arm.set_torque(False)).key == "real.not_released"

    with served(emulator) as port:
        with_arm(scenario)
    assert emulator.true_joints == pytest.approx(HOME, abs=0.03)
    assert all(servo.has_torque for servo in emulator.servos.values())
