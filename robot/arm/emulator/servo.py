"""One STS3215's firmware: its memory, its motion profile and its protections."""

from __future__ import annotations

import math
from collections.abc import Mapping

from robot.arm.emulator import registers as reg
from robot.arm.emulator.motor import TICKS_PER_RADIAN, Drive, Horn, Motor
from robot.arm.emulator.registers import TICKS_PER_TURN, Alarm, Register

ROOM_TEMPERATURE = 28.0  # °C inside an idle servo

_DUTY_PER_RADIAN = 0.35  # for each unit of P: a 12 V servo at P 32 sags 2.2° under 15 kg cm
_DUTY_PER_SPEED = 0.009  # s/rad for each unit of D
_TOP_SPEED = 3400.0  # ticks/s
_STILL = 10.0  # ticks/s
_OVERCURRENT_DELAY = 2.0  # s
_STALL_HEAT, _HEATING_TIME = 150.0, 240.0  # °C above the room that a stall tends to, and its time constant, s
_AMPS_PER_UNIT = 0.0065
_CENTRE = 2048


class Servo:
    """`servo[REGISTER]` looks into its memory, and `store` changes it, without the bus."""

    def __init__(self, motor: Motor, horn: Horn, settings: Mapping[Register, int], angle: float) -> None:
        self.motor, self.horn = motor, horn
        self.volts = motor.usual_supply
        self.temperature = ROOM_TEMPERATURE
        self._angle, self._speed, self._torque = angle, 0.0, 0.0  # of the shaft: rad, rad/s, N m
        self._eeprom = bytearray(reg.EEPROM_SIZE)
        factory = {**reg.FACTORY_SETTINGS, reg.MAX_VOLTAGE: round(motor.highest_volts * 10)}
        for register, value in {**factory, **settings}.items():
            reg.put(self._eeprom, register, value)
        self.power_up()

    def power_up(self) -> None:
        """Forget all that was not saved. The goal starts at 0, wherever the shaft is."""
        self._table = self._eeprom + bytes(reg.TABLE_SIZE - reg.EEPROM_SIZE)
        self._set(reg.TORQUE_LIMIT, self._get(reg.MAX_TORQUE))
        self._set(reg.LOCK, 1)
        self._deferred: tuple[int, bytes] | None = None
        self._tripped = 0  # alarms that last until the power goes
        self._overloaded_for = self._overcurrent_for = 0.0  # s
        self._first_turn = round(self.horn.ticks(self._angle)) // TICKS_PER_TURN
        self._setpoint, self._pace = 0.0, 0.0  # ticks and ticks/s, on the way to the goal
        self._is_driving = False

    def __getitem__(self, register: Register) -> int:
        self._publish()
        return self._get(register)

    def store(self, register: Register, value: int) -> None:
        """As if someone had set it earlier: it is saved whatever the lock, and has no other effect."""
        self._set(register, value)
        if register.address < reg.EEPROM_SIZE:
            reg.put(self._eeprom, register, value)

    @property
    def id(self) -> int:
        return self._table[reg.ID.address]

    @property
    def baud_rate(self) -> int:
        return reg.BAUD_RATES[self._table[reg.BAUD.address] % len(reg.BAUD_RATES)]

    @property
    def has_torque(self) -> bool:
        return self._table[reg.TORQUE_ENABLE.address] != 0

    @property
    def answers_writes(self) -> bool:
        return self._table[reg.RESPONSE_LEVEL.address] != 0

    @property
    def position(self) -> int:
        """Ticks, as it reports them."""
        return round(self.horn.ticks(self._angle)) - self._origin()

    @property
    def goal(self) -> int:
        """Ticks, within the position limits. Limits of 0 and 0 are none."""
        low, high = self._get(reg.MIN_POSITION), self._get(reg.MAX_POSITION)
        goal = self._get(reg.GOAL_POSITION)
        return goal if low == high == 0 else min(max(goal, low), high)

    @property
    def goal_angle(self) -> float:
        """Where it is taking the joint, in the model's radians. A limp servo is content where it is."""
        return self.horn.angle(self.goal + self._origin()) if self.has_torque else self._angle

    @property
    def alarms(self) -> int:
        """The error byte."""
        table, alarms = self._table, self._tripped
        if not table[reg.MIN_VOLTAGE.address] <= round(self.volts * 10) <= table[reg.MAX_VOLTAGE.address]:
            alarms |= Alarm.VOLTAGE.value
        if self.temperature > table[reg.MAX_TEMPERATURE.address]:
            alarms |= Alarm.OVERHEAT.value
        return alarms

    def trip(self, alarm: Alarm) -> None:
        self._tripped |= alarm.value

    def read(self, address: int, size: int) -> bytes:
        self._publish()
        return bytes(self._table[address : address + size]).ljust(size, b"\0")

    def write(self, address: int, data: bytes) -> None:
        """Bytes for read-only registers are ignored."""
        written = range(address, address + len(data))
        for place, byte in zip(written, data, strict=True):
            if place == reg.TORQUE_ENABLE.address and byte == reg.RECENTRE:
                self._recentre()
            elif place in reg.WRITABLE:
                self._table[place] = byte
                if place < reg.EEPROM_SIZE and not self._get(reg.LOCK):
                    self._eeprom[place] = byte
        if reg.GOAL_POSITION.address in written:
            self._set(reg.TORQUE_ENABLE, 1)

    def defer(self, address: int, data: bytes) -> None:
        self._deferred = address, data

    def act(self) -> None:
        """Carry out the deferred write."""
        if self._deferred is not None:
            self.write(*self._deferred)
            self._deferred = None

    def drive(self, seconds: float) -> Drive | None:
        """What the motor does for the coming moment, or None if it is limp."""
        protecting = self.alarms & self._get(reg.PROTECTIONS)
        if protecting & ~Alarm.OVERLOAD.value:
            self._set(reg.TORQUE_ENABLE, 0)
        was_driving, self._is_driving = self._is_driving, self.has_torque and self._get(reg.MODE) == 0
        if not self._is_driving:
            return None
        if not was_driving:
            self._setpoint, self._pace = self.position, 0.0
        self._approach_goal(seconds)
        share = min(self._get(reg.TORQUE_LIMIT) / 1000, 1.0)
        if protecting:
            share = min(share, self._get(reg.OVERLOAD_TORQUE) / 100)
        full = self._full_torque()
        return Drive(
            self.horn.angle(self._setpoint + self._origin()),
            full * _DUTY_PER_RADIAN * self._get(reg.P_GAIN),
            full * _DUTY_PER_SPEED * self._get(reg.D_GAIN),
            full * share,
        )

    def sense(self, angle: float, speed: float, torque: float, seconds: float) -> None:
        """Take in what the shaft did over the last `seconds`."""
        self._angle, self._speed, self._torque = angle, speed, torque
        heat = _STALL_HEAT * (torque / self.motor.stall_torque) ** 2
        self.temperature += (ROOM_TEMPERATURE + heat - self.temperature) * seconds / _HEATING_TIME
        is_overloaded = abs(self._load()) > 10 * self._get(reg.OVERLOAD_THRESHOLD)
        self._overloaded_for = self._overloaded_for + seconds if is_overloaded else 0.0
        if self._overloaded_for > self._get(reg.OVERLOAD_DELAY) / 100:
            self._tripped |= self._get(reg.PROTECTIONS) & Alarm.OVERLOAD.value
        is_overcurrent = self._current() > self._get(reg.PROTECTION_CURRENT)
        self._overcurrent_for = self._overcurrent_for + seconds if is_overcurrent else 0.0
        if self._overcurrent_for > _OVERCURRENT_DELAY:
            self._tripped |= self._get(reg.PROTECTIONS) & Alarm.OVERCURRENT.value

    def _approach_goal(self, seconds: float) -> None:
        """A trapezoid. It never takes the short way across the wrap, as the servo knows of none."""
        distance = self.goal - self._setpoint
        if distance == self._pace == 0:
            return
        speed = min(abs(self._get(reg.GOAL_SPEED)) * self._speed_unit(), _TOP_SPEED)
        if speed == 0 and self._get(reg.PHASE) & reg.ZERO_IS_FULL_SPEED:
            speed = _TOP_SPEED
        limits = [each for each in (self._get(reg.ACCELERATION), self._get(reg.MAX_ACCELERATION)) if each]
        acceleration = 100 * min(limits, default=math.inf)
        if distance:
            speed = min(speed, abs(distance) / seconds, math.sqrt(2 * acceleration * abs(distance)))
        wanted = math.copysign(speed, distance) if distance else 0.0
        change = acceleration * seconds
        self._pace = min(max(wanted, self._pace - change), self._pace + change)
        self._setpoint += self._pace * seconds
        if (self.goal - self._setpoint) * distance <= 0:
            self._setpoint = self.goal

    def _origin(self) -> int:
        """The horn's tick that is reported as position 0."""
        offset = self._get(reg.HOMING_OFFSET)
        if self._get(reg.PHASE) & reg.MULTI_TURN:
            return offset + self._first_turn * TICKS_PER_TURN
        return offset + (round(self.horn.ticks(self._angle)) - offset) // TICKS_PER_TURN * TICKS_PER_TURN

    def _recentre(self) -> None:
        encoder = round(self.horn.ticks(self._angle))
        self._first_turn = encoder // TICKS_PER_TURN
        self.store(reg.HOMING_OFFSET, max(encoder % TICKS_PER_TURN - _CENTRE, 1 - _CENTRE))
        self._set(reg.GOAL_POSITION, _CENTRE)
        self._setpoint = _CENTRE

    def _publish(self) -> None:
        speed = self.horn.sign * self._speed * TICKS_PER_RADIAN
        self._set(reg.POSITION, self.position)
        self._set(reg.SPEED, round(speed / self._speed_unit()))
        self._set(reg.LOAD, self._load())
        self._set(reg.VOLTAGE, min(round(self.volts * 10), 255))
        self._set(reg.TEMPERATURE, min(round(self.temperature), 255))
        self._set(reg.STATUS, self.alarms)
        self._set(reg.MOVING, abs(speed) > _STILL)
        self._set(reg.CURRENT, self._current())

    def _full_torque(self) -> float:
        return self.motor.stall_torque * self.volts / self.motor.rated_volts

    def _load(self) -> int:
        duty = self._torque / self._full_torque() if self.volts else 0.0
        return self.horn.sign * round(1000 * min(max(duty, -1.0), 1.0))

    def _current(self) -> int:
        return round(abs(self._torque) / self.motor.stall_torque * self.motor.stall_current / _AMPS_PER_UNIT)

    def _speed_unit(self) -> int:
        return 1 if self._get(reg.PHASE) & reg.FINE_SPEED else 50

    def _get(self, register: Register) -> int:
        return reg.fetch(self._table, register)

    def _set(self, register: Register, value: int) -> None:
        reg.put(self._table, register, value)
