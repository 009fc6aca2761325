"""The emulator's in-process port, watched, and with the quirks that real adapters have."""

from contextlib import contextmanager

import serial

from robot.arm.emulator.protocol_emulator import Serial
from robot.arm.emulator.url import stepped_port
from robot.arm.feetech.bus import ServoBus
from robot.arm.feetech.packets import Instruction


class Adapter(serial.SerialBase):
    """`alter(request, replies)` gives what the computer receives."""

    def __init__(self, inner):
        super().__init__()
        self.inner, self.arrived = inner, b""
        self.alter = lambda request, replies: replies
        self.requests, self.time_outs = [], 0

    @property
    def in_waiting(self):
        return len(self.arrived)

    def reset_input_buffer(self):
        self.arrived = b""

    def write(self, request):
        self.requests.append(request)
        self.inner.write(request)
        self.arrived += self.alter(request, self.inner.read(4096))

    def read(self, size):
        data, self.arrived = self.arrived[:size], self.arrived[size:]
        self.time_outs += len(data) < size
        return data


@contextmanager
def watched_bus(emulator):
    with stepped_port(emulator) as url, serial.serial_for_url(url, 1_000_000) as inner:
        adapter = Adapter(inner)
        yield ServoBus(adapter), adapter


def record_writes(monkeypatch):
    """A list that gains every request to any emulator that is neither a read nor a ping."""
    writes, send = [], Serial.write

    def watch(port, request):
        if request[4] not in (Instruction.PING, Instruction.READ, Instruction.SYNC_READ):
            writes.append(request)
        return send(port, request)

    monkeypatch.setattr(Serial, "write", watch)
    return writes
