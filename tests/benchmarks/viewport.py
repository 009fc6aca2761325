"""Measures the viewport while the arm moves: frames a second, CPU per frame and stalls of the event loop.

    xvfb-run -a -s "-screen 0 1920x1200x24" python tests/benchmarks/viewport.py

The CPU figures need Linux or macOS.
"""

import argparse
import itertools
import math
import os
import time

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from app.ui.viewport import Viewport
from robot.arm.so101 import HOME
from robot.phrase import Language
from robot.world.desk import Desk
from robot.world.scene import load_scene


def run(things, options, seconds, desks_per_second):
    """Frames drawn after the first, the app's and the drawing process's CPU, and the longest stall."""
    view = Viewport(Language.ENGLISH)
    view.set_look(not options.no_shadows, options.skin)
    view.resize(options.width, options.height)
    view.show()
    loop, ticks, first = QEventLoop(), [time.perf_counter()], []

    def move():
        ticks.append(time.perf_counter())
        sway = 0.5 * math.sin(2 * ticks[-1])
        view.show_desk(Desk(things, (sway, *HOME[1:5], 0.5 + sway)))
        if view.frames_drawn and not first:
            first.extend([ticks[-1], time.process_time()])
        if view.has_failed or (first and ticks[-1] >= first[0] + seconds):
            loop.quit()

    timer = QTimer(interval=1000 // desks_per_second, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(move)
    timer.start()
    before = os.times()
    loop.exec()
    timer.stop()
    view.shut_down()
    view.close()
    if view.has_failed:
        raise SystemExit("OpenGL is not available.")
    after = os.times()
    drawing = after.children_user + after.children_system - before.children_user - before.children_system
    stall = max(later - earlier for earlier, later in itertools.pairwise(ticks[1:]))
    return view.frames_drawn - 1, time.process_time() - first[1], drawing, first[0] - ticks[0], stall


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

    _, _, start_up_cpu, start_up, _ = run(things, options, 0, options.rate)
    frames, app_cpu, drawing_cpu, _, stall = run(things, options, options.seconds, options.rate)
    print(f"{options.width}×{options.height} on {application.platformName()}, {len(things)} things")
    print(f"frames a second        {frames / options.seconds:6.1f}")
    print(f"drawing CPU per frame  {1000 * (drawing_cpu - start_up_cpu) / frames:6.1f} ms")
    print(f"app CPU per frame      {1000 * app_cpu / frames:6.1f} ms")
    print(f"first picture after    {start_up:6.1f} s")
    print(f"longest gap in the app {1000 * stall:6.0f} ms, with a tick every {1000 // options.rate} ms")


if __name__ == "__main__":
    main()
