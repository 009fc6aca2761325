"""The STS3215's control table. Addresses below 40 are EEPROM."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntFlag

TICKS_PER_TURN = 4096
POSITION_MODE = 0  # in MODE; the others spin
MULTI_TURN = 1 << 4  # in PHASE
STS3215 = 777  # what MODEL reads
BAUD_RATES = (1_000_000, 500_000, 250_000, 128_000, 115_200)  # by their code in BAUD
DISPUTED_BAUD_RATES = (76_800, 57_600, 38_400, 19_200)  # sources disagree on their codes
USUAL_BAUD_RATE = BAUD_RATES[0]


class Alarm(IntFlag):
    """The error bits of a reply, and of STATUS."""

    VOLTAGE = 0x01
    SENSOR = 0x02
    OVERHEAT = 0x04
    OVERCURRENT = 0x08
    OVERLOAD = 0x20

    @property
    def names(self) -> tuple[str, ...]:
        """The known bits that are set, in lower case."""
        return tuple(name.lower() for name, bit in Alarm.__members__.items() if bit & self)


@dataclass(frozen=True)
class Register:
    """A little-endian number. With a `sign_bit` it is sign-magnitude, not two's complement."""

    address: int
    size: int  # bytes
    sign_bit: int | None = None

    def encode(self, value: int) -> bytes:
        span = 1 << (8 * self.size if self.sign_bit is None else self.sign_bit)
        least, most = (0 if self.sign_bit is None else 1 - span), span - 1
        if not least <= value <= most:
            raise ValueError(f"register {self.address} holds {least} to {most}, not {value}")
        return int(value if value >= 0 else span - value).to_bytes(self.size, "little")

    def decode(self, data: bytes) -> int:
        if len(data) != self.size:
            raise ValueError(f"register {self.address} has {self.size} bytes, not {len(data)}")
        raw = int.from_bytes(data, "little")
        if self.sign_bit is None:
            return raw
        sign = 1 << self.sign_bit
        magnitude = raw & (sign - 1)
        return -magnitude if raw & sign else magnitude


FIRMWARE_MAJOR = Register(0, 1)
FIRMWARE_MINOR = Register(1, 1)
MODEL = Register(3, 2)
ID = Register(5, 1)
BAUD = Register(6, 1)  # an index into BAUD_RATES
MIN_POSITION = Register(9, 2)  # ticks
MAX_POSITION = Register(11, 2)  # ticks
MAX_TEMPERATURE = Register(13, 1)  # °C
MAX_VOLTAGE = Register(14, 1)  # 0.1 V
MIN_VOLTAGE = Register(15, 1)  # 0.1 V
MAX_TORQUE = Register(16, 2)  # 0.1 %; copied to TORQUE_LIMIT at power-up
PHASE = Register(18, 1)  # bit 4: multi-turn feedback; bit 3: a GOAL_SPEED of 0 is the fastest, not a stop
P_GAIN = Register(21, 1)
HOMING_OFFSET = Register(31, 2, sign_bit=11)  # ticks; the servo itself subtracts it from POSITION
MODE = Register(33, 1)  # 0 position, 1 speed, 2 PWM, 3 step
OVERLOAD_THRESHOLD = Register(36, 1)  # %
TORQUE_ENABLE = Register(40, 1)
ACCELERATION = Register(41, 1)  # 8.7°/s²; 0 is the greatest
GOAL_POSITION = Register(42, 2, sign_bit=15)  # ticks; writing it can switch the torque on
GOAL_SPEED = Register(46, 2, sign_bit=15)
TORQUE_LIMIT = Register(48, 2)  # 0.1 %
LOCK = Register(55, 1)  # 0: writes to EEPROM are saved; 1: they last until the power goes
POSITION = Register(56, 2, sign_bit=15)  # ticks
LOAD = Register(60, 2, sign_bit=10)  # 0.1 % duty
VOLTAGE = Register(62, 1)  # 0.1 V
TEMPERATURE = Register(63, 1)  # °C
STATUS = Register(65, 1)  # an Alarm
CURRENT = Register(69, 2)  # 6.5 mA
