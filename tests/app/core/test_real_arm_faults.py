"""Whatever befalls a real arm, it holds, says why, and waits for the user."""

import pytest

from robot.arm.emulator import registers
from robot.arm.emulator.emulator import FOLDED
from robot.arm.hardware.status import Torque
from robot.safety.guard import Cause, Halt
from robot.tasks.outcome import Status
from tests.app.core.harness import in_a_loop
from tests.emulated import owner_of_an_arm, words

SENTENCE = "put the red cube in the box"


async def interrupted(owner, mishap):
    """The reply to a task that meets a mishap while it carries the cube."""
    task = owner.begin(SENTENCE, approve=True)
    await owner.until_carrying()
    mishap()
    turn = await task
    assert turn.status is Status.FAILED
    owner.wait(0.3)
    return turn.reply


def stands_still(owner, seconds=1.0):
    before = owner.emulator.true_joints
    owner.wait(seconds)
    return owner.emulator.true_joints == pytest.approx(before, abs=0.01)


@in_a_loop
async def test_problem_01_a_bad_link_is_ridden_out_and_its_error_rate_shown():
    async with owner_of_an_arm() as owner:
        faults = owner.emulator.faults
        faults.corrupt_rate, faults.late_rate, faults.missing_rate = 0.06, 0.02, 0.02
        assert (await owner.say(SENTENCE, approve=True)).status is Status.DONE
        assert 0.04 < owner.real_arm.status.error_rate < 0.3
        truth = owner.emulator.look()
        assert truth.container_of(truth["red_cube"]).id == "gray_box"


@in_a_loop
async def test_problem_14_unplugged_it_holds_and_after_reconnecting_waits_for_the_user():
    async with owner_of_an_arm() as owner:
        assert "stopped answering" in await interrupted(owner, owner.emulator.unplug)
        assert owner.real_arm.status.torque is Torque.UNKNOWN
        assert "was not seen to go off" in words(await owner.real_arm.go_limp())
        assert stands_still(owner)
        owner.emulator.plug_in()
        assert stands_still(owner)
        assert owner.real_arm.status.torque is Torque.ON
        assert (await owner.say(SENTENCE)).status is Status.REFUSED
        assert (await owner.say("reset")).status is Status.DONE
        assert stands_still(owner)
        assert (await owner.say(SENTENCE)).status is Status.DONE
        truth = owner.emulator.look()
        assert truth.container_of(truth["red_cube"]).id == "gray_box"


@in_a_loop
async def test_problem_02_a_silent_servo_is_named_and_the_others_hold():
    async with owner_of_an_arm() as owner:
        assert "no answer from elbow (servo 3)" in await interrupted(
            owner, lambda: owner.emulator.faults.dead.add(3)
        )
        assert [servo.answers for servo in owner.real_arm.status.servos] == [True, True, False] + [True] * 3
        assert (await owner.say("reset")).status is Status.REFUSED
        assert stands_still(owner) and all(owner.torques)


@in_a_loop
async def test_problem_07_an_overloaded_servo_is_named_and_still_read():
    async with owner_of_an_arm() as owner:
        reply = await interrupted(owner, lambda: owner.emulator.faults.overloaded.add(6))
        assert "an overload in gripper (servo 6)" in reply
        gripper = owner.real_arm.status.servos[-1]
        assert (gripper.answers, gripper.alarms) == (True, ("overload",))
        assert all(owner.torques)


@in_a_loop
async def test_problem_04_the_wrong_supply_keeps_the_motors_off():
    async with owner_of_an_arm(awake=False) as owner:
        owner.emulator.faults.volts = 16.0
        owner.wait(0.1)
        assert "wrong voltage" in words(await owner.real_arm.wake())
        assert owner.real_arm.status.servos[0].volts == 16.0
        assert not any(owner.torques)


@in_a_loop
async def test_servos_that_restart_are_not_switched_on_again_by_the_next_goal():
    async with owner_of_an_arm() as owner:
        assert "lost its torque" in await interrupted(owner, owner.emulator.power_cycle)
        await owner.companion.reset()
        owner.wait(0.2)
        assert owner.companion.activity.is_limp
        assert not any(owner.torques)


@in_a_loop
async def test_an_arm_that_was_left_holding_is_taken_over_only_when_told():
    async with owner_of_an_arm() as owner:
        await owner.real_arm.disconnect(leave_holding=True)
        assert await owner.real_arm.connect(owner.connection) is None
        assert owner.arm.halt == Halt(Cause.FOUND_HOLDING)
        await owner.companion.reset()
        assert owner.arm.halt is None and stands_still(owner)


@in_a_loop
async def test_a_halted_arm_is_left_holding_at_quitting():
    async with owner_of_an_arm() as owner:
        owner.arm.stop()
        await owner.companion.close()
        assert all(owner.torques)


@in_a_loop
async def test_a_servo_that_would_spin_keeps_the_motors_off():
    async with owner_of_an_arm(awake=False) as owner:
        owner.emulator.servos[4].store(registers.MODE, 1)
        assert "not in position mode" in words(await owner.real_arm.wake())
        assert not any(owner.torques)


@in_a_loop
async def test_problem_09_a_reading_that_leaps_for_one_tick_is_not_believed():
    async with owner_of_an_arm(awake=False) as owner:
        owner.emulator.move_by_hand((1.5, *FOLDED[1:]))
        owner.wait(0.02)
        assert owner.arm.desk.joints[0] == pytest.approx(0, abs=0.01)
        owner.wait(0.02)
        assert owner.arm.desk.joints[0] == pytest.approx(1.5, abs=0.01)
