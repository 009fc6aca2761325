import asyncio

from app.core.events import Activity, Progress, TaskCard
from robot.tasks.outcome import Status
from tests.app.core.harness import Harness, in_a_loop

CUBES = {"red_cube", "blue_cube", "green_cube"}


@in_a_loop
async def test_stop_keeps_the_grip_and_latches():
    desk = Harness()
    task = desk.begin("put the red cube in the box")
    await desk.until_carrying()
    stopped_at = desk.arm.ticks
    desk.companion.stop()
    turn = await task
    assert desk.arm.ticks - stopped_at <= 2
    assert (turn.status, "still holding the red cube" in turn.reply) == (Status.CANCELLED, True)
    assert desk.companion.activity.activity is Activity.HALTED
    assert (await desk.say("put it in the box")).status is Status.REFUSED
    assert (await desk.say("what is in the box?")).status is Status.ANSWERED

    await desk.say("reset")
    assert (await desk.arm.look()).held == "red_cube"
    assert (await desk.say("put it in the box")).status is Status.DONE


@in_a_loop
async def test_the_word_stop_does_not_wait_behind_queued_requests():
    desk = Harness()
    tasks = [desk.begin(f"put the {color} cube in the box") for color in ("red", "blue", "green")]
    await desk.until_reaching()
    await desk.say("停")
    assert {turn.status for turn in await asyncio.gather(*tasks)} == {Status.CANCELLED}
    assert not desk.moved


@in_a_loop
async def test_stop_while_planning_means_nothing_moves():
    desk = Harness()
    task = desk.begin("put all the cubes in the box")
    await desk.until(lambda: desk.companion.activity.activity is Activity.PLANNING)
    desk.companion.stop()
    assert ((await task).status, desk.arm.ticks) == (Status.CANCELLED, 0)


@in_a_loop
async def test_a_new_request_goes_first_once_the_hand_is_empty():
    desk = Harness()
    first = desk.begin("put the red and the blue cube in the box")
    await desk.until_carrying()
    second = await desk.say("put the green cube in the bowl")
    assert (second.status, len(desk.inside()), first.done()) == (Status.DONE, 1, False)
    assert (await first).status is Status.DONE
    assert (desk.inside(), desk.inside("orange_bowl")) == ({"red_cube", "blue_cube"}, {"green_cube"})


@in_a_loop
async def test_a_question_is_answered_while_the_arm_works():
    desk = Harness()
    task = desk.begin("put the red cube in the box")
    await desk.until_carrying()
    assert (await desk.say("how many cubes are there?")).status is Status.ANSWERED
    assert not task.done()
    assert (await task).status is Status.DONE


@in_a_loop
async def test_pause_holds_still_and_resume_finishes():
    desk = Harness()
    task = desk.begin("put the red cube in the box")
    await desk.until_carrying()
    await desk.say("pause")
    await desk.until(lambda: desk.all(TaskCard)[-1].progress is Progress.PAUSED)
    ticks = desk.arm.ticks
    await asyncio.sleep(0.05)
    assert (desk.arm.ticks, desk.arm.desk.held) == (ticks, "red_cube")
    await desk.say("继续")
    assert ((await task).status, desk.inside()) == (Status.DONE, {"red_cube"})


@in_a_loop
async def test_pausing_often_is_not_counted_as_failing():
    desk = Harness()
    task = desk.begin("put all the cubes in the box")
    for _ in range(15):
        await desk.until_reaching()
        desk.companion.pause()
        await desk.until(lambda: desk.all(TaskCard)[-1].progress is Progress.PAUSED)
        desk.companion.resume()
    assert ((await task).status, desk.inside()) == (Status.DONE, CUBES)


@in_a_loop
async def test_another_request_runs_during_a_pause():
    desk = Harness()
    task = desk.begin("put the red cube in the box")
    await desk.until_carrying()
    desk.companion.pause()
    assert (await desk.say("put the blue cube in the bowl")).status is Status.DONE
    desk.companion.resume()
    assert ((await task).status, desk.inside()) == (Status.DONE, {"red_cube"})


@in_a_loop
async def test_cancel_ends_one_task_and_reports_what_it_had_done():
    desk = Harness()
    first = desk.begin("put all the cubes in the box")
    await desk.until(lambda: len(desk.inside()) == 1)
    await desk.until_carrying()
    second = desk.begin("go home")
    await desk.say("cancel")
    assert (await first).status is Status.PARTIAL
    assert ((await second).status, len(desk.inside()), desk.arm.halt) == (Status.DONE, 1, None)


@in_a_loop
async def test_cancel_all_ends_paused_tasks_too():
    desk = Harness()
    tasks = [desk.begin("put the red cube in the box"), desk.begin("wave")]
    await desk.until_reaching()
    desk.companion.pause()
    await desk.say("cancel all")
    assert {turn.status for turn in await asyncio.gather(*tasks)} == {Status.CANCELLED}
    assert desk.companion.activity.activity is Activity.READY


@in_a_loop
async def test_a_task_answers_in_its_own_language_whatever_is_asked_meanwhile():
    desk = Harness()
    task = desk.begin("put the red cube in the box")
    await desk.until_reaching()
    assert "蓝色方块" in (await desk.say("蓝色方块在哪里？")).reply
    assert (await task).reply == "I put the red cube in the gray box."


@in_a_loop
async def test_a_pause_while_the_jaws_close_leaves_a_grip_that_holds():
    for ticks in (19, 22, 25):
        desk = Harness()
        task = desk.begin("put the red cube in the box")
        await desk.until_reaching()
        when = desk.arm.ticks + ticks
        await desk.until(lambda: desk.arm.ticks >= when)  # noqa: B023
        desk.companion.pause()
        await desk.until(lambda: desk.companion.tasks[0].progress == "paused")  # noqa: B023
        desk.companion.resume()
        assert (await task).reply == "I put the red cube in the gray box."
