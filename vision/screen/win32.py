"""Lists the windows of a Windows desktop."""

from __future__ import annotations

import ctypes
from contextlib import suppress
from ctypes import byref, c_int32, c_uint32, c_void_p, sizeof
from typing import Any

import psutil

from vision.frames import Region
from vision.screen.windows import Window, without_corners

_STYLE, _EXTENDED_STYLE = -16, -20
_CAPTION = 0x00C00000
_SEE_THROUGH = 0x00080000 | 0x00000020  # layered, or transparent
_FRAME_BOUNDS, _CLOAKED = 9, 14  # attributes that the compositor keeps
_LONGEST_TITLE = 1024
_CORNER = 16  # px; those of Windows 11 at 200%


class Win32Windows:
    """Implements `WindowList`."""

    def __init__(self) -> None:
        system: Any = ctypes  # these two names exist on Windows only
        self._user, self._compositor = system.WinDLL("user32"), system.WinDLL("dwmapi")
        self._visitor = system.WINFUNCTYPE(c_int32, c_void_p, c_void_p)

    def windows(self) -> list[Window]:
        handles: list[c_void_p] = []

        def visit(handle: int, _: int) -> bool:
            handles.append(c_void_p(handle))
            return True

        if not self._user.EnumWindows(self._visitor(visit), None):
            raise OSError("EnumWindows failed")
        return [self._describe(handle) for handle in reversed(handles) if self._is_on_show(handle)]

    def close(self) -> None:
        """Nothing is held open."""

    def _is_on_show(self, handle: c_void_p) -> bool:
        if not self._user.IsWindowVisible(handle) or self._user.IsIconic(handle):
            return False
        is_cloaked = c_uint32()  # as on another virtual desktop
        self._compositor.DwmGetWindowAttribute(handle, _CLOAKED, byref(is_cloaked), sizeof(is_cloaked))
        return not is_cloaked.value

    def _describe(self, handle: c_void_p) -> Window:
        title, pid, edges = ctypes.create_unicode_buffer(_LONGEST_TITLE), c_uint32(), (c_int32 * 4)()
        # Unlike GetWindowText, this never waits for the thread that owns the window.
        self._user.InternalGetWindowText(handle, title, len(title))
        self._user.GetWindowThreadProcessId(handle, byref(pid))
        if self._compositor.DwmGetWindowAttribute(handle, _FRAME_BOUNDS, byref(edges), sizeof(edges)):
            self._user.GetWindowRect(handle, byref(edges))
        application = ""
        with suppress(psutil.Error):
            application = psutil.Process(pid.value).name()
        area = Region.between(*edges)
        is_popup = self._user.GetWindowLongW(handle, _STYLE) & _CAPTION != _CAPTION
        is_solid = not (is_popup or self._user.GetWindowLongW(handle, _EXTENDED_STYLE) & _SEE_THROUGH)
        solid = without_corners(area, _CORNER) if is_solid else ()
        return Window(title.value, application, pid.value, area, solid, is_popup)
