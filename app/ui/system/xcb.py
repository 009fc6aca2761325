"""The X11 requests for global shortcuts and for the time since the user's last input."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from ctypes import POINTER, byref, c_uint8, c_uint16, c_uint32, c_void_p
from itertools import count, takewhile

from vision.screen.xcb import Extension, Signatures, XConnection

_ASYNCHRONOUS = 1  # a grab that freezes neither keyboard nor pointer
_QUERY_INFO = 1  # a request of the screen saver extension
_SCREEN_SAVER = Extension(b"MIT-SCREEN-SAVER", 0)

_FUNCTIONS: Signatures = {
    "libxcb.so.1": {
        "get_extension_data": (c_void_p, c_void_p, POINTER(Extension)),
        "grab_key_checked": (c_uint32, c_void_p, c_uint8, c_uint32, c_uint16, c_uint8, c_uint8, c_uint8),
        "ungrab_key_checked": (c_uint32, c_void_p, c_uint8, c_uint32, c_uint16),
        "request_check": (c_void_p, c_void_p, c_uint32),
        "poll_for_event": (c_void_p, c_void_p),
    },
    "libxcb-keysyms.so.1": {
        "key_symbols_alloc": (c_void_p, c_void_p),
        "key_symbols_get_keycode": (POINTER(c_uint8), c_void_p, c_uint32),
        "key_symbols_free": (None, c_void_p),
    },
}


class Connection(XConnection):
    MORE_FUNCTIONS = _FUNCTIONS

    def __init__(self) -> None:
        super().__init__()
        # Asked now, because the first use of an extension waits for the server.
        self._xcb.get_extension_data(self._handle, byref(_SCREEN_SAVER))

    def keycodes(self, keysym: int) -> list[int]:
        """The keys that bear a symbol, in the layout of this moment."""
        symbols = self._xcb.key_symbols_alloc(self._handle)
        found = self._xcb.key_symbols_get_keycode(symbols, keysym)
        keycodes = list(takewhile(bool, (found[index] for index in count()))) if found else []
        self._xcb.free(found)
        self._xcb.key_symbols_free(symbols)
        return keycodes

    def grab(self, keycode: int, modifiers: int) -> bool:
        """False if another program holds these keys."""
        modes = (_ASYNCHRONOUS, _ASYNCHRONOUS)
        return self._succeeds(
            self._xcb.grab_key_checked(self._handle, 0, self._root, modifiers, keycode, *modes)
        )

    def ungrab(self, keycode: int, modifiers: int) -> None:
        self._succeeds(self._xcb.ungrab_key_checked(self._handle, keycode, self._root, modifiers))

    def events(self) -> Iterator[bytes]:
        """Those that have arrived."""
        while event := self._xcb.poll_for_event(self._handle):
            yield self._take(event)

    def idle_seconds(self, patience: float) -> float | None:
        """None if the server lacks the extension, or has not answered within `patience` seconds."""
        try:
            reply = self._answer(
                self._ask(_QUERY_INFO, struct.pack("=I", self._root), _SCREEN_SAVER), patience
            )
        except TimeoutError:
            return None
        if reply is None:
            return None
        (milliseconds,) = struct.unpack_from("=16xI", reply)
        return float(milliseconds / 1000)

    def _succeeds(self, cookie: int) -> bool:
        error = self._xcb.request_check(self._handle, cookie)
        self._xcb.free(error)
        return not error
