from app.core.turn import Reader
from app.providers.profiles import chat_model
from app.storage.sent import Purpose
from robot.phrase import Phrase
from robot.tasks.outcome import Status
from tests.app.core.harness import in_a_loop
from tests.app.core.watching.monitor import Office, as_png, drawn
from tests.scripted_server import CHAT, Fault, Reply, ScriptedServer

LINES = ("put the red cube in the box", "error: disk full")
QUESTION = "what's this error on my screen?"


def office_showing_an_error():
    office = Office(screen={})
    office.lines = LINES
    return office


@in_a_loop
async def test_with_no_model_the_error_is_read_out_and_nothing_is_sent():
    office = office_showing_an_error()
    turn = await office.say(QUESTION)
    assert turn.status is Status.ANSWERED and "disk full" in turn.reply and "red cube" not in turn.reply
    assert "red cube" in (await office.say("读一下屏幕")).reply
    assert (office.arm.ticks, office.watch.sent.recent()) == (0, [])


@in_a_loop
async def test_a_chat_model_gets_only_the_text_and_never_hears_of_it_again():
    with ScriptedServer(Reply("Free some disk space."), CHAT, Reply("Hello.")) as server:
        office = office_showing_an_error()
        office.companion.set_model(chat_model(server.settings()))
        turn = await office.say(QUESTION)
        assert turn.source is Reader.MODEL and turn.reply.startswith("Free some disk space.")
        (sent,) = office.watch.sent.recent()
        assert (sent.text, sent.picture) == (server.requests[0].body["messages"][1]["content"], None)
        assert "disk full" in sent.text and sent.purpose is Purpose.SCREEN_QUESTION
        await office.say("banish yon trinket")
        assert ["disk" in str(request.body) for request in server.requests] == [True, False, False]


@in_a_loop
async def test_a_vision_model_gets_the_picture_and_its_failure_leaves_the_text():
    with ScriptedServer(Reply("A full disk."), Fault(400)) as server:
        office, picture = Office(screen={}), as_png(drawn(*LINES))
        office.watch.set_vision_model(chat_model(server.settings()))
        assert (await office.say("put the red cube in the box", picture=picture)).reply.startswith(
            "A full disk."
        )
        assert office.watch.sent.recent()[0].picture == (480, 160)
        again = await office.say("what is this?", picture=picture)
        assert again.source is Reader.FALLBACK and "disk full" in again.reply
        assert (office.arm.ticks, office.looks) == (0, 0)


@in_a_loop
async def test_a_reader_without_its_model_is_explained(reader, monkeypatch):
    async def read(frame):
        raise FileNotFoundError("An OCR model is missing.")

    monkeypatch.setattr(reader, "read", read)
    turn = await office_showing_an_error().say(QUESTION)
    assert turn.status is Status.FAILED and "OCR model is missing" in turn.reply


@in_a_loop
async def test_a_picture_that_cannot_be_had_is_explained(tmp_path):
    office = Office(screen={})
    office.blindness = Phrase("watch.blind.wayland")
    (tmp_path / "notes.png").write_text("hello")
    turns = [
        await office.say(QUESTION),
        await office.say("what is this?", picture=as_png(drawn("hi"))[:200]),
        await office.say("这是什么？", picture=tmp_path / "notes.png"),
    ]
    assert [turn.status for turn in turns] == [Status.FAILED] * 3
    assert [
        word in turn.reply
        for word, turn in zip(("Wayland", "damaged", "“notes.png”不是"), turns, strict=True)
    ] == [True] * 3
