"""Connecting, waking, working and resting, through the driver and judged from the emulator's true state."""

import asyncio
from dataclasses import replace

import numpy as np
import pytest

from app.core.events import Activity, Confirmation, RealArmChanged
from app.evaluation.emulated import wired
from app.evaluation.motion import run_emulated_episode
from app.storage.database import Database
from app.storage.settings import RealArmSettings, Settings
from robot.arm.emulator import registers
from robot.arm.emulator.assembly import Setup, Variant
from robot.arm.emulator.emulator import FOLDED, Emulator
from robot.arm.hardware.status import Torque
from robot.arm.motion import TICK
from robot.arm.so101 import HOME, REST
from robot.evaluation.judge import Grade
from robot.tasks.outcome import Status
from tests.app.core.harness import in_a_loop
from tests.desks import box, glass
from tests.emulated import Owner, owner_of_an_arm, words

ON, OFF = [True] * 6, [False] * 6


def top_speed(owner):
    """Call the result for the fastest that any joint has turned since, in rad/s."""
    track = [owner.emulator.true_joints]
    owner.arm.after_tick.append(lambda: track.append(owner.emulator.true_joints))
    return lambda: np.abs(np.diff(track[::5], axis=0)).max() / (5 * TICK)


@pytest.mark.parametrize("seed", [0, 1])
def test_the_cube_gets_into_the_box_despite_backlash_sag_and_noise(seed):
    score = run_emulated_episode("wide", seed)
    assert score.grade is Grade.RIGHT, score
    assert "I go by where I let go" in score.reply


@in_a_loop
async def test_connecting_moves_nothing_and_neither_a_task_nor_a_reset_switches_it_on():
    async with owner_of_an_arm(awake=False) as owner:
        assert owner.companion.activity.is_limp
        for text in ("wave", "reset"):
            turn = await owner.say(text, approve=True)
            assert turn.status is Status.REFUSED and "motors are off" in turn.reply
        owner.wait(0.5)
        assert owner.torques == OFF
        assert owner.all(RealArmChanged)[-1].status.torque is Torque.OFF


@in_a_loop
async def test_the_view_mirrors_an_arm_that_is_guided_by_hand():
    async with owner_of_an_arm(awake=False) as owner:
        owner.emulator.move_by_hand(HOME)
        owner.wait(0.1)
        assert owner.companion.desk.joints == pytest.approx(HOME, abs=0.01)


@in_a_loop
async def test_problem_12_torque_comes_on_without_a_jump_to_the_stale_goal():
    async with owner_of_an_arm(awake=False) as owner:
        assert owner.emulator.servos[1][registers.GOAL_POSITION] == 0
        assert await owner.real_arm.hold() is None
        owner.wait(1.0)
        assert owner.torques == ON
        assert owner.emulator.true_joints == pytest.approx(FOLDED, abs=0.03)


@in_a_loop
async def test_it_keeps_to_one_radian_a_second_until_the_user_raises_that():
    async with owner_of_an_arm(awake=False) as owner:
        owner.companion.set_speed(2.0)
        fastest = top_speed(owner)
        assert await owner.real_arm.wake() is None
        assert 0.8 < fastest() < 1.1
        owner.companion.configure(Settings(real_arm=RealArmSettings(speed=1.8)))
        assert (await owner.say("turn left 90 degrees", approve=True)).status is Status.DONE
        assert 1.5 < fastest() < 2.0


@in_a_loop
async def test_it_rises_from_lying_with_its_fingers_on_the_desk():
    async with owner_of_an_arm(awake=False, things=(), posture=(0.2, -1.74, 1.68, 1.1, 1.0, 0.0)) as owner:
        owner.wait(0.3)
        assert await owner.real_arm.wake() is None
        assert owner.emulator.true_joints == pytest.approx(HOME, abs=0.02)


@in_a_loop
async def test_only_the_first_task_after_connecting_asks():
    async with owner_of_an_arm() as owner:
        for answer, status in (("no", Status.CANCELLED), ("yes", Status.DONE)):
            assert (await owner.say("open the gripper")).status is Status.NEEDS_CONFIRMATION
            assert "first task for the real arm" in owner.all(Confirmation)[-1].reasons[0]
            assert (await owner.say(answer)).status is status
        assert (await owner.say("close the gripper")).status is Status.DONE


@pytest.mark.parametrize("setup", [Setup.CALIBRATED, Setup.LEROBOT])
@in_a_loop
async def test_problem_07_holding_for_long_never_overloads_the_gripper(setup):
    async with owner_of_an_arm(variant=Variant(setup)) as owner:
        assert (await owner.say("pick up the red cube", approve=True)).status is Status.DONE
        owner.wait(4.0)  # twice as long as its protection waits
        assert owner.emulator.servos[6].alarms == 0
        assert owner.emulator.look()["red_cube"].bottom > 0.02


