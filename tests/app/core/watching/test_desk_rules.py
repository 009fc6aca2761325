from robot.tasks.outcome import Status
from robot.world.things import Kind
from scheduler.duty import Outcome, State
from tests.app.core.duties.household import Household
from tests.app.core.harness import in_a_loop
from tests.desks import box, cube, glass, thing

PAD = (0.25, -0.08)
DESK = (
    box(),
    thing("black_pad", Kind.PAD, (0.08, 0.08, 0.001), *PAD),
    cube("red", 0.2, 0.05),
    cube("blue", 0.27, 0.03),
)


async def drop(home, thing_id, x, y):
    await home.companion.move_thing(thing_id, x, y)
    await home.wait(seconds=10)


@in_a_loop
async def test_each_cube_that_is_put_on_the_pad_goes_to_the_box_and_that_is_no_quarrel():
    home = Household(DESK)
    assert (await home.say("whenever a cube is on the pad, put it in the box")).status is Status.SCHEDULED
    await home.wait(seconds=10)
    assert (home.arm.ticks, home.duties.watching.is_watching) == (0, True)
    await drop(home, "blue_cube", *PAD)
    assert home.moved == home.inside() == {"blue_cube"}
    for _ in range(3):
        await drop(home, "red_cube", *PAD)
    assert home.inside() == {"blue_cube", "red_cube"}
    assert (home.outcomes(), home.own[0].duty.state) == ([Outcome.DONE] * 4, State.ENABLED)


@in_a_loop
async def test_a_statement_fires_when_it_comes_true_and_not_while_it_stays_so():
    home = Household(DESK)
    await home.say("每当垫子上有方块时，就挥手")
    await drop(home, "red_cube", *PAD)
    await drop(home, "blue_cube", 0.2, 0.05)
    assert home.outcomes() == [Outcome.DONE]


@in_a_loop
async def test_a_held_rule_does_not_act_on_what_is_no_longer_so():
    home = Household(DESK, quiet={"do_not_disturb": True})
    await home.say("whenever a cube is on the pad, put it in the box")
    await drop(home, "red_cube", *PAD)
    await drop(home, "red_cube", 0.2, 0.05)
    home.configure()
    await home.wait(seconds=10)
    assert (home.inside(), home.outcomes()) == (set(), [Outcome.SILENT])


@in_a_loop
async def test_things_that_appear_go_and_move_are_named_but_the_arms_own_moves_are_not():
    home = Household(DESK)
    await home.say("whenever something appears, say new")
    await home.say("when the red cube disappears, say gone")
    await home.say("whenever a cube is moved, say moved")
    await home.say("put the red cube in the box")
    await home.wait(seconds=10)
    assert not home.unprompted
    await drop(home, "blue_cube", 0.2, 0.05)
    others = [each for each in home.arm.desk.things if each.id != "red_cube"]
    await home.companion.set_desk([*others, cube("green", 0.15, -0.13)])
    await home.wait(seconds=10)
    assert home.unprompted == [
        "Heads up: moved\n\nIt concerns the blue cube.",
        "Heads up: new\n\nIt concerns the green cube.",
        "Heads up: gone\n\nIt concerns the red cube.",
    ]


@in_a_loop
async def test_a_fragile_thing_that_appears_is_still_asked_about():
    home = Household(DESK)
    await home.say("whenever something appears, put it in the box")
    await home.companion.set_desk([*DESK, glass(0.15, -0.13)])
    await home.wait(seconds=5)
    assert (len(home.asked), home.inside()) == (1, set())


@in_a_loop
async def test_words_that_no_desk_could_show_make_no_rule():
    home = Household(DESK)
    for sentence in ("whenever the postman appears, wave", "whenever it is empty, wave"):
        assert not (await home.say(sentence)).status.is_fulfilled
    assert not home.own


@in_a_loop
async def test_an_approval_covers_only_what_the_event_could_be_about():
    home = Household(DESK)
    await home.say("whenever a blue cube is on the pad, put it in the box")
    await home.say("whenever there is a cube on the pad, put it in the box")
    scopes = [{thing.id for thing in home.duties.approval_scope(each.duty.id)} for each in home.own]
    assert scopes == [{"blue_cube"}, {"blue_cube", "red_cube"}]
