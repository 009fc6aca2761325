"""The control loop: plays one motion at a time, and is the only writer to the servos."""

from __future__ import annotations

import math

import numpy as np

from robot.arm.backend import Backend, Reading
from robot.arm.kinematics import with_gripper
from robot.arm.motion import TICK, Motion
from robot.safety.guard import Cause, Guard, Halt
from robot.world.desk import Joints

# Braking plays the motion ever more slowly, so the arm stays on the path that was rehearsed.
_BRAKING_RATES = (0.6, 0.25)


class BusyError(RuntimeError):
    """A second motion was started while one was running."""


class ControlLoop:
    """Has no clock: whoever owns it calls `tick` every 20 ms, of real or of virtual time."""

    def __init__(self, backend: Backend, guard: Guard) -> None:
        self.guard = guard
        self.halt: Halt | None = None  # latched until `reset`
        self._backend = backend
        self._motion: Motion | None = None
        self._row = 0.0
        self._braking: list[float] | None = None  # the rates still to be played
        self._is_steered = False

    @property
    def is_moving(self) -> bool:
        return self._motion is not None

    def start(self, motion: Motion, source: str) -> None:
        """Begin a motion. While halted, it is ignored."""
        if self.is_moving:
            raise BusyError("the arm is already moving")
        self.halt = self.halt or self.guard.check_source(source)
        if self.halt is None and len(motion.targets):
            self._motion, self._row, self._braking = motion, 0.0, None
            self._is_steered = False

    def steer(self, goal: Joints, source: str) -> None:
        """Head straight for `goal` at the speed limit, instead of for the one before."""
        if self.is_moving and not self._is_steered:
            raise BusyError("the arm is already moving")
        if self.halt is not None:
            return
        start = self._backend.targets
        if len(goal) != len(start) or not all(map(math.isfinite, goal)):
            self.stop(Halt(Cause.NOT_FINITE))
            return
        ticks = math.ceil(np.abs(np.subtract(goal, start)).max() / (self.guard.speed * TICK))
        self._motion = None
        self.start(Motion(np.linspace(start, goal, max(ticks, 1) + 1)), source)
        self._is_steered = True

    def brake(self) -> None:
        """Come to rest as soon as is safe, keeping the grip."""
        if self._braking is None:
            self._braking = list(_BRAKING_RATES)

    def stop(self, halt: Halt) -> None:
        """Brake and latch. The first cause is the one that is kept."""
        self.halt = self.halt or halt
        self.brake()

    def abandon(self, halt: Halt) -> None:
        """Latch and hold the last targets, without following the motion any further."""
        self.halt = self.halt or halt
        self._motion = None

    def reset(self) -> None:
        """Clear the latch. The motion that was cut short is not resumed."""
        if self.halt is not None:
            self.halt, self._motion = None, None

    def tick(self) -> None:
        reading, previous = self._backend.read(), self._backend.targets
        targets = previous
        if breach := self.guard.check_reading(reading, previous):
            self.abandon(breach)
            if breach.cause is Cause.STALL:
                targets = _relieved(reading, previous)
        elif (wanted := self._next_targets()) is not None:
            if breach := self.guard.check_targets(wanted, previous, reading):
                self.abandon(breach)
                if breach.cause is Cause.STEP:
                    targets = _relieved(reading, previous)
            else:
                targets = wanted
        self._backend.write(targets)

    def _next_targets(self) -> Joints | None:
        if self._motion is None:
            return None
        rows = self._motion.targets
        self._row = min(self._row + (self._braking.pop(0) if self._braking else 1.0), len(rows) - 1)
        if self._row == len(rows) - 1 or self._braking == []:
            self._motion = None
        index = math.floor(self._row)
        share = self._row - index
        row = rows[index] if share == 0 else rows[index] + share * (rows[index + 1] - rows[index])
        return tuple(row.tolist())


def _relieved(reading: Reading, targets: Joints) -> Joints:
    """Stop pushing against whatever is in the way, but keep hold of what is in the hand."""
    return with_gripper(reading.joints, targets[-1])
