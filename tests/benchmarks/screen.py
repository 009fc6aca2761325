"""What watching the screen costs: the gate beside a whole-screen pHash, a still screen, and OCR.

Needs Xvfb and xterm. Run from the repository's root: python -m tests.benchmarks.screen [SECONDS]
"""

import asyncio
import os
import statistics
import subprocess
import sys
import time

import imagehash
import psutil

from tests.app.ui.test_launch import running, until
from tests.vision.screens import Screen, log_lines
from vision.reading.reader import LocalReader
from vision.screen.capture import Privacy, ScreenCapture
from vision.screen.gate import ScreenGate
from vision.watching.rules import Rule
from vision.watching.watcher import Watcher

MOST_GATE_MS = 10.0
MOST_CPU = 2.0  # % of a core
INTERVAL = 2.0  # s
FRAMES = 40
RULE = Rule("failed", ("build failed",))
LOG = [" ".join(log_lines(1 + seed % 4, seed)) for seed in range(200)]


def still(tick):
    return Screen(1920, 1080).text(20, 20, *LOG[:56])


def busy(tick):
    screen = still(tick).video(1100, 100, 640, 360, tick).text(1860, 1055, f"14:{tick:02}")
    return screen.pointer(900 + 20 * tick, 700).box(20, 1030, 1 + tick % 2, 16)


def scrolling(tick):
    lines = LOG[3 * tick : 3 * tick + 56]
    return Screen(1920, 1080).text(20, 20, *lines).text(980, 20, *lines)


def milliseconds(function, argument):
    began = time.process_time()
    function(argument)
    return 1000 * (time.process_time() - began)


def cpu_seconds(process):
    return sum(process.cpu_times()[:2])


def measure_gate(draw):
    gate, ours, hashed = ScreenGate(), [], []
    for screen in map(draw, range(FRAMES)):
        ours.append(milliseconds(gate.changes, screen.frame))
        hashed.append(milliseconds(imagehash.phash, screen.image))
    cost, baseline = statistics.median(ours), statistics.median(hashed)
    print(f"Gate, {draw.__name__} screen: {cost:.1f} ms; pHash {baseline:.1f} ms")
    return cost <= min(MOST_GATE_MS, baseline)


async def measure_still_screen(server, seconds):
    capture, reader, privacy = ScreenCapture(), LocalReader(), Privacy(windows=["secret"])
    watcher = Watcher(ScreenGate(), reader)
    until(lambda: len(capture.windows()) == 4)

    async def watch(samples):
        for _ in range(samples):
            shot = await asyncio.to_thread(capture.grab, privacy=privacy)
            await watcher.sample(shot.frame, [RULE], shot.blanked)
            await asyncio.sleep(INTERVAL)

    await watch(2)
    before = time.perf_counter(), time.process_time(), cpu_seconds(server)
    await watch(round(seconds / INTERVAL))
    elapsed = time.perf_counter() - before[0]
    ours = 100 * (time.process_time() - before[1]) / elapsed
    theirs = 100 * (cpu_seconds(server) - before[2]) / elapsed
    reads = watcher.metrics.reads
    print(f"Still screen: {ours:.2f}% of a core, and {theirs:.2f}% in the X server; {reads} reads")
    return ours + theirs <= MOST_CPU and not reads


async def measure_reading():
    reader = LocalReader()
    pictures = {
        "start and first line": Screen(400, 36).text(10, 10, "BUILD PASSED"),
        "one line": Screen(400, 36).text(10, 10, "error: cannot find module 'config'"),
        "1080p, 56 lines": still(0),
        "4K, 56 lines": Screen(1920, 1080, scale=2).text(20, 20, *LOG[:56]),
    }
    spent = 0.0
    for name, screen in pictures.items():
        lines = await reader.read(screen.frame)
        before, spent = spent, cpu_seconds(psutil.Process(reader.pid))
        print(f"OCR, {name}: {spent - before:.2f} s of CPU, {len(lines)} read")
    print(f"OCR process afterwards: {psutil.Process(reader.pid).memory_info().rss / 1e6:.0f} MB")
    reader.close()


def main(seconds=60.0):
    results = [measure_gate(draw) for draw in (still, busy, scrolling)]
    options = ("-displayfd", "1", "-screen", "0", "1920x1080x24", "-noreset", "-nolisten", "tcp")
    with running("Xvfb", *options, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        os.environ.update(
            DISPLAY=f":{server.stdout.readline().strip()}", WAYLAND_DISPLAY="", XDG_SESSION_TYPE=""
        )
        for column, title in enumerate(("secret", "one", "two", "three")):  # they end with the server
            command = ("xterm", "-T", title, "-geometry", f"+{400 * column}+100", "-bc", "-e", "cat")
            subprocess.Popen(command, stderr=subprocess.DEVNULL)
        results.append(asyncio.run(measure_still_screen(psutil.Process(server.pid), seconds)))
    asyncio.run(measure_reading())
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(*map(float, sys.argv[1:2])))
