"""Finds the webcams that are plugged in, without opening any."""

from __future__ import annotations

import sys
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from app.cameras.identity import webcam_identity, without_port

# OpenCV's numbers for its back ends. It is slow to import.
_V4L2, _DIRECTSHOW, _AVFOUNDATION = 200, 700, 1200


@dataclass(frozen=True)
class Device:
    identity: str
    address: str | int  # what OpenCV opens: a node or an index, good only until something is replugged
    backend: int


class Devices:
    """On Windows and macOS, listing imports OpenCV and talks to drivers, so it belongs in a worker."""

    def __init__(self, root: Path = Path("/")) -> None:
        self._root = root

    def plugged_in(self) -> list[Device]:
        return _on_linux(self._root) if sys.platform == "linux" else _elsewhere()


def find(identity: str, devices: Sequence[Device], twins: Collection[str]) -> Device | None:
    """At its own port; or at another, if it is the only one that fits and is none of its known `twins`."""
    alike = [each for each in devices if without_port(each.identity) == without_port(identity)]
    at_home = [each for each in alike if each.identity == identity]
    fitting = at_home or [each for each in alike if each.identity not in twins]
    return fitting[0] if len(fitting) == 1 else None


def _on_linux(root: Path) -> list[Device]:
    """The serial number comes from sysfs: /dev/v4l/by-id has one link for two cameras that share theirs."""
    links = sorted((root / "dev/v4l/by-path").glob("*"), reverse=True)
    ports = {link.resolve().name: link.name.removesuffix("-video-index0") for link in links}
    devices = []
    for node in (root / "sys/class/video4linux").glob("video*"):
        name, interface = _read(node / "name"), (node / "device").resolve()
        if name and _read(node / "index") == "0":  # a camera's further nodes carry metadata
            port = ports.get(node.name, interface.name if interface.exists() else node.name)
            identity = webcam_identity(_unrepeated(name), _read(interface.parent / "serial"), port)
            devices.append(Device(identity, str(root / "dev" / node.name), _V4L2))
    return sorted(devices, key=lambda device: device.identity)


def _elsewhere() -> list[Device]:
    from cv2_enumerate_cameras import enumerate_cameras

    backend = _DIRECTSHOW if sys.platform == "win32" else _AVFOUNDATION  # Media Foundation is slow to open
    return [
        Device(webcam_identity(found.name, "", found.path or ""), found.index, backend)
        for found in enumerate_cameras(backend)
    ]


def _read(attribute: Path) -> str:
    try:
        return attribute.read_text(encoding="utf-8", errors="replace").strip()
    except OSError:  # it has none, or has just been unplugged
        return ""


def _unrepeated(name: str) -> str:
    """The driver writes names such as "USB Camera: USB Cam"."""
    product, _, function = name.partition(": ")
    return product if product.startswith(function) else name
