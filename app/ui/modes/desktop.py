"""What the window system allows a floating window, and what Qt has no call for on X11."""

from __future__ import annotations

import ctypes
from functools import cache
from typing import Any

from PySide6.QtCore import QRect
from PySide6.QtGui import QGuiApplication

_CLIENT_MESSAGE = 33
_TO_THE_WINDOW_MANAGER = 1 << 19 | 1 << 20  # SubstructureNotifyMask and SubstructureRedirectMask
_ADD_STATE = 1
_EVERY_WORKSPACE = 0xFFFFFFFF


def can_place_windows() -> bool:
    """Wayland neither tells a program where its windows are, nor lets it move them."""
    return not QGuiApplication.platformName().startswith("wayland")


def screens() -> list[QRect]:
    """The usable area of each monitor, the primary one first. Qt invents one while there is none."""
    return [screen.availableGeometry() for screen in QGuiApplication.screens()]


def has_compositor() -> bool:
    """Without one, whatever is translucent is drawn over black."""
    server = _x_server()
    return server is None or server.has_compositor()


def keep_off_taskbar(window_id: int) -> None:
    """Also show it on every workspace. Elsewhere than on X11, being a tool window is enough."""
    if (server := _x_server()) is not None:
        skips = (server.atom("_NET_WM_STATE_SKIP_TASKBAR"), server.atom("_NET_WM_STATE_SKIP_PAGER"))
        server.ask_window_manager(window_id, "_NET_WM_STATE", _ADD_STATE, *skips)
        server.ask_window_manager(window_id, "_NET_WM_DESKTOP", _EVERY_WORKSPACE)


class _ClientMessage(ctypes.Structure):
    _fields_ = (
        ("type", ctypes.c_int),
        ("serial", ctypes.c_ulong),
        ("send_event", ctypes.c_int),
        ("display", ctypes.c_void_p),
        ("window", ctypes.c_ulong),
        ("message_type", ctypes.c_ulong),
        ("format", ctypes.c_int),
        ("data", ctypes.c_ulong * 5),
        ("padding", ctypes.c_long * 12),  # to the size of an XEvent
    )


class _XServer:
    """Speaks over Qt's own connection, so that requests stay in order with Qt's."""

    def __init__(self, display: int) -> None:
        self._xlib = xlib = ctypes.CDLL("libX11.so.6")
        self._display = ctypes.c_void_p(display)
        for function in (xlib.XInternAtom, xlib.XGetSelectionOwner, xlib.XDefaultRootWindow):
            function.restype = ctypes.c_ulong

    def atom(self, name: str) -> int:
        return int(self._xlib.XInternAtom(self._display, name.encode(), False))

    def has_compositor(self) -> bool:
        selection = self.atom(f"_NET_WM_CM_S{self._xlib.XDefaultScreen(self._display)}")
        return bool(self._xlib.XGetSelectionOwner(self._display, ctypes.c_ulong(selection)))

    def ask_window_manager(self, window_id: int, request: str, *values: int) -> None:
        message = _ClientMessage(
            type=_CLIENT_MESSAGE, window=window_id, message_type=self.atom(request), format=32, data=values
        )
        root = ctypes.c_ulong(self._xlib.XDefaultRootWindow(self._display))
        mask = ctypes.c_long(_TO_THE_WINDOW_MANAGER)
        self._xlib.XSendEvent(self._display, root, False, mask, ctypes.byref(message))
        self._xlib.XFlush(self._display)


@cache
def _x_server() -> _XServer | None:
    application = QGuiApplication.instance()
    if not isinstance(application, QGuiApplication) or application.platformName() != "xcb":
        return None
    interface: Any = application.nativeInterface()  # a QX11Application, which other systems' Qt lacks
    display = interface.display()
    return _XServer(display) if display else None
