"""One request and its replies at a time, on a half-duplex line."""

from __future__ import annotations

from collections import deque
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from typing import cast

import serial

from robot.arm.feetech.errors import PORT_FAILURES, SETTING_FAILURES, LinkError, PortError, PortTrouble
from robot.arm.feetech.packets import BROADCAST, FRAMING, Packet, Parser, has_slipped

_MOST_READS = 12  # for one request, so that a line that never falls silent cannot hold us
_MOST_OVERHEARD = 4096  # bytes
_ECHOES = 8  # requests by which an adapter's echo may lag


class Wire:
    """Waits only through the port's time-out, and takes a short read to mean that it has run out."""

    def __init__(self, port: serial.SerialBase) -> None:
        self._port = cast(serial.Serial, port)  # every port has these methods; only the base class lacks them
        self._sent: deque[Packet] = deque(maxlen=_ECHOES)
        self.name = str(port.port)

    def send(self, request: Packet) -> None:
        encoded = request.encode()
        self._sent.append(request)
        with self._linked():
            self._port.reset_input_buffer()
            self._port.write(encoded)

    def exchange(self, request: Packet, servo_ids: Collection[int], size: int) -> dict[int, Packet]:
        """The intact replies with `size` bytes of data that these servos give."""
        self.send(request)
        parser, heard, replies = Parser(), b"", {}
        due = len(servo_ids) * (FRAMING + size)  # bytes
        with self._linked():
            for _ in range(_MOST_READS):
                # Once enough bytes have come, what is missing was damaged, unless noise came before it.
                wanted = due if due > 0 else parser.lacking(size) or self._port.in_waiting
                if not wanted:
                    break
                data = self._port.read(wanted)
                heard += data
                due -= len(data)
                for packet in parser.feed(data):
                    if packet.servo_id in servo_ids and len(packet.data) == size and packet not in self._sent:
                        replies[packet.servo_id] = packet
                    else:
                        due += FRAMING + len(packet.data)
                if len(replies) == len(servo_ids) or len(data) < wanted:
                    break
            if behind := self._port.in_waiting:
                heard += self._port.read(behind)
        return {servo_id: reply for servo_id, reply in replies.items() if not has_slipped(reply, heard)}

    def overhear(self, request: Packet) -> tuple[list[Packet], bool]:
        """Every reply within one whole time-out, and whether there was noise too."""
        self.send(request)
        with self._linked():
            data = self._port.read(_MOST_OVERHEARD)
        packets = Parser().feed(data)
        is_noisy = len(data) > sum(FRAMING + len(packet.data) for packet in packets)
        return [each for each in packets if each.servo_id != BROADCAST and each not in self._sent], is_noisy

    def set_rate(self, rate: int) -> None:
        before = self._port.baudrate
        try:
            self._port.baudrate = rate
        except SETTING_FAILURES as error:
            # pyserial keeps a rate that was rejected. If the old one fails too, the port itself has gone.
            with self._linked(), suppress(ValueError):
                self._port.baudrate = before
            raise PortError(PortTrouble.RATE_REJECTED, port=self.name, rate=f"{rate:,}") from error

    def set_timeout(self, seconds: float) -> None:
        with self._linked():
            self._port.timeout = seconds

    def close(self) -> None:
        with suppress(*PORT_FAILURES):
            self._port.close()

    @contextmanager
    def _linked(self) -> Iterator[None]:
        try:
            yield
        except PORT_FAILURES as error:
            raise LinkError(self.name) from error
