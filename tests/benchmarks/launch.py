"""From launch to the first frame of the desk, beside a bare script. The limit is 1.5 times as long.

Needs Xvfb and openbox. Run from the repository's root: python -m tests.benchmarks.launch [ROUNDS]
"""

import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

import mss

from tests.app.ui.test_launch import private_display, running, shows_the_desk, until

MOST = 1.5
GLANCE = 0.01  # s


def seconds_to_first_frame(command, screen):
    until(lambda: not shows_the_desk(screen))
    began = time.perf_counter()
    with running(*command) as process:
        while not shows_the_desk(screen):
            assert process.poll() is None and time.perf_counter() - began < 60, "no frame came"
            time.sleep(GLANCE)
        return time.perf_counter() - began


def main(rounds=9):
    with tempfile.TemporaryDirectory() as folder, private_display() as display:
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program has its bytecode
        os.environ.update(DISPLAY=display, QT_QPA_PLATFORM="xcb", DBUS_SESSION_BUS_ADDRESS="disabled:")
        os.environ.update(DESKHAND_HOME=folder, PYTHONPYCACHEPREFIX=folder, MUJOCO_GL="disable")
        import mujoco

        from tests.benchmarks.bare_window import build_model

        compiled = str(Path(folder, "desk.mjb"))
        mujoco.mj_saveModel(build_model(), compiled)
        bare = [sys.executable, "-m", "tests.benchmarks.bare_window"]
        commands = {
            "Deskhand": [Path(sys.executable).with_name("deskhand")],
            "Bare script": bare,
            "Bare script, with the scene compiled beforehand": [*bare, compiled],
        }
        times = {name: [] for name in commands}
        with mss.MSS() as screen:
            for _ in range(1 + rounds):  # the first fills the caches
                for name, command in commands.items():
                    times[name].append(seconds_to_first_frame(command, screen))
    medians = {name: statistics.median(each[1:]) for name, each in times.items()}
    for name, median in medians.items():
        print(f"{name}: median {median:.2f} s; Deskhand takes {medians['Deskhand'] / median:.2f} times that")
    return 0 if medians["Deskhand"] <= MOST * medians["Bare script"] else 1


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:2])))
