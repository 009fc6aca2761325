"""What recording costs, and how fast episodes are made and listed: `python -m tests.benchmarks.episodes`."""

import asyncio
import os
import shutil
import statistics
import tempfile
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context
from pathlib import Path

import psutil

from app.core.assembly import headless_companion
from app.core.clock import SystemClock
from app.core.companion import Companion
from app.core.episodes.collecting import collect
from app.storage.episode_index import Filter
from app.storage.episodes import EpisodeStore
from app.storage.sections.episodes import EpisodeSettings
from robot.arm.local import LocalArm
from robot.arm.process.client import ProcessArm
from robot.episodes.folder import SUMMARY_FILE, episode_ids
from robot.evaluation.suites import episode_for
from robot.tasks.outcome import Status
from tests.desks import box, cube

PAIRS = 200
LIVE_TASKS = 40
COLLECTED = 500
LISTED = 30_000


def wait_for_disk():
    for thread in threading.enumerate():
        if thread.name in ("episode", "salvage"):
            thread.join()


async def cpu_of_episode(seed, store):
    """Of every thread, until the episode is on the disk. Its model is compiled beforehand."""
    episode = episode_for("easy", seed)
    companion = headless_companion(LocalArm(episode.things))
    if store is not None:
        companion.episodes.record_into(store, EpisodeSettings())
        wait_for_disk()
    began = time.process_time()
    await companion.say(episode.sentence)
    wait_for_disk()
    return time.process_time() - began


def recording(root):
    plain, added = [], []
    with closing(EpisodeStore(root)) as store:
        for seed in range(PAIRS):
            asyncio.run(cpu_of_episode(seed, None))  # fills the caches for both
            order = (None, store) if seed % 2 else (store, None)
            cpu = {each: asyncio.run(cpu_of_episode(seed, each)) for each in order}
            plain.append(cpu[None])
            added.append(cpu[store] - cpu[None])
        usage = store.find().usage
    cost, extra = statistics.median(plain), statistics.median(added)
    print(f"An easy episode on virtual time: {cost * 1e3:.1f} ms of CPU")
    print(f"Recording adds {extra * 1e3:.2f} ms, {extra / cost:.1%}")
    print(f"It takes {usage.size / usage.count / 1e3:.0f} kB")


async def cpu_of_live_task(root):
    """Of the app and the control process together, in the mean. With no `root`, nothing is recorded."""
    arm = ProcessArm((box(), cube("red", 0.22, -0.06), cube("blue", 0.2, -0.14)))
    companion, readings = Companion(arm, SystemClock(), None), []
    if root is not None:
        companion.episodes.record_into(EpisodeStore(root), EpisodeSettings())
    try:
        for number in range(1 + LIVE_TASKS):  # the first starts the process and fills the caches
            place = "on the blue cube" if number % 2 else "in the box"
            turn = await companion.say(f"put the red cube {place}")
            assert turn.status is Status.DONE, turn.reply
            wait_for_disk()
            readings.append(time.process_time() + sum(psutil.Process(arm.pid).cpu_times()[:2]))
    finally:
        await companion.close(park_arm=False)
    return (readings[-1] - readings[0]) / LIVE_TASKS


def run_live(root):
    return asyncio.run(cpu_of_live_task(root))


def recording_live(root):
    """Side by side, so that whatever else the computer does weighs on both."""
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        cost, recorded = pool.map(run_live, (None, root))
    print(f"A task in real time: {cost * 1e3:.0f} ms of CPU")
    print(f"Recording adds {(recorded - cost) * 1e3:.1f} ms, {recorded / cost - 1:.1%}")


def collecting(root):
    made, before, began = [], sum(os.times()[:4]), time.perf_counter()
    collect(root, range(COLLECTED), EpisodeSettings().quota_mb, os.cpu_count(), made.append)
    cpu, wall = sum(os.times()[:4]) - before, time.perf_counter() - began
    seconds, done = sum(each.seconds for each in made), sum(each.is_success for each in made)
    print(
        f"Collected {len(made)} ({done} done) in {wall:.0f} s: {seconds / cpu:.1f} times real time per core"
    )


def listing(root):
    (model, *_) = episode_ids(root)
    for number in range(LISTED):
        (folder := root / f"20200101-000000-{number:08x}").mkdir()
        shutil.copy(root / model / SUMMARY_FILE, folder)
    for title, wanted in (("first", Filter()), ("later", Filter()), ("by a word", Filter("red"))):
        with closing(EpisodeStore(root)) as store:
            began = time.process_time()
            count = store.find(wanted, 100).usage.count
            print(f"Listing {count}, {title}: {time.process_time() - began:.2f} s of CPU")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        recording(Path(folder, "easy"))
        recording_live(Path(folder, "live"))
        collecting(Path(folder, "collected"))
        listing(Path(folder, "collected"))
