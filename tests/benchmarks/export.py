"""How long an export takes, and how much memory: `python -m tests.benchmarks.export EPISODES [OPTION...]`.

The options are those of `deskhand episodes export`. Ten demonstrations are collected; more are copies.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import cycle
from pathlib import Path

import psutil

from robot.episodes.folder import episode_ids
from tests.app.cli.command import DESKHAND

COLLECTED = 10


def collect(root, count):
    subprocess.run([DESKHAND, "episodes", "collect", "-n", str(min(count, COLLECTED))], check=True)
    ids = episode_ids(root)
    for number, name in zip(range(len(ids), count), cycle(ids)):
        shutil.copytree(root / name, root / f"20000101-000000-{number:08x}")


def measure(folder, options):
    started, seconds, peak = time.monotonic(), {}, 0
    command = [DESKHAND, "episodes", "export", folder, "--json", *options]
    with psutil.Popen(command, stdout=subprocess.PIPE) as export:
        while export.poll() is None:
            with suppress(psutil.Error):
                family = [export, *export.children()]
                seconds |= {each.pid: sum(each.cpu_times()[:2]) for each in family}
                peak = max(peak, sum(each.memory_info().rss for each in family))
            time.sleep(0.05)
        report = json.load(export.stdout)
    wall, size = time.monotonic() - started, sum(each.stat().st_size for each in folder.rglob("*.*"))
    print(f"{report['episodes']} episodes, {report['frames']} frames, {size / 1e6:.1f} MB")
    print(
        f"{wall:.1f} s, {sum(seconds.values()):.1f} s of CPU, {peak / 1e6:.0f} MB of memory in all processes"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["DESKHAND_HOME"] = home
        collect(Path(home, "episodes"), int(sys.argv[1]))
        measure(Path(home, "data_set"), sys.argv[2:])
