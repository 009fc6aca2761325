"""The windows on the desktop, and which of their pixels must stay unseen."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Protocol

from vision.frames import Region


@dataclass(frozen=True)
class Window:
    title: str
    application: str
    pid: int | None
    area: Region  # on the desktop, with its frame
    solid: tuple[Region, ...] = ()  # the parts that are known to hide what lies beneath
    is_popup: bool = False  # a menu or a tooltip, which has no title to go by
    instance: str = ""  # X11's second name for the application, which may differ between its windows

    def is_called(self, name: str) -> bool:
        name = name.strip().casefold()
        own_names = (self.title, self.application, self.instance)
        return bool(name) and any(name in each.casefold() for each in own_names)


class WindowList(Protocol):
    def windows(self) -> list[Window]:
        """Those on show, from the bottom up. Raises OSError."""

    def close(self) -> None: ...


def private_areas(windows: Sequence[Window], names: Collection[str], pids: Collection[int]) -> list[Region]:
    """What shows of the windows with one of these names, of their menus, and of these processes' windows."""
    named = [window for window in windows if any(map(window.is_called, names))]
    owners = {window.pid for window in named} - {None}
    areas: list[Region] = []
    for window in windows:
        if window in named or window.pid in pids or (window.is_popup and window.pid in owners):
            areas.append(window.area)
        else:
            areas = [part for area in areas for part in area.without(window.solid)]
    return areas


def without_corners(area: Region, radius: int) -> tuple[Region, ...]:
    """What is solid of a window with round corners."""
    return area.grown(-radius, 0), area.grown(0, -radius)
