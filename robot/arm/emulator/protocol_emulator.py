"""pyserial's handler for emulator:// URLs. pyserial finds it by this module's name and the class's."""

from __future__ import annotations

import errno
from dataclasses import dataclass
from typing import TYPE_CHECKING

from serial import PortNotOpenError, SerialBase, SerialException

from robot.arm.emulator.emulator import Emulator

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


@dataclass
class Adapter:
    emulator: Emulator
    owner: Serial | None = None  # who has opened it exclusively


ADAPTERS: dict[str, Adapter] = {}  # by URL


class Serial(SerialBase):
    """Never waits: a read returns what has arrived. It fails with the errors of a real port on Linux."""

    def open(self) -> None:
        adapter = ADAPTERS.get(self.port or "")
        if adapter is None or not adapter.emulator.is_plugged_in:
            raise SerialException(errno.ENOENT, f"could not open port {self.port}: No such file or directory")
        if self.exclusive:
            if adapter.owner is not None and adapter.owner.is_connected:
                raise SerialException(errno.EAGAIN, f"Could not exclusively lock port {self.port}")
            adapter.owner = self
        self._emulator, self._unpluggings = adapter.emulator, adapter.emulator.unpluggings
        self._arrived = bytearray()
        self.is_open = True
        self.reset_input_buffer()

    def close(self) -> None:
        self.is_open = False

    @property
    def is_connected(self) -> bool:
        return self.is_open and self.port in ADAPTERS and self._unpluggings == self._emulator.unpluggings

    @property
    def in_waiting(self) -> int:
        return len(self._collect())

    def read(self, size: int = 1, /) -> bytes:
        arrived = self._collect()
        data = bytes(arrived[:size])
        del arrived[:size]
        return data

    def write(self, data: ReadableBuffer, /) -> int:
        self._check()
        request = bytes(data)
        self._emulator.send(request, self.baudrate)
        return len(request)

    def flush(self) -> None:
        self._check()

    def reset_input_buffer(self) -> None:
        self._collect().clear()

    def reset_output_buffer(self) -> None:
        self._check()

    def _reconfigure_port(self) -> None:
        """pyserial calls this when a setting changes."""
        self._check()

    def _collect(self) -> bytearray:
        self._check()
        self._arrived += self._emulator.receive()
        return self._arrived

    def _check(self) -> None:
        if not self.is_open:
            raise PortNotOpenError
        if not self.is_connected:
            raise SerialException(errno.EIO, "Input/output error")
