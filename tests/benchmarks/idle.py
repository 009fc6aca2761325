"""What the ball costs at rest, all processes together. The limits are 1% of a core and 400 MB PSS.

Needs Xvfb, openbox and xdotool. Run from the repository's root: python -m tests.benchmarks.idle [SECONDS]
"""

import json
import os
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta

import psutil

from app.core.events import Role
from app.storage import paths
from app.storage.checklist import ChecklistStore
from app.storage.database import Database
from app.storage.duties import DutyStore
from scheduler.checklist.item import Item
from scheduler.duty import Duty, Progress, Remind
from scheduler.triggers import Cron, Every, Once
from tests.app.ui.test_launch import RUN_WINDOW, private_display, running, until, wait_for_window, xdotool

MOST_CPU = 1.0  # % of a core
MOST_MEMORY = 400  # MB PSS
SETTLE = 15  # s; the last bubble has gone by then
DUTIES, ITEMS = 1_000, 10_000


def start_as_ball(database):
    memory = {"mode": "ball", "x": 600, "y": 300, "is_pinned": False, "opens_to_chat": False}
    database.remember("window.mode", json.dumps(memory))


def add_duties(database):
    """None falls due during a benchmark."""
    now = datetime.now(UTC)
    duties = DutyStore(database, report=print)
    for number in range(DUTIES):
        later = now + timedelta(hours=2, minutes=number)
        local = later.astimezone()
        trigger = (Once(later), Every(86_400 + number), Cron(f"{local.minute} {local.hour} * * *"))[
            number % 3
        ]
        duties.save(Duty(trigger, Remind(f"Water plant {number}")), Progress(due=later))


def add_items(database):
    now = datetime.now(UTC)
    items = [
        Item(
            f"Errand {number}",
            now,
            due=now + timedelta(days=number) if number % 10 == 1 else None,
            position=number,
        )
        for number in range(ITEMS)
    ]
    ChecklistStore(database).write(items, ())


@contextmanager
def deskhand(*preparations):
    """Gives the running app, and the seconds until its window was up."""
    with tempfile.TemporaryDirectory() as home:
        os.environ["DESKHAND_HOME"] = home
        with closing(Database(paths.database_path())) as database:
            for prepare in preparations:
                prepare(database)
        began = time.perf_counter()
        with running(sys.executable, "-c", RUN_WINDOW) as process:
            until(lambda: xdotool("search", "--onlyvisible", "--pid", str(process.pid)), seconds=120)
            yield process, time.perf_counter() - began


def use_the_arm_and_shrink(process):
    wait_for_window(process)
    xdotool("type", "put the red cube in the box")
    xdotool("key", "Return")
    with closing(Database(paths.database_path())) as database:
        replies = until(lambda: [m.text for m in database.messages("main") if m.role is Role.ASSISTANT], 120)
    assert replies[0].startswith("I put the red cube"), replies
    xdotool("key", "ctrl+m")


def cpu_seconds(processes):
    """With that of their children that have ended."""
    return sum(sum(process.cpu_times()[:4]) for process in processes)


def report(name, process, start_seconds, seconds):
    time.sleep(SETTLE)
    app = psutil.Process(process.pid)
    before, began = cpu_seconds([app, *app.children(recursive=True)]), time.perf_counter()
    time.sleep(seconds)
    processes = [app, *app.children(recursive=True)]
    cpu = 100 * (cpu_seconds(processes) - before) / (time.perf_counter() - began)
    memory = [each.memory_full_info().pss / 1e6 for each in processes]
    unshared = sum(each.memory_info().rss for each in processes) / 1e6  # the most that PSS could be
    is_within = cpu <= MOST_CPU and sum(memory) <= MOST_MEMORY
    shares = " + ".join(f"{each:.0f}" for each in memory)
    print(
        f"{name:44}{cpu:5.2f}% CPU {sum(memory):4.0f} MB ({shares}; RSS {unshared:.0f}),"
        f" up in {start_seconds:.1f} s"
        f"{'' if is_within else '  MISSED'}",
        flush=True,
    )
    return is_within


def main(seconds=60.0):
    results = []
    with private_display() as display:
        # No session bus: the tray and the notifications of the real desktop are left alone.
        os.environ.update(DISPLAY=display, QT_QPA_PLATFORM="xcb", DBUS_SESSION_BUS_ADDRESS="disabled:")
        loads = {"empty": (), f"{DUTIES} duties, {ITEMS} items": (add_duties, add_items)}
        for load, preparations in loads.items():
            with deskhand(start_as_ball, *preparations) as (process, start):
                results.append(report(f"Started as a ball, {load}", process, start, seconds))
            with deskhand(*preparations) as (process, start):
                use_the_arm_and_shrink(process)
                results.append(report(f"After the arm, {load}", process, start, seconds))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(*map(float, sys.argv[1:2])))
