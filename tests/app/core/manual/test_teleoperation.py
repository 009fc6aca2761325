import asyncio
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pytest

from app.core.bulletin import Bulletin
from app.core.clock import VirtualClock
from app.core.events import Notice
from app.core.manual.control import ManualControl
from app.core.manual.state import Running
from app.core.manual.teleoperation import ALIGNING_SPEED
from app.evaluation.emulated import calibration_of
from app.storage.database import Database
from robot.arm.emulator.assembly import Variant
from robot.arm.emulator.emulator import Emulator
from robot.arm.emulator.url import stepped_port
from robot.arm.feetech.ports import open_bus
from robot.arm.feetech.table import TORQUE_ENABLE
from robot.arm.hardware.calibration import CLOSED, ArmCalibration, Connection
from robot.arm.local import LocalArm
from robot.arm.motion import TICK
from robot.arm.so101 import HOME
from robot.phrase import Language
from robot.tasks.outcome import Status
from robot.tasks.stack import TaskStack, Ticket
from tests.app.core.harness import Harness, in_a_loop
from tests.emulated import owner_of_an_arm, words


@contextmanager
def leader_at(posture, **variant):
    """Held by a person, so it needs no physics."""
    leader = Emulator(posture=posture, seed=5, variant=Variant(low_voltage=True, **variant))
    leader.move_by_hand(posture)
    with stepped_port(leader) as url:
        yield leader, Connection(url, calibration_of(leader))


async def ticks(desk, count):
    """Until the arm has been steered so many times, or is steered no more."""
    done, due = asyncio.Event(), desk.arm.ticks + count
    desk.arm.after_tick.append(lambda: desk.arm.ticks >= due and done.set())
    desk.companion.manual.subscribe(lambda state: state.running or done.set())
    await done.wait()


def notices(desk):
    return " ".join(notice.text for notice in desk.all(Notice))


@in_a_loop
async def test_problem_01_corrupt_replies_are_ridden_out_and_closed_means_closed():
    desk = Harness(())
    manual = desk.companion.manual
    with leader_at(HOME, reversed_gripper=True) as (leader, connection):
        leader.faults.corrupt_rate = 0.1
        assert await manual.teleoperate(connection) is None
        leader.move_by_hand((0.3, *HOME[1:5], CLOSED))
        await ticks(desk, 45)
        assert desk.arm.desk.targets == pytest.approx((0.3, *HOME[1:5], CLOSED), abs=0.03)
        assert 0.03 < manual.state.leader.error_rate < 0.3
        assert "following the leader" in words(await manual.jog_joint("gripper", 0.1))
        await manual.finish_moving()
        assert (manual.state.leader, desk.arm.halt, notices(desk)) == (None, None, "")
        assert not any(servo.has_torque for servo in leader.servos.values())


@in_a_loop
async def test_problem_12_a_large_first_jump_is_refused_and_aligning_is_slow():
    desk, path = Harness(()), []
    manual = desk.companion.manual
    desk.arm.after_tick.append(lambda: path.append(desk.arm.simulation.targets))
    with leader_at((0.35, *HOME[1:4], HOME[4] + 0.5, 0.0)) as (_, connection):
        refusal = await manual.teleoperate(connection)
        assert [gap.values["degrees"] for gap in refusal.values["gaps"]] == pytest.approx([20, 29], abs=2)
        assert "° at the shoulder pan (servo 1) and" in words(refusal)
        assert (manual.state.offers_alignment, set(path)) == (True, {HOME})
        assert await manual.teleoperate(connection, align=True) is None
        assert (manual.state.running, manual.state.offers_alignment) == (Running.FOLLOWING, False)
        assert path[-1][0] == pytest.approx(0.35, abs=0.03)
        assert np.abs(np.diff(path, axis=0)).max() <= ALIGNING_SPEED * TICK
        assert manual.stop()
        await manual.finish_moving()


@in_a_loop
async def test_problem_14_a_real_follower_holds_and_the_user_is_told_when_the_leader_is_unplugged():
    async with owner_of_an_arm(things=(), posture=HOME) as owner:
        with leader_at(HOME) as (leader, connection):
            assert await owner.companion.manual.teleoperate(connection) is None
            leader.move_by_hand((0.2, *HOME[1:]))
            await ticks(owner, 35)
            leader.unplug()
            await ticks(owner, 100)
            owner.wait(0.2)
        assert "was disconnected. The follower holds where it is, with its motors still on" in notices(owner)
        assert owner.emulator.true_joints == pytest.approx((0.2, *HOME[1:]), abs=0.06)
        assert (owner.torques, owner.arm.halt, owner.companion.manual.is_busy) == ([True] * 6, None, False)


@in_a_loop
async def test_a_stiff_leader_is_mentioned_once_and_a_silent_joint_is_named():
    desk = Harness(())
    with leader_at(HOME) as (leader, connection):
        with open_bus(connection.port) as bus:
            bus.write(1, TORQUE_ENABLE, 1)
        assert await desk.companion.manual.teleoperate(connection) is None
        leader.faults.dead.add(3)
        await ticks(desk, 100)
    assert notices(desk).count("leader's motors are on") == 1
    assert "does not answer at the elbow" in notices(desk)


@in_a_loop
async def test_a_users_task_ends_teleoperation_with_a_notice():
    desk = Harness(())
    with leader_at(HOME) as (_, connection):
        assert await desk.companion.manual.teleoperate(connection) is None
        assert (await desk.say("open the gripper")).status is Status.DONE
    assert "Teleoperation has ended: a task that you asked for" in notices(desk)


@in_a_loop
async def test_a_duty_waits_for_teleoperation_but_a_resumed_task_does_not():
    clock, stack, arm, order = VirtualClock(), TaskStack(), LocalArm(()), []
    manual = ManualControl(arm, stack, clock, Database.in_memory(), Bulletin(clock, None, Language.ENGLISH))
    paused = Ticket(has_started=True, is_paused=True)

    async def wait_for_the_arm(name, ticket):
        async with stack.turn(ticket):
            order.append((name, arm.ticks >= 10))

    arm.after_tick.append(lambda: arm.ticks == 10 and stack.set_paused(paused, False))
    with leader_at(HOME) as (_, connection):
        assert await manual.teleoperate(connection) is None
        await asyncio.gather(
            wait_for_the_arm("duty", Ticket(is_background=True)), wait_for_the_arm("task", paused)
        )
    assert order == [("task", True), ("duty", True)]


@in_a_loop
async def test_a_leader_that_is_not_the_one_that_was_set_up_is_refused():
    manual = Harness(()).companion.manual
    with leader_at(HOME) as (leader, connection):
        first, *rest = connection.calibration.joints
        other = ArmCalibration((replace(first, homing_offset=first.homing_offset + 500), *rest))
        assert "different calibration" in words(
            await manual.teleoperate(replace(connection, calibration=other))
        )
        leader.unplug()
        assert "cannot be read" in words(await manual.teleoperate(connection))
