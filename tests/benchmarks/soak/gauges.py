"""Measures the event loop's stalls and what Deskhand's processes hold, and judges both."""

import asyncio
import gc
import statistics
import time
from collections import Counter
from contextlib import contextmanager, suppress

import psutil
from PySide6.QtWidgets import QApplication

LONGEST_STALL = 0.1  # s
WARM_UP = 0.25  # of the samples
FEWEST_SAMPLES = 6
# By how much each may rise from the first third of the warm samples to the last, which is half of the day.
ALLOWANCES = {
    "app MB": 10,
    "others MB": 10,
    "threads": 1,
    "handles": 1,
    "processes": 0,
    "Qt objects": 20,
    "Python objects": 2000,
    "asyncio tasks": 1,
}
_BEAT = 0.004  # s


class StallMeter:
    """The gaps between turns of the loop, by the clock and in the loop's own CPU time."""

    def __init__(self):
        self.doing = "starting"
        self.longest = {"wall": Counter(), "CPU": Counter()}  # s, by what was being done
        self.too_long = Counter()  # how many, by kind of time
        self._began = None

    async def run(self):
        while True:
            self._begin()
            await asyncio.sleep(_BEAT)
            self._end()

    @contextmanager
    def paused(self):
        self._end()
        yield
        self._begin()

    @contextmanager
    def timing(self, doing):
        """One piece of work, while the meter is paused."""
        self.doing = doing
        self._begin()
        yield
        self._end()

    def _begin(self):
        self._began = time.perf_counter(), time.thread_time()

    def _end(self):
        wall, cpu = self._began
        for kind, gap in (("wall", time.perf_counter() - wall), ("CPU", time.thread_time() - cpu)):
            self.longest[kind][self.doing] = max(self.longest[kind][self.doing], gap)
            self.too_long[kind] += gap > LONGEST_STALL

    def report(self):
        print(f"\n{'Longest stall while':32}{'wall':>8}{'CPU':>8}")
        for doing, wall in self.longest["wall"].most_common():
            print(f"{doing:32}{wall * 1000:5.0f} ms{self.longest['CPU'][doing] * 1000:5.0f} ms")
        print(f"{'Stalls over the limit':32}{self.too_long['wall']:8}{self.too_long['CPU']:8}")


class Holdings:
    """Make it before Deskhand starts: the children of this process until then are not Deskhand's."""

    def __init__(self):
        self.samples = []
        self._app = psutil.Process()
        self._strangers = set(self._app.children(recursive=True))

    def children(self):
        return [each for each in self._app.children(recursive=True) if each not in self._strangers]

    def sample(self, meter):
        """It blocks. Memory counts with the garbage that is in it; objects do not."""
        sample = Counter(dict.fromkeys(ALLOWANCES, 0))
        for process in (self._app, *self.children()):
            with suppress(psutil.NoSuchProcess):
                memory = process.memory_info()
                sample["app MB" if process is self._app else "others MB"] += round(memory.rss / 1e6)
                sample.update(threads=process.num_threads(), handles=process.num_fds(), processes=1)
        with meter.timing("a full garbage collection"):  # one may come at any time
            gc.collect()
        sample["Qt objects"] = _count_qt_objects()
        sample["Python objects"] = len(gc.get_objects()) + gc.get_freeze_count()
        sample["asyncio tasks"] = len(asyncio.all_tasks())
        self.samples.append(sample)
        return sample

    def rises(self):
        """Medians, since a worker or a connection may happen to be there at one moment."""
        warm = self.samples[round(len(self.samples) * WARM_UP) :]
        third = len(warm) // 3
        return {
            name: [statistics.median(each[name] for each in part) for part in (warm[:third], warm[-third:])]
            for name in ALLOWANCES
        }

    def report(self):
        """Returns what did not stay flat."""
        if len(self.samples) < FEWEST_SAMPLES:
            print(f"\nFlatness is not judged from fewer than {FEWEST_SAMPLES} rounds.")
            return []
        print(f"\n{'After the warm-up':20}{'early':>10}{'late':>10}{'allowed':>10}")
        rises = self.rises()
        for name, (early, late) in rises.items():
            print(f"{name:20}{early:10.0f}{late:10.0f}{ALLOWANCES[name]:+10}")
        return [name for name, (early, late) in rises.items() if late - early > ALLOWANCES[name]]


def _count_qt_objects():
    windows = [each for each in QApplication.topLevelWidgets() if each.parent() is None]
    return sum(map(_size_of_tree, (QApplication.instance(), *windows)))


def _size_of_tree(root):
    """Not by findChildren, after which the root would keep a Python object for each, even the deleted."""
    return 1 + sum(map(_size_of_tree, root.children()))
