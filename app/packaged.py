"""What differs in the packaged app, whose executable is no Python. See docs/building.md."""

from __future__ import annotations

import sys
from pathlib import Path

NOTICES = "THIRD-PARTY-NOTICES.txt"
INTERPRETER = "interpreter"  # the folder of the Python that optional parts are built on
TOOLS = "tools"  # the folder of uv, which at the top would hide the Python package of that name


def is_frozen() -> bool:
    return bool(getattr(sys, "frozen", False))


def bundled(pattern: str) -> Path | None:
    """The file that came with the packaged app, if this is it and one did."""
    folder = getattr(sys, "_MEIPASS", None)
    return min(Path(folder).glob(pattern), default=None) if folder else None


def console_program() -> Path:
    """The packaged `deskhand` command. On Windows the window runs from `deskhandw.exe`, beside it."""
    return Path(sys.executable).with_stem("deskhand")


def plain_python() -> Path:
    """An interpreter that other environments can be built on: the one that was shipped, or else this one."""
    shipped = bundled(f"{INTERPRETER}/python.exe") or bundled(f"{INTERPRETER}/bin/python3.*")
    return shipped or Path(sys.executable)
