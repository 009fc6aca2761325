"""The webcams that are not here: a sysfs tree with its links, and a capture device that obeys its node."""

import os
import shutil
import threading
import time
from pathlib import Path

import cv2
import numpy as np

from app.cameras.devices import Devices


class Computer:
    def __init__(self, root):
        self.root, self.devices = root, Devices(root)
        for folder in ("dev/v4l/by-path", "sys/class/video4linux"):
            (root / folder).mkdir(parents=True)

    def plug(self, number, port, shade, name="USB Camera: USB Cam", serial="SN0001"):
        """As the kernel does: one node for pictures, and the next for metadata. `shade` is its red."""
        usb = self.root / f"sys/devices/usb1/1-{port}"
        (interface := usb / f"1-{port}:1.0").mkdir(parents=True, exist_ok=True)
        (usb / "serial").write_text(serial + "\n")
        for index, node in enumerate((f"video{number}", f"video{number + 1}")):
            (entry := self.root / "sys/class/video4linux" / node).mkdir()
            (entry / "name").write_text(name + "\n")
            (entry / "index").write_text(f"{index}\n")
            (entry / "device").symlink_to(interface)
            (self.root / "dev" / node).write_text(f"live {shade}")
            link = self.root / f"dev/v4l/by-path/pci-0000:00:14.0-usb-0:{port}:1.0-video-index{index}"
            link.symlink_to(f"../../{node}")

    def unplug(self, number):
        for node in (f"video{number}", f"video{number + 1}"):
            shutil.rmtree(self.root / "sys/class/video4linux" / node)
            (self.root / "dev" / node).unlink()
        for link in [link for link in (self.root / "dev/v4l/by-path").iterdir() if not link.exists()]:
            link.unlink()

    def behave(self, number, way, shade=0):
        (draft := self.root / "draft").write_text(f"{way} {shade}")
        draft.replace(self.root / f"dev/video{number}")

    @property
    def identities(self):
        return [device.identity for device in self.devices.plugged_in()]


class Capture:
    """Its frames carry their number as blue and green."""

    def __init__(self, device):
        self.node, self.count = Path(device.address), 0
        self.is_released = False
        self.unstuck = threading.Event()

    def grab(self):
        time.sleep(0.001)
        try:
            way, self._shade = self.node.read_text().split()
        except FileNotFoundError:
            return False
        if way == "crash":
            os._exit(11)
        if way == "hang":
            self.unstuck.wait()
        self.count += way != "frozen"
        return way != "busy"

    def retrieve(self):
        return True, np.full((4, 4, 3), (*divmod(self.count, 256), int(self._shade)), np.uint8)

    def release(self):
        self.is_released = True


def write_video(path, frames, rate=10):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), rate, frames[0].shape[1::-1])
    for frame in frames:
        writer.write(np.ascontiguousarray(frame[..., ::-1]))
    writer.release()
    return f"video:{path}"
