"""Looks for servos whose id or baud rate is not known. It only reads."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from robot.arm.feetech.bus import ServoBus
from robot.arm.feetech.errors import PortError
from robot.arm.feetech.table import BAUD_RATES, DISPUTED_BAUD_RATES, USUAL_BAUD_RATE


def each_rate(bus: ServoBus) -> Iterator[int]:
    """Sets the port to each rate that its driver takes, the usual one first and, at the end, again."""
    for rate in BAUD_RATES + DISPUTED_BAUD_RATES:
        try:
            bus.set_rate(rate)
        except PortError:
            continue
        yield rate
    bus.set_rate(USUAL_BAUD_RATE)


def answering(bus: ServoBus, servo_ids: Iterable[int]) -> set[int]:
    """Asks each id once, since most of them are nobody's and each of those takes a time-out."""
    return {servo_id for servo_id in servo_ids if bus.ping(servo_id, retries=0) is not None}
