"""Lists the windows of a macOS desktop, and asks for the permission to record it."""

from __future__ import annotations

import ctypes
import plistlib
from collections.abc import Mapping
from ctypes import c_bool, c_long, c_uint32, c_ulong, c_void_p
from functools import cache
from typing import Any

from vision.frames import Region
from vision.screen.windows import Window, without_corners

_ON_SCREEN_WITHOUT_DESKTOP = 1 | 16
_BINARY_PROPERTY_LIST = 200
_ORDINARY_LAYER = 0
_CORNER = 28  # points
# Each function's result, then its arguments. CoreGraphics brings CoreFoundation with it.
_FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "CGPreflightScreenCaptureAccess": (c_bool,),
    "CGRequestScreenCaptureAccess": (c_bool,),
    "CGWindowListCopyWindowInfo": (c_void_p, c_uint32, c_uint32),
    "CFPropertyListCreateData": (c_void_p, c_void_p, c_void_p, c_long, c_ulong, c_void_p),
    "CFDataGetBytePtr": (c_void_p, c_void_p),
    "CFDataGetLength": (c_long, c_void_p),
    "CFRelease": (None, c_void_p),
}


def may_record_screen() -> bool:
    """The system asks the user only the first time, and then lists Deskhand in its settings."""
    return bool(_graphics().CGPreflightScreenCaptureAccess() or _graphics().CGRequestScreenCaptureAccess())


def capture_in_real_pixels() -> None:
    """By default mss halves a Retina picture, and small text with it."""
    from mss import darwin

    darwin.IMAGE_OPTIONS &= ~darwin.kCGWindowImageNominalResolution


class MacWindows:
    """Implements `WindowList`."""

    def windows(self) -> list[Window]:
        graphics = _graphics()
        if not (listing := graphics.CGWindowListCopyWindowInfo(_ON_SCREEN_WITHOUT_DESKTOP, 0)):
            raise OSError("there is no window server")
        data = graphics.CFPropertyListCreateData(None, listing, _BINARY_PROPERTY_LIST, 0, None)
        graphics.CFRelease(listing)
        if not data:
            raise OSError("the list of windows cannot be read")
        content = ctypes.string_at(graphics.CFDataGetBytePtr(data), graphics.CFDataGetLength(data))
        graphics.CFRelease(data)
        return [_describe(entry) for entry in reversed(plistlib.loads(content))]

    def close(self) -> None:
        """Nothing is held open."""


def _describe(entry: Mapping[str, Any]) -> Window:
    left, top, width, height = (entry["kCGWindowBounds"][key] for key in ("X", "Y", "Width", "Height"))
    area = Region.between(left, top, left + width, top + height)
    is_popup = entry["kCGWindowLayer"] != _ORDINARY_LAYER
    is_solid = not is_popup and entry.get("kCGWindowAlpha") == 1
    return Window(
        title=entry.get("kCGWindowName", ""),
        application=entry.get("kCGWindowOwnerName", ""),
        pid=entry.get("kCGWindowOwnerPID"),
        area=area,
        solid=without_corners(area, _CORNER) if is_solid else (),
        is_popup=is_popup,
    )


@cache
def _graphics() -> ctypes.CDLL:
    library = ctypes.CDLL("/System/Library/Frameworks/CoreGraphics.framework/CoreGraphics")
    for name, (result, *arguments) in _FUNCTIONS.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments
    return library
