"""Start-up, search and the other readers of history, with none and with 100,000 messages and traces.

Run from the repository's root, with a display: python -m tests.benchmarks.history
"""

import asyncio
import gc
import os
import random
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from PySide6.QtWidgets import QApplication

from app.core.conversation import MAIN
from app.core.interpreter import load_grammars
from app.storage import paths
from app.storage.backups import Backups, Occasion
from app.storage.database import Database
from app.storage.message_index import MessageIndex
from app.storage.migrations import MIGRATIONS
from app.storage.traces import TraceStore
from app.ui.launch import make_event_loop
from app.ui.look.appearance import prepare_application
from tests.app.cli.command import deskhand
from tests.app.ui.helpers import open_session

COUNT = 100_000
LAUNCHES = 7
UNINDEXED = 6  # the last version of the database that had no index of words
SENTENCES = (
    "Put the {color} cube in the box",
    "I put the {color} cube in the gray box.",
    "把红色方块放进第 {number} 个盒子",
    "Remind me to call supplier {number} about the {color} servo",
)
COLORS = ("red", "green", "blue", "yellow")
QUERIES = ("c", "cube", "put the red cube", "红色方块", "supplier 9999", "servo gray", "zebra")


def fill(path):
    """As a released version would have left it, with copies of a real task's trace."""
    deskhand("do", "put the red cube in the box")
    chance, now = random.Random(0), datetime.now(UTC).isoformat()
    said = (
        (MAIN, chance.choice(SENTENCES).format(color=chance.choice(COLORS), number=number), now)
        for number in range(COUNT)
    )
    with closing(sqlite3.connect(path)) as file, file:
        assert len(MIGRATIONS) == UNINDEXED + 1, "undo the later steps too"
        file.executescript(f"DROP TABLE message_words; PRAGMA user_version = {UNINDEXED}")
        file.executemany("INSERT INTO messages VALUES (NULL, ?, 'user', ?, ?, '[]', 0)", said)
        (body,) = file.execute("SELECT body FROM traces").fetchone()
        file.executemany("INSERT INTO traces (runner, body) VALUES (0, ?)", [(body,)] * (COUNT - 1))


def milliseconds(work, times=9):
    taken = []
    for _ in range(times):
        began = time.perf_counter()
        work()
        taken.append(1000 * (time.perf_counter() - began))
    return statistics.median(taken)


async def report(name, work):
    """Prints how long it takes, and the longest gap between two turns of the loop meanwhile."""
    began, task, longest, longest_cpu = time.perf_counter(), asyncio.ensure_future(work), 0.0, 0.0
    while not task.done():
        start, start_cpu = time.perf_counter(), time.thread_time()
        await asyncio.sleep(0.001)
        longest = max(longest, time.perf_counter() - start)
        longest_cpu = max(longest_cpu, time.thread_time() - start_cpu)
    task.result()
    stall = f"longest stall {1000 * longest:.0f} ms, {1000 * longest_cpu:.0f} ms of CPU"
    print(f"{name:34}{time.perf_counter() - began:8.2f} s, {stall}", flush=True)


async def launch():
    """Prints the ms from reading the settings to an active window, and this process's CPU time until then."""
    began = time.perf_counter()
    async with open_session():
        print(1000 * (time.perf_counter() - began), 1000 * time.process_time())


def launched(home):
    command = [sys.executable, "-m", __spec__.name, "--launch"]
    done = subprocess.run(
        command, env=os.environ | {"DESKHAND_HOME": home}, stdout=subprocess.PIPE, check=True
    )
    return tuple(map(float, done.stdout.split()))


def compare_launches(homes):
    rounds = [[launched(home) for home in homes] for _ in range(LAUNCHES)]  # in turns, under the same load
    for index, name in enumerate(("open the window", "CPU of the whole launch")):
        show(name, *(statistics.median(each[index] for each in home) for home in zip(*rounds, strict=True)))


def show(name, empty, full):
    print(f"{name:34}{empty:8.2f}{full:10.2f}", flush=True)


def readings(path):
    found = {"open the database": milliseconds(lambda: Database(path).close())}
    with closing(Database(path)) as database:
        traces, index = TraceStore(database), MessageIndex(database, MAIN)
        found["a page of the conversation"] = milliseconds(lambda: database.messages(MAIN, 41))
        found["unfinished tasks"] = milliseconds(traces.unfinished)
        found["the newest trace"] = milliseconds(lambda: traces.recent(1))
        found["the 50 newest traces"] = milliseconds(lambda: traces.recent(50))
        for query in QUERIES:
            found[f"search {query}"] = milliseconds(lambda query=query: index.find(query, 50))
    return found


async def take_in():
    async with open_session() as session:
        gc.freeze()  # as at a real launch
        await report("index the old messages", session.companion.finder.find("cube", 1))
        await report("back up", asyncio.to_thread(Backups(paths.database_path()).make, Occasion.UPGRADE))


async def change():
    async with open_session() as session:
        await asyncio.to_thread(load_grammars)
        gc.freeze()
        await report("a task, which drops old traces", session.companion.say("wave"))
        await report("clear the conversation", session.companion.clear_long_history())


def measure(loop, empty, full):
    os.environ["DESKHAND_HOME"] = full
    path = paths.database_path()
    fill(path)
    print(f"The database has {path.stat().st_size / 1e6:.0f} MB.")
    print(
        f"{'upgrade it, with its backup':34}{milliseconds(lambda: Database(path).close(), 1) / 1000:8.2f} s"
    )
    loop.run_until_complete(take_in())
    print(f"\n{'ms, median':34}{'none':>8}{COUNT:10,}")
    compare_launches((empty, full))
    without, with_history = readings(Path(empty, path.name)), readings(path)
    for name, taken in without.items():
        show(name, taken, with_history[name])
    print()
    loop.run_until_complete(change())


if __name__ == "__main__":
    with closing(make_event_loop(QApplication([]))) as loop:
        prepare_application()
        if "--launch" in sys.argv:
            loop.run_until_complete(launch())
        else:
            with tempfile.TemporaryDirectory() as empty, tempfile.TemporaryDirectory() as full:
                measure(loop, empty, full)
