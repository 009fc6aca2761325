from app.core.trace import Phase
from robot.arm.simulation.physics import Mismatch
from robot.tasks.outcome import Status
from tests.app.core.harness import Harness, in_a_loop
from tests.desks import box, cube

RED = "put the red cube in the box"


def repairs(desk):
    return [moment.text for moment in desk.companion.traces(1)[0].moments if moment.phase is Phase.REPAIR]


@in_a_loop
async def test_a_thing_that_is_dragged_away_is_followed():
    desk = Harness()
    task = desk.begin(RED)
    await desk.until_reaching()
    await desk.companion.move_thing("red_cube", 0.2, -0.22)
    turn = await task
    assert (turn.status, desk.moved, "looked again" in turn.reply) == (Status.DONE, {"red_cube"}, True)


@in_a_loop
async def test_a_thing_that_is_taken_from_the_hand_is_picked_up_again():
    desk = Harness()
    task = desk.begin(RED)
    await desk.until_carrying()
    await desk.companion.move_thing("red_cube", 0.2, -0.22)
    assert ((await task).status, desk.inside(), len(repairs(desk))) == (Status.DONE, {"red_cube"}, 1)


@in_a_loop
async def test_a_box_that_is_moved_is_found():
    desk = Harness([box(), cube("red", 0.22, -0.06)])
    task = desk.begin(RED)
    await desk.until_carrying()
    await desk.companion.move_thing("gray_box", 0.1, -0.22)
    assert ((await task).status, desk.inside()) == (Status.DONE, {"red_cube"})


@in_a_loop
async def test_what_is_undone_meanwhile_is_done_again():
    desk = Harness([box(), cube("red", 0.22, -0.06), cube("blue", 0.2, 0.05)])
    task = desk.begin("put the cubes in the box")
    await desk.until(lambda: desk.inside() and desk.arm.desk.held)
    await desk.companion.move_thing(desk.inside().pop(), 0.15, -0.2)
    assert ((await task).status, len(desk.inside())) == (Status.DONE, 2)


@in_a_loop
async def test_out_of_reach_is_a_failure_of_planning():
    desk = Harness()
    task = desk.begin(RED)
    await desk.until_reaching()
    await desk.companion.move_thing("red_cube", 0.43, -0.35)
    turn = await task
    assert turn.status is Status.FAILED
    assert "planning" in turn.reply
    assert "out of my reach" in turn.reply


@in_a_loop
async def test_the_words_are_read_again_when_their_thing_is_lost():
    desk = Harness([box(), cube("red", 0.22, -0.1), cube("blue", 0.22, 0.02)])
    task = desk.begin("put the leftmost cube in the box")
    await desk.until_reaching()
    await desk.companion.move_thing("red_cube", 0.43, 0.35)
    turn = await task
    assert (turn.status, desk.inside(), "read your request again" in turn.reply) == (
        Status.DONE,
        {"blue_cube"},
        True,
    )


@in_a_loop
async def test_words_that_no_longer_fit_are_a_failure_of_understanding():
    desk = Harness([box(), cube("red", 0.17, 0.19, floor=0.003), cube("blue", 0.22, 0)])
    task = desk.begin("put the cube in the box on the blue cube")
    await desk.until_reaching()
    await desk.companion.move_thing("red_cube", 0.43, -0.35)
    turn = await task
    assert (turn.status, "understanding" in turn.reply) == (Status.FAILED, True)


@in_a_loop
async def test_a_thing_too_slippery_to_hold_is_a_failure_of_execution():
    desk = Harness([box(), cube("red", 0.22, 0)], mismatch=Mismatch(friction=0.05, mass=100))
    turn = await desk.say(RED)
    assert (turn.status, "execution" in turn.reply, desk.inside()) == (Status.FAILED, True, set())
    assert repairs(desk)[0].startswith("Looked again")
    assert "another grasp" in repairs(desk)[1]
    assert desk.arm.halt is None


@in_a_loop
async def test_a_condition_is_judged_when_its_turn_comes():
    desk = Harness()
    task = desk.begin(f"{RED}, then if the bowl is empty put the blue cube in the bowl")
    await desk.until_carrying()
    await desk.companion.move_thing("green_cube", 0.06, -0.24)
    assert (await task).status is Status.DONE
    assert desk.moved == {"red_cube", "green_cube"}
