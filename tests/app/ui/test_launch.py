"""The window as a process of its own, on a private X server with a window manager."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import mss
import numpy as np
import pytest

pytestmark = [
    pytest.mark.journey,
    pytest.mark.skipif(
        not all(map(shutil.which, ("Xvfb", "openbox", "xdotool"))), reason="needs Xvfb, openbox and xdotool"
    ),
]
DESK_PATCH = {"left": 800, "top": 520, "width": 120, "height": 120}  # px, of the private display
RUN_WINDOW = "import sys; from app.ui.launch import run_window; sys.exit(run_window())"


def until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return result


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(15)
            finally:
                process.kill()


@contextmanager
def private_display():
    options = ("-displayfd", "1", "-screen", "0", "1366x768x24", "-noreset", "-nolisten", "tcp")
    with running("Xvfb", *options, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        name = f":{server.stdout.readline().strip()}"
        with running("openbox", env={**os.environ, "DISPLAY": name}, stderr=subprocess.DEVNULL):
            yield name


@pytest.fixture(scope="module")
def display():
    with private_display() as name:
        yield name


@pytest.fixture
def launch(display, monkeypatch):
    monkeypatch.setenv("DISPLAY", display)
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    with ExitStack() as stack:
        yield lambda: stack.enter_context(running(sys.executable, "-c", RUN_WINDOW, start_new_session=True))


def xdotool(*arguments):
    return subprocess.run(["xdotool", *arguments], capture_output=True, text=True, check=False).stdout.strip()


def has_focus(process):
    return xdotool("getactivewindow", "getwindowpid") == str(process.pid)


def descendants(pid):
    found = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(FileNotFoundError, ProcessLookupError):
            found += [int(child) for child in listing.read_text().split()]
    return found + [each for child in found for each in descendants(child)]


def is_control(pid):
    with suppress(FileNotFoundError, ProcessLookupError):
        return b"robot.arm.process.server" in Path(f"/proc/{pid}/cmdline").read_bytes()
    return False


def shows_the_desk(screen):
    """Its wood is the only large thing that is clearly more red than blue."""
    blue, _, red, _ = np.asarray(screen.grab(DESK_PATCH), dtype=int).T
    return np.mean(red - blue > 20) > 0.3


def wait_for_window(process):
    """Keys that are sent before it has painted may be lost."""
    with mss.MSS() as screen:
        until(lambda: has_focus(process) and shows_the_desk(screen))


def is_alive(pid):
    with suppress(FileNotFoundError, ProcessLookupError):
        return "State:\tZ" not in Path(f"/proc/{pid}/status").read_text()
    return False


def test_a_second_launch_raises_the_first_window_even_after_a_crash(launch):
    crashed = launch()
    until(lambda: has_focus(crashed))
    crashed.kill()
    crashed.wait()

    first = launch()
    wait_for_window(first)  # any sooner, its own start would raise it again
    xdotool("getactivewindow", "windowminimize", "--sync")
    until(lambda: not has_focus(first))
    assert launch().wait(20) == 0
    until(lambda: has_focus(first))

    xdotool("key", "ctrl+m")
    until(lambda: not descendants(first.pid))  # a ball, with no drawing process
    assert launch().wait(20) == 0
    until(lambda: has_focus(first) and "420x100" in xdotool("getactivewindow", "getwindowgeometry"))

    os.killpg(first.pid, signal.SIGINT)  # as Ctrl+C in its terminal does
    assert first.wait(20) == 0


@pytest.mark.parametrize("way", ["closing the window", "SIGTERM"])
def test_quitting_in_mid_task_leaves_no_process_behind(launch, capfd, way):
    process = launch()
    wait_for_window(process)
    xdotool("type", "put the red cube in the box")
    xdotool("key", "Return")
    until(lambda: any(map(is_control, descendants(process.pid))))
    time.sleep(2)
    children = descendants(process.pid)

    if way == "SIGTERM":
        process.terminate()
    else:
        xdotool("key", "alt+F4")
    assert process.wait(20) == 0
    until(lambda: not any(map(is_alive, children)), seconds=2)
    assert "Traceback" not in capfd.readouterr().err
