"""Runs other programs. Standard input and output are left to the program that the user asked for."""

# Like bootstrap.py, this file must load on Python 3.6.

import os
import signal
import subprocess
import sys
from pathlib import Path


class BootstrapError(Exception):
    """The set-up cannot go on. The message says why, and what to do."""


def say(text: str) -> None:
    print(f"deskhand set-up: {text}", file=sys.stderr, flush=True)


def succeeds(command: "list[str]") -> bool:
    """Try a command in silence."""
    nothing = subprocess.DEVNULL
    try:
        return subprocess.call(command, stdin=nothing, stdout=nothing, stderr=nothing) == 0
    except OSError:
        return False


def perform(command: "list[str]", folder: "Path | None" = None) -> bool:
    """Run one step of the set-up, showing its output on standard error. True if it worked."""
    return subprocess.call(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=sys.stderr) == 0


def hand_over(command: "list[str]") -> int:
    """Become `command`, so that signals and the exit status are its own."""
    if os.name != "nt":
        os.execv(command[0], command)
    # Windows cannot replace a process. It sends Ctrl+C to the child as well, which decides what to do.
    signal.signal(signal.SIGINT, lambda number, frame: None)
    return subprocess.call(command)
