"""What the user says later outranks what they said before."""

import pytest

from app.core.events import Confirmation
from robot.tasks.outcome import Status
from robot.world.things import Kind
from tests.app.core.harness import Harness, in_a_loop
from tests.desks import blade, cube, glass, thing

GLASS = "put the glass in the box"


@in_a_loop
async def test_a_prohibition_reaches_the_task_under_way():
    desk = Harness()
    task = desk.begin("put the red cube in the box, then the blue cube, then the green cube")
    await desk.until_carrying()
    await desk.say("don't touch the blue cube")
    assert ((await task).status, desk.moved) == (Status.PARTIAL, {"red_cube", "green_cube"})


@in_a_loop
async def test_a_prohibition_stops_the_hand_on_its_way():
    desk = Harness()
    task = desk.begin("put the red cube in the box")
    await desk.until_reaching()
    await desk.say("leave it")
    assert ((await task).status, desk.moved) == (Status.CANCELLED, set())


@in_a_loop
async def test_a_queued_task_does_not_erase_a_newer_prohibition():
    desk = Harness()
    tasks = [desk.begin("put the red cube in the box"), desk.begin("wave")]
    await desk.until_carrying()
    await desk.say("never touch the blue cube")
    for task in tasks:
        await task
    assert (await desk.say("put the blue cube in the box")).status is Status.REFUSED


@in_a_loop
async def test_a_prohibition_holds_although_the_rest_of_its_sentence_fails():
    desk = Harness()
    await desk.say("never touch the blue cube, and put the purple cube in the box")
    await desk.say("put all the cubes in the box")
    assert "blue_cube" not in desk.moved


@pytest.mark.parametrize(
    "meanwhile",
    ["don't touch the glass", "put the cube in the bowl", "put it in the purple tray", "no wait, qqq"],
)
@in_a_loop
async def test_a_late_ok_is_no_approval(meanwhile):
    desk = Harness()
    for text in (GLASS, meanwhile, "ok"):
        await desk.say(text)
    assert not desk.moved


@in_a_loop
async def test_an_approval_lapses_if_the_desk_changes_during_a_pause():
    desk = Harness()
    await desk.say(GLASS)
    turn = desk.begin("yes")
    await desk.until_reaching()
    desk.companion.pause()
    await desk.until(lambda: desk.companion.activity.activity == "ready")
    await desk.companion.move_thing("gray_box", 0.1, 0.24)
    desk.companion.resume()
    assert (await turn).status is Status.NEEDS_CONFIRMATION


@in_a_loop
async def test_a_yes_to_a_paused_task_sets_it_going():
    desk = Harness()
    assert [(await desk.say(text)).status for text in (GLASS, "pause", "yes")][-1] is Status.DONE


@in_a_loop
async def test_nothing_is_asked_after_stop():
    desk = Harness()
    task = desk.begin("put the red cube and the glass in the box")
    desk.companion.subscribe(lambda event: is_last_step_done(event) and desk.companion.stop())

    def is_last_step_done(event):
        return [step.progress for step in getattr(event, "steps", ())][:2] == ["done", "done"]

    assert ((await task).status, desk.all(Confirmation)) == (Status.PARTIAL, [])


@pytest.mark.parametrize("cry", ["stop, wrong cube", "wrong one, stop!", "停下不对"])
@in_a_loop
async def test_stop_counts_inside_a_longer_message(cry):
    desk = Harness()
    task = desk.begin("put the red cube in the box")
    await desk.until_reaching()
    await desk.say(cry)
    assert (await task).status is Status.CANCELLED
    assert (await desk.say("continue")).status is Status.REFUSED


@in_a_loop
async def test_a_resumed_task_does_not_reverse_a_newer_one():
    desk = Harness()
    first = desk.begin("put all the cubes in the box")
    await desk.until_carrying()
    await desk.say("put the red cube in the bowl")
    await first
    assert (desk.inside("orange_bowl"), desk.inside()) == ({"red_cube"}, {"blue_cube", "green_cube"})


@in_a_loop
async def test_undo_leaves_what_the_user_moved():
    desk = Harness()
    task = desk.begin("put the red cube in the box")
    await desk.until_carrying()
    await desk.companion.move_thing("green_cube", 0.25, -0.2)
    await task
    await desk.say("undo")
    assert desk.moved == {"green_cube"}


@in_a_loop
async def test_quitting_does_not_carry_a_fragile_thing_off():
    desk = Harness()
    await desk.say("pick up the glass", approve=True)
    held_at = desk.arm.desk.targets
    await desk.companion.close()
    assert desk.arm.desk.targets == held_at


@in_a_loop
async def test_a_base_is_put_in_place_first_when_no_order_is_stated():
    desk = Harness()
    turn = await desk.say("put the blue cube on the red cube and the red cube on the green cube")
    end = desk.arm.desk
    assert turn.status is Status.DONE
    assert [each.id for each in end.beneath(end["blue_cube"])] == ["red_cube", "green_cube"]
    circle = await desk.say("put the blue cube on the red cube and the red cube on the blue cube")
    assert circle.status is Status.IMPOSSIBLE


@pytest.mark.parametrize(("under", "status"), [(glass, Status.NEEDS_CONFIRMATION), (blade, Status.REFUSED)])
@in_a_loop
async def test_the_gate_sees_the_whole_stack(under, status):
    base = under(0.22, 0.08)
    desk = Harness([base, cube("blue", 0.22, 0.08, floor=base.top), cube("red", 0.22, -0.06, edge=0.02)])
    assert ((await desk.say("put the red cube on the blue cube")).status, desk.moved) == (status, set())


@in_a_loop
async def test_nothing_is_piled_on_a_glass():
    cup = thing("gray_box", Kind.BOX, (0.06, 0.06, 0.04), 0.2, 0.12)
    desk = Harness([cup, glass().standing_at(0.2, 0.12, 0.003), cube("red", 0.22, -0.06)])
    assert (await desk.say("put the red cube in the box")).status is Status.IMPOSSIBLE


@in_a_loop
async def test_opening_the_hand_says_where_the_thing_went():
    desk = Harness()
    await desk.say("pick up the red cube")
    assert (
        await desk.say("open the gripper")
    ).reply == "I put the red cube on the desk. The gripper is open."
