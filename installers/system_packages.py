"""Installs the libraries and tools that pip cannot, on Debian, Ubuntu and their relatives."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Sequence
from importlib.util import find_spec

from installers.processes import perform, say

# Of "a|b", either will do, and the first is installed.
_QT = (
    "libbrotli1 libdbus-1-3 libfontconfig1 libfreetype6 libglib2.0-0 libgssapi-krb5-2 libzstd1",
    "libwayland-client0 libwayland-cursor0 libx11-6 libx11-xcb1 libxkbcommon0 libxkbcommon-x11-0",
    "libxcb-cursor0 libxcb-glx0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0 libxcb-render0",
    "libxcb-render-util0 libxcb-shape0 libxcb-shm0 libxcb-sync1 libxcb-util1 libxcb-xfixes0 libxcb-xkb1",
)
_MESA = "libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri libglx-mesa0 libopengl0"
_CHINESE_FONT = "fonts-noto-cjk|fonts-wqy-microhei|fonts-wqy-zenhei"
_DESKTOP = "dbus openbox x11-xserver-utils xauth xdotool xterm xvfb"
# It holds the server itself. The package redis-server adds only a link to that, and a running service.
_REDIS = "redis-tools"

FOR_RUNNING = tuple(" ".join((*_QT, _MESA, _CHINESE_FONT)).split())
FOR_TESTING = (*FOR_RUNNING, *_DESKTOP.split(), _REDIS)


def provide(wanted: Sequence[str]) -> bool:
    """Install what is missing, if the user agrees. Nothing here is fatal: Deskhand works without a window.

    Returns False if the next start should try again: there was nobody to ask, or apt-get failed.
    """
    if sys.platform != "linux" or not (shutil.which("apt-get") and shutil.which("dpkg-query")):
        return True
    if find_spec("ensurepip") is None:  # Debian ships this part of Python separately
        wanted = [*wanted, f"python3.{sys.version_info.minor}-venv"]
    missing = _missing_from(_installed(), wanted)
    if not missing:
        return True
    say(f"These system packages are missing: {' '.join(missing)}")
    is_root = os.geteuid() == 0
    is_unattended = is_root or _is_ci()
    if not is_root and not shutil.which("sudo"):
        _go_on_without(missing)
        return True
    if not is_unattended and not sys.stdin.isatty():
        _go_on_without(missing)
        return False
    if not is_unattended and not _user_agrees():
        _go_on_without(missing)
        return True
    elevate = [] if is_root else ["sudo", "-n"] if is_unattended else ["sudo"]
    if not _install(missing, elevate):
        _go_on_without(missing)
        return False
    return True


def _go_on_without(missing: Sequence[str]) -> None:
    say("Going on without them, so the window may not open, or may lack its 3D view or Chinese text.")
    say(f"To add them later: sudo apt-get install {' '.join(missing)}")


def _missing_from(installed: set[str], wanted: Iterable[str]) -> list[str]:
    choices = (each.split("|") for each in wanted)
    return [names[0] for names in choices if installed.isdisjoint(names)]


def _installed() -> set[str]:
    """Installed packages, and the names that they stand in for, as libglib2.0-0t64 does for libglib2.0-0."""
    listing = subprocess.check_output(
        ["dpkg-query", "--show", "--showformat=${db:Status-Status},${Package},${Provides}\n"], text=True
    )
    rows = (line.split(",") for line in listing.splitlines())
    return {name.split()[0] for status, *names in rows if status == "installed" for name in names if name}


def _is_ci() -> bool:
    return os.environ.get("CI", "").lower() not in ("", "0", "false")


def _user_agrees() -> bool:
    print("Install them with sudo apt-get? [Y/n] ", end="", file=sys.stderr, flush=True)
    answer = sys.stdin.readline()  # empty at the end of input, unlike a bare Enter
    return bool(answer) and answer.strip().lower() in ("", "y", "yes")


def _install(packages: Sequence[str], elevate: Sequence[str]) -> bool:
    apt = [*elevate, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-q", "-o", "DPkg::Lock::Timeout=60"]
    perform([*apt, "update"])  # one unreachable source fails this, yet the others may be enough
    return perform([*apt, "install", "--yes", "--no-install-recommends", "--no-remove", *packages])
