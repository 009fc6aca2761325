"""Real processes that write to a checklist and come to grief. It prints what they acknowledged, as JSON.

This is a program of its own because forking is safe only where there are no threads.
"""

import itertools
import json
import os
import random
import resource
import signal
import sys
import time
from pathlib import Path

from app.storage.database import Database, StorageError
from tests.scheduler.checklist.lists import contents, fill, open_checklist


def write_until_killed(path, name, pipe):
    checklist = open_checklist(Database(path))
    for number in itertools.count():
        fill(checklist, f"{name}.{number}a", f"{name}.{number}b")
        os.write(pipe, f"{name}.{number}\n".encode())


def kill_writers(path, count):
    Database(path).close()
    fill(open_checklist(Database.in_memory()), "builds the format once, for all the writers")
    acknowledged = []
    for name in range(count):
        reading, writing = os.pipe()
        if (pid := os.fork()) == 0:
            try:
                write_until_killed(path, name, writing)
            finally:
                os._exit(1)
        os.close(writing)
        with os.fdopen(reading) as pipe:
            acknowledged.append(pipe.readline().strip())
            time.sleep(random.uniform(0, 0.001))
            os.kill(pid, signal.SIGKILL)
            assert os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == -signal.SIGKILL
            acknowledged += pipe.read().split()
    return acknowledged


def run_out_of_room(path):
    """The system refuses to let any file grow past a limit, as a full disk would, and then relents."""
    checklist = open_checklist(Database(path))
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, limits[1]))
    acknowledged = []
    try:
        for number in range(1000):
            acknowledged += fill(checklist, str(number), notes="x" * 5000)
    except StorageError as error:
        report = {"error": str(error), "shown": contents(checklist)}
    resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    fill(checklist, "there is room again")
    return report | {"acknowledged": [item.content for item in acknowledged]}


if __name__ == "__main__":
    path = Path(sys.argv[2])
    print(json.dumps(kill_writers(path, 100) if sys.argv[1] == "kill" else run_out_of_room(path)))
