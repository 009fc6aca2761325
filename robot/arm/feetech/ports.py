"""Finds and opens serial ports, and says exactly why one cannot be opened."""

from __future__ import annotations

import errno
import os
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import serial
from serial.tools.list_ports import comports

from robot.arm.feetech.bus import ServoBus
from robot.arm.feetech.errors import SETTING_FAILURES, PortError, PortTrouble
from robot.arm.feetech.table import USUAL_BAUD_RATE
from robot.phrase import Phrase

_USUAL_ADAPTERS = {(0x1A86, 0x55D3), (0x1A86, 0x7523)}  # CH343 and CH340; other devices have them too
_WRITE_TIMEOUT = 0.5  # s; a port that takes nothing for so long has gone
_GROUP_MAY_READ_AND_WRITE = 0o060

_TROUBLES = {
    errno.ENOENT: PortTrouble.MISSING,
    errno.ENODEV: PortTrouble.MISSING,
    errno.ENXIO: PortTrouble.MISSING,
    errno.ENOTDIR: PortTrouble.MISSING,
    errno.EACCES: PortTrouble.DENIED,
    errno.EPERM: PortTrouble.DENIED,
    errno.EBUSY: PortTrouble.BUSY,
    errno.EAGAIN: PortTrouble.BUSY,
    errno.ENOTTY: PortTrouble.NOT_SERIAL,
    errno.EISDIR: PortTrouble.NOT_SERIAL,
    errno.EINVAL: PortTrouble.RATE_REJECTED,
}
# On Windows pyserial keeps only the text of an error, and access is denied to a port that is in use.
_WINDOWS_TROUBLES = {
    "FileNotFoundError": PortTrouble.MISSING,
    "PermissionError": PortTrouble.BUSY,
    "Cannot configure port": PortTrouble.RATE_REJECTED,
}


@dataclass(frozen=True)
class PortInfo:
    device: str
    description: str
    is_usb: bool
    is_likely: bool  # it has the chip of the usual servo adapters
    serial_number: str | None = None


def list_ports() -> list[PortInfo]:
    """The system's serial ports, the likely adapters first. Pseudo-terminals are not among them."""
    ports = [
        PortInfo(
            port.device,
            "" if port.description == "n/a" else port.description,
            is_usb=port.vid is not None,
            is_likely=(port.vid, port.pid) in _USUAL_ADAPTERS,
            serial_number=port.serial_number,
        )
        for port in comports()
    ]
    return sorted(ports, key=lambda port: (not port.is_likely, not port.is_usb, port.device))


def open_bus(port_or_url: str, *, timeout: float = 0.05) -> ServoBus:
    """Opens the port for this program alone, at 1,000,000 baud. `timeout` is in seconds, for each reply."""
    if not port_or_url.strip() or "\0" in port_or_url:
        raise PortError(PortTrouble.MISSING, port=port_or_url)
    if "://" not in port_or_url:
        _check_device(port_or_url)
    try:
        port = serial.serial_for_url(
            port_or_url, USUAL_BAUD_RATE, timeout=timeout, write_timeout=_WRITE_TIMEOUT, exclusive=True
        )
    except SETTING_FAILURES as error:
        raise _explained(port_or_url, error) from error
    return ServoBus(port)


def _check_device(port: str) -> None:
    """Comes before opening, which would change the rate and discard the input of whoever has the port."""
    with suppress(OSError):
        if os.name == "posix" and Path(port).exists() and not Path(port).is_char_device():
            raise PortError(PortTrouble.NOT_SERIAL, port=port)
        if sys.platform == "linux" and (user := _other_user(port)):
            raise PortError(PortTrouble.BUSY, port=port, fix=user)


def _other_user(port: str) -> Phrase | None:
    """Names a program that has the port open. Most, LeRobot among them, take no lock that would tell."""
    device = Path(port).resolve()
    if not device.name.startswith("tty") and device.parent.name != "pts":
        return None
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):  # it has ended, or is somebody else's
            files = _open_files(process)
            # Whoever serves a pseudo-terminal keeps both of its ends open.
            is_server = device.parent.name == "pts" and any(file.endswith("/ptmx") for file in files)
            if str(device) in files and not is_server and int(process.name) != os.getpid():
                program = (process / "comm").read_text(errors="replace").strip()
                return Phrase("bus.port_busy.fix_named", program=program, process=process.name)
    return None


def _open_files(process: Path) -> set[str]:
    files = set()
    for descriptor in (process / "fd").iterdir():
        with suppress(FileNotFoundError):
            files.add(str(descriptor.readlink()))
    return files


def _explained(port: str, error: Exception) -> PortError:
    is_wrapped = isinstance(error, serial.SerialException) and error.errno is None
    cause = (error.__context__ or error) if is_wrapped else error
    code = cause.args[0] if cause.args else None
    if "://" in port:
        is_network = isinstance(cause, OSError) and not isinstance(cause, serial.SerialException)
        is_malformed = port.lower().startswith("socket:") or not isinstance(error, OSError)
        if is_network or is_malformed:
            return PortError(PortTrouble.UNREACHABLE if is_network else PortTrouble.BAD_URL, port=port)
    if isinstance(error, ValueError | NotImplementedError):
        trouble = PortTrouble.RATE_REJECTED
    elif isinstance(code, int):
        trouble = _TROUBLES.get(code, PortTrouble.FAILED)
    else:
        known = (each for text, each in _WINDOWS_TROUBLES.items() if text in str(error))
        trouble = next(known, PortTrouble.FAILED)
    fix = _permission_fix(port) if trouble is PortTrouble.DENIED else None
    return PortError(trouble, fix=fix, port=port, rate=f"{USUAL_BAUD_RATE:,}", cause=str(cause))


def _permission_fix(port: str) -> Phrase:
    if sys.platform != "linux":
        return Phrase("bus.port_denied.fix")
    import grp

    with suppress(OSError, KeyError):
        device = Path(port).stat()
        group = grp.getgrgid(device.st_gid)
        # Joining root's group would open far more than a port.
        if device.st_gid and device.st_mode & _GROUP_MAY_READ_AND_WRITE == _GROUP_MAY_READ_AND_WRITE:
            return Phrase("bus.port_denied.fix_group", group=group.gr_name)
    return Phrase("bus.port_denied.fix_udev")
