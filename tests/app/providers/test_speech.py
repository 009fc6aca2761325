"""The local recognizer and the system's voice, each with a real process that stands in for the program."""

import asyncio
import sys

import pytest

from app.extras.catalogue import Extra
from app.extras.installation import Presence
from app.providers.speech.local import LocalRecognizer
from app.providers.speech.microphone import microphone_names, open_microphone
from app.providers.speech.recognizer import SpeechError, Transcript
from app.providers.speech.system_voice import _mac_voices, speak
from app.providers.speech.whisper_model import WhisperModel
from robot.phrase import Language
from tests.app.core.harness import in_a_loop

STAND_IN = """
class Unloadable(Exception): ...

def transcribe(payload, report, folder, hints):
    if payload == b"damaged":
        raise Unloadable("model.bin is incomplete")
    if payload:
        return {"text": hints["en"], "log_probability": -float(payload), "no_speech": 0.1}
"""


@in_a_loop
async def test_the_local_recognizer_passes_on_what_the_worker_makes_of_it(tmp_path, monkeypatch):
    (tmp_path / "script.py").write_text(STAND_IN)
    monkeypatch.setattr("app.providers.speech.local.SCRIPT", tmp_path / "script.py")
    monkeypatch.setattr("app.providers.speech.local.VOICE", Extra("voice", (), "json", 0))
    recognizer, hints = LocalRecognizer(WhisperModel("small")), {Language.ENGLISH: "cube"}
    await recognizer.prepare()  # it fails, which is left for later
    heard = [await recognizer.transcribe(recording, hints) for recording in (b"0.2", b"1.5", b"")]
    assert heard == [Transcript("cube"), Transcript("cube", is_doubtful=True), Transcript("")]
    with pytest.raises(SpeechError, match="unloadable"):
        await recognizer.transcribe(b"damaged", hints)
    await recognizer.close()


@in_a_loop
async def test_only_a_downloaded_model_is_removed(tmp_path, deskhand_home):
    own, downloaded = WhisperModel(str(tmp_path)), WhisperModel("Small")
    assert downloaded.repository == "Systran/faster-whisper-small"
    assert downloaded.folder.is_relative_to(deskhand_home)
    assert [WhisperModel(name).repository for name in ("../..", "a/../b", "smal", "")] == [None] * 4
    for model in (own, downloaded):
        model.folder.mkdir(parents=True, exist_ok=True)
        for name in ("model.bin", "config.json", "tokenizer.json"):
            assert model.presence() is Presence.ABSENT
            (model.folder / name).touch()
        assert model.obstacle() is None
        await model.remove()
    assert (own.presence(), downloaded.presence()) == (Presence.PROVIDED, Presence.ABSENT)


def test_an_audio_library_that_cannot_be_loaded_is_a_message(monkeypatch):
    monkeypatch.setitem(sys.modules, "miniaudio", None)
    assert microphone_names() == []
    with pytest.raises(SpeechError, match="no_audio"), open_microphone("", print):
        pass


@pytest.mark.skipif(sys.platform != "linux", reason="stands in for Linux's programs")
@in_a_loop
async def test_speech_goes_to_a_program_that_works_and_is_cut_off(tmp_path, monkeypatch):
    def install(name, code):
        (tmp_path / name).write_text(f"#!/bin/sh\ncd {tmp_path}\n{code}\n")
        (tmp_path / name).chmod(0o755)

    monkeypatch.setenv("PATH", str(tmp_path))
    install("spd-say", "exit 1")
    with pytest.raises(SpeechError, match="no_speech"):
        await speak("hello", Language.ENGLISH)

    install("espeak-ng", "read -r text; echo $text > said")
    await speak("!-!SET\n--help [[volm 0]]", Language.ENGLISH)
    assert (tmp_path / "said").read_text() == "SET --help volm 0\n"

    install("spd-say", 'if [ "$1" = --cancel ]; then : > stopped; else : > began; /bin/sleep 600; fi')
    speech = asyncio.create_task(speak("hello", Language.ENGLISH))
    while not (tmp_path / "began").exists():  # noqa: ASYNC110 - another process is waited for
        await asyncio.sleep(0.002)
    speech.cancel()
    await asyncio.wait([speech])
    assert (tmp_path / "stopped").exists()


def test_a_mac_speaks_with_an_ordinary_voice_of_the_language():
    listing = [
        "Bad News            en_US    # Hello! My name is Bad News.",
        "Eddy (Chinese (China mainland)) zh_CN    # 你好！我叫Eddy。",
        "Samantha            en_US    # Hello! My name is Samantha.",
        "Sinji               zh_HK    # 你好！我叫善怡。",
    ]
    assert _mac_voices(listing, "en")[0] == "Samantha"
    assert _mac_voices(listing, "zh_CN") == ["Eddy (Chinese (China mainland))"]
