"""`deskhand serve` is killed in the middle of a task."""

import asyncio
import subprocess
import time
from contextlib import contextmanager

import pytest

from app.gateways.local.client import Client, NoAppError
from app.storage.paths import settings_path
from tests.app.cli.command import DESKHAND
from tests.redis_server import running_redis


@contextmanager
def serving():
    with subprocess.Popen([DESKHAND, "serve"], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as app:
        try:
            yield
        finally:
            app.kill()


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_moving():
    try:
        return asyncio.run(Client().status())["activity"] == "moving"
    except NoAppError:
        return False


@pytest.mark.journey
def test_the_task_is_not_started_again_and_what_waited_is_run():
    with running_redis() as server:
        settings_path().write_text(f'[redis]\nenabled = true\nurl = "{server.url}"\n')
        with serving():
            until(lambda: server.client.exists("deskhand:desk:commands"))
            cut_short = server.send("put the red cube in the box")
            server.send("what are you holding?", id="waiting")
            until(is_moving)
        assert (server.unacknowledged(), server.results()) == (2, [])
        server.client.pexpire("deskhand:desk:owner", 1)  # rather than wait for it
        with serving():
            until(lambda: not server.unacknowledged())
            assert not is_moving()
        first, second = server.results()
    assert (first["id"], first["status"]) == (cut_short, "failed") and "not started again" in first["reply"]
    assert (second["id"], second["status"]) == ("waiting", "answered")
