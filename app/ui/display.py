"""Finds out whether a window can open. Qt's own way of finding out is to abort the process."""

from __future__ import annotations

import ctypes
import os
import socket
import sys
from pathlib import Path

import PySide6

from app.core.wording import Wording, terminal_language
from robot.phrase import Phrase


def display_problem() -> str | None:
    """The obstacle, in the terminal's language."""
    obstacle = display_obstacle()
    return Wording(terminal_language()).say(obstacle) if obstacle else None


def display_obstacle() -> Phrase | None:
    """Why no window can open and what to do about it, or None."""
    if sys.platform != "linux":
        return None
    problems = [_platform_problem(platform) for platform in _platforms()]
    return None if None in problems else problems[0]


def plugin_folder() -> Path:
    """Where Qt's platform plugins are, found without loading any of Qt."""
    return Path(PySide6.__file__).parent / "Qt" / "plugins" / "platforms"


def _platforms() -> list[str]:
    """The platform plugins that Qt will try."""
    chosen = os.environ.get("QT_QPA_PLATFORM", "")
    if chosen:
        return [entry.partition(":")[0].lower() for entry in chosen.split(";")]
    return ["wayland", "xcb"] if os.environ.get("WAYLAND_DISPLAY") else ["xcb"]


def _platform_problem(platform: str) -> Phrase | None:
    if platform == "xcb":
        if not os.environ.get("DISPLAY"):
            return Phrase("ui.display.none")
        return _plugin_problem("xcb") or _x11_problem()
    if platform.startswith("wayland"):
        return _wayland_problem() or _plugin_problem("wayland")
    return _plugin_problem(platform)


def _plugin_problem(platform: str) -> Phrase | None:
    """Load the plugin as Qt would, which names any system library that is missing."""
    folder = plugin_folder()
    if not folder.is_dir():
        return None  # a distribution's own Qt, whose package manager has seen to the libraries
    plugin = min(folder.glob(f"libq{platform.removesuffix('-egl')}*.so"), default=None)
    if plugin is None:
        return Phrase("ui.display.platform", name=platform)
    try:
        ctypes.CDLL(str(plugin))
    except OSError as error:
        return Phrase("ui.display.library", cause=str(error))
    return None


def _x11_problem() -> Phrase | None:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # Left open on purpose: an X server resets when its last client leaves, and could then turn Qt away.
    connection = ctypes.c_void_p(xcb.xcb_connect(os.environb[b"DISPLAY"], None))
    if xcb.xcb_connection_has_error(connection):
        return Phrase("ui.display.unanswered", variable="DISPLAY", value=os.environ["DISPLAY"])
    return None


def _wayland_problem() -> Phrase | None:
    name = os.environ.get("WAYLAND_DISPLAY", "wayland-0")
    with socket.socket(socket.AF_UNIX) as probe:
        try:
            probe.connect(str(Path(os.environ.get("XDG_RUNTIME_DIR", ""), name)))
        except OSError:
            return Phrase("ui.display.unanswered", variable="WAYLAND_DISPLAY", value=name)
    return None
