import asyncio
import os
import sys
import threading
import time
from functools import partial

import psutil
import pytest

from vision.worker import Worker, WorkerError


@pytest.fixture
def start():
    workers = []
    yield lambda *args, **options: workers.append(Worker(*args, **options)) or workers[-1]
    for worker in workers:
        worker.close()


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_it_starts_on_demand_keeps_its_object_and_passes_errors_on(start, capfd):
    worker = start(list)
    assert worker.pid is None

    async def use():
        await worker.call(list.append, "kept")
        await worker.call(print, flush=True)
        assert await worker.call(list.pop) == "kept"
        with pytest.raises(IndexError, match="empty list"):
            await worker.call(list.pop)

    asyncio.run(use())
    assert worker.pid not in (None, os.getpid())
    assert capfd.readouterr().out == ""


def test_it_ends_when_idle_and_comes_back(start):
    worker = start(os.getpid, idle_seconds=0.05)
    first = worker.submit(int).result()
    until(lambda: not psutil.pid_exists(first))
    assert worker.pid is None
    assert worker.submit(int).result() != first


def test_death_during_a_call_is_an_error_and_death_between_calls_is_not(start):
    worker = start(partial(int, 3), name="The counter")
    with pytest.raises(WorkerError, match="The counter ended with exit status 3"):
        worker.submit(sys.exit).result()
    assert worker.submit(str).result() == "3"
    process = psutil.Process(worker.pid)
    process.kill()
    until(lambda: not process.is_running() or process.status() == psutil.STATUS_ZOMBIE)
    assert worker.submit(str).result() == "3"


def test_a_call_that_hangs_is_given_up(start):
    with pytest.raises(WorkerError, match=r"did not answer within 0\.2 s"):
        start(threading.Event, timeout=0.2).submit(threading.Event.wait).result()


def test_closing_fails_the_calls_that_are_under_way(start):
    worker = start(threading.Event)
    calls = [worker.submit(threading.Event.wait) for _ in range(2)]
    until(calls[0].running)
    worker.close()
    assert all(isinstance(call.exception(30), WorkerError) for call in calls)


def test_an_object_that_cannot_be_built_says_why(start):
    worker = start(partial(int, "many"))
    with pytest.raises(ValueError, match="many"):
        worker.submit(str).result()
    assert worker.pid is None
