"""Gives a servo its joint's id and the usual baud rate, with only that servo attached."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass

from robot.arm.feetech import table
from robot.arm.feetech.bus import Presence, ServoBus
from robot.arm.feetech.errors import BusError, RefusedError, SilentError
from robot.arm.feetech.packets import SERVO_IDS
from robot.arm.feetech.ports import open_bus
from robot.arm.feetech.scanning import answering, each_rate
from robot.arm.hardware.findings import JOINTS
from robot.phrase import Phrase

_TRIES = 3


class NumberingError(BusError):
    """No servo, several or a wrong one is attached, or it did not take its id."""


@dataclass(frozen=True)
class Address:
    servo_id: int
    rate: int  # baud


def assign_id(port: str, servo_id: int, *, timeout: float = 0.03) -> Address:
    """Returns where the servo was found. Blocks for seconds, raises a `BusError`, and moves nothing."""
    if servo_id not in JOINTS:
        raise ValueError(f"a joint's id is 1 to {len(JOINTS)}, not {servo_id}")
    with open_bus(port, timeout=timeout) as bus:
        old = _only_servo(bus)
        bus.set_rate(old.rate)
        if (model := bus.read(old.servo_id, table.MODEL)) != table.STS3215:
            raise NumberingError(Phrase("bus.numbering.wrong_model", model=model))
        try:
            _renumber(bus, old, servo_id)
        except (SilentError, RefusedError) as error:
            _lock_wherever_it_is(bus, old, servo_id)
            raise NumberingError(Phrase("bus.numbering.unverified")) from error
    return old


def _only_servo(bus: ServoBus) -> Address:
    several = NumberingError(Phrase("bus.numbering.several"))
    # By id and stored rate: where the port's rate means nothing, as on a socket, a servo answers at them all.
    found: dict[tuple[int, int], Address] = {}
    for rate in each_rate(bus):
        called = bus.roll_call()
        if called is None:
            raise several
        for servo_id in called | answering(bus, JOINTS) | _unheard(bus, rate, called):
            presence = bus.probe(servo_id)
            if presence is Presence.ONE:
                found.setdefault((servo_id, bus.read(servo_id, table.BAUD)), Address(servo_id, rate))
            if presence is Presence.GARBLED or len(found) > 1:
                raise several
    if not found:
        raise NumberingError(Phrase("bus.numbering.none"))
    return next(iter(found.values()))


def _unheard(bus: ServoBus, rate: int, called: set[int]) -> set[int]:
    """If the roll call brought nothing, asks every id: too slow for any rate but the usual one."""
    return answering(bus, SERVO_IDS) if rate == table.USUAL_BAUD_RATE and not called else set()


def _renumber(bus: ServoBus, old: Address, servo_id: int) -> None:
    """Writes both even if they read right already, since they may never have been saved."""
    _set_lock(bus, old.servo_id, 0)
    for _ in range(_TRIES):
        bus.tell(old.servo_id, table.ID, servo_id)
        if bus.ping(servo_id) is not None:
            break
    for _ in range(_TRIES):
        bus.set_rate(old.rate)
        bus.tell(servo_id, table.BAUD, 0)
        bus.set_rate(table.USUAL_BAUD_RATE)
        if bus.ping(servo_id) is not None:
            break
    for register, value in ((table.ID, servo_id), (table.BAUD, 0)):
        if bus.read(servo_id, register) != value:
            raise RefusedError(servo_id, register.address)
    _set_lock(bus, servo_id, 1)


def _set_lock(bus: ServoBus, servo_id: int, lock: int) -> None:
    """Read back, because nothing else shows that a write is saved until the power has been off."""
    bus.write(servo_id, table.LOCK, lock)
    if bus.read(servo_id, table.LOCK) != lock:
        raise RefusedError(servo_id, table.LOCK.address)


def _lock_wherever_it_is(bus: ServoBus, old: Address, servo_id: int) -> None:
    with suppress(BusError):
        for rate in (old.rate, table.USUAL_BAUD_RATE):
            bus.set_rate(rate)
            for each in (old.servo_id, servo_id):
                bus.tell(each, table.LOCK, 1)
