"""A real Companion and a real HTTP endpoint. Only the microphone and the loudspeaker are absent."""

import io
import wave
from contextlib import asynccontextmanager

import pytest

from app.core.conversation import MAIN
from app.core.events import Activity, Message, Role
from app.core.voice.recording import LONGEST_SECONDS
from app.core.voice.talk import SEND_DELAY, Phase
from app.extras.catalogue import Extra
from app.providers.speech.recognizer import BYTES_PER_SECOND, RATE, SpeechError
from app.storage.secrets import save_key
from app.storage.sections.voice import VoiceSettings
from app.storage.settings import QuietSettings, Settings
from robot.phrase import Language, Phrase
from robot.tasks.outcome import Status
from tests.app.core.harness import in_a_loop
from tests.app.core.voice.user import User
from tests.app.providers.keyrings import MemoryKeyring, use_keyring
from tests.sounds import MUTED, NOISES, vowel
from tests.speech_server import SpeechServer


@pytest.fixture(autouse=True)
def ring(monkeypatch):
    return use_keyring(monkeypatch, MemoryKeyring())


@asynccontextmanager
async def talking(**voice):
    with SpeechServer() as server:
        user = User(server.settings(**voice), server)
        try:
            yield user
        finally:
            await user.voice.close()
            await user.until(lambda: not user.microphone.is_open)


@in_a_loop
async def test_a_recording_becomes_a_draft_and_the_answer_is_read_out_until_the_user_talks():
    async with talking(language="zh") as user:
        save_key("ear", "sk-ear", user.server.url)
        assert not user.microphone.opened.is_set()
        await user.utter("桌上有什麼")
        await user.wait(60)
        assert (user.draft, user.sent, user.microphone.is_open) == ("桌上有什么", [], False)

        (request,) = user.server.requests
        assert (request["path"], request["authorization"]) == ("/v1/audio/transcriptions", "Bearer sk-ear")
        assert (request["model"], request["language"]) == (b"whisper-1", b"zh")
        assert "红色方块" in request["prompt"].decode()
        with wave.open(io.BytesIO(request["file"])) as sent:
            assert (sent.getframerate(), sent.readframes(RATE)) == (RATE, user.microphone.sound)

        turn = await user.send_draft()
        await user.until(lambda: user.is_speaking)
        assert user.spoken == [(turn.reply, Language.CHINESE)]
        user.voice.press()
        await user.until(lambda: not user.is_speaking and user.talk.phase is Phase.LISTENING)


@in_a_loop
async def test_a_spoken_yes_approves_nothing_and_a_spoken_stop_waits_for_nobody():
    async with talking() as user:
        assert (await user.say("pick up the glass")).status is Status.NEEDS_CONFIRMATION
        await user.utter("Yes")
        assert (await user.send_draft()).status is Status.REFUSED
        assert not user.voice.note_sending("Yes")  # typed, this time

        user.draft = "half a sent"
        user.server.may_answer.clear()
        await user.hold("Stop!")
        await user.until(lambda: len(user.server.requests) == 2)
        user.voice.press()  # impatiently
        user.server.may_answer.set()
        await user.until(lambda: not user.companion.tasks)
        assert (user.draft, user.moved) == ("half a sent", set())
        assert user.companion.activity.activity is not Activity.WAITING


@in_a_loop
async def test_only_whole_and_untouched_speech_is_sent_by_itself():
    async with talking(auto_send=True) as user:
        for call_off in (user.voice.keep_draft, user.voice.stop):
            user.draft = ""
            await user.utter("Wave.")
            assert user.talk.phase is Phase.SENDING
            call_off()
            await user.wait(SEND_DELAY)

        user.draft = "do not"
        await user.utter("wave")
        assert (user.draft, user.talk.phase) == ("do not wave", Phase.IDLE)

        user.draft, user.microphone.sound = "", vowel() + bytes(LONGEST_SECONDS * BYTES_PER_SECOND)
        user.server.replies.append("Wave, unless")
        user.voice.press()  # and never released
        await user.until(lambda: user.talk.phase is Phase.IDLE)
        assert (user.told, user.sent, user.microphone.is_open) == (["cut_off"], [], False)

        user.draft, user.microphone.sound = "", vowel()
        await user.utter("What is on the desk?")
        await user.wait(SEND_DELAY)
        assert [(await each).status for each in user.sent] == [Status.ANSWERED]


@in_a_loop
async def test_a_tap_noise_and_a_dead_microphone_send_nothing_anywhere():
    async with talking(auto_send=True) as user:
        for user.microphone.sound in (vowel()[:2000], NOISES["taps"], MUTED):
            await user.utter()
        user.microphone.failure = SpeechError(Phrase("voice.error.no_microphone"))
        await user.utter()
        assert (user.told, user.server.requests) == (["hold", "nothing", "muted", "no_microphone"], [])


@in_a_loop
async def test_a_failing_server_is_explained_and_stop_drops_what_is_being_transcribed():
    async with talking() as user:
        for reply in ((401, "{}"), (404, "{}"), (200, "<html>"), "Thanks for watching!"):
            await user.utter(reply)
        assert user.told == ["unauthorised", "no_service", "not_an_api", "nothing"]

        user.server.may_answer.clear()
        await user.hold("Wave.")
        await user.until(lambda: not user.server.replies)
        user.voice.stop()
        await user.until(lambda: user.talk.phase is Phase.IDLE)
        assert user.draft == ""


@in_a_loop
async def test_what_is_not_set_up_is_named_before_the_microphone_opens(monkeypatch):
    async with talking() as user:

        def press(**voice):
            user.voice.configure(Settings(voice=VoiceSettings(**{"enabled": True, **voice})))
            user.voice.press()

        press(enabled=False)
        press(recognizer="server")
        monkeypatch.setattr("app.providers.speech.local.VOICE", Extra("voice", (), "nothing_like_it", 0))
        press()
        monkeypatch.setattr("app.providers.speech.local.VOICE", Extra("voice", (), "json", 0))
        press()
        press(model="/no/such/folder")
        assert user.told == ["no_profile", "no_extra", "no_model", "not_a_model"]
        assert not user.microphone.opened.is_set()


@in_a_loop
async def test_what_is_read_out():
    async with talking() as user:

        def post(text, conversation=MAIN, is_unprompted=False):
            message = Message(conversation, Role.ASSISTANT, text, user.clock.now(), (), is_unprompted)
            user.companion._bulletin.publish(message)

        post("an answer to typing")
        post("a reminder", is_unprompted=True)
        always = user.server.settings(speak="always")
        user.voice.configure(always.model_copy(update={"quiet": QuietSettings(do_not_disturb=True)}))
        post("a reminder during do not disturb", is_unprompted=True)
        user.voice.configure(always)
        post("an answer to a gateway", "http:1")
        post("**Drink** water.", is_unprompted=True)
        post("one that waits its turn")
        await user.until(lambda: user.is_speaking)

        user.voice.stop()
        post("what the stopped task has to say")
        await user.until(lambda: not user.is_speaking)
        await user.wait(1)
        assert user.spoken == [("Drink water.", Language.ENGLISH)]
