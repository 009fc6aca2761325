"""Tells arms apart by which one the user moves. It only reads: driving a joint as a sign can jam it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Self

from robot.arm.feetech.bus import ServoBus
from robot.arm.feetech.errors import BusError
from robot.arm.feetech.ports import open_bus
from robot.arm.feetech.scanning import answering
from robot.arm.feetech.table import POSITION, TICKS_PER_TURN
from robot.arm.hardware.findings import JOINTS, Trouble, finding
from robot.phrase import Phrase

_MOVED = 115  # ticks: 10°, well beyond backlash, sag or a knock on the desk


class ArmSpotter:
    """Holds the ports until it is closed. Call `moved` a few times a second; every call blocks briefly."""

    def __init__(self, ports: Iterable[str], *, timeout: float = 0.05) -> None:
        self.failures: dict[str, Phrase] = {}  # why a port is not watched
        self._buses: dict[str, ServoBus] = {}
        self._starts: dict[str, dict[int, int]] = {}  # ticks, by port and servo
        for port in dict.fromkeys(ports):
            try:
                bus = self._buses[port] = open_bus(port, timeout=timeout)
                self._starts[port] = _positions(bus, sorted(answering(bus, JOINTS)))
            except BusError as error:
                self._drop(port, error.reason)
                continue
            if not self._starts[port]:
                silence = finding(Trouble.SILENT_BUS, port=port)
                self._drop(port, Phrase("bus.advice", what=silence.what, fix=silence.fix))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def watched(self) -> tuple[str, ...]:
        return tuple(self._buses)

    def moved(self) -> str | None:
        """The port of the one arm that has been moved. If several have, it starts afresh from there."""
        moved = {}
        for port in self.watched:
            start = self._starts[port]
            try:
                now = _positions(self._buses[port], start)
            except BusError as error:
                self._drop(port, error.reason)
                continue
            if any(_apart(ticks, start[servo_id]) >= _MOVED for servo_id, ticks in now.items()):
                moved[port] = start | now
        if len(moved) == 1:
            return next(iter(moved))
        self._starts |= moved
        return None

    def close(self) -> None:
        while self._buses:
            self._buses.popitem()[1].close()

    def _drop(self, port: str, reason: Phrase) -> None:
        self.failures[port] = reason
        if bus := self._buses.pop(port, None):
            bus.close()


def _positions(bus: ServoBus, servo_ids: Iterable[int]) -> dict[int, int]:
    return {servo_id: answer[POSITION] for servo_id, answer in bus.sync_read(servo_ids, (POSITION,)).items()}


def _apart(one: int, other: int) -> int:
    """The short way round, since a joint at the encoder's wrap flickers between 0 and 4095."""
    return min((one - other) % TICKS_PER_TURN, (other - one) % TICKS_PER_TURN)
