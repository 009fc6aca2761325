"""From synthesised speech through a real Whisper model. tests/peers/whisper.sh installs one and runs this."""

import asyncio
import functools
import json
import os
import subprocess
import threading
from contextlib import asynccontextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
from scipy.signal import resample_poly

from app.core.voice.talk import SEND_DELAY
from app.core.voice.words import hints_for, what_was_said
from app.extras.catalogue import ExtraError
from app.extras.installation import Presence
from app.providers.speech.local import LocalRecognizer
from app.providers.speech.recognizer import RATE, SpeechError
from app.providers.speech.whisper_model import WhisperModel
from app.storage.sections.voice import VoiceSettings
from app.storage.settings import Settings
from robot.phrase import Language
from robot.tasks.outcome import Status
from robot.world.desk import Desk
from tests.app.core.harness import DESK
from tests.app.core.voice.user import User
from tests.sounds import BEEP, MUTED, NOISES, vowel

pytestmark = pytest.mark.peers

HINTS = hints_for(Desk(DESK), tuple(Language))
_ESPEAK_RATE, _WAV_HEADER = 22_050, 44
_COMMIT = "0" * 40


def in_a_loop(test):
    """With more patience than other tests have."""

    @functools.wraps(test)
    def run(**fixtures):
        asyncio.run(asyncio.wait_for(test(**fixtures), 600))

    return run


@pytest.fixture(autouse=True)
def model(deskhand_home):
    if not {"WHISPER_HOME", "WHISPER_MODEL"} <= os.environ.keys():
        pytest.fail("Run tests/peers/whisper.sh")
    (deskhand_home / "extras").symlink_to(Path(os.environ["WHISPER_HOME"], "extras"))
    return WhisperModel(str(Path(os.environ["WHISPER_MODEL"]).absolute()))


def spoken(text):
    command = ["espeak-ng", "-v", "en-us", "-s", "140", "--stdout", text]
    samples = np.frombuffer(subprocess.check_output(command)[_WAV_HEADER:], np.int16) / 2
    return np.pad(resample_poly(samples, RATE, _ESPEAK_RATE), RATE // 3).astype(np.int16).tobytes()


@asynccontextmanager
async def talking(model):
    user = User(Settings(voice=VoiceSettings(enabled=True, model=model.name, auto_send=True)))
    try:
        yield user
    finally:
        await user.voice.close()


@in_a_loop
async def test_speech_puts_the_cube_in_the_box_and_stops_a_task(model):
    async with talking(model) as user:
        user.microphone.sound = spoken("Put the red cube in the box.")
        await user.utter()
        await user.wait(SEND_DELAY)
        turn = await user.sent[0]
        assert turn.status is Status.DONE, turn
        assert user.inside() == user.moved == {"red_cube"}

        assert (await user.say("pick up the glass")).status is Status.NEEDS_CONFIRMATION
        user.microphone.sound = spoken("Stop!")
        await user.utter()
        assert (user.draft, user.told) == ("", [])
        await user.until(lambda: not user.companion.tasks)


@in_a_loop
async def test_silence_and_noise_are_no_command(model):
    async with talking(model) as user:
        for user.microphone.sound in (*NOISES.values(), BEEP, vowel(1), MUTED):
            await user.utter()
            await user.wait(SEND_DELAY)
        assert (user.draft, user.sent, user.moved) == ("", [], set())


@in_a_loop
async def test_the_worker_finds_no_words_in_noise_even_without_the_check_before_it(model):
    recognizer = LocalRecognizer(model)
    heard = [await recognizer.transcribe(sound, HINTS) for sound in (*NOISES.values(), MUTED)]
    await recognizer.close()
    assert not any(what_was_said(each, HINTS) for each in heard)


@in_a_loop
async def test_a_damaged_model_is_named(tmp_path):
    for name in ("model.bin", "config.json", "tokenizer.json"):
        (tmp_path / name).write_text("{}")
    recognizer = LocalRecognizer(WhisperModel(str(tmp_path)))
    with pytest.raises(SpeechError, match="unloadable"):
        await recognizer.transcribe(vowel(), HINTS)
    await recognizer.close()


class Hub(BaseHTTPRequestHandler):
    """Has the model as "test/whisper". Its weights stall half-way until `may_finish` is set."""

    def log_message(self, *_):
        pass

    def do_HEAD(self):
        self._begin(self._content())

    def do_GET(self):
        self._begin(content := self._content())
        try:
            self.wfile.write(content[: len(content) // 2])
            if self.path.endswith("model.bin"):
                self.server.may_finish.wait(60)
            self.wfile.write(content[len(content) // 2 :])
        except ConnectionError:
            pass  # it was cancelled

    def _content(self):
        files = {file.name: file for file in self.server.folder.iterdir()}
        if "/test/unconverted" in self.path:
            files = {"config.json": files["config.json"]}
        if "/tree/" in self.path:
            sizes = {name: file.stat().st_size for name, file in files.items()}
            tree = [
                {"type": "file", "path": name, "size": size, "oid": _COMMIT} for name, size in sizes.items()
            ]
            return json.dumps(tree).encode()
        if self.path.startswith("/api/"):
            siblings = [{"rfilename": name} for name in files]
            return json.dumps({"id": "test/whisper", "sha": _COMMIT, "siblings": siblings}).encode()
        return files[self.path.rpartition("/")[2]].read_bytes()

    def _begin(self, content):
        self.send_response(200)
        headers = {"Content-Length": len(content), "ETag": len(content), "X-Repo-Commit": _COMMIT}
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()


@in_a_loop
async def test_a_download_shows_progress_can_be_cancelled_and_counts_only_when_whole(
    model, monkeypatch, tmp_path
):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        hub.folder, hub.may_finish = model.folder, threading.Event()
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.server_port}")
        monkeypatch.setenv("HF_HOME", str(tmp_path))
        monkeypatch.setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")
        wanted, is_under_way = WhisperModel("test/whisper"), asyncio.Event()
        try:
            download = asyncio.create_task(
                wanted.install(lambda step: step.fraction > 0.2 and is_under_way.set())
            )
            await is_under_way.wait()
            download.cancel()
            await asyncio.wait([download])
            assert wanted.presence() is Presence.ABSENT

            hub.may_finish.set()
            await wanted.install(lambda step: None)
            with pytest.raises(ExtraError, match="not_converted"):
                await WhisperModel("test/unconverted").install(lambda step: None)
        finally:
            hub.may_finish.set()
            hub.shutdown()
    recognizer = LocalRecognizer(wanted)
    assert "desk" in (await recognizer.transcribe(spoken("What is on the desk?"), HINTS)).text
    await recognizer.close()
