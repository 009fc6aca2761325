"""Pictures of a monitor, with what is private already blanked. Nothing here writes to disk.

A monitor's picture is in real pixels, from its top left corner. The desktop's coordinates span all monitors:
they are real pixels too, except on macOS, where they are points.
"""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING

import numpy as np

from vision.frames import Frame, Region
from vision.screen import macos
from vision.screen.win32 import Win32Windows
from vision.screen.windows import Window, WindowList, private_areas
from vision.screen.x11 import X11Windows

if TYPE_CHECKING:
    from mss import MSS

BLANK = 128  # the grey of what is hidden
_WINDOW_LISTS: dict[str, Callable[[], WindowList]] = {"darwin": macos.MacWindows, "win32": Win32Windows}


class Obstacle(StrEnum):
    WAYLAND = "wayland"
    DENIED = "denied"
    NO_DISPLAY = "no_display"
    MONITOR_GONE = "monitor_gone"
    REGION_OUTSIDE = "region_outside"
    WINDOWS_UNKNOWN = "windows_unknown"
    FAILED = "failed"


_ENGLISH = {
    Obstacle.WAYLAND: "The screen cannot be captured on Wayland.",
    Obstacle.DENIED: "Permission to record the screen has not been given.",
    Obstacle.NO_DISPLAY: "There is no display to capture.",
    Obstacle.MONITOR_GONE: "The monitor is not connected.",
    Obstacle.REGION_OUTSIDE: "The watched region lies outside the monitor.",
    Obstacle.WINDOWS_UNKNOWN: "The excluded windows cannot be found, so nothing is captured.",
    Obstacle.FAILED: "The screen could not be captured.",
}


class CaptureError(Exception):
    """`detail` is the monitor's id, the system's own words, or empty. A later attempt may succeed."""

    def __init__(self, reason: Obstacle, detail: str = "") -> None:
        super().__init__(f"{_ENGLISH[reason]} ({detail})" if detail else _ENGLISH[reason])
        self.reason, self.detail = reason, detail


@dataclass(frozen=True)
class Monitor:
    id: str  # the same after it is plugged in again, as far as the system tells
    name: str
    area: Region  # on the desktop
    is_primary: bool


@dataclass(frozen=True)
class Privacy:
    areas: Sequence[Region] = ()  # in the monitor's picture
    windows: Sequence[str] = ()  # parts of titles or of applications' names, in any case
    own_pids: Sequence[int] = field(default_factory=lambda: (os.getpid(),))
    own_areas: Sequence[Region] = ()  # on the desktop; used only where windows cannot be listed


@dataclass(frozen=True, eq=False)
class Shot:
    frame: Frame
    blanked: tuple[Region, ...]  # in the frame; for `Watcher.sample`
    monitor: Monitor
    region: Region  # where the frame lies in the monitor's picture
    knows_windows: bool  # if not, only `areas` and `own_areas` were blanked


