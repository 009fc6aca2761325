"""The control loop together with the arm and the desk that it works on, simulated or real."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from typing import TYPE_CHECKING

from robot.arm.control import ControlLoop
from robot.arm.hardware.status import ArmStatus
from robot.arm.motion import DEFAULT_SPEED, Motion
from robot.arm.samples import Sample, measurements_of
from robot.arm.simulation.physics import Simulation
from robot.phrase import Phrase
from robot.safety.guard import Cause, Guard, Halt
from robot.world.desk import Desk, Joints
from robot.world.things import Thing

if TYPE_CHECKING:
    from robot.arm.hardware.calibration import Connection
    from robot.arm.hardware.rig import RealRig


class Station:
    """Has no clock. The control process ticks it in real time, and `LocalArm` in virtual time."""

    def __init__(self, rig: Simulation | RealRig, speed: float = DEFAULT_SPEED) -> None:
        self.rig = rig
        self.real = None if isinstance(rig, Simulation) else rig
        self.control = ControlLoop(rig if isinstance(rig, Simulation) else rig.servos, Guard(rig.arm, speed))
        self.is_sampling = False
        self._is_arriving = False
        self._samples: deque[Sample] = deque()
        self._described: tuple[object, tuple[Thing, ...]] = (None, ())  # a simulation's model, and its things
        self._held: str | None = None  # at the last look

    @classmethod
    def connected(
        cls, connection: Connection, things: Sequence[Thing], speed: float = DEFAULT_SPEED
    ) -> Station:
        """If the arm cannot be reached, `link_problem` says why, and it keeps trying."""
        from robot.arm.hardware.rig import RealRig  # someone with no arm never loads the driver

        station = cls(RealRig(connection, things), speed)
        station.tick()
        return station

    @property
    def status(self) -> ArmStatus | None:
        return self.real.servos.feedback.status() if self.real else None

    @property
    def link_problem(self) -> Phrase | None:
        return self.real.servos.feedback.problem if self.real else None

    @property
    def halt(self) -> Halt | None:
        """A latched halt, or else what keeps a real arm from being driven."""
        return self.control.halt or (self.real.servos.hindrance if self.real else None)

    @property
    def is_moving(self) -> bool:
        """A real arm lags and sags, so its motion is over only once it has arrived."""
        return self.control.is_moving or self._is_arriving

    def play(self, motion: Motion, source: str) -> None:
        if self.halt is None:
            self.control.start(motion, source)
            self._is_arriving = self.real is not None and self.control.is_moving

    def steer(self, goal: Joints, source: str) -> None:
        if self.halt is None:
            self.control.steer(goal, source)

    def tick(self) -> None:
        if self.real is None:
            self._tick_control()
            return
        self.real.servos.poll()
        if (hindrance := self.real.servos.hindrance) is not None and self.is_moving:
            self.control.abandon(hindrance)
        self._tick_control()
        self.real.follow_hand()
        if self.halt is not None or (not self.control.is_moving and self.real.is_at_rest):
            self._is_arriving = False

    def _tick_control(self) -> None:
        """A halted arm gives no samples, so they cannot pile up while the app is frozen."""
        if not (self.is_sampling and (self.control.is_moving or self.halt is None)):
            self.control.tick()
        elif isinstance(rig := self.rig, Simulation):
            if rig.model is not self._described[0]:
                self._described = rig.model, self.look().things
            measured = rig.data.qpos.tobytes()  # a whole look would cost a tenth of the tick
            self.control.tick()
            self._samples.append(Sample(measured, self._described[1], self._held, rig.targets))
        else:
            desk = rig.look()
            self.control.tick()
            self._samples.append(Sample(measurements_of(desk), desk.things, desk.held, rig.servos.targets))

    def take_samples(self, least: int = 1) -> list[Sample]:
        """One for each tick while it `is_sampling`, each given once. Another thread may call it."""
        count = len(self._samples)
        return [self._samples.popleft() for _ in range(count)] if count >= least else []

    def reset(self) -> None:
        """Clear the latch. A real arm that still holds itself up is taken over where it is."""
        self.control.reset()
        if self.real is not None:
            self.real.servos.take_over()

    def set_torque(self, is_on: bool) -> Phrase | None:
        """Either is the user's word on an arm that stands still, so it also clears the latch."""
        if self.real is None:
            return Phrase("real.not_connected")
        self.control.abandon(Halt(Cause.STOP))
        self.control.reset()
        return self.real.servos.switch_on() if is_on else self.real.servos.switch_off()

    def look(self) -> Desk:
        desk = self.rig.look()
        self._held = desk.held
        return desk
