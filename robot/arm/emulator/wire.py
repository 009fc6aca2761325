"""The servos' end of the bus: requests in, replies out, and what a bad cable does to them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from enum import IntEnum
from functools import reduce
from itertools import zip_longest
from operator import and_
from random import Random

from robot.arm.emulator.faults import Faults
from robot.arm.emulator.servo import Servo

LATENESS = 0.08  # s; LeRobot waits 0.05

_HEADER = b"\xff\xff"
_BROADCAST = 254
_LONGEST_PACKET = 250
_FRAMING = 6  # bytes of a packet that are not parameters
_PATIENCE = 0.03  # s of silence after which half a request is forgotten


class Instruction(IntEnum):
    PING = 0x01
    READ = 0x02
    WRITE = 0x03
    DEFER = 0x04
    ACTION = 0x05
    SYNC_READ = 0x82
    SYNC_WRITE = 0x83


class Wire:
    def __init__(self, faults: Faults, random: Random) -> None:
        self._faults, self._random = faults, random
        self._heard = bytearray()
        self._replies, self._late = bytearray(), bytearray()
        self._silence = 0.0  # s since the last byte from the client

    def send(self, data: bytes, servos: Mapping[int, Servo]) -> None:
        """Bytes from the client. `servos`, by joint, are those that are powered, attached and in tune."""
        self._silence = 0.0
        self._heard += data
        living = [servo for number, servo in servos.items() if number not in self._faults.dead]
        dead_ids = {servo.id for servo in servos.values() if servo not in living}
        for target, instruction, parameters in self._requests():
            self._release_late()  # at the worst moment: just ahead of the next reply
            is_spoiled = self._faults.dead_spoils_sync_read and not dead_ids.isdisjoint(parameters[2:])
            if not (instruction == Instruction.SYNC_READ and is_spoiled):
                for reply in _serve(living, target, instruction, parameters):
                    self._transmit(reply)

    def take(self) -> bytes:
        """The bytes that have reached the client since the last call."""
        replies = bytes(self._replies)
        self._replies.clear()
        return replies

    def pass_time(self, seconds: float) -> None:
        self._silence += seconds
        if self._silence >= _PATIENCE:
            self._heard.clear()
        if self._silence >= LATENESS:
            self._release_late()

    def clear(self) -> None:
        for buffer in (self._heard, self._replies, self._late):
            buffer.clear()

    def _release_late(self) -> None:
        self._replies += self._late
        self._late.clear()

    def _requests(self) -> Iterator[tuple[int, int, bytes]]:
        heard = self._heard
        while len(heard) >= _FRAMING:
            size = heard[3] + 4
            if heard[:2] != _HEADER or heard[2] > _BROADCAST or not _FRAMING <= size <= _LONGEST_PACKET:
                del heard[0]
            elif len(heard) < size:
                return
            elif sum(heard[2:size]) & 0xFF != 0xFF:
                del heard[0]
            else:
                request = heard[2], heard[4], bytes(heard[5 : size - 1])
                del heard[:size]
                yield request

    def _transmit(self, reply: bytes) -> None:
        faults, chance = self._faults, self._random.random
        if chance() < faults.missing_rate:
            return
        if chance() < faults.corrupt_rate:
            reply = self._corrupted(reply)
        if chance() < faults.late_rate or self._late:  # servos answer in turn, so one holds up the rest
            self._late += reply
        else:
            self._replies += reply

    def _corrupted(self, reply: bytes) -> bytes:
        random = self._random
        place = random.randrange(len(reply))
        flipped = bytes([reply[place] ^ 1 << random.randrange(8)])
        added = bytes([random.randrange(256), reply[place]])
        return reply[:place] + random.choice((flipped, b"", added)) + reply[place + 1 :]


def _serve(servos: list[Servo], target: int, instruction: int, parameters: bytes) -> Iterator[bytes]:
    """Carry out one request, and give its replies in order."""
    if target == _BROADCAST and instruction == Instruction.SYNC_READ:
        for each in parameters[2:]:
            yield from _serve(servos, each, Instruction.READ, parameters[:2])
    elif target == _BROADCAST and instruction == Instruction.SYNC_WRITE and len(parameters) > 2:
        stride = parameters[1] + 1
        for start in range(2, len(parameters) - stride + 1, stride):
            for servo in servos:
                if servo.id == parameters[start]:
                    servo.write(parameters[0], parameters[start + 1 : start + stride])
    else:
        addressed = [servo for servo in servos if target in (servo.id, _BROADCAST)]
        replies = [reply for servo in addressed if (reply := _obey(servo, instruction, parameters))]
        if replies and (target != _BROADCAST or instruction == Instruction.PING):
            yield _collided(replies)


def _obey(servo: Servo, instruction: int, parameters: bytes) -> bytes | None:
    addressed_as = servo.id  # a change of id is acknowledged under the old one
    match instruction, len(parameters):
        case Instruction.PING, 0:
            return _packet(addressed_as, servo.alarms)
        case Instruction.READ, 2 if parameters[1] <= _LONGEST_PACKET - _FRAMING:
            return _packet(addressed_as, servo.alarms, servo.read(parameters[0], parameters[1]))
        case Instruction.WRITE, count if count > 1:
            servo.write(parameters[0], parameters[1:])
        case Instruction.DEFER, count if count > 1:
            servo.defer(parameters[0], parameters[1:])
        case Instruction.ACTION, 0:
            servo.act()
        case _:
            return None
    return _packet(addressed_as, servo.alarms) if servo.answers_writes else None


def _packet(servo_id: int, error: int, data: bytes = b"") -> bytes:
    body = bytes([servo_id, len(data) + 2, error]) + data
    return _HEADER + body + bytes([~sum(body) & 0xFF])


def _collided(replies: list[bytes]) -> bytes:
    """Servos that speak at once are never quite in step, and a low bit beats a high one."""
    if len(replies) == 1:
        return replies[0]
    staggered = [b"\xff" * lag + reply for lag, reply in enumerate(replies)]
    return bytes(reduce(and_, column) for column in zip_longest(*staggered, fillvalue=0xFF))
