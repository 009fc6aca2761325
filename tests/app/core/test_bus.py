"""What holds for every gateway, because they all come in through the bus."""

import asyncio
from datetime import timedelta

import pytest

from app.core.bus import bus
from app.core.bus.bus import ClashError, FullError
from app.core.bus.envelope import Envelope, Stage
from app.core.events import Confirmation
from app.core.origin import Origin
from app.storage.database import Database
from robot.tasks.outcome import Status
from tests.app.core.harness import Harness, in_a_loop
from tests.emulated import owner_of_an_arm

RED, BLUE, GLASS = (f"put the {name} in the box" for name in ("red cube", "blue cube", "glass"))
REMOTE = [origin for origin in Origin if origin.is_remote]


def send(desk, text, origin=Origin.HTTP, **options):
    return desk.companion.bus.submit(Envelope(text, origin, **options))


async def status_of(desk, text, origin=Origin.HTTP, **options):
    return (await send(desk, text, origin, **options).outcome()).status


@in_a_loop
async def test_a_clients_commands_run_in_order_and_share_their_context():
    desk = Harness()
    first, second = send(desk, "pick up the red cube"), send(desk, "put it in the box")
    assert second.stage is Stage.QUEUED
    assert await status_of(desk, "put it in the bowl", client="another") is not Status.DONE
    assert [(await each.outcome()).status for each in (first, second)] == [Status.DONE] * 2
    assert desk.inside() == {"red_cube"}


@pytest.mark.parametrize("origin", REMOTE)
@in_a_loop
async def test_no_gateway_approves_its_own_step(origin):
    desk = Harness()
    desk.companion.offer_to_ask()
    receipt = send(desk, GLASS, origin)
    await desk.until(lambda: desk.all(Confirmation))
    assert await status_of(desk, "yes", origin) is Status.REFUSED
    assert await status_of(desk, "yes", origin, client="another") is Status.ANSWERED
    desk.clock.advance(31)
    assert (await receipt.outcome()).status is Status.CANCELLED
    assert not desk.moved


@in_a_loop
async def test_the_person_approves_and_the_gateway_hears_the_outcome():
    desk = Harness()
    desk.companion.offer_to_ask()
    receipt = send(desk, GLASS, Origin.REDIS)
    await desk.until(lambda: desk.all(Confirmation))
    (asked,) = desk.all(Confirmation)
    assert asked.reasons[0] == "This request came through Redis."
    await desk.companion.confirm(asked.id, True)
    assert (await receipt.outcome()).status is Status.DONE


@in_a_loop
async def test_with_nobody_to_ask_the_answer_is_no():
    desk = Harness()
    turn = await send(desk, GLASS).outcome()
    assert (turn.status, desk.moved) == (Status.CANCELLED, set())
    assert "fragile" in turn.reply and "nowhere to ask" in turn.reply


@in_a_loop
async def test_a_spoken_yes_approves_nothing():
    desk = Harness()
    assert (await desk.say(GLASS, is_spoken=True)).status is Status.NEEDS_CONFIRMATION
    assert (await desk.say("yes", is_spoken=True)).status is Status.REFUSED
    assert (await desk.say("yes")).status is Status.DONE


@pytest.mark.parametrize("text", [RED, "you can touch the red cube, then put it in the box"])
@in_a_loop
async def test_the_persons_prohibition_binds_a_gateway(text):
    desk = Harness()
    await desk.say("don't touch the red cube")
    assert await status_of(desk, text) is not Status.DONE
    assert not desk.moved
    await desk.say("you can touch the red cube")
    assert await status_of(desk, RED) is Status.DONE


@in_a_loop
async def test_the_screen_is_not_read_out_to_a_gateway():
    assert await status_of(Harness(), "what's this error on my screen?") is Status.REFUSED


@in_a_loop
async def test_stop_skips_the_queue_and_empties_it():
    desk = Harness()
    running, waiting = send(desk, RED), send(desk, BLUE)
    await desk.until_reaching()
    stop = send(desk, "stop", Origin.ROS)
    assert desk.arm.halt is not None and stop.turn.status is Status.DONE
    assert (waiting.turn.status, waiting.has_started) == (Status.CANCELLED, False)
    assert (await running.outcome()).status is Status.CANCELLED


@in_a_loop
async def test_a_preview_does_not_clear_a_halt():
    desk = Harness()
    desk.arm.stop()
    assert await status_of(desk, "reset", plan_only=True) is Status.PLANNED
    assert desk.arm.halt is not None


@in_a_loop
async def test_cancel_catches_the_command_that_it_has_overtaken():
    desk = Harness()
    receipts = [send(desk, text) for text in (RED, "cancel", BLUE, "cancel all", "open the gripper")]
    statuses = [(await each.outcome()).status for each in receipts]
    assert (statuses[0], statuses[2], statuses[4]) == (Status.CANCELLED, Status.CANCELLED, Status.DONE)
    assert not desk.moved


@in_a_loop
async def test_an_id_is_carried_out_once_even_across_a_restart():
    database = Database.in_memory()
    desk = Harness(database=database)
    first = send(desk, RED, id="a")
    assert send(desk, RED, id="a") is first
    with pytest.raises(ClashError):
        send(desk, BLUE, id="a")
    done = await first.outcome()
    send(desk, BLUE, id="b")
    await desk.until_reaching()

    again = Harness(database=database)  # as after a crash in the middle of "b"
    assert await send(again, RED, id="a").outcome() == done
    assert "not started again" in (await send(again, BLUE, id="b").outcome()).reply
    assert again.arm.ticks == 0


@in_a_loop
async def test_a_command_that_expires_while_it_waits_for_the_arm_never_moves_it():
    desk = Harness()
    own = desk.begin(RED)
    await desk.until_reaching()
    soon = desk.clock.now() + timedelta(seconds=0.5)
    for receipt in [send(desk, BLUE, expires=soon), send(desk, "wave", expires=soon)]:
        assert "expired" in (await receipt.outcome()).reply
    await own
    assert desk.moved == {"red_cube"}
    assert await status_of(desk, BLUE, expires=desk.clock.now() + timedelta(seconds=0.5)) is Status.DONE


@in_a_loop
async def test_a_full_bus_still_takes_stop(monkeypatch):
    monkeypatch.setattr(bus, "MOST_WAITING", 3)
    desk = Harness()
    receipts = [send(desk, "wave") for _ in range(3)]
    with pytest.raises(FullError):
        send(desk, "wave")
    assert desk.companion.bus.cancel(receipts[2])
    send(desk, "stop")
    await asyncio.gather(*(each.outcome() for each in receipts))
    assert desk.arm.ticks == 0


@in_a_loop
async def test_a_real_arm_needs_a_standing_approval_and_is_reset_only_from_here():
    async with owner_of_an_arm() as owner:
        await owner.say("open the gripper", approve=True)
        owner.companion.trust.grant(Origin.MCP)
        assert await status_of(owner, "close the gripper", Origin.HTTP) is Status.CANCELLED
        assert await status_of(owner, "close the gripper", Origin.MCP) is Status.DONE
        owner.clock.advance(timedelta(days=1).total_seconds())
        assert await status_of(owner, "open the gripper", Origin.MCP) is Status.CANCELLED
        owner.arm.stop()
        assert await status_of(owner, "reset", Origin.MCP) is Status.REFUSED
        assert owner.arm.halt is not None
