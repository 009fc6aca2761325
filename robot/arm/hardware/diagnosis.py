"""Finds out why an arm does not work. It never writes a register, so it moves and releases nothing."""

from __future__ import annotations

from collections.abc import Iterator, Set
from dataclasses import dataclass

from robot.arm.feetech import table
from robot.arm.feetech.bus import Answer, Presence, ServoBus
from robot.arm.feetech.errors import LinkError, PortError
from robot.arm.feetech.ports import list_ports, open_bus
from robot.arm.feetech.scanning import answering, each_rate
from robot.arm.hardware.findings import JOINTS, Finding, ServoReport, Severity, Trouble, finding, judge_servos

_STORED = (
    table.FIRMWARE_MAJOR,
    table.FIRMWARE_MINOR,
    table.MODEL,
    table.MAX_TEMPERATURE,
    table.MAX_VOLTAGE,
    table.MIN_VOLTAGE,
    table.PHASE,
    table.MODE,
)
_LIVE = (table.TORQUE_ENABLE, table.VOLTAGE, table.TEMPERATURE, table.STATUS)
_ROUNDS = 25  # of reading every servo, to measure the link
_NOISY, _UNUSABLE = 0.01, 0.2  # shares of bad replies
_NEW_ID = 1


@dataclass(frozen=True)
class Diagnosis:
    port: str | None
    findings: tuple[Finding, ...]  # problems before warnings
    servos: tuple[ServoReport, ...] = ()  # the joints that answer
    error_rate: float = 0.0

    @property
    def is_sound(self) -> bool:
        return all(each.severity is Severity.WARNING for each in self.findings)


def diagnose(port: str | None = None, *, timeout: float = 0.05) -> Diagnosis:
    """Examines the arm on `port`, or on the only likely adapter. Blocks for seconds if servos are missing."""
    if not port:
        adapters = [each for each in list_ports() if each.is_usb]
        likely = [each.device for each in adapters if each.is_likely]
        if not adapters:
            return Diagnosis(None, (finding(Trouble.NO_ADAPTER),))
        # Merely opening a port restarts some devices, so the others are not tried.
        if len(likely) != 1:
            choices = tuple(each.device for each in adapters)
            return Diagnosis(None, (finding(Trouble.WHICH_PORT, ports=choices),))
        (port,) = likely
    try:
        with open_bus(port, timeout=timeout) as bus:
            return _examine(bus, port)
    except PortError as error:
        return Diagnosis(port, (Finding(error.trouble, Severity.PROBLEM, error.what, error.fix),))
    except LinkError:
        return Diagnosis(port, (finding(Trouble.LINK_LOST, port=port),))


def _examine(bus: ServoBus, port: str) -> Diagnosis:
    present, garbled = answering(bus, JOINTS), set()
    if len(present) < len(JOINTS):
        presences = {servo_id: bus.probe(servo_id) for servo_id in JOINTS}
        present = {servo_id for servo_id, who in presences.items() if who is Presence.ONE}
        garbled = {servo_id for servo_id, who in presences.items() if who is Presence.GARBLED}
    if len(garbled) > len(JOINTS) / 2:  # six servos cannot share so many ids
        return Diagnosis(port, (finding(Trouble.GARBLED_BUS, port=port),))

    servos = _read_servos(bus, sorted(present))
    findings = [finding(Trouble.SHARED_ID, [servo_id], servo=servo_id) for servo_id in sorted(garbled)]
    findings += _absences(bus, port, {servo.id for servo in servos}, garbled)
    findings += judge_servos(servos)
    if bus.error_rate >= _NOISY:
        severity = Severity.PROBLEM if bus.error_rate >= _UNUSABLE else Severity.WARNING
        findings.append(finding(Trouble.NOISY_LINK, severity=severity, percent=100 * bus.error_rate))
    findings.sort(key=lambda each: each.severity is Severity.WARNING)
    return Diagnosis(port, tuple(findings), servos, bus.error_rate)


def _read_servos(bus: ServoBus, servo_ids: list[int]) -> tuple[ServoReport, ...]:
    stored: dict[int, Answer] = {}
    live: dict[int, Answer] = {}
    for _ in range(_ROUNDS):
        stored |= bus.sync_read([each for each in servo_ids if each not in stored], _STORED, retries=0)
        live |= bus.sync_read(servo_ids, _LIVE, retries=0)
    return tuple(_report(each, stored[each], live[each]) for each in sorted(stored.keys() & live.keys()))


def _report(servo_id: int, stored: Answer, live: Answer) -> ServoReport:
    return ServoReport(
        id=servo_id,
        joint=JOINTS[servo_id],
        model=stored[table.MODEL],
        firmware=(stored[table.FIRMWARE_MAJOR], stored[table.FIRMWARE_MINOR]),
        volts=live[table.VOLTAGE] / 10,
        least_volts=stored[table.MIN_VOLTAGE] / 10,
        most_volts=stored[table.MAX_VOLTAGE] / 10,
        celsius=live[table.TEMPERATURE],
        most_celsius=stored[table.MAX_TEMPERATURE],
        has_torque=bool(live[table.TORQUE_ENABLE]),
        mode=stored[table.MODE],
        is_multi_turn=bool(stored[table.PHASE] & table.MULTI_TURN),
        alarms=(live.alarms | live[table.STATUS]).names,
    )


def _absences(bus: ServoBus, port: str, present: Set[int], shared: Set[int]) -> Iterator[Finding]:
    """Looks for the missing joints under other ids and at other rates, before calling them silent."""
    missing = JOINTS.keys() - present - shared
    if not missing or (shared and not present):
        return
    elsewhere: set[int] = set()
    for rate in each_rate(bus):
        # Where the rate means nothing, as on a socket, the same servos answer at every one.
        found = answering(bus, missing | (bus.roll_call() or set())) - present - shared - elsewhere
        if rate != table.USUAL_BAUD_RATE and found:
            yield finding(Trouble.OTHER_RATE, found, rate=f"{rate:,}")
        elif found := found - JOINTS.keys():
            yield finding(Trouble.STRAY_ID, found)
        elsewhere |= found
    if not present and not elsewhere:
        yield finding(Trouble.SILENT_BUS, port=port)
    elif present == {_NEW_ID} and not elsewhere and not shared:
        yield finding(Trouble.UNNUMBERED, missing)
    elif silent := missing - elsewhere:
        yield finding(Trouble.SILENT_JOINTS, silent)
