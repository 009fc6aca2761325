"""Stop and the window's stalls while ten clients send commands: `python -m tests.benchmarks.crowd`.

It needs a display and Redis. The clients run in another process, which reads the same monotonic clock.
"""

import asyncio
import gc
import os
import statistics
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from tests.crowd import Crowd, settings_for

ROUNDS = 7  # for each channel
LONG_TASK = ", then ".join(["wave"] * 5)  # it outlasts the sending


def crowd_and_stop(crowd, channel, prefix):
    """A thousand commands, and Stop on their heels, when most still wait. Returns when that was sent."""
    ids = crowd.send_all(100, prefix)
    sent_at = time.monotonic()
    crowd.send(channel, "stopper", [(f"{prefix}stop", "stop")])
    return sent_at, Counter(status for _, status in crowd.wait_for_outcomes(ids))


async def measure(home, redis_url):
    from app.core.interpreter import load_grammars
    from app.gateways.gateway import Health
    from tests.app.ui.helpers import open_session, until

    stalls, braked_at, delays, statuses = [], [], {"http": [], "redis": [], "inbox": []}, Counter()

    async def keep_time():
        while True:
            began = time.monotonic()
            await asyncio.sleep(0.005)
            stalls.append(time.monotonic() - began - 0.005)

    async with open_session() as session:
        companion, standings = session.companion, session.connections.gateways.standings
        body, on_change = companion._body, companion._body.on_change

        def watch():
            if body.report is not None and body.report.halt is not None:
                braked_at.append((body.report.made_at, body.report.halt.cause))
            on_change()

        body.on_change = watch
        await until(lambda: all(standings[name].health is Health.UP for name in delays))
        crowd = Crowd(home, int(standings["http"].detail.values["url"].rpartition(":")[2]), redis_url)
        load_grammars()
        await companion.say("wave")
        gc.freeze()  # as the app does
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            pool.submit(crowd.times_heard).result()
            timekeeper = asyncio.create_task(keep_time())
            for turn, channel in enumerate(list(delays) * ROUNDS):
                await companion.reset()
                await body.look()
                del braked_at[:]
                waving = asyncio.create_task(companion.say(LONG_TASK))
                work = pool.submit(crowd_and_stop, crowd, channel, f"r{turn}n")
                sent_at, outcomes = await asyncio.wrap_future(work)
                await waving
                assert braked_at and braked_at[0][1] == "stop", braked_at[:1]
                delays[channel].append(1000 * (braked_at[0][0] - sent_at))
                statuses += outcomes
            timekeeper.cancel()
    for channel, each in delays.items():
        print(
            f"Stop by {channel} to braking: median {statistics.median(each):.0f} ms, worst {max(each):.0f} ms"
        )
    doubled = sum(count > 1 for count in crowd.times_heard().values())
    print(f"worst stall {1000 * max(stalls):.0f} ms; outcomes {dict(statuses)}; doubled {doubled}")


if __name__ == "__main__":
    os.environ["MUJOCO_GL"] = "disable"
    from PySide6.QtWidgets import QApplication

    from app.ui.launch import make_event_loop
    from app.ui.look.appearance import prepare_application
    from tests.redis_server import running_redis

    with tempfile.TemporaryDirectory() as folder, running_redis() as server:
        os.environ["DESKHAND_HOME"] = folder
        Path(folder, "settings.toml").write_text(settings_for(server.url))
        application = QApplication([])
        application.setQuitOnLastWindowClosed(False)
        prepare_application()
        with asyncio.Runner(loop_factory=lambda: make_event_loop(application)) as runner:
            runner.run(measure(Path(folder), server.url))
