"""The emulator as a serial port inside this process, on virtual time."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import contextmanager

import serial

from robot.arm.emulator.emulator import Emulator
from robot.arm.emulator.protocol_emulator import ADAPTERS, Adapter

_PACKAGE = __name__.rpartition(".")[0]
_numbers = itertools.count(1)


@contextmanager
def stepped_port(emulator: Emulator) -> Iterator[str]:
    """A URL for `serial.serial_for_url`. Replies come at once; time passes only in `emulator.step`."""
    if _PACKAGE not in serial.protocol_handler_packages:
        serial.protocol_handler_packages.append(_PACKAGE)
    url = f"emulator://{next(_numbers)}"
    ADAPTERS[url] = Adapter(emulator)
    try:
        yield url
    finally:
        del ADAPTERS[url]