@in_a_loop
async def test_a_cube_that_is_not_where_it_was_laid_out_is_not_claimed():
    async with owner_of_an_arm() as owner:
        simulation = owner.emulator.simulation
        simulation.relocate([simulation.look()["red_cube"].standing_at(0.35, -0.3)])
        turn = await owner.say("put the red cube in the box", approve=True)
        assert turn.status is Status.FAILED


@in_a_loop
async def test_laying_the_desk_out_again_keeps_the_arm_and_its_grip():
    async with owner_of_an_arm() as owner:
        await owner.say("pick up the red cube", approve=True)
        desk = owner.companion.desk
        await owner.companion.set_desk(desk.replacing(desk["gray_box"].standing_at(0.1, 0.25)))
        owner.wait(0.1)
        after = owner.companion.desk
        assert (after.held, after.targets, len(after.things)) == ("red_cube", desk.targets, 2)
        assert after["gray_box"].xy == pytest.approx((0.1, 0.25))
        assert (await owner.companion.replay(owner.companion.traces()[0])).status is Status.REFUSED


@in_a_loop
async def test_problem_19_quitting_puts_down_folds_and_only_then_releases():
    async with owner_of_an_arm() as owner:
        await owner.say("pick up the red cube", approve=True)
        await owner.companion.close()
        released_at = owner.emulator.true_joints
        owner.emulator.step(2.0)
        assert owner.torques == OFF
        assert released_at[:5] == pytest.approx(REST[:5], abs=0.1)
        assert owner.emulator.true_joints == pytest.approx(released_at, abs=0.15)
        assert owner.emulator.look()["red_cube"].bottom < 0.004


@in_a_loop
async def test_problem_19_a_rest_pose_beyond_the_calibrated_travel_leaves_it_holding():
    owner = Owner(posture=HOME)
    lift = owner.emulator.calibration["shoulder_lift"]
    lift["range_min"], lift["range_max"] = lift["range_min"] + 200, lift["range_max"] - 200
    owner.emulator.servos[2].store(registers.MIN_POSITION, lift["range_min"])
    owner.emulator.servos[2].store(registers.MAX_POSITION, lift["range_max"])
    with wired(owner.emulator, owner.arm) as connection:
        assert not (await owner.real_arm.connect(connection) or await owner.real_arm.hold())
        assert "shoulder lift (servo 2) to turn 16° further" in words(await owner.real_arm.disconnect())
        assert owner.real_arm.status.torque is Torque.ON
        assert await owner.real_arm.disconnect(leave_holding=True) is None
        assert (owner.real_arm.status, owner.torques) == (None, ON)
        assert (await owner.say("wave")).status is Status.DONE  # the simulated one, unasked


@in_a_loop
async def test_it_goes_on_holding_a_glass_that_it_may_not_put_down():
    async with owner_of_an_arm(things=(box(), glass(0.2, -0.1))) as owner:
        assert (await owner.say("pick up the glass", approve=True)).status is Status.DONE
        assert "cannot put that down unasked" in words(await owner.real_arm.rest())
        await owner.companion.close()
        assert owner.torques == ON


@in_a_loop
async def test_stop_cuts_the_folding_short_and_nothing_is_released():
    async with owner_of_an_arm() as owner:
        resting = asyncio.create_task(owner.real_arm.rest())
        await owner.until_reaching()
        assert owner.companion.activity.activity is Activity.MOVING
        owner.companion.stop()
        assert "Stop was pressed" in words(await resting)
        assert owner.torques == ON


@in_a_loop
async def test_the_users_own_rest_pose_is_kept_and_used():
    database, own = Database.in_memory(), (0.8, *FOLDED[1:])
    async with owner_of_an_arm(awake=False, database=database, things=(), posture=own) as owner:
        assert owner.real_arm.remember_rest_pose() is None
    async with owner_of_an_arm(database=database, things=()) as owner:
        assert "torque off" in words(owner.real_arm.remember_rest_pose())
        assert await owner.real_arm.rest() is None
        assert owner.emulator.true_joints[0] == pytest.approx(0.8, abs=0.03)
        assert owner.torques == OFF


@in_a_loop
async def test_a_missing_port_or_another_arm_leaves_the_simulation_as_it_was(tmp_path):
    owner = Owner()
    with wired(owner.emulator, owner.arm) as mine, wired(Emulator(seed=9), owner.arm) as other:
        assert "another arm" in words(await owner.real_arm.connect(replace(mine, port=other.port)))
        assert "gone" in words(await owner.real_arm.connect(replace(mine, port=str(tmp_path / "gone"))))
    assert owner.real_arm.status is None
    assert (await owner.say("wave")).status is Status.DONE
