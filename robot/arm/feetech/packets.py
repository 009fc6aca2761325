"""Feetech's packets: `FF FF id length code data checksum`, with no escaping."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

BROADCAST = 254
SERVO_IDS = range(BROADCAST)
FRAMING = 6  # bytes of a packet besides its data
LONGEST = 250  # bytes of a whole packet

_HEADER = b"\xff\xff"


class Instruction(IntEnum):
    PING = 0x01
    READ = 0x02
    WRITE = 0x03
    SYNC_READ = 0x82
    SYNC_WRITE = 0x83


class Packet(NamedTuple):
    servo_id: int
    code: int  # a request's instruction, or a reply's error bits
    data: bytes = b""

    def encode(self) -> bytes:
        if not 0 <= self.servo_id <= BROADCAST:
            raise ValueError(f"an id is 0 to {BROADCAST}, not {self.servo_id}")
        if len(self.data) > LONGEST - FRAMING:
            raise ValueError(f"a packet carries {LONGEST - FRAMING} bytes at most, not {len(self.data)}")
        body = bytes((self.servo_id, len(self.data) + 2, self.code)) + self.data
        return _HEADER + body + bytes((~sum(body) & 0xFF,))


def ping(servo_id: int) -> Packet:
    return Packet(servo_id, Instruction.PING)


def read(servo_id: int, address: int, size: int) -> Packet:
    return Packet(servo_id, Instruction.READ, bytes((address, size)))


def write(servo_id: int, address: int, data: bytes) -> Packet:
    return Packet(servo_id, Instruction.WRITE, bytes((address,)) + data)


def sync_read(servo_ids: Sequence[int], address: int, size: int) -> Packet:
    return Packet(BROADCAST, Instruction.SYNC_READ, bytes((address, size, *servo_ids)))


def sync_write(address: int, size: int, data: Mapping[int, bytes]) -> Packet:
    shares = b"".join(bytes((servo_id,)) + share for servo_id, share in data.items())
    return Packet(BROADCAST, Instruction.SYNC_WRITE, bytes((address, size)) + shares)


def has_slipped(packet: Packet, stream: bytes) -> bool:
    """Whether what follows the packet in the stream shows that its checksum may be right only by chance.

    One in 256 packets that gain or lose a byte still adds up, with its data shifted. A gain then leaves a
    copy of the gained byte behind it, and a loss takes the first FF of the next header.
    """
    encoded = packet.encode()
    end = stream.rfind(encoded) + len(encoded)
    after = stream[end : end + 2]
    # A zero is also what a line gives as it changes direction, so it proves nothing.
    return not _HEADER.startswith(after) and after[0] != 0 and after[0] in encoded[4:]


class Parser:
    """Finds the packets in a stream that arrives in pieces and may hold noise.

    Noise can look like a header, and so can data. So every header is tried on its own, and none consumes
    the bytes that it claims: a false one neither delays nor swallows a true packet behind it.
    """

    def __init__(self) -> None:
        self._buffer = bytearray()  # from the first header whose packet is unfinished

    def feed(self, data: bytes) -> list[Packet]:
        """The intact packets that these bytes finish."""
        buffer, packets = self._buffer, []
        judged = len(buffer)
        buffer += data
        keep = len(buffer) - buffer.endswith(_HEADER[:1])
        start = -1
        while (start := buffer.find(_HEADER, start + 1)) >= 0:
            if start + 4 > len(buffer):
                keep = min(keep, start)
                break
            servo_id, end = buffer[start + 2], start + 4 + buffer[start + 3]
            if servo_id > BROADCAST or not FRAMING <= end - start <= LONGEST:
                continue
            if end > len(buffer):
                keep = min(keep, start)
            elif end > judged and sum(buffer[start + 2 : end]) & 0xFF == 0xFF:
                packets.append(Packet(servo_id, buffer[start + 4], bytes(buffer[start + 5 : end - 1])))
        del buffer[:keep]
        return packets

    def lacking(self, size: int) -> int:
        """How many more bytes would finish a packet with `size` bytes of data; 0 if none has begun."""
        whole, length = FRAMING + size, bytes((size + 2,))
        for arrived in range(min(whole - 1, len(self._buffer)), 0, -1):
            begun = self._buffer[-arrived:]
            if _HEADER.startswith(begun[:2]) and length.startswith(begun[3:4]):
                return whole - arrived
        return 0
