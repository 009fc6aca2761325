"""What is known of a real arm's servos. All of it was read back, none of it assumed."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum


class Torque(StrEnum):
    ON = "on"
    OFF = "off"
    MIXED = "mixed"
    UNKNOWN = "unknown"

    @classmethod
    def of(cls, each_has_torque: Iterable[bool]) -> Torque:
        """Of servos that have all answered."""
        states = set(each_has_torque)
        return cls.MIXED if len(states) > 1 else cls.ON if True in states else cls.OFF


@dataclass(frozen=True)
class ServoHealth:
    """While a servo does not answer, its numbers are the last that it gave."""

    joint: str
    answers: bool
    has_torque: bool
    angle: float  # rad
    load: float  # signed share of its greatest torque
    volts: float
    celsius: int
    alarms: tuple[str, ...]  # the lower-case names of its error bits


@dataclass(frozen=True)
class ArmStatus:
    port: str
    servos: tuple[ServoHealth, ...]
    error_rate: float  # the share of recent replies that were corrupt or missing

    @property
    def is_linked(self) -> bool:
        return any(servo.answers for servo in self.servos)

    @property
    def torque(self) -> Torque:
        if not all(servo.answers for servo in self.servos):
            return Torque.UNKNOWN
        return Torque.of(servo.has_torque for servo in self.servos)

    def gone_silent(self) -> ArmStatus:
        return replace(self, servos=tuple(replace(servo, answers=False) for servo in self.servos))
