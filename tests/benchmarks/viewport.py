"""Measures the viewport while the arm moves: frames a second, CPU per frame and stalls of the event loop.

    xvfb-run -a -s "-screen 0 1920x1200x24" python tests/benchmarks/viewport.py

The CPU figures need Linux or macOS.
"""

import argparse
import itertools
import math
import os
import statistics
import time
from dataclasses import dataclass, field

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from app.ui.viewport import Viewport
from robot.arm.so101 import HOME
from robot.phrase import Language
from robot.world.desk import Desk
from robot.world.scene import load_scene


@dataclass
class Run:
    """Times are seconds. Frames, pixels and the app's CPU count from the first picture."""

    frames: int = 0
    pixels: list[int] = field(default_factory=list)
    first_picture_after: float = 0.0
    app_cpu: float = 0.0
    drawing_cpu: float = 0.0
    longest_gap: float = 0.0


def children_cpu():
    times = os.times()
    return times.children_user + times.children_system


def measure(things, options, seconds):
    view = Viewport(Language.ENGLISH)
    view.set_look(not options.no_shadows, options.skin)
    view.resize(options.width, options.height)
    view.show()
    run, loop, ticks = Run(), QEventLoop(), []
    began, cpu_before = time.perf_counter(), children_cpu()

    def move():
        ticks.append(now := time.perf_counter() - began)
        sway = 0.5 * math.sin(2 * now)
        view.show_desk(Desk(things, (sway, *HOME[1:5], 0.5 + sway)))
        if view.frames_drawn:
            if not run.pixels:
                run.first_picture_after, run.app_cpu = now, time.process_time()
            run.pixels.append(view.pixels_drawn)
        if view.has_failed or (run.pixels and now >= run.first_picture_after + seconds):
            loop.quit()

    timer = QTimer(interval=1000 // options.rate, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(move)
    timer.start()
    loop.exec()
    timer.stop()
    view.shut_down()
    view.close()
    if view.has_failed:
        raise SystemExit("OpenGL is not available.")
    run.frames, run.app_cpu = view.frames_drawn - 1, time.process_time() - run.app_cpu
    run.drawing_cpu = children_cpu() - cpu_before
    run.longest_gap = max(later - earlier for earlier, later in itertools.pairwise(ticks))
    return run


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--scene", default="default")
    parser.add_argument("--width", type=int, default=800)
    parser.add_argument("--height", type=int, default=600)
    parser.add_argument("--seconds", type=float, default=8)
    parser.add_argument("--rate", type=int, default=50, help="desks a second, which caps the frame rate")
    parser.add_argument("--no-shadows", action="store_true")
    parser.add_argument("--skin", default="", help="a folder with the maker's CAD")
    options = parser.parse_args()
    application = QApplication([])
    things = tuple(load_scene(options.scene))

    start_up, run = measure(things, options, 0), measure(things, options, options.seconds)
    share = statistics.mean(run.pixels) / (options.width * options.height)
    print(f"{options.width}×{options.height} on {application.platformName()}, {len(things)} things")
    print(f"frames a second        {run.frames / options.seconds:6.1f}")
    print(f"share of pixels drawn  {share:6.0%}")
    print(f"drawing CPU per frame  {1000 * (run.drawing_cpu - start_up.drawing_cpu) / run.frames:6.1f} ms")
    print(f"app CPU per frame      {1000 * run.app_cpu / run.frames:6.1f} ms")
    print(f"first picture after    {run.first_picture_after:6.1f} s")
    print(
        f"longest gap in the app {1000 * run.longest_gap:6.0f} ms between ticks of {1000 // options.rate} ms"
    )


if __name__ == "__main__":
    main()