class ScreenCapture:
    """Its methods block for some milliseconds, may be called on any thread, and raise CaptureError."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._window_list: WindowList | None = None
        self._session: MSS | None = None  # kept, since its buffer costs more than a picture does
        self._monitors: list[Monitor] = []

    def monitors(self) -> list[Monitor]:
        with self._access():
            return self._survey()

    def windows(self) -> list[Window]:
        """Those on show, from the bottom up, for choosing which to exclude."""
        with self._access():
            return self._windows()

    def grab(self, monitor: str = "", region: Region | None = None, privacy: Privacy | None = None) -> Shot:
        """`monitor` is an id, or empty for the primary one. `region` is a part of its picture."""
        import cv2  # slow to import

        privacy = privacy or Privacy()
        with self._access():
            chosen = _choose(self._survey(), monitor)
            session = self._session = self._session or _open_session()
            area = chosen.area
            # Asked before and after, since a window may open, close or move while the picture is taken.
            earlier = self._private_areas(privacy)
            pixels = np.asarray(session.grab((area.left, area.top, area.right, area.bottom)))
            later = self._private_areas(privacy)
        part = (region or Region.of(pixels)).within(Region.of(pixels))
        if not part.area:
            raise CaptureError(Obstacle.REGION_OUTSIDE, chosen.id)
        frame = np.asarray(cv2.cvtColor(pixels[part.slices], cv2.COLOR_BGRA2RGB), dtype=np.uint8)
        knows_windows = earlier is not None and later is not None
        on_desktop = [*(earlier or ()), *(later or ()), *(() if knows_windows else privacy.own_areas)]
        scale = len(pixels) / area.height
        hidden = [*privacy.areas, *(each.moved(-area.left, -area.top).scaled(scale) for each in on_desktop)]
        in_frame = (each.within(part).moved(-part.left, -part.top) for each in hidden if each.touches(part))
        blanked = tuple(dict.fromkeys(in_frame))
        for each in blanked:
            frame[each.slices] = BLANK
        return Shot(frame, blanked, chosen, part, knows_windows)

    def close(self) -> None:
        """It may be used again afterwards."""
        with self._lock:
            self._close_window_list()
            self._close_session()

    @contextmanager
    def _access(self) -> Iterator[None]:
        import mss

        _check_access()
        with self._lock:
            try:
                yield
            except (mss.ScreenShotError, OSError) as error:
                self._close_window_list()
                self._close_session()
                raise CaptureError(Obstacle.FAILED, str(error)) from error

    def _survey(self) -> list[Monitor]:
        """Through a new session, because one never looks at the monitors twice."""
        with _open_session() as session:
            monitors = _monitors(session)
        if monitors != self._monitors:
            self._close_session()
            self._monitors = monitors
        return monitors

    def _close_session(self) -> None:
        session, self._session = self._session, None
        if session is not None:
            with suppress(Exception):  # its display may be gone
                session.close()

    def _private_areas(self, privacy: Privacy) -> list[Region] | None:
        """None if windows cannot be listed, and the user has excluded none."""
        try:
            return private_areas(self._windows(), privacy.windows, privacy.own_pids)
        except CaptureError:
            if any(name.strip() for name in privacy.windows):
                raise
            return None

    def _windows(self) -> list[Window]:
        try:
            self._window_list = self._window_list or _WINDOW_LISTS.get(sys.platform, X11Windows)()
            return self._window_list.windows()
        except OSError as error:
            self._close_window_list()
            raise CaptureError(Obstacle.WINDOWS_UNKNOWN, str(error)) from error

    def _close_window_list(self) -> None:
        if self._window_list is not None:
            self._window_list.close()
            self._window_list = None


def _open_session() -> MSS:
    import mss

    if sys.platform == "darwin":
        macos.capture_in_real_pixels()
    return mss.MSS()


def _check_access() -> None:
    """Where capture is barred, mss does not fail: it returns black, or the bare wallpaper."""
    if sys.platform == "darwin":
        if not macos.may_record_screen():
            raise CaptureError(Obstacle.DENIED)
    elif sys.platform != "win32":
        if os.environ.get("WAYLAND_DISPLAY") or os.environ.get("XDG_SESSION_TYPE") == "wayland":
            raise CaptureError(Obstacle.WAYLAND)
        if not os.environ.get("DISPLAY"):
            raise CaptureError(Obstacle.NO_DISPLAY)


def _monitors(session: MSS) -> list[Monitor]:
    found = session.monitors[1:] or session.monitors  # the first is all of them together
    primary = next((entry for entry in found if entry.get("is_primary")), found[0])
    ids = [str(entry.get("unique_id") or entry.get("output") or "") for entry in found]
    monitors = []
    for number, (entry, identity) in enumerate(zip(found, ids, strict=True), start=1):
        port = str(entry.get("output") or number)
        area = Region(entry["left"], entry["top"], entry["width"], entry["height"])
        is_telling = identity and ids.count(identity) == 1  # two of one make may share a serial number
        name = str(entry.get("name") or port)
        monitors.append(Monitor(identity if is_telling else port, name, area, entry is primary))
    return monitors


def _choose(monitors: Sequence[Monitor], wanted: str) -> Monitor:
    for monitor in monitors:
        if monitor.id == wanted or (not wanted and monitor.is_primary):
            return monitor
    raise CaptureError(Obstacle.MONITOR_GONE, wanted)
