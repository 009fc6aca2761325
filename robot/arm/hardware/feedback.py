"""Asks the six servos how they are, once a tick, and keeps the link to them alive."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from robot.arm.backend import Reading
from robot.arm.feetech import table
from robot.arm.feetech.bus import Answer, ServoBus
from robot.arm.feetech.errors import BusError, SilentError
from robot.arm.feetech.ports import list_ports, open_bus
from robot.arm.hardware.calibration import SERVO_IDS, ArmCalibration, Connection, read_calibration
from robot.arm.hardware.status import ArmStatus, ServoHealth
from robot.arm.kinematics import Kinematics
from robot.phrase import Phrase
from robot.safety.guard import Cause, Halt
from robot.world.desk import Joints

FULL_TORQUE = 1000  # in the servo's tenths of a per cent
_WATCHED = (
    table.TORQUE_ENABLE,
    table.GOAL_POSITION,
    table.POSITION,
    table.LOAD,
    table.VOLTAGE,
    table.TEMPERATURE,
)
_TIMEOUT = 0.02  # s; owners log 2 to 5 ms for six replies
_SLOW_TIMEOUT = 0.05  # s, as LeRobot waits; for a link that is not that quick, as into a virtual machine
_TOO_HASTY = 0.2  # share of replies that miss the shorter time-out
_MISSES_TO_BE_SILENT = 3  # ticks in a row
_GLITCH = 100  # ticks between readings: faster than a servo turns, and too little to trip the guard
_TICKS_BETWEEN_TRIES = 25  # to open a port that has gone


class Feedback:
    """It only ever reads. When the port goes away it opens it again, as soon as the same arm is on it."""

    def __init__(self, connection: Connection, arm: Kinematics) -> None:
        self.bus: ServoBus | None = None
        self.problem: Phrase | None = None  # why there is no bus
        self.answers: dict[int, Answer] = {}  # the last good one from each servo
        self.reading = Reading(arm.home, (0.0,) * len(SERVO_IDS))
        self._connection, self._names = connection, dict(zip(SERVO_IDS, arm.joint_names, strict=True))
        self._misses = dict.fromkeys(SERVO_IDS, _MISSES_TO_BE_SILENT)
        self._ticks_to_wait = 0
        self._serial_number: str | None = None  # of the adapter

    def poll(self) -> None:
        try:
            if self.bus is None:
                self._open()
            if self.bus is not None:
                self._take(self.bus.sync_read(SERVO_IDS, _WATCHED, retries=1))
        except BusError as error:
            self.drop(error.reason)

    def drop(self, problem: Phrase | None = None) -> None:
        """Close the port. The servos go on holding their last goals."""
        bus, self.bus, self.problem = self.bus, None, problem
        self._misses = dict.fromkeys(SERVO_IDS, _MISSES_TO_BE_SILENT)
        self._ticks_to_wait = _TICKS_BETWEEN_TRIES
        if bus is not None:
            bus.close()

    def is_fresh(self, servo_id: int) -> bool:
        return self._misses[servo_id] == 0

    @property
    def fault(self) -> Halt | None:
        """All that is wrong, with the servos that it is wrong with."""
        if all(map(self._is_silent, SERVO_IDS)):
            return Halt(Cause.LINK_LOST)
        names: dict[Cause, list[str]] = {}
        for servo_id, name in self._names.items():
            for cause in self._troubles(servo_id):
                names.setdefault(cause, []).append(name)
        halts = [Halt(cause, ", ".join(names[cause])) for cause in Cause if cause in names]
        return replace(halts[0], others=tuple(halts[1:])) if halts else None

    @property
    def limp(self) -> list[str]:
        """The joints whose torque was last read as off."""
        return [
            self._names[servo_id] for servo_id, each in self.answers.items() if not each[table.TORQUE_ENABLE]
        ]

    @property
    def goals(self) -> Joints:
        return self._angles(table.GOAL_POSITION)

    def status(self) -> ArmStatus:
        servos = tuple(self._health(index, servo_id) for index, servo_id in enumerate(SERVO_IDS))
        return ArmStatus(self._connection.port, servos, self.bus.error_rate if self.bus else 1.0)

    def _health(self, index: int, servo_id: int) -> ServoHealth:
        name, angle, load = self._names[servo_id], self.reading.joints[index], self.reading.loads[index]
        if (answer := self.answers.get(servo_id)) is None:
            return ServoHealth(name, False, False, angle, load, 0.0, 0, ())
        return ServoHealth(
            name,
            answers=not self._is_silent(servo_id),
            has_torque=bool(answer[table.TORQUE_ENABLE]),
            angle=angle,
            load=load,
            volts=answer[table.VOLTAGE] / 10,
            celsius=answer[table.TEMPERATURE],
            alarms=answer.alarms.names,
        )

    def _troubles(self, servo_id: int) -> set[Cause]:
        if self._is_silent(servo_id):
            return {Cause.SERVO_SILENT}
        alarms = self.answers[servo_id].alarms
        known = {cause for alarm, cause in _ALARMS.items() if alarm & alarms}
        return {Cause.SERVO_FAULT} if alarms and not known else known

    def _is_silent(self, servo_id: int) -> bool:
        return self._misses[servo_id] >= _MISSES_TO_BE_SILENT

    def _open(self) -> None:
        self._ticks_to_wait -= 1
        if self._ticks_to_wait > 0:
            return
        port = self._find_port()
        if self._introduce(port).matches(self._connection.calibration):
            self._connection, self.problem = replace(self._connection, port=port), None
        else:
            self.drop(Phrase("real.other_arm", port=port))

    def _find_port(self) -> str:
        """An adapter that is plugged in again may get another name. No other device is ever tried."""
        port, numbers = self._connection.port, {each.device: each.serial_number for each in list_ports()}
        self._serial_number = self._serial_number or numbers.get(port)
        same = [device for device, number in numbers.items() if number and number == self._serial_number]
        return same[0] if len(same) == 1 else port

    def _introduce(self, port: str) -> ArmCalibration:
        """Open the bus, as impatiently as the link allows. Returns what its servos store."""
        self.bus = open_bus(port, timeout=_TIMEOUT)
        with suppress(SilentError):
            stored = read_calibration(self.bus)
            if self.bus.error_rate < _TOO_HASTY:
                return stored
        self.bus.set_timeout(_SLOW_TIMEOUT)
        return read_calibration(self.bus)

    def _take(self, answers: dict[int, Answer]) -> None:
        for servo_id in SERVO_IDS:
            if servo_id in answers and self._is_believable(servo_id, answers[servo_id]):
                self.answers[servo_id], self._misses[servo_id] = answers[servo_id], 0
            else:
                self._misses[servo_id] += 1
        if len(self.answers) == len(SERVO_IDS):
            loads = tuple(self.answers[servo_id][table.LOAD] / FULL_TORQUE for servo_id in SERVO_IDS)
            self.reading = Reading(self._angles(table.POSITION), loads)

    def _is_believable(self, servo_id: int, answer: Answer) -> bool:
        """One damaged reply in 256 passes the checksum, so bad news and leaps must come twice."""
        last = self.answers.get(servo_id)
        return (
            last is None
            or not self.is_fresh(servo_id)
            or (
                abs(answer[table.POSITION] - last[table.POSITION]) < _GLITCH
                and answer[table.TORQUE_ENABLE] >= last[table.TORQUE_ENABLE]
                and answer.alarms in last.alarms
            )
        )

    def _angles(self, register: table.Register) -> Joints:
        return self._connection.calibration.angles([self.answers[each][register] for each in SERVO_IDS])


_ALARMS = {
    table.Alarm.VOLTAGE: Cause.VOLTAGE,
    table.Alarm.SENSOR: Cause.SERVO_FAULT,
    table.Alarm.OVERHEAT: Cause.OVERHEAT,
    table.Alarm.OVERLOAD: Cause.OVERLOAD,
    table.Alarm.OVERCURRENT: Cause.OVERLOAD,
}
