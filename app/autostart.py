"""Has the system start Deskhand, as a ball, when the user logs in. It blocks, and raises OSError."""

from __future__ import annotations

import errno
import hashlib
import importlib
import os
import plistlib
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from app.packaged import console_program, is_frozen
from app.storage import paths
from app.storage.files import write_atomically

_ID = "org.deskhand.Deskhand"
_RUN_KEY = r"Software\Microsoft\Windows\CurrentVersion\Run"
_RUN_NAME = "Deskhand"  # the uninstaller removes this value
_LONGEST_RUN = 260  # characters; Windows silently passes over a longer command


def set_autostart(is_wanted: bool, system: str = sys.platform) -> None:
    """Make, correct or remove the entry. A separate DESKHAND_HOME has an entry of its own."""
    home = paths.data_folder() if os.environ.get(paths.HOME_VARIABLE) else None
    suffix = f".{hashlib.sha256(bytes(home)).hexdigest()[:8]}" if home else ""
    command = [*_program(system), "--ball", *(("--home", str(home)) if home else ())] if is_wanted else None
    if system == "win32":
        _set_run_value(_RUN_NAME + suffix, command)
    elif system == "darwin":
        _set_launch_agent(_ID + suffix, command)
    else:
        _set_desktop_entry(_ID + suffix, command)


def _program(system: str) -> list[str]:
    """By its full path. On Windows, the twin that opens no console."""
    program = console_program() if is_frozen() else Path(sys.executable)
    if system == "win32" and not program.stem.endswith("w"):
        program = program.with_stem(f"{program.stem}w")
    return [str(program)] if is_frozen() else [str(program), "-P", "-m", "app.cli"]


def _set_desktop_entry(name: str, command: list[str] | None) -> None:
    folder = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "autostart")
    path = folder / f"{name}.desktop"
    if command is None:
        _remove(path)
        return
    launch = f"Exec={_desktop_value(' '.join(map(_desktop_argument, command)))}\n"
    # The desktop's own settings switch an entry off by adding a line, which must outlast our next start.
    if not (path.is_file() and os.fsencode(launch) in path.read_bytes()):
        # With TryExec, the entry lapses once Deskhand has been uninstalled.
        heading = f"[Desktop Entry]\nType=Application\nName=Deskhand\nIcon={_ID}\nTerminal=false\n"
        write_atomically(path, os.fsencode(f"{heading}TryExec={_desktop_value(command[0])}\n{launch}"))


def _desktop_argument(argument: str) -> str:
    if re.fullmatch(r"[\w./-]+", argument):
        return argument
    return '"' + re.sub(r'["`$\\]', r"\\\g<0>", argument).replace("%", "%%") + '"'


def _desktop_value(value: str) -> str:
    return value.replace("\\", r"\\").replace("\n", r"\n").replace("\r", r"\r")


def _set_launch_agent(label: str, command: list[str] | None) -> None:
    path = Path.home() / "Library" / "LaunchAgents" / f"{label}.plist"
    if command is None:
        _remove(path)
        return
    agent = {
        "Label": label,
        "ProgramArguments": command,
        "RunAtLoad": True,
        "LimitLoadToSessionType": "Aqua",
        "ProcessType": "Interactive",  # or launchd throttles it, and the control loop with it
    }
    content = plistlib.dumps(agent)
    if not (path.is_file() and path.read_bytes() == content):  # macOS announces each new file
        write_atomically(path, content)


def _remove(path: Path) -> None:
    if os.path.lexists(path):  # on a read-only disk, unlinking fails even if there is nothing to unlink
        path.unlink()


def _set_run_value(name: str, command: list[str] | None) -> None:
    winreg = importlib.import_module("winreg")  # only Windows has it
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _RUN_KEY) as key:
        if command is None:
            with suppress(FileNotFoundError):
                winreg.DeleteValue(key, name)
        elif len(line := subprocess.list2cmdline(command)) > _LONGEST_RUN:
            raise OSError(errno.ENAMETOOLONG, os.strerror(errno.ENAMETOOLONG), line)
        else:
            winreg.SetValueEx(key, name, 0, winreg.REG_SZ, line)
