"""The loop's stalls and Stop's delay under floods of HTTP: `python -m tests.benchmarks.http_flood [--qt]`.

The flood and Stop each come from a process of their own. All three read the same monotonic clock.
"""

import asyncio
import gc
import json
import os
import statistics
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from multiprocessing import get_context

SECONDS = 6
QUESTION = json.dumps({"text": "where is the red cube?", "wait": 0})
FLOODS = {  # the request, its token if that is wrong, and the connections
    "no flood": ("GET /state", "", None, 0),
    "commands, 10 connections": ("POST /chat", QUESTION, None, 10),
    "commands, 200 connections": ("POST /chat", QUESTION, None, 200),
    "state, 200 connections": ("GET /state", "", None, 200),
    "wrong tokens, 200 connections": ("GET /state", "", "wrong", 200),
}


def flood(port, token, line, body, connections):
    head = f"{line} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n"
    request = f"{head}Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
    statuses, until = Counter(), time.monotonic() + SECONDS

    async def send():
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        while time.monotonic() < until:
            writer.write(request)
            reply = await reader.readuntil(b"\r\n\r\n")
            await reader.readexactly(int(reply.split(b"content-length: ")[1].split()[0]))
            statuses[int(reply.split()[1])] += 1
        writer.close()

    async def send_all():
        await asyncio.gather(*(send() for _ in range(connections)))

    asyncio.run(send_all())
    return dict(statuses)


def keep_stopping(port, token):
    """On a new connection each time, by the route and by the word in turn. Returns when each was sent."""
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    sent, until = [], time.monotonic() + SECONDS
    while time.monotonic() < until:
        time.sleep(0.2)
        path, body = ("/stop", None) if len(sent) % 2 else ("/chat", '{"text": "stop"}')
        sent.append(time.monotonic())
        with closing(HTTPConnection("127.0.0.1", port)) as connection:
            connection.request("POST", path, body, headers)
            assert connection.getresponse().status == 200
    return sent


async def measure():
    from app.core.assembly import live_companion
    from app.core.interpreter import load_grammars
    from app.gateways.host import Gateways
    from app.gateways.web.tokens import read_or_make_token
    from app.storage.database import Database
    from app.storage.paths import database_path
    from app.storage.settings import Settings
    from robot.world.scene import load_scene

    settings = Settings.model_validate({"http": {"enabled": True, "port": 0}})
    companion = live_companion(load_scene("default"), settings, Database(database_path()))
    gateways, stalls, stopped, stop = Gateways(companion), [], [], companion.stop
    companion.stop = lambda **options: (stop(**options), stopped.append(time.monotonic()))[0]
    load_grammars()
    gc.freeze()  # as the app does

    async def keep_time():
        while True:
            began = time.monotonic()
            await asyncio.sleep(0.005)
            stalls.append(time.monotonic() - began - 0.005)

    timekeeper = asyncio.create_task(keep_time())
    gateways.configure(settings)
    await gateways.settle()
    print(f"starting: worst stall {1000 * max(stalls):.0f} ms")
    port = int(gateways.standings["http"].detail.values["url"].rpartition(":")[2])
    token = read_or_make_token()
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        await asyncio.to_thread(list, pool.map(time.sleep, (0.5, 0.5)))
        await companion.say(json.loads(QUESTION)["text"])  # the first loads what it needs
        await asyncio.sleep(0.1)
        for name, (line, body, wrong, connections) in FLOODS.items():
            del stalls[:], stopped[:]
            flooding = pool.submit(flood, port, wrong or token, line, body, connections)
            sent = await asyncio.wrap_future(pool.submit(keep_stopping, port, token))
            delays = [1000 * (end - start) for start, end in zip(sent, stopped, strict=True)]
            print(
                f"{name}: Stop median {statistics.median(delays):.0f} ms, worst {max(delays):.0f} ms; "
                f"worst stall {1000 * max(stalls):.0f} ms; replies {await asyncio.wrap_future(flooding)}"
            )
    timekeeper.cancel()
    await companion.close(park_arm=False)
    await gateways.close()


if __name__ == "__main__":
    loop_factory = None
    if "--qt" in sys.argv:
        os.environ["QT_API"] = "PySide6"
        from PySide6.QtCore import QCoreApplication
        from qasync import QEventLoop

        application = QCoreApplication([])
        loop_factory = QEventLoop
    with tempfile.TemporaryDirectory() as home, asyncio.Runner(loop_factory=loop_factory) as runner:
        os.environ["DESKHAND_HOME"] = home
        runner.run(measure())
