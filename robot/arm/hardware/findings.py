"""What a diagnosis can find, and what the servos' own registers say of them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from robot.arm.feetech.errors import PortTrouble
from robot.arm.feetech.table import POSITION_MODE, STS3215
from robot.arm.so101 import So101
from robot.phrase import Phrase

JOINTS = dict(enumerate(So101.joint_names, start=1))  # by servo id


class Severity(StrEnum):
    PROBLEM = "problem"  # the arm should not be used until it is fixed
    WARNING = "warning"


class Trouble(StrEnum):
    """With `PortTrouble`, the kinds of finding. Each names a table in bus.toml."""

    NO_ADAPTER = "no_adapter"
    WHICH_PORT = "which_port"
    LINK_LOST = "link_lost"
    SILENT_BUS = "silent_bus"
    GARBLED_BUS = "garbled_bus"
    OTHER_RATE = "other_rate"
    SILENT_JOINTS = "silent_joints"
    SHARED_ID = "shared_id"
    UNNUMBERED = "unnumbered"
    STRAY_ID = "stray_id"
    WRONG_MODEL = "wrong_model"
    HIGH_VOLTAGE = "high_voltage"
    LOW_VOLTAGE = "low_voltage"
    VOLTAGE_ALARM = "voltage_alarm"
    SENSOR_ALARM = "sensor_alarm"
    OVERHEAT_ALARM = "overheat_alarm"
    OVERCURRENT_ALARM = "overcurrent_alarm"
    OVERLOAD_ALARM = "overload_alarm"
    ODD_FIRMWARE = "odd_firmware"
    WRONG_MODE = "wrong_mode"
    MULTI_TURN = "multi_turn"
    NOISY_LINK = "noisy_link"


@dataclass(frozen=True)
class Finding:
    kind: Trouble | PortTrouble
    severity: Severity
    what: Phrase
    fix: Phrase
    servo_ids: tuple[int, ...] = ()


@dataclass(frozen=True)
class ServoReport:
    id: int
    joint: str
    model: int
    firmware: tuple[int, int]  # major, minor: 3.10 is newer than 3.9
    volts: float
    least_volts: float
    most_volts: float
    celsius: int
    most_celsius: int
    has_torque: bool
    mode: int
    is_multi_turn: bool
    alarms: tuple[str, ...]  # the lower-case names of its error bits

    @property
    def version(self) -> str:
        return "{}.{}".format(*self.firmware)


def joint_phrase(servo_id: int) -> Phrase:
    """The joint's name, with its servo's id."""
    return Phrase(f"bus.joint.{JOINTS.get(servo_id, 'other')}", servo=servo_id)


def finding(
    kind: Trouble, servo_ids: Iterable[int] = (), severity: Severity = Severity.PROBLEM, **values: object
) -> Finding:
    ids = tuple(sorted(servo_ids))
    what = Phrase(f"bus.{kind}.what", joints=tuple(map(joint_phrase, ids)), **values)
    return Finding(kind, severity, what, Phrase(f"bus.{kind}.fix"), ids)


def judge_servos(servos: Sequence[ServoReport]) -> Iterator[Finding]:
    for servo in servos:
        if servo.model != STS3215:
            yield finding(Trouble.WRONG_MODEL, [servo.id], model=servo.model)
    # Another model's registers may mean something else.
    servos = [servo for servo in servos if servo.model == STS3215]
    yield from _supply(servos)
    yield from _alarms(servos)
    if turning := [servo.id for servo in servos if servo.mode != POSITION_MODE]:
        yield finding(Trouble.WRONG_MODE, turning)
    if counting := [servo.id for servo in servos if servo.is_multi_turn]:
        yield finding(Trouble.MULTI_TURN, counting)
    yield from _firmware(servos)


def _is_supplied(servo: ServoReport) -> bool:
    return servo.least_volts <= servo.volts <= servo.most_volts


def _supply(servos: Sequence[ServoReport]) -> Iterator[Finding]:
    groups: dict[tuple[bool, float, float], list[ServoReport]] = defaultdict(list)
    for servo in servos:
        if not _is_supplied(servo):
            groups[servo.volts > servo.most_volts, servo.least_volts, servo.most_volts].append(servo)
    for (is_high, least, most), group in groups.items():
        kind, worst = (Trouble.HIGH_VOLTAGE, max) if is_high else (Trouble.LOW_VOLTAGE, min)
        volts = worst(servo.volts for servo in group)
        yield finding(kind, [servo.id for servo in group], volts=volts, least=least, most=most)


def _alarms(servos: Sequence[ServoReport]) -> Iterator[Finding]:
    flagged: dict[str, list[int]] = defaultdict(list)
    for servo in servos:
        for alarm in servo.alarms:
            if alarm != "voltage" or _is_supplied(servo):  # else the supply's finding says it better
                flagged[alarm].append(servo.id)
    for alarm, servo_ids in flagged.items():
        yield finding(Trouble(f"{alarm}_alarm"), servo_ids)


def _firmware(servos: Sequence[ServoReport]) -> Iterator[Finding]:
    groups: dict[str, list[int]] = defaultdict(list)
    for servo in sorted(servos, key=lambda servo: servo.firmware):
        groups[servo.version].append(servo.id)
    versions = list(groups)
    for old in versions[:-1]:
        yield finding(Trouble.ODD_FIRMWARE, groups[old], Severity.WARNING, version=old, newest=versions[-1])
