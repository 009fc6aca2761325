"""The few X11 requests that Deskhand makes itself, through the libraries that Qt needs anyway."""

from __future__ import annotations

import ctypes
import select
import struct
from collections.abc import Iterator
from ctypes import POINTER, byref, c_char_p, c_int, c_size_t, c_uint8, c_uint16, c_uint32, c_void_p
from functools import cache
from itertools import count, takewhile
from types import SimpleNamespace

_ASYNCHRONOUS = 1  # a grab that freezes neither keyboard nor pointer
_CHECKED = 1
_QUERY_INFO = 1  # a request of the screen saver extension
_PACKET_SIZE = 32  # bytes in an event or a short reply


class _Extension(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("global_id", c_int))


class _Request(ctypes.Structure):
    _fields_ = (
        ("count", c_size_t),
        ("extension", POINTER(_Extension)),
        ("opcode", c_uint8),
        ("is_void", c_uint8),
    )


class _Part(ctypes.Structure):
    _fields_ = (("base", c_void_p), ("length", c_size_t))


_SCREEN_SAVER = _Extension(b"MIT-SCREEN-SAVER", 0)

# Each function's result, then its arguments. A cookie is a structure of one integer, and is passed as one.
_FUNCTIONS: dict[str, dict[str, tuple[object, ...]]] = {
    "libxcb.so.1": {
        "connect": (c_void_p, c_char_p, POINTER(c_int)),
        "connection_has_error": (c_int, c_void_p),
        "disconnect": (None, c_void_p),
        "flush": (c_int, c_void_p),
        "get_extension_data": (c_void_p, c_void_p, POINTER(_Extension)),
        "get_file_descriptor": (c_int, c_void_p),
        "grab_key_checked": (c_uint32, c_void_p, c_uint8, c_uint32, c_uint16, c_uint8, c_uint8, c_uint8),
        "ungrab_key_checked": (c_uint32, c_void_p, c_uint8, c_uint32, c_uint16),
        "request_check": (c_void_p, c_void_p, c_uint32),
        "poll_for_event": (c_void_p, c_void_p),
        "send_request": (c_uint32, c_void_p, c_int, POINTER(_Part), POINTER(_Request)),
        "poll_for_reply": (c_int, c_void_p, c_uint32, POINTER(c_void_p), c_void_p),
        "discard_reply": (None, c_void_p, c_uint32),
    },
    "libxcb-util.so.1": {"aux_get_screen": (POINTER(c_uint32), c_void_p, c_int)},
    "libxcb-keysyms.so.1": {
        "key_symbols_alloc": (c_void_p, c_void_p),
        "key_symbols_get_keycode": (POINTER(c_uint8), c_void_p, c_uint32),
        "key_symbols_free": (None, c_void_p),
    },
}


@cache
def _library() -> SimpleNamespace:
    functions = SimpleNamespace(free=ctypes.CDLL(None).free)
    functions.free.argtypes, functions.free.restype = [c_void_p], None
    for file, signatures in _FUNCTIONS.items():
        library = ctypes.CDLL(file)
        for name, (result, *arguments) in signatures.items():
            function = getattr(library, f"xcb_{name}")
            function.restype, function.argtypes = result, arguments
            setattr(functions, name, function)
    return functions


class Connection:
    """One of our own to the display in DISPLAY, so that nothing here can disturb Qt's. Raises OSError."""

    def __init__(self) -> None:
        self._xcb = _library()
        screen = c_int()
        self._handle = self._xcb.connect(None, byref(screen))
        if self.is_broken:
            self.close()
            raise OSError("the X server cannot be reached")
        self._root = self._xcb.aux_get_screen(self._handle, screen)[0]
        # Asked now, because the first use of an extension waits for the server.
        self._xcb.get_extension_data(self._handle, byref(_SCREEN_SAVER))

    @property
    def is_broken(self) -> bool:
        return bool(self._xcb.connection_has_error(self._handle))

    def fileno(self) -> int:
        return int(self._xcb.get_file_descriptor(self._handle))

    def close(self) -> None:
        self._xcb.disconnect(self._handle)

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
        content = ctypes.create_string_buffer(struct.pack("=4xI", self._root), 8)
        parts = (_Part * 3)()  # xcb uses the two before the one that it is given
        parts[2] = _Part(ctypes.addressof(content), len(content))
        request = _Request(1, ctypes.pointer(_SCREEN_SAVER), _QUERY_INFO, False)
        sequence = self._xcb.send_request(self._handle, _CHECKED, byref(parts[2]), byref(request))
        if not sequence:
            return None
        self._xcb.flush(self._handle)
        reply = c_void_p()
        while not self._xcb.poll_for_reply(self._handle, sequence, byref(reply), None):
            if not select.select([self], [], [], patience)[0]:
                self._xcb.discard_reply(self._handle, sequence)
                return None
        if reply.value is None:
            return None
        (milliseconds,) = struct.unpack_from("=16xI", self._take(reply.value))
        return float(milliseconds / 1000)

    def _succeeds(self, cookie: int) -> bool:
        error = self._xcb.request_check(self._handle, cookie)
        self._xcb.free(error)
        return not error

    def _take(self, address: int) -> bytes:
        packet = ctypes.string_at(address, _PACKET_SIZE)
        self._xcb.free(address)
        return packet
