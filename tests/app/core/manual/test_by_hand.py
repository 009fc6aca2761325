import asyncio
import math

import pytest

from app.core.events import Activity, Notice
from app.core.manual import recorder
from app.core.manual.state import Running
from app.storage.database import Database
from robot.arm.kinematics import HandPose
from robot.safety.guard import Cause
from robot.tasks.outcome import Status
from robot.world.desk import Desk
from tests.app.core.harness import Harness, in_a_loop
from tests.desks import cube
from tests.emulated import owner_of_an_arm, words

THINGS = (cube("red", 0.22, -0.06),)


def at_the_desk(database=None):
    desk = Harness(THINGS, database)
    return desk, desk.companion.manual


def after(ticks, desk, deed):
    due = desk.arm.ticks + ticks
    desk.arm.after_tick.append(lambda: desk.arm.ticks == due and deed())


@in_a_loop
async def test_a_held_button_queues_nothing_and_a_refusal_latches_nothing():
    (desk, manual), states = at_the_desk(), []
    manual.subscribe(lambda state: states.append((state.running, desk.companion.activity.activity)))
    assert await asyncio.gather(*(manual.jog_joint("shoulder_pan", 0.1) for _ in range(5))) == [None] * 5
    assert desk.arm.desk.targets[0] == pytest.approx(0.1)
    assert states == [(Running.JOG, Activity.MOVING), (None, Activity.READY)]
    assert "hit the desk" in words(await manual.jog_tip((0, 0, -0.15)))
    assert (desk.arm.halt, await manual.jog_tip((0, 0, -0.01))) == (None, None)


@in_a_loop
async def test_a_task_and_a_manual_move_never_share_the_arm():
    desk, manual = at_the_desk()
    jogs = []
    after(2, desk, lambda: jogs.append(asyncio.create_task(manual.jog_joint("shoulder_pan", 0.1))))
    assert (await desk.say("open the gripper")).status is Status.DONE
    assert "task has the arm" in words(await jogs[0])
    assert desk.arm.desk.targets[0] == 0


@in_a_loop
async def test_stop_halts_a_move_and_keeps_the_recording_where_cancel_only_brakes():
    desk, manual = at_the_desk()
    assert not manual.stop()
    after(10, desk, manual.cancel)
    assert (await manual.jog_joint("shoulder_pan", 1.5), desk.arm.halt) == (None, None)
    manual.start_recording()
    after(10, desk, desk.companion.stop)
    assert await manual.jog_joint("shoulder_pan", 1.0) is None
    assert (desk.arm.halt.cause, manual.is_busy, desk.arm.desk.targets[0] < 0.8) == (Cause.STOP, False, True)
    assert [notice.text for notice in desk.all(Notice)] == [
        "The recording has ended, and is saved as “Recording 1”."
    ]
    assert "Press Reset" in words(await manual.replay("Recording 1"))


@in_a_loop
async def test_poses_are_kept_under_the_users_own_names():
    database = Database.in_memory()
    desk, manual = at_the_desk(database)
    odd = "<b>{0}'; 你好"
    assert manual.save_pose(f" {odd}\n") is None
    await manual.jog_joint("shoulder_pan", 0.3)
    assert manual.save_pose("Aside") is None
    assert "already a pose called “Aside”" in words(manual.save_pose("aside"))
    assert "already a pose" in words(manual.rename_pose("Aside", odd))
    assert "needs a name" in words(manual.save_pose(" "))
    assert "too long" in words(manual.save_pose("x" * 61))
    assert (manual.rename_pose("Aside", "aside"), await manual.go_to_pose(odd)) == (None, None)
    assert desk.arm.desk.targets == pytest.approx(desk.start.targets)
    assert at_the_desk(database)[1].state.poses == (odd, "aside")
    assert (manual.delete_pose(odd), manual.state.poses) == (None, ("aside",))
    assert "no pose called" in words(await manual.go_to_pose(odd))
    database.execute("UPDATE poses SET body = replace(body, '\"rad\"', '\"deg\"')")
    assert "is damaged" in words(await manual.go_to_pose("aside"))


