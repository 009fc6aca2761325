"""A real worker process with a stand-in script."""

import asyncio
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from app.core.clock import VirtualClock
from app.extras.catalogue import Extra, ExtraError
from app.extras.worker import SCRIPTS, ScriptError, ScriptWorker
from resources.workers.host import encode_frame
from tests.app.core.harness import in_a_loop

HERE = Extra("voice", (), "json", 0)  # this interpreter has it
SCRIPT = Path(__file__).with_name("stand_in.py")


async def until(condition):
    while not condition():  # noqa: ASYNC110 - another process is waited for
        await asyncio.sleep(0.002)


@in_a_loop
async def test_bytes_values_and_progress_pass_and_an_idle_worker_ends():
    clock, news = VirtualClock(), []
    worker = ScriptWorker(HERE, SCRIPT, idle_seconds=60, clock=clock)
    payload = bytes(range(256)) * 4000
    answer = await worker.call("reverse", {"steps": 3}, payload, patience=1, on_progress=news.append)
    assert (answer.payload, answer.value["text"], news) == (payload[::-1], "方块", [0, 1, 2])

    with pytest.raises(ScriptError) as caught:
        await worker.call("fail", patience=1)
    assert (caught.value.kind, caught.value.detail) == ("KeyError", "'cube'")
    assert (await worker.call("reverse", patience=1)).value == answer.value

    await asyncio.sleep(0)
    clock.advance(60)
    await until(lambda: not psutil.pid_exists(answer.value["pid"]))


@in_a_loop
async def test_a_worker_that_crashes_hangs_or_is_called_off_is_replaced():
    clock, pids = VirtualClock(), []
    worker = ScriptWorker(HERE, SCRIPT, clock=clock)
    with pytest.raises(ExtraError, match=r"died.*'detail': 7"):
        await worker.call("crash", patience=1)

    slow = asyncio.create_task(worker.call("hang", patience=5, on_progress=pids.append))
    await until(lambda: pids)
    await asyncio.sleep(0)
    clock.advance(5)
    with pytest.raises(ExtraError, match="slow"):
        await slow

    unwanted = asyncio.create_task(worker.call("hang", patience=5, on_progress=pids.append))
    await until(lambda: len(pids) == 2)
    unwanted.cancel()
    await asyncio.wait([unwanted])
    assert not any(map(psutil.pid_exists, pids))


@in_a_loop
async def test_a_missing_part_says_how_to_install_it():
    with pytest.raises(ExtraError, match="missing"):
        await ScriptWorker(Extra("voice", (), "nothing_like_it", 0), SCRIPT).call("reverse", patience=1)


def test_a_busy_worker_ends_when_deskhand_has_gone():
    command = [sys.executable, SCRIPTS / "host.py", SCRIPT]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        process.stdin.write(encode_frame({"call": "hang", "arguments": {}}))
        assert b"progress" in process.stdout.readline()
        process.stdin.close()
        assert process.wait(30) == 0
