import asyncio
import sqlite3
from contextlib import closing, contextmanager

import pytest

from app.core.wording import Wording
from app.doctor.checkup import Checkup
from app.doctor.findings import Check, Status
from app.doctor.microphone import try_microphone
from app.storage import paths
from app.storage.database import Database
from app.storage.settings import Settings
from robot.arm.emulator.assembly import Variant
from robot.arm.emulator.emulator import Emulator
from robot.arm.emulator.url import stepped_port
from robot.phrase import Language
from tests.scripted_server import Fault, ScriptedServer

ENGLISH = Wording(Language.ENGLISH)


def run(check, settings=None, **options):
    """Each finding's status and words. Whatever is not OK has a fix, in both languages."""
    findings = asyncio.run(Checkup(settings or Settings(), **options).check(check))
    for each in findings:
        assert (each.fix is None) == (each.status is Status.OK)
        assert Wording(Language.CHINESE).say(*filter(None, (each.what, each.fix)))
    return [(each.status, ENGLISH.say(*filter(None, (each.what, each.fix)))) for each in findings]


def test_a_model_is_announced_and_asked_once_and_a_refusal_is_explained():
    with ScriptedServer('{"ok": true}', Fault(401)) as server:
        settings = server.settings()
        assert "one test question to scripted @ http://127.0.0.1" in ENGLISH.say(Checkup(settings).warning)
        assert run(Check.MODEL, settings)[0][0] is Status.OK
        assert len(server.requests) == 1
        ((status, words),) = run(Check.MODEL, settings)
    assert status is Status.PROBLEM
    assert "did not accept the API key" in words


def test_a_model_that_is_not_in_use_is_not_called(monkeypatch):
    with ScriptedServer() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        settings = Settings.model_validate({"models": {"profiles": {"spare": server.profile().model_dump()}}})
        assert Checkup(settings).warning is None
        assert run(Check.MODEL, settings)[0][0] is Status.SKIPPED
    assert server.requests == []


def test_a_passive_checkup_tries_nothing_and_paused_watching_keeps_the_camera_off():
    devices = {
        "camera": {"desk": "video:/gone.mp4"},
        "voice": {"enabled": True},
        "real_arm": {"port": "/gone"},
    }
    with ScriptedServer() as server:
        settings = Settings.model_validate(server.settings().model_dump() | devices)
        assert all(word in ENGLISH.say(Checkup(settings).warning) for word in ("gone.mp4", "microphone"))
        assert Checkup(settings, is_passive=True).warning is None
        for check in (Check.CAMERA, Check.MICROPHONE, Check.SERIAL, Check.MODEL):
            assert run(check, settings, is_passive=True)[0][0] is Status.SKIPPED
    assert server.requests == []
    paused = Settings.model_validate(devices | {"quiet": {"pause_watching": True}})
    assert "watching is paused" in run(Check.CAMERA, paused)[0][1]


def test_the_saved_port_is_diagnosed():
    def on(port):
        return run(Check.SERIAL, Settings.model_validate({"real_arm": {"port": port}}))

    with stepped_port(Emulator()) as url:
        assert on(url)[0][0] is Status.OK
    with stepped_port(Emulator(variant=Variant(firmware={4: (3, 9)}))) as url:
        assert on(url)[0][0] is Status.WARNING
    assert on(str(paths.data_folder() / "unplugged"))[0][0] is Status.PROBLEM


@pytest.mark.parametrize(("samples", "status"), [(b"\0\0\3\0", Status.OK), (b"\0\0\0\0", Status.PROBLEM)])
def test_a_microphone_must_give_more_than_zeros(samples, status):
    @contextmanager
    def microphone(_name, hear):
        hear(samples)
        yield

    assert try_microphone("", microphone, seconds=0).status is status


def test_a_screen_that_cannot_be_captured_is_a_problem_only_if_it_is_watched(monkeypatch):
    monkeypatch.setattr("sys.platform", "linux")
    monkeypatch.setenv("XDG_SESSION_TYPE", "wayland")
    assert run(Check.SCREEN)[0][0] is Status.WARNING
    ((status, words),) = run(Check.SCREEN, Settings.model_validate({"screen": {"watch": True}}))
    assert status is Status.PROBLEM
    assert "X11" in words


def test_the_storage_is_judged_and_left_as_it_is():
    path = paths.database_path()
    assert [status for status, _ in run(Check.STORAGE)][::2] == [Status.OK, Status.OK]
    assert not path.exists()
    Database(path).close()
    assert run(Check.STORAGE)[2] == (Status.OK, "The database is sound.")
    with closing(sqlite3.connect(path)) as newer:
        newer.execute("PRAGMA user_version = 9999")
    assert "newer Deskhand" in run(Check.STORAGE)[2][1]

    path.write_bytes(b"not a database" * 100)
    paths.settings_path().write_text("[arm]\nspeed = 9\n")
    settings, _, database = run(Check.STORAGE)
    assert (settings[0], database[0]) == (Status.PROBLEM, Status.PROBLEM)
    assert "arm.speed" in settings[1]
    assert "is damaged" in database[1]
    assert path.read_bytes() == b"not a database" * 100


def test_a_data_folder_that_cannot_be_made_is_a_problem(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("DESKHAND_HOME", str(tmp_path / "file" / "home"))
    assert run(Check.STORAGE)[1][1].startswith("Nothing can be saved in")
