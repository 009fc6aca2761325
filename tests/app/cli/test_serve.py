"""`deskhand serve`, and the commands that reach it."""

import asyncio
import os
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

from app.cli.console import READING_TIME, Attendant, Journal
from app.cli.serve import Server
from app.core.origin import Origin
from app.gateways.local.client import Client
from app.storage.paths import settings_path
from app.storage.settings import Settings
from app.storage.settings_file import load_settings
from robot.phrase import Phrase
from tests.app.cli.command import DESKHAND, as_json, deskhand
from tests.app.core.harness import Harness, in_a_loop

GLASS = "put the glass in the box"


@in_a_loop
async def test_a_yes_counts_only_for_the_question_that_was_read(capfd):
    app = Harness()
    journal = Journal(app.companion)
    attendant = Attendant(app.companion, journal)
    why = Phrase("task.closing")
    first, second = (asyncio.create_task(app.companion.consent.ask([why], why, Origin.HTTP)) for _ in "ab")
    await asyncio.sleep(0)
    attendant.hear("no")
    assert await first is not None
    attendant.hear("yes")
    await asyncio.sleep(0)
    assert not second.done()
    app.clock.advance(READING_TIME)
    attendant.hear("yes")
    assert await second is None
    journal.write("\x1b[2Jforged\n2000-01-01 00:00:00  Approval")
    journal.close()
    log = capfd.readouterr().out
    assert log.count("Approval needed") == 2
    assert "\x1b" not in log
    assert "\n    2000-01-01" in log


@contextmanager
def serving(stdin):
    with subprocess.Popen([DESKHAND, "serve"], stdin=stdin, stdout=subprocess.PIPE, encoding="utf-8") as app:
        try:
            read_until(app, "Deskhand is running")
            yield app
        finally:
            app.kill()


def read_until(app, words):
    assert any(words in line for line in app.stdout), f"it ended without saying {words!r}"


@pytest.mark.journey
@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal and signals")
def test_serve_is_driven_from_other_terminals_and_asks_in_its_own():
    keyboard, terminal = os.openpty()
    with serving(terminal) as app:
        second = deskhand("serve")
        assert (second.returncode, "already running" in second.stderr) == (1, True)
        with subprocess.Popen([DESKHAND, "send", GLASS], stdout=subprocess.PIPE, text=True) as sender:
            read_until(app, "Type “yes” or “no”")
            sender.send_signal(signal.SIGINT)
            assert sender.wait(20) == 130
        read_until(app, "command_line <")
        assert as_json("status")["tasks"] == []

        assert as_json("send", GLASS, "--no-wait", "--id", "glass")["stage"] != "ended"
        read_until(app, "Type “yes” or “no”")
        os.write(keyboard, b"no\n")
        assert as_json("send", GLASS, "--id", "glass", exits=1)["status"] == "cancelled"

        deskhand("checklist", "add", "buy milk")
        assert "buy milk" in str(asyncio.run(Client().call_tool("checklist_list", {}, "mcp", "")))
        app.terminate()
        assert app.wait(20) == 0
    os.close(keyboard)
    os.close(terminal)


@pytest.mark.journey
def test_with_no_app_there_is_one_line_and_nothing_heavy_is_loaded_first():
    done = deskhand("stop")
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
    code = "import sys, app.cli.main, app.gateways.local.client; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"numpy", "pydantic", "mujoco", "PySide6"} & set(loaded.split())


@in_a_loop
async def test_a_change_of_settings_through_a_gateway_is_applied_and_saved(capfd):
    app = Harness()
    server = Server(app.companion, Settings())
    changed = Settings.model_validate({"window": {"language": "zh"}})
    server.gateways.change_settings(changed)
    assert (app.companion.language, server.gateways.settings) == ("zh", changed)
    await server.close()
    assert load_settings(settings_path()) == changed
