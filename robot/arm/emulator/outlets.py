"""The two things that another process can open as a serial port: a pseudo-terminal and a socket."""

from __future__ import annotations

import array
import os
import select
import socket
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Protocol

from robot.arm.emulator.registers import BAUD_RATES

# macOS has pseudo-terminals too, but they refuse the call with which pyserial sets 1,000,000 baud.
HAS_TERMINALS = sys.platform == "linux"

_CHUNK = 4096
_TCGETS2, _OUTPUT_SPEED = 0x802C542A, 10  # Linux's call for any baud rate, and where in its answer that is
_TRIES_FOR_OLD_NAME = 64


class Outlet(Protocol):
    """Starts unplugged."""

    @property
    def name(self) -> str: ...

    @property
    def baud_rate(self) -> int:
        """What the client has set."""

    def plug_in(self) -> None: ...

    def unplug(self) -> None: ...

    def read(self, timeout: float) -> bytes:
        """Only while plugged in."""

    def write(self, data: bytes) -> None:
        """What nobody takes is lost."""

    def close(self) -> None: ...


class Terminal:
    """Implements `Outlet`. It keeps the client's end open too, so that clients can come and go."""

    def __init__(self, link: Path | None) -> None:
        self._link, self._path = link, ""
        self._ours: int | None = None
        self._theirs: int | None = None

    @property
    def name(self) -> str:
        return str(self._link or self._path)

    @property
    def baud_rate(self) -> int:
        import fcntl

        settings = array.array("i", [0] * 64)
        fcntl.ioctl(self._end(), _TCGETS2, settings)
        return settings[_OUTPUT_SPEED]

    def plug_in(self) -> None:
        import termios
        import tty

        self.close()
        self._ours, self._theirs = self._open_under_old_name()
        self._path = os.ttyname(self._theirs)
        os.set_blocking(self._ours, False)
        tty.setraw(self._theirs)
        settings = termios.tcgetattr(self._theirs)
        settings[tty.ISPEED] = settings[tty.OSPEED] = getattr(termios, f"B{BAUD_RATES[0]}")
        termios.tcsetattr(self._theirs, termios.TCSANOW, settings)
        if self._link is not None:
            self._link.symlink_to(self._path)

    def _open_under_old_name(self) -> tuple[int, int]:
        """As with a real adapter, the name changes if a client still holds the old one open."""
        with ExitStack() as others:
            for _ in range(_TRIES_FOR_OLD_NAME if self._path and self._link is None else 0):
                ours, theirs = os.openpty()
                if os.ttyname(theirs) == self._path:
                    return ours, theirs
                others.callback(os.close, ours)
                others.callback(os.close, theirs)
        return os.openpty()

    def unplug(self) -> None:
        """The client's end stays open, so that no other program's terminal gets its name meanwhile."""
        if self._ours is not None:
            if self._link and self._link.is_symlink() and self._link.readlink() == Path(self._path):
                self._link.unlink()
            os.close(self._ours)
            self._ours = None

    def read(self, timeout: float) -> bytes:
        if select.select([self._end()], [], [], timeout)[0]:
            with suppress(BlockingIOError):  # the client flushed it away
                return os.read(self._end(), _CHUNK)
        return b""

    def write(self, data: bytes) -> None:
        with suppress(BlockingIOError):
            os.write(self._end(), data)

    def close(self) -> None:
        self.unplug()
        if self._theirs is not None:
            os.close(self._theirs)
            self._theirs = None

    def _end(self) -> int:
        if self._ours is None:
            raise RuntimeError("the terminal is unplugged")
        return self._ours


class Loopback:
    """Implements `Outlet`, for one client at a time."""

    baud_rate = BAUD_RATES[0]  # a socket has none

    def __init__(self) -> None:
        self._listener = _bound(0)
        self._port: int = self._listener.getsockname()[1]
        self._client: socket.socket | None = None

    @property
    def name(self) -> str:
        return f"socket://127.0.0.1:{self._port}"

    def plug_in(self) -> None:
        self._listener.listen()

    def unplug(self) -> None:
        self.close()
        self._listener = _bound(self._port)  # keeps the number, and refuses callers

    def read(self, timeout: float) -> bytes:
        watched = [self._listener] if self._client is None else [self._listener, self._client]
        ready = select.select(watched, [], [], timeout)[0]
        if self._client is not None and self._client in ready:
            with suppress(OSError):
                if data := self._client.recv(_CHUNK):
                    return data
            self._hang_up()
        elif ready:
            with suppress(OSError):  # the caller has already gone
                self._answer()
        return b""

    def write(self, data: bytes) -> None:
        if self._client is not None:
            with suppress(OSError):
                self._client.send(data)

    def close(self) -> None:
        self._hang_up()
        self._listener.close()

    def _answer(self) -> None:
        caller, _ = self._listener.accept()
        if self._client is not None:
            caller.close()
            return
        self._client = caller
        caller.setblocking(False)
        caller.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def _hang_up(self) -> None:
        if self._client is not None:
            self._client.close()
            self._client = None


def _bound(port: int) -> socket.socket:
    listener = socket.socket()
    if os.name == "posix":  # on Windows this would let others take the port
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    listener.bind(("127.0.0.1", port))
    listener.setblocking(False)
    return listener
