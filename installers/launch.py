"""The two commands of bootstrap.py."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from installers import system_packages
from installers.environment import Environment, Part
from installers.processes import hand_over, say

CHECKOUT = Environment(Path(__file__).resolve().parent.parent)

# Without -noreset the server restarts whenever its last client leaves, and refuses the next meanwhile.
_SCREEN = "-screen 0 1600x1000x24 -noreset"
_IN_PARALLEL = ("-n", "2", "--dist", "loadgroup")  # tests/conftest.py forms the groups


def run(arguments: Sequence[str]) -> int:
    prepare(CHECKOUT, for_tests=False)
    return hand_over([str(CHECKOUT.program("deskhand")), *arguments])


def test(arguments: Sequence[str]) -> int:
    prepare(CHECKOUT, for_tests=True)
    python = CHECKOUT.program("python")
    os.chdir(CHECKOUT.root)
    os.environ["PATH"] = os.pathsep.join([str(python.parent), *os.get_exec_path()])
    return hand_over([*_private_screen(), str(python), "-m", "pytest", *_IN_PARALLEL, *arguments])


def prepare(environment: Environment, *, for_tests: bool) -> None:
    """Take the steps that have not been taken yet. What serves the tests also serves running."""
    system = [Part.RUN_SYSTEM, Part.TEST_SYSTEM] if for_tests else [Part.RUN_SYSTEM]
    packages = [Part.RUN_PACKAGES, Part.TEST_PACKAGES] if for_tests else [Part.RUN_PACKAGES]
    wanted = system_packages.FOR_TESTING if for_tests else system_packages.FOR_RUNNING
    with environment.locked():
        is_settled = all(map(environment.has, system)) or system_packages.provide(wanted)
        if not all(map(environment.has, packages)):
            environment.install(for_tests=for_tests)
        done = [*packages, *system] if is_settled else packages
        environment.record(*(part for part in done if not environment.has(part)))


def _private_screen() -> list[str]:
    """Point Qt away from the user's own screen. Returns what goes in front of the command."""
    if sys.platform != "linux":
        return []
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        os.environ.pop(name, None)
    xvfb_run = shutil.which("xvfb-run")
    if xvfb_run and shutil.which("xauth"):
        os.environ["QT_QPA_PLATFORM"] = "xcb"
        return [xvfb_run, "-a", "-s", _SCREEN]
    say("xvfb-run or xauth is missing, so tests that need a real window cannot pass. Install both.")
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    return []
