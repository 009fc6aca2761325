"""Reads and writes the registers of the servos on one port. Not for two threads at once."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from enum import Enum, auto
from typing import Self

import serial

from robot.arm.feetech import packets
from robot.arm.feetech.errors import BusError, RefusedError, SilentError
from robot.arm.feetech.packets import BROADCAST, SERVO_IDS, Packet
from robot.arm.feetech.table import ID, LOCK, POSITION, TEMPERATURE, Alarm, Register
from robot.arm.feetech.wire import Wire

_RETRIES = 2
_RECENT = 600  # replies: two seconds of six servos at 50 Hz
_MOST_OVERDUE = 8  # sizes of reply
_FORGIVEN_AFTER = 100  # requests answered in a row
_PROBES = 6


@dataclass(frozen=True)
class Answer:
    values: dict[Register, int]
    alarms: Alarm

    def __getitem__(self, register: Register) -> int:
        return self.values[register]


class Presence(Enum):
    """Who answers to an id."""

    NOBODY = auto()
    ONE = auto()
    GARBLED = auto()  # several servos at once, or noise


class _Overdue:
    """The sizes of replies that did not come, and still may.

    A reply names its servo but not its request, so only its size tells it from a late one. A read
    therefore asks for a few bytes more than it needs whenever its own size is overdue.
    """

    def __init__(self) -> None:
        self._sizes: deque[int] = deque(maxlen=_MOST_OVERDUE)
        self._answered = 0

    def free_size(self, least: int) -> int:
        while least in self._sizes:
            least += 1
        return least

    def note(self, size: int, *, is_answered: bool) -> None:
        self._answered = self._answered + 1 if is_answered else 0
        if self._answered == _FORGIVEN_AFTER:
            self._sizes.clear()
        elif not is_answered:
            if size in self._sizes:
                self._sizes.remove(size)
            self._sizes.append(size)


@dataclass(frozen=True)
class _Span:
    address: int
    size: int

    def answer(self, reply: Packet, registers: Iterable[Register]) -> Answer:
        values = {}
        for register in registers:
            start = register.address - self.address
            values[register] = register.decode(reply.data[start : start + register.size])
        return Answer(values, Alarm(reply.code))


class ServoBus:
    """Any call raises `LinkError` once the port has gone. A servo's alarm never raises."""

    def __init__(self, port: serial.SerialBase) -> None:
        self._wire = Wire(port)
        self._overdue = _Overdue()
        self._failures: deque[bool] = deque(maxlen=_RECENT)
        self._silent: set[int] = set()  # in the last sync read that asked them

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._wire.close()

    @property
    def error_rate(self) -> float:
        """The share of recent replies to reads that were corrupt or missing."""
        return sum(self._failures) / len(self._failures) if self._failures else 0.0

    def set_rate(self, rate: int) -> None:
        """Changes the port's baud rate, not the servos'. Raises `PortError` if its driver rejects that."""
        self._wire.set_rate(rate)

    def set_timeout(self, seconds: float) -> None:
        """For each reply."""
        self._wire.set_timeout(seconds)

    def ping(self, servo_id: int, *, retries: int = _RETRIES) -> Alarm | None:
        """The servo's alarms, or None if there is no such servo. `Alarm(0)` is false: test for None."""
        # A read, because an adapter's echo of PING is byte for byte a reply with the voltage alarm.
        span = self._span((ID,))
        request = packets.read(_one(servo_id), span.address, span.size)
        for _ in range(1 + retries):
            if replies := self._exchange(request, (servo_id,), span.size):
                return Alarm(replies[servo_id].code)
        return None

    def read(self, servo_id: int, register: Register) -> int:
        span = self._span((register,))
        request = packets.read(_one(servo_id), span.address, span.size)
        for _ in range(1 + _RETRIES):
            if replies := self._counted(request, (servo_id,), span.size):
                return span.answer(replies[servo_id], (register,))[register]
        raise SilentError(servo_id)

    def sync_read(
        self, servo_ids: Iterable[int], registers: Sequence[Register], *, retries: int = _RETRIES
    ) -> dict[int, Answer]:
        """The registers of those servos that answer, read as one span.

        It waits out at most `1 + retries` time-outs, and one more for each servo that is still missing.
        A servo that was missing last time costs only that one.
        """
        asked, span = list(dict.fromkeys(map(_one, servo_ids))), self._span(registers)
        replies: dict[int, Packet] = {}
        # A dead servo hides others from a sync read, so it is asked alone until it answers again.
        missing = [servo_id for servo_id in asked if servo_id not in self._silent]
        for _ in range(1 + retries):
            if not missing:
                break
            replies |= self._counted(packets.sync_read(missing, span.address, span.size), missing, span.size)
            missing = [servo_id for servo_id in missing if servo_id not in replies]
            missing = missing[1:] + missing[:1]  # each waits for the one before it, so suspect the first
        for servo_id in [servo_id for servo_id in asked if servo_id not in replies]:
            replies |= self._counted(packets.read(servo_id, span.address, span.size), (servo_id,), span.size)
        self._silent = self._silent.union(asked).difference(replies)
        return {each: span.answer(replies[each], registers) for each in asked if each in replies}

    def write(self, servo_id: int, register: Register, value: int) -> None:
        """Returns once the servo has the value. For ID and BAUD, which change who answers, use `tell`."""
        if servo_id == BROADCAST:
            self._wire.send(packets.write(BROADCAST, register.address, register.encode(value)))
            return
        for _ in range(1 + _RETRIES):
            # At response level 0 no write is acknowledged, so silence alone proves nothing.
            if self.tell(servo_id, register, value) or self.read(servo_id, register) == value:
                return
        raise RefusedError(servo_id, register.address)

    def tell(self, servo_id: int, register: Register, value: int) -> bool:
        """Writes once. True if an acknowledgement came that cannot be an earlier write's."""
        request = packets.write(_one(servo_id), register.address, register.encode(value))
        is_unambiguous = self._overdue.free_size(0) == 0
        return bool(self._exchange(request, (servo_id,), 0)) and is_unambiguous

    def sync_write(self, register: Register, values: Mapping[int, int]) -> None:
        """One broadcast, which nobody acknowledges. Nothing is sent if any value is out of range."""
        if data := {_one(servo_id): register.encode(value) for servo_id, value in values.items()}:
            self._wire.send(packets.sync_write(register.address, register.size, data))

    @contextmanager
    def unlocked(self, servo_id: int) -> Iterator[None]:
        """What is written to the servo's EEPROM in here outlasts a loss of power."""
        try:
            self.write(servo_id, LOCK, 0)
            yield
        except BaseException:
            with suppress(BusError):
                self.write(servo_id, LOCK, 1)
            raise
        self.write(servo_id, LOCK, 1)

    def roll_call(self) -> set[int] | None:
        """The ids that answer a ping to all; None if their replies collide, or the line is noisy."""
        for _ in range(1 + _RETRIES):
            replies, is_noisy = self._wire.overhear(packets.ping(BROADCAST))
            self._overdue.note(0, is_answered=False)
            if not is_noisy:
                return {reply.servo_id for reply in replies}
        return None

    def probe(self, servo_id: int) -> Presence:
        """Listens for servos that share the id. It is slow: each try takes a whole time-out."""
        clean = garbled = 0
        for attempt in range(_PROBES):
            # Equal replies can overlap unharmed, so ask for what differs from servo to servo.
            span = self._span((POSITION, TEMPERATURE))
            replies, is_noisy = self._wire.overhear(packets.read(_one(servo_id), span.address, span.size))
            count = sum(reply.servo_id == servo_id and len(reply.data) == span.size for reply in replies)
            self._overdue.note(span.size, is_answered=count > 0)
            garbled += is_noisy or count > 1
            clean += count == 1 and not is_noisy
            if clean == 2:
                return Presence.ONE
            if attempt and not clean and not garbled:
                break
        return Presence.GARBLED if garbled > clean else Presence.ONE if clean else Presence.NOBODY

    def _span(self, registers: Sequence[Register]) -> _Span:
        end = max(register.address + register.size for register in registers)
        size = self._overdue.free_size(end - min(register.address for register in registers))
        return _Span(max(0, end - size), size)  # widened downwards, where the table is known to go on

    def _exchange(self, request: Packet, servo_ids: Sequence[int], size: int) -> dict[int, Packet]:
        replies = self._wire.exchange(request, servo_ids, size)
        self._overdue.note(size, is_answered=len(replies) == len(servo_ids))
        return replies

    def _counted(self, request: Packet, servo_ids: Sequence[int], size: int) -> dict[int, Packet]:
        replies = self._exchange(request, servo_ids, size)
        self._failures.extend(servo_id not in replies for servo_id in servo_ids)
        return replies


def _one(servo_id: int) -> int:
    if servo_id not in SERVO_IDS:
        raise ValueError(f"a servo's id is 0 to {SERVO_IDS[-1]}, not {servo_id}")
    return servo_id
