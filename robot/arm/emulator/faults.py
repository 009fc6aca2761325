"""What can be made to go wrong."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass
class Faults:
    """Any of it may be changed at any moment. Servos are named by joint, 1 to 6, whatever ids they have."""

    volts: float  # of the supply; 0 is switched off
    corrupt_rate: float = 0.0  # the share of replies with a byte flipped, dropped or added
    late_rate: float = 0.0  # the share that come after the client has given up
    missing_rate: float = 0.0
    dead: set[int] = field(default_factory=set)  # deaf and mute; the motor carries on as it was
    dead_spoils_sync_read: bool = False  # nobody answers a sync read that names a dead servo
    overloaded: set[int] = field(default_factory=set)  # tripped, until the power is cycled
    overheated: set[int] = field(default_factory=set)
    jammed: set[int] = field(default_factory=set)  # the joint cannot turn
