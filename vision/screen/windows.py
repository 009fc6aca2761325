"""The windows on the desktop, and which of their pixels must stay unseen."""

from __future__ import annotations

import sys
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Protocol

from vision.frames import Region

_CORNER = 12  # px of a window's rim through which what lies beneath may show


@dataclass(frozen=True)
class Window:
    title: str
    application: str
    pid: int | None
    area: Region  # on the desktop, with its frame
    is_opaque: bool = False  # known to hide all that lies beneath it
    is_popup: bool = False  # a menu or a tooltip, which has no title to go by


class WindowList(Protocol):
    def windows(self) -> list[Window]:
        """Those on show, from the bottom up. Raises OSError."""

    def close(self) -> None: ...


def open_window_list() -> WindowList:
    """Raises OSError."""
    raise OSError(f"windows cannot be listed on {sys.platform}")


def private_areas(windows: Sequence[Window], names: Collection[str], pids: Collection[int]) -> list[Region]:
    """What shows of the windows of these processes, and of those with a name in their title or application."""
    wanted = [name.strip().casefold() for name in names if name.strip()]
    named = [w for w in windows if any(name in f"{w.title}\n{w.application}".casefold() for name in wanted)]
    owners = {window.pid for window in named} - {None}
    areas: list[Region] = []
    for window in windows:
        if window in named or window.pid in pids or (window.is_popup and window.pid in owners):
            areas.append(window.area)
        elif window.is_opaque:
            cover = window.area.grown(-_CORNER, -_CORNER)
            areas = [part for area in areas for part in area.without([cover])]
    return areas
