import asyncio

import pytest

from app.core.events import Confirmation, ConfirmationClosed
from robot.tasks.outcome import Status
from tests.app.core.harness import Harness, in_a_loop
from tests.desks import box, cube, glass

GLASS = "put the glass in the box"


@in_a_loop
async def test_it_says_what_will_happen_to_what_and_why():
    desk = Harness()
    assert (await desk.say(GLASS)).status is Status.NEEDS_CONFIRMATION
    (asked,) = desk.all(Confirmation)
    assert asked.steps == ("Pick up the glass", "Put the glass in the gray box")
    assert (asked.things, asked.reasons, desk.arm.ticks) == (("the glass",), ("The glass is fragile.",), 0)
    assert (await desk.companion.confirm(asked.id, approved=True)).status is Status.DONE
    assert desk.inside() == {"white_glass"}
    assert await desk.companion.confirm(asked.id, approved=True) is None


@pytest.mark.parametrize("answer", ["no", "never mind", "stop", "cancel all", "取消"])
@in_a_loop
async def test_after_a_no_a_yes_does_nothing(answer):
    desk = Harness()
    await desk.say(GLASS)
    await desk.say(answer)
    assert (await desk.say("yes")).status is Status.ANSWERED
    assert (desk.arm.ticks, len(desk.all(ConfirmationClosed)), desk.arm.halt) == (0, 1, None)


@in_a_loop
async def test_thirty_seconds_of_silence_is_a_no():
    desk = Harness()
    await desk.say(GLASS)
    await asyncio.sleep(0)
    desk.clock.advance(29.9)
    await asyncio.sleep(0.01)
    assert not desk.all(ConfirmationClosed)
    desk.clock.advance(0.2)
    await desk.until(lambda: "30 seconds" in desk.replies[-1])
    await desk.say("yes")
    assert desk.arm.ticks == 0


@in_a_loop
async def test_a_question_leaves_it_open_and_a_new_request_closes_it():
    desk = Harness()
    await desk.say(GLASS)
    await desk.say("where is the red cube?")
    assert not desk.all(ConfirmationClosed)
    await desk.say("put the red cube in the box")
    await desk.say("yes")
    assert desk.moved == {"red_cube"}


@in_a_loop
async def test_conversations_keep_their_own_confirmations_and_context():
    desk = Harness()
    await desk.say(GLASS, conversation="one")
    assert (await desk.say("yes", conversation="two")).status is Status.ANSWERED
    assert (await desk.say("put it in the bowl", conversation="two")).status is not Status.NEEDS_CONFIRMATION
    assert (await desk.say("yes", conversation="one")).status is Status.DONE


@in_a_loop
async def test_approval_lapses_if_the_desk_changed_meanwhile():
    desk = Harness()
    await desk.say(GLASS)
    await desk.companion.move_thing("white_glass", 0.15, -0.05)
    again = await desk.say("yes")
    assert (again.status, "desk changed" in again.reply) == (Status.NEEDS_CONFIRMATION, True)
    assert desk.arm.desk.joints == pytest.approx(desk.start.joints, abs=0.01)
    assert (await desk.say("yes")).status is Status.DONE


@in_a_loop
async def test_a_retry_on_a_fragile_thing_is_asked_again():
    desk = Harness()
    await desk.say(GLASS)
    turn = desk.begin("yes")
    await desk.until_reaching()
    await desk.companion.move_thing("white_glass", 0.28, -0.2)
    assert (await turn).status is Status.NEEDS_CONFIRMATION


@in_a_loop
async def test_one_yes_covers_the_whole_sentence():
    desk = Harness()
    await desk.say("put the glass in the box, then put it in the bowl")
    assert (await desk.say("yes")).status is Status.DONE
    assert (len(desk.all(Confirmation)), desk.inside("orange_bowl")) == (1, {"white_glass"})


@in_a_loop
async def test_allowed_parts_run_while_others_wait_or_are_refused():
    desk = Harness()
    turn = await desk.say("put the glass, the blade and the red cube in the box")
    assert (turn.status, desk.moved) == (Status.PARTIAL, {"red_cube"})
    assert all(
        words in turn.reply for words in ("I put the red cube", "hazardous", "Shall I pick up the glass")
    )
    await desk.say("yes")
    assert desk.inside() == {"red_cube", "white_glass"}


@in_a_loop
async def test_an_allowed_clause_goes_ahead_of_one_that_waits():
    desk = Harness()
    assert (await desk.say("put the glass in the box and the red cube in the bowl")).status is Status.PARTIAL
    assert desk.moved == desk.inside("orange_bowl") == {"red_cube"}


@in_a_loop
async def test_a_clause_that_depends_on_one_that_waits_waits_too():
    desk = Harness()
    await desk.say("move the glass 3 cm forward and put the red cube next to the glass")
    assert (len(desk.all(Confirmation)), desk.arm.ticks) == (1, 0)


@in_a_loop
async def test_a_stated_order_is_kept_even_if_the_first_part_waits():
    desk = Harness()
    assert (
        await desk.say("put the glass in the box, then the red cube in the bowl")
    ).status is Status.NEEDS_CONFIRMATION
    denied = await desk.say("no")
    assert (denied.status, desk.arm.ticks, "not done the rest" in denied.reply) == (Status.CANCELLED, 0, True)


@in_a_loop
async def test_a_fragile_blocker_needs_approval_too():
    desk = Harness([box(), cube("red", 0.22, 0, edge=0.035), glass(0.22, 0).standing_at(0.22, 0, 0.035)])
    assert (await desk.say("put the red cube in the box")).status is Status.NEEDS_CONFIRMATION


@in_a_loop
async def test_approving_in_advance_covers_asking_but_never_refusal():
    desk = Harness()
    assert (await desk.say("pick up the blade", approve=True)).status is Status.REFUSED
    assert (await desk.say(GLASS, approve=True)).status is Status.DONE
    assert desk.moved == {"white_glass"}
