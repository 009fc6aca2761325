"""The STS3215's control table. The driver has its own, so that each checks the other."""

from __future__ import annotations

from enum import IntFlag
from typing import NamedTuple

TICKS_PER_TURN = 4096
TABLE_SIZE = 256
EEPROM_SIZE = 40
BAUD_RATES = (1_000_000, 500_000, 250_000, 128_000, 115_200, 76_800, 57_600, 38_400)


class Register(NamedTuple):
    address: int
    size: int = 1
    sign_bit: int | None = None  # signed values are sign-magnitude


class Alarm(IntFlag):
    VOLTAGE = 0x01
    OVERHEAT = 0x04
    OVERCURRENT = 0x08
    OVERLOAD = 0x20


FIRMWARE_MAJOR = Register(0)
FIRMWARE_MINOR = Register(1)
MODEL = Register(3, 2)
ID = Register(5)
BAUD = Register(6)
RETURN_DELAY = Register(7)  # 2 µs
RESPONSE_LEVEL = Register(8)
MIN_POSITION = Register(9, 2)
MAX_POSITION = Register(11, 2)
MAX_TEMPERATURE = Register(13)  # °C
MAX_VOLTAGE = Register(14)  # 0.1 V
MIN_VOLTAGE = Register(15)
MAX_TORQUE = Register(16, 2)  # 0.1%
PHASE = Register(18)
PROTECTIONS = Register(19)  # the alarms that also take the torque away
P_GAIN = Register(21)
D_GAIN = Register(22)
I_GAIN = Register(23)
PROTECTION_CURRENT = Register(28, 2)  # 6.5 mA
HOMING_OFFSET = Register(31, 2, sign_bit=11)
MODE = Register(33)
OVERLOAD_TORQUE = Register(34)  # %
OVERLOAD_DELAY = Register(35)  # 10 ms
OVERLOAD_THRESHOLD = Register(36)  # %
TORQUE_ENABLE = Register(40)
ACCELERATION = Register(41)  # 100 ticks/s²
GOAL_POSITION = Register(42, 2, sign_bit=15)
GOAL_SPEED = Register(46, 2, sign_bit=15)
TORQUE_LIMIT = Register(48, 2)  # 0.1%
LOCK = Register(55)
POSITION = Register(56, 2, sign_bit=15)
SPEED = Register(58, 2, sign_bit=15)
LOAD = Register(60, 2, sign_bit=10)  # 0.1%
VOLTAGE = Register(62)  # 0.1 V
TEMPERATURE = Register(63)  # °C
STATUS = Register(65)
MOVING = Register(66)
CURRENT = Register(69, 2)  # 6.5 mA
MAX_ACCELERATION = Register(85)

WRITABLE = frozenset([*range(ID.address, POSITION.address), MAX_ACCELERATION.address])

# Bits of PHASE
FINE_SPEED = 0x04  # speeds count in ticks/s, not in fifties
ZERO_IS_FULL_SPEED = 0x08
MULTI_TURN = 0x10

RECENTRE = 128  # written to TORQUE_ENABLE

FACTORY_SETTINGS = {
    MODEL: 777,
    ID: 1,
    RETURN_DELAY: 250,
    RESPONSE_LEVEL: 1,
    MAX_POSITION: 4095,
    MAX_TEMPERATURE: 70,
    MIN_VOLTAGE: 40,
    MAX_TORQUE: 1000,
    PHASE: FINE_SPEED | ZERO_IS_FULL_SPEED,
    PROTECTIONS: Alarm.OVERHEAT | Alarm.OVERCURRENT | Alarm.OVERLOAD,
    P_GAIN: 32,
    D_GAIN: 32,
    PROTECTION_CURRENT: 500,
    OVERLOAD_TORQUE: 20,
    OVERLOAD_DELAY: 200,
    OVERLOAD_THRESHOLD: 80,
}


def fetch(table: bytearray, register: Register) -> int:
    word = table[register.address]
    if register.size == 2:
        word |= table[register.address + 1] << 8
    if register.sign_bit is None:
        return word
    magnitude = word & ((1 << register.sign_bit) - 1)
    return -magnitude if word >> register.sign_bit & 1 else magnitude


def put(table: bytearray, register: Register, value: int) -> None:
    if register.sign_bit is not None and value < 0:
        value = -value | 1 << register.sign_bit
    table[register.address : register.address + register.size] = value.to_bytes(register.size, "little")
