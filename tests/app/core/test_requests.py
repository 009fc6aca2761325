import pytest

from app.core.events import (
    Activity,
    ActivityChanged,
    DeskChanged,
    Message,
    PreviewChanged,
    Progress,
    TaskCard,
)
from app.core.wording import as_plain_text
from robot.tasks.outcome import Status
from robot.world.things import Kind
from tests.app.core.harness import Harness, in_a_loop
from tests.desks import box, cube, thing


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        ("put the red cube in the box", "I put the red cube in the gray box."),
        ("把红色方块放进盒子", "已把红色方块放到灰色盒子里。"),
    ],
)
@in_a_loop
async def test_the_arm_does_it_and_says_so_in_the_same_language(text, reply):
    desk = Harness()
    turn = await desk.say(text)
    assert (turn.status, turn.reply) == (Status.DONE, reply)
    assert desk.moved == desk.inside() == {"red_cube"}
    assert [message.text for message in desk.companion.history()] == [text, reply]


@in_a_loop
async def test_front_ends_can_follow_a_task():
    desk = Harness()
    await desk.say("put the red cube in the box")
    states = [tuple(step.progress for step in card.steps) for card in desk.all(TaskCard)]
    assert (Progress.DONE, Progress.RUNNING) in states
    assert desk.all(TaskCard)[-1].progress is Progress.DONE
    assert [each.activity for each in desk.all(ActivityChanged)] == [
        Activity.PLANNING,
        Activity.MOVING,
        Activity.READY,
    ]
    previews = [each.preview for each in desk.all(PreviewChanged)]
    (ghost,) = filter(None, previews)
    assert ghost.frames[-1]["red_cube"].position == pytest.approx(
        desk.arm.desk["red_cube"].position, abs=0.002
    )
    assert previews[-1] is None
    assert len(desk.all(DeskChanged)) > 30


@in_a_loop
async def test_a_preview_moves_nothing_and_leaves_its_ghost():
    desk = Harness()
    turn = await desk.say("put the glass in the box", plan_only=True)
    assert (turn.status, desk.arm.ticks) == (Status.PLANNED, 0)
    assert [(step.level, step.needs) for step in turn.steps] == [(2, ()), (2, (0,))]
    assert desk.all(PreviewChanged)[-1].preview.moved == {"white_glass"}


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("put the red cube in the box and yodel", Status.NOT_UNDERSTOOD),
        ("put the red cube in the box and the purple cube in the bowl", Status.IMPOSSIBLE),
        ("put the red cube in the box and move the green cube 28 cm to the left", Status.IMPOSSIBLE),
        ("put the red cube in the box and a cube on the cube", Status.CLARIFY),
        ("move the red cube a metre to the left", Status.REFUSED),
        ("is the red cube in the box?", Status.ANSWERED),
        ("if the box is not empty, put the red cube in the bowl", Status.SKIPPED),
        ("put the p\udce6ar in the box", Status.NOT_UNDERSTOOD),
        ("", Status.NOT_UNDERSTOOD),
        ("put the red cube in the box " * 400, Status.REFUSED),
    ],
)
@in_a_loop
async def test_nothing_moves_unless_the_whole_sentence_can_be_done(text, status):
    desk = Harness()
    assert ((await desk.say(text)).status, desk.arm.ticks) == (status, 0)


@in_a_loop
async def test_what_is_already_so_is_said_to_be():
    desk = Harness([box(), cube("red", 0.17, 0.19, floor=0.003)])
    turn = await desk.say("put the red cube in the box")
    assert (turn.status, turn.reply, desk.arm.ticks) == (
        Status.DONE,
        "The red cube is already in the gray box.",
        0,
    )


@in_a_loop
async def test_a_blocker_is_owned_up_to():
    desk = Harness([box(), cube("red", 0.22, 0), cube("blue", 0.22, 0, floor=0.025)])
    assert "I had to put the blue cube aside" in (await desk.say("put the red cube in the box")).reply


@in_a_loop
async def test_a_plan_of_too_many_steps_is_refused_unrehearsed():
    cubes = [
        thing(f"red_{row}_{column}", Kind.CUBE, (0.01,) * 3, 0.12 + 0.02 * row, -0.3 + 0.02 * column)
        for row in range(8)
        for column in range(13)
    ]
    desk = Harness([box(), *cubes])
    turn = await desk.say("put all the cubes in the box")
    assert (turn.status, "200 steps" in turn.reply) == (Status.REFUSED, True)


@in_a_loop
async def test_each_offered_choice_answers_the_question():
    desk = Harness()
    question = await desk.say("put the cube in the box")
    assert set(question.choices) == {"the red cube", "the blue cube", "the green cube"}
    assert desk.all(Message)[-1].choices == question.choices
    assert (await desk.say("the blue cube")).status is Status.DONE
    assert desk.moved == {"blue_cube"}


@in_a_loop
async def test_a_question_is_asked_three_times_at_most():
    desk = Harness()
    statuses = [(await desk.say(text)).status for text in ("put the cube in the box", "hmm qq", "zzq", "qqz")]
    assert statuses == [Status.CLARIFY] * 3 + [Status.NOT_UNDERSTOOD]
    await desk.say("the blue one")
    assert desk.arm.ticks == 0


@in_a_loop
async def test_this_is_what_was_clicked():
    desk = Harness()
    desk.companion.select("green_cube")
    await desk.say("put this in the box")
    assert desk.moved == desk.inside() == {"green_cube"}


@in_a_loop
async def test_a_things_name_is_never_markup():
    name = "*a* <b>[x](http://y)"
    desk = Harness([box(), cube("red", 0.22, 0, names=(name,))])
    turn = await desk.say("put the red cube in the box")
    assert name in turn.reply
    assert "<b>" not in desk.replies[-1]
    assert as_plain_text(desk.replies[-1]) == turn.reply


@in_a_loop
async def test_closing_puts_down_what_is_held_and_parks():
    desk = Harness()
    task = desk.begin("put the red cube in the box")
    await desk.until_carrying()
    await desk.companion.close()
    end = desk.arm.desk
    assert (await task).status is Status.CANCELLED
    assert end.is_on_desk(end["red_cube"])
    assert desk.replies[-1] == "I put the red cube down before parking."
    assert end.joints == pytest.approx(desk.arm.kinematics.home, abs=0.01)
    assert (await desk.say("wave")).status is Status.REFUSED


@in_a_loop
async def test_a_prohibition_outlasts_a_new_desk_and_a_pronoun_does_not():
    desk = Harness()
    await desk.say("never touch the red cube")
    await desk.say("put the blue cube in the box")
    await desk.companion.set_desk(desk.start)
    assert (await desk.say("put the red cube in the box")).status is Status.REFUSED
    await desk.say("again")
    assert not desk.moved
