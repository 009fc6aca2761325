"""A connection to the X server, through the libraries that Qt needs anyway."""

from __future__ import annotations

import ctypes
import select
import struct
from ctypes import POINTER, byref, c_char_p, c_int, c_size_t, c_uint8, c_uint32, c_void_p
from types import SimpleNamespace
from typing import ClassVar

PACKET_SIZE = 32  # bytes in an event or a short reply
_CHECKED = 1

# By library: each function's result, then its arguments. A cookie, a structure of one integer, passes as one.
Signatures = dict[str, dict[str, tuple[object, ...]]]


class Extension(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("global_id", c_int))


class _Request(ctypes.Structure):
    _fields_ = (
        ("count", c_size_t),
        ("extension", POINTER(Extension)),
        ("opcode", c_uint8),
        ("is_void", c_uint8),
    )


class _Part(ctypes.Structure):
    _fields_ = (("base", c_void_p), ("length", c_size_t))


_FUNCTIONS: Signatures = {
    "libxcb.so.1": {
        "connect": (c_void_p, c_char_p, POINTER(c_int)),
        "connection_has_error": (c_int, c_void_p),
        "disconnect": (None, c_void_p),
        "flush": (c_int, c_void_p),
        "get_file_descriptor": (c_int, c_void_p),
        "send_request": (c_uint32, c_void_p, c_int, POINTER(_Part), POINTER(_Request)),
        "poll_for_reply": (c_int, c_void_p, c_uint32, POINTER(c_void_p), c_void_p),
        "discard_reply": (None, c_void_p, c_uint32),
    },
    "libxcb-util.so.1": {"aux_get_screen": (POINTER(c_uint32), c_void_p, c_int)},
}


class XConnection:
    """One of our own to the display in DISPLAY, so that nothing here can disturb Qt's. Raises OSError."""

    MORE_FUNCTIONS: ClassVar[Signatures] = {}  # that a subclass calls

    def __init__(self) -> None:
        self._xcb = _load(_FUNCTIONS, self.MORE_FUNCTIONS)
        screen = c_int()
        self._handle = self._xcb.connect(None, byref(screen))
        if self.is_broken:
            self.close()
            raise OSError("the X server cannot be reached")
        self._root: int = self._xcb.aux_get_screen(self._handle, screen)[0]

    @property
    def is_broken(self) -> bool:
        return bool(self._xcb.connection_has_error(self._handle))

    def fileno(self) -> int:
        return int(self._xcb.get_file_descriptor(self._handle))

    def close(self) -> None:
        self._xcb.disconnect(self._handle)

    def _ask(self, opcode: int, body: bytes, extension: Extension | None = None) -> int:
        """`body` is what follows the request's first four bytes. Returns the number for `_answer`."""
        message = bytes(4) + body + bytes(-len(body) % 4)
        content = ctypes.create_string_buffer(message, len(message))
        parts = (_Part * 3)()  # xcb uses the two before the one that it is given
        parts[2] = _Part(ctypes.addressof(content), len(content))
        request = _Request(1, ctypes.pointer(extension) if extension else None, opcode, False)
        return int(self._xcb.send_request(self._handle, _CHECKED, byref(parts[2]), byref(request)))

    def _answer(self, sequence: int, patience: float) -> bytes | None:
        """None if the request failed. Raises TimeoutError after `patience` seconds of silence."""
        if not sequence:
            return None
        self._xcb.flush(self._handle)
        reply = c_void_p()
        while not self._xcb.poll_for_reply(self._handle, sequence, byref(reply), None):
            if not select.select([self], [], [], patience)[0]:
                self._xcb.discard_reply(self._handle, sequence)
                raise TimeoutError("the X server does not answer")
        if reply.value is None:
            return None
        (further_words,) = struct.unpack("=4xI", ctypes.string_at(reply.value, 8))
        return self._take(reply.value, PACKET_SIZE + 4 * further_words)

    def _take(self, address: int, size: int = PACKET_SIZE) -> bytes:
        packet = ctypes.string_at(address, size)
        self._xcb.free(address)
        return packet


def _load(*tables: Signatures) -> SimpleNamespace:
    functions = SimpleNamespace(free=ctypes.CDLL(None).free)
    functions.free.argtypes, functions.free.restype = [c_void_p], None
    for file, signatures in (entry for table in tables for entry in table.items()):
        library = ctypes.CDLL(file)
        for name, (result, *arguments) in signatures.items():
            function = getattr(library, f"xcb_{name}")
            function.restype, function.argtypes = result, arguments
            setattr(functions, name, function)
    return functions