@in_a_loop
async def test_a_route_is_given_up_when_a_thing_is_moved():
    desk, manual = at_the_desk()
    manual.save_pose("home")
    await manual.jog_joint("shoulder_pan", 0.8)
    after(25, desk, lambda: desk.arm.simulation.relocate([cube("red", 0.25, 0.1)]))
    assert "because the red cube moved" in words(await manual.go_to_pose("home"))
    assert desk.arm.halt is None


@in_a_loop
async def test_a_pick_that_was_taught_by_jogging_picks_again():
    desk, manual = at_the_desk()
    arm = desk.arm.kinematics
    above = arm.solve(HandPose((0.22, -0.075, 0.05), 0.05, math.pi / 2), arm.gripper_for(0.05))
    await desk.companion.set_desk(Desk(THINGS, above, above))
    manual.start_recording("pick")
    assert await manual.jog_tip((0, 0, -0.044)) is None
    assert await manual.jog_joint("gripper", -1.0) is None
    assert await manual.jog_tip((0, 0, 0.04)) is None
    assert (manual.finish_recording(), desk.arm.desk.held) == (None, "red_cube")
    assert "drop the red cube" in words(await manual.replay("pick"))
    await desk.companion.set_desk(THINGS)
    assert (await manual.replay("pick"), desk.arm.desk.held) == (None, "red_cube")
    assert desk.arm.desk["red_cube"].bottom > 0.03


@in_a_loop
async def test_a_recording_outlasts_a_database_that_refuses_it():
    database = Database.in_memory()
    _, manual = at_the_desk(database)
    manual.start_recording("nod")
    assert "did not move" in words(manual.finish_recording())
    manual.start_recording("nod")
    await manual.jog_joint("wrist_flex", -0.3)
    database.execute("PRAGMA query_only = 1")
    assert "cannot be used" in words(manual.finish_recording())
    assert "not been saved" in words(manual.start_recording())
    database.execute("PRAGMA query_only = 0")
    assert (manual.finish_recording(), manual.state.recording_seconds) == (None, None)
    assert [each.name for each in manual.state.recordings] == ["nod"]


@in_a_loop
async def test_a_long_recording_ends_with_a_notice_and_is_kept(monkeypatch):
    monkeypatch.setattr(recorder, "LONGEST", 0.3)
    desk, manual = at_the_desk()
    manual.start_recording("long")
    await manual.jog_joint("shoulder_pan", 1.0)
    limit, kept = (notice.text for notice in desk.all(Notice))
    assert ("reached the limit" in limit, "saved as “long”" in kept) == (True, True)
    assert manual.state.recordings[0].seconds < 0.5


@in_a_loop
async def test_what_is_taught_to_a_limp_real_arm_is_replayed_by_it():
    async with owner_of_an_arm(awake=False, things=()) as owner:
        manual, lying = owner.companion.manual, owner.emulator.true_joints
        assert "motors" in words(await manual.jog_joint("shoulder_pan", 0.1))
        assert manual.start_recording("unfold") is None
        for step in range(25):
            share = math.sin(min(step / 20, 1) * math.pi / 2)
            guided = (0.3 * share, lying[1] + 0.3 * share, lying[2] - 0.5 * share, *lying[3:])
            owner.emulator.move_by_hand(guided)
            owner.wait(0.04)
            await asyncio.sleep(0)
        assert (manual.finish_recording(), manual.save_pose("up")) == (None, None)
        owner.emulator.move_by_hand(lying)
        owner.wait(0.1)
        assert await owner.real_arm.hold() is None
        owner.emulator.let_go()
        assert (await manual.replay("unfold"), owner.arm.halt) == (None, None)
        owner.wait(0.2)
        assert owner.emulator.true_joints == pytest.approx(guided, abs=0.06)
