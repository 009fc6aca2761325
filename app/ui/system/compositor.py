"""Idle time from a Wayland compositor, as on KDE and Sway. KDE refuses to give it over D-Bus.

Three requests are all it takes, so this speaks Wayland's wire format itself, on a connection of its own.
"""

from __future__ import annotations

import os
import struct
from pathlib import Path

from PySide6.QtCore import QElapsedTimer
from PySide6.QtNetwork import QLocalSocket

from app.ui.system.services import IDLE_AFTER

# Our objects, numbered in the order in which they are made.
_DISPLAY, _REGISTRY, _END_OF_LIST, _SEAT, _NOTIFIER, _NOTIFICATION = range(1, 7)
_SYNC, _GET_REGISTRY, _BIND = 0, 1, 0  # requests
_GET_NOTIFICATION, _GET_INPUT_NOTIFICATION, _GET_KDE_TIMEOUT = 1, 2, 0
_GLOBAL, _IDLED = 0, 0  # events
_STANDARD, _OLDER = b"ext_idle_notifier_v1", b"org_kde_kwin_idle"
_HEADER = struct.Struct("=II")  # the object; the size in the upper half and the operation in the lower


def _encode(argument: int | bytes) -> bytes:
    if isinstance(argument, int):
        return struct.pack("=I", argument)
    return _encode(len(argument) + 1) + argument + b"\0" * (4 - len(argument) % 4)


class CompositorIdleTime:
    """The compositor tells when input ceases and when it resumes, so the answer is always at hand."""

    def __init__(self) -> None:
        self._offered: dict[bytes, tuple[int, int]] = {}  # each interface's number and version
        self._received = b""
        self._is_watching = False
        self._timer = QElapsedTimer()  # valid while the user is idle
        self._socket = QLocalSocket()
        self._socket.connected.connect(self._ask_what_is_offered)
        self._socket.readyRead.connect(self._read)
        name = os.environ.get("WAYLAND_DISPLAY", "wayland-0")
        self._socket.connectToServer(str(Path(os.environ.get("XDG_RUNTIME_DIR", "/"), name)))

    def seconds(self) -> float | None:
        if not self._is_watching or self._socket.state() is not QLocalSocket.LocalSocketState.ConnectedState:
            return None
        return (IDLE_AFTER + self._timer.elapsed()) / 1000 if self._timer.isValid() else 0.0

    def close(self) -> None:
        self._socket.abort()

    def _send(self, target: int, operation: int, *arguments: int | bytes) -> None:
        body = b"".join(map(_encode, arguments))
        self._socket.write(_HEADER.pack(target, (_HEADER.size + len(body)) << 16 | operation) + body)

    def _ask_what_is_offered(self) -> None:
        self._send(_DISPLAY, _GET_REGISTRY, _REGISTRY)
        self._send(_DISPLAY, _SYNC, _END_OF_LIST)

    def _read(self) -> None:
        self._received += bytes(self._socket.readAll().data())
        while len(self._received) >= _HEADER.size:
            source, size_and_event = _HEADER.unpack_from(self._received)
            size, event = divmod(size_and_event, 1 << 16)
            if not _HEADER.size <= size <= len(self._received):
                return
            body, self._received = self._received[_HEADER.size : size], self._received[size:]
            self._handle(source, event, body)

    def _handle(self, source: int, event: int, body: bytes) -> None:
        if (source, event) == (_REGISTRY, _GLOBAL):
            number, interface, version = struct.unpack(f"=I4x{len(body) - 12}sI", body)
            self._offered.setdefault(interface.partition(b"\0")[0], (number, version))
        elif source == _END_OF_LIST:
            self._watch()
        elif (source, event) == (_NOTIFICATION, _IDLED):
            self._timer.start()
        elif source == _NOTIFICATION:
            self._timer.invalidate()

    def _watch(self) -> None:
        interface = _STANDARD if _STANDARD in self._offered else _OLDER
        if b"wl_seat" not in self._offered or interface not in self._offered:
            self.close()
            return
        self._bind(b"wl_seat", 1, _SEAT)
        if interface == _OLDER:
            self._bind(interface, 1, _NOTIFIER)
            self._send(_NOTIFIER, _GET_KDE_TIMEOUT, _NOTIFICATION, _SEAT, IDLE_AFTER)
        else:  # only from version 2 can it ignore a film that keeps the screen awake
            version = min(self._offered[interface][1], 2)
            self._bind(interface, version, _NOTIFIER)
            request = _GET_INPUT_NOTIFICATION if version == 2 else _GET_NOTIFICATION
            self._send(_NOTIFIER, request, _NOTIFICATION, IDLE_AFTER, _SEAT)
        self._is_watching = True

    def _bind(self, interface: bytes, version: int, new_object: int) -> None:
        self._send(_REGISTRY, _BIND, self._offered[interface][0], interface, version, new_object)
