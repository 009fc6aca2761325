"""The Companion with a real HTTP server that plays the model."""

import asyncio

import pytest

from app.core.events import Confirmation, Draft
from app.core.turn import Reader
from app.providers.profiles import chat_model
from robot.tasks.outcome import Status
from tests.app.core.harness import Harness, in_a_loop
from tests.scripted_server import CHAT, Fault, Reply, ScriptedServer, move, reading

ODD = "banish yon scarlet trinket unto its coffer"
RED_IN_BOX = reading(move("red_cube", "in", "gray_box"))
MANUAL_QUESTION = "how far can the SO-101 reach?"


def desk_using(server, **settings):
    desk = Harness()
    desk.companion.set_model(chat_model(server.settings(**settings)))
    return desk


@in_a_loop
async def test_what_the_grammar_reads_never_goes_to_the_model():
    with ScriptedServer() as server:
        assert (await desk_using(server).say("put the red cube in the box")).source is Reader.GRAMMAR
        assert not server.requests


@in_a_loop
async def test_a_reading_is_shown_and_confirmed_and_then_remembered():
    with ScriptedServer(RED_IN_BOX) as server:
        desk = desk_using(server)
        asked = await desk.say(ODD)
        assert (asked.status, asked.source, desk.arm.ticks) == (Status.NEEDS_CONFIRMATION, Reader.MODEL, 0)
        assert "red cube" in desk.all(Confirmation)[0].reasons[0]
        assert ((await desk.say("yes")).status, desk.inside()) == (Status.DONE, {"red_cube"})
        await desk.say("undo")
        again = await desk.say(ODD.upper())
        assert (again.status, again.source) == (Status.NEEDS_CONFIRMATION, Reader.PLAYBOOK)
        assert len(server.requests) == 1


@in_a_loop
async def test_a_reading_that_was_denied_is_neither_remembered_nor_repeated():
    with ScriptedServer(RED_IN_BOX, RED_IN_BOX) as server:
        desk = desk_using(server)
        await desk.say(ODD)
        await desk.say("no")
        await desk.say("again")
        assert ((await desk.say(ODD)).source, desk.arm.ticks) == (Reader.MODEL, 0)


@pytest.mark.parametrize(
    ("name", "status"),
    [
        ("red_cube", Status.DONE),
        ("glass", Status.NEEDS_CONFIRMATION),
        ("blade", Status.REFUSED),
        ("unicorn", Status.NOT_UNDERSTOOD),
    ],
)
@in_a_loop
async def test_a_trusted_model_still_faces_the_gate(name, status):
    with ScriptedServer(reading(move(name, "in", "gray_box"))) as server:
        desk = desk_using(server, confirm_readings=False)
        assert (await desk.say(ODD)).status is status
        assert desk.moved == ({name} if status is Status.DONE else set())


@in_a_loop
async def test_talk_streams_and_is_marked_as_only_talk():
    with ScriptedServer(CHAT, "Done, I have moved it!") as server:
        desk = desk_using(server)
        turn = await desk.say(ODD)
    assert (turn.status, turn.source, desk.arm.ticks) == (Status.ANSWERED, Reader.MODEL, 0)
    assert turn.reply.startswith("Done, I have moved it!")
    assert "The arm has not moved" in turn.reply
    first, *middle, last = (draft.text for draft in desk.all(Draft))
    assert (first, last) == ("", None)
    assert all(turn.reply.startswith(text) for text in middle)


@pytest.mark.parametrize("word", ["stop", "cancel"])
@in_a_loop
async def test_a_reply_can_be_cancelled_and_what_was_written_stays(word):
    with ScriptedServer(CHAT, Reply("Once upon a time there was an arm", stalls=True)) as server:
        desk = desk_using(server)
        task = desk.begin(ODD)
        await desk.until(
            lambda: desk.clock.advance(0.1) or any("was an" in draft.text for draft in desk.all(Draft))
        )
        await desk.say(word)
        turn = await task
        assert (turn.status, turn.reply.startswith("Once")) == (Status.CANCELLED, True)
        assert await asyncio.to_thread(server.client_left.wait, 10)


@pytest.mark.parametrize(
    ("strict", "status", "source"),
    [(False, Status.NOT_UNDERSTOOD, Reader.FALLBACK), (True, Status.FAILED, Reader.MODEL)],
)
@in_a_loop
async def test_a_failing_server_is_named_as_the_cause(strict, status, source):
    with ScriptedServer(Fault(401)) as server:
        turn = await desk_using(server, strict=strict).say(ODD)
    assert (turn.status, turn.source, "key" in turn.reply) == (status, source, True)


@in_a_loop
async def test_the_manual_answers_offline_through_a_model_and_when_the_model_fails():
    offline = await Harness().say(MANUAL_QUESTION)
    assert (offline.status, "manual" in offline.reply.lower()) == (Status.ANSWERED, True)
    with ScriptedServer("About 40 cm.", Fault(401)) as server:
        desk = desk_using(server)
        worded, fallen_back = await desk.say(MANUAL_QUESTION), await desk.say(MANUAL_QUESTION)
    assert worded.reply.startswith("About 40 cm.")
    assert "from the manual" in worded.reply
    assert (fallen_back.source, fallen_back.reply.endswith(offline.reply)) == (Reader.FALLBACK, True)


@in_a_loop
async def test_a_cleared_conversation_is_not_sent_to_the_model():
    with ScriptedServer(RED_IN_BOX, RED_IN_BOX) as server:
        desk = desk_using(server)
        await desk.say("where is my diary?")
        await desk.say(ODD)
        desk.companion.clear_history()
        await desk.say(ODD)
    assert ["diary" in str(request.body) for request in server.requests] == [True, False]


@in_a_loop
async def test_an_interrupted_reply_stands_before_the_message_that_interrupted_it():
    with ScriptedServer(CHAT, Reply("Once upon a time", stalls=True)) as server:
        desk = desk_using(server)
        task = desk.begin(ODD)
        await desk.until(lambda: any(draft.text for draft in desk.all(Draft)))
        await desk.say("what is in the box?")
        await task
    assert [message.role for message in desk.companion.history()] == ["user", "assistant"] * 2
