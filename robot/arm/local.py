"""The control loop in this process, on virtual time: as fast as the computer can step it."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Callable, Collection, Sequence
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

from robot.arm.hardware.status import ArmStatus
from robot.arm.kinematics import Kinematics
from robot.arm.link import SETTLE_SECONDS, handed_over
from robot.arm.motion import DEFAULT_SPEED, TICK, Motion
from robot.arm.samples import SampleListener
from robot.arm.simulation.physics import Mismatch, Simulation
from robot.arm.station import Station
from robot.phrase import Phrase
from robot.safety.guard import TASKS, Cause, Halt
from robot.world.desk import Desk, Joints
from robot.world.things import Thing

if TYPE_CHECKING:
    from robot.arm.hardware.calibration import ArmCalibration, Connection

_TICKS_PER_LOOK = 3
_TICKS_PER_BATCH = 48


class LocalArm:
    """Implements `Body`. An emulated arm keeps up with it by being stepped `after_tick`."""

    def __init__(
        self, things: Sequence[Thing], speed: float = DEFAULT_SPEED, mismatch: Mismatch | None = None
    ) -> None:
        self.speed = speed
        self.on_change: Callable[[], None] = lambda: None
        self.on_samples: SampleListener | None = None
        self.may_batch_samples = False
        self.after_tick: list[Callable[[], None]] = []
        self.ticks = 0
        self._mismatch = mismatch
        self._start(Simulation.at_home(things, mismatch))

    def _start(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self._station = Station(simulation, self.speed)
        self.calibration: ArmCalibration | None = None
        self.desk = simulation.look()

    @property
    def is_simulated(self) -> bool:
        return self._station.real is None

    @property
    def kinematics(self) -> Kinematics:
        return self._station.rig.arm

    @property
    def status(self) -> ArmStatus | None:
        return self._station.status

    @property
    def halt(self) -> Halt | None:
        return self._station.halt

    @asynccontextmanager
    async def engaged(self) -> AsyncIterator[None]:
        self._station.control.guard.speed = self.speed
        self._station.is_sampling = self.on_samples is not None
        try:
            yield
        finally:
            self._come_to_rest()
            self._hand_over_samples()
            self._station.is_sampling = False

    def _come_to_rest(self) -> None:
        """As the control process does with an arm that is let go of while it is being steered."""
        self._station.control.brake()
        while self._station.is_moving:
            self.let_time_pass(TICK)

    async def perform(self, motion: Motion, should_brake: Callable[[Desk], bool]) -> bool:
        self._station.play(motion, TASKS)
        while self._station.is_moving:
            self._tick()
            if self.ticks % _TICKS_PER_LOOK == 0:
                keeps_samples = self.may_batch_samples and self.ticks % _TICKS_PER_BATCH != 0
                if should_brake(self._observe(keeps_samples=keeps_samples)):
                    self._station.control.brake()
                await asyncio.sleep(0)  # lets a Stop in
        return self._observe().targets == motion.end and self.halt is None

    async def steer(self, targets: Joints) -> None:
        self._station.steer(targets, TASKS)
        self.let_time_pass(TICK)
        await asyncio.sleep(0)

    def let_time_pass(self, seconds: float) -> None:
        for _ in range(round(seconds / TICK)):
            self._tick()
        self._observe()

    async def look(self) -> Desk:
        for _ in range(round(SETTLE_SECONDS / TICK)):
            if self._station.rig.is_at_rest or self._station.is_moving:
                break
            self._tick()
        return self._observe()

    async def examine(self, thing_ids: Collection[str], is_called_off: Callable[[], bool]) -> Desk:
        return await self.look()

    def _tick(self) -> None:
        self._station.tick()
        self.ticks += 1
        for observer in self.after_tick:
            observer()

    def _hand_over_samples(self) -> None:
        if self._station.is_sampling and (samples := self._station.take_samples()) and self.on_samples:
            self.on_samples(samples)

    def _observe(self, *, keeps_samples: bool = False) -> Desk:
        if not keeps_samples:
            self._hand_over_samples()
        self.desk = self._station.look()
        self.on_change()
        return self.desk

    def stop(self) -> None:
        self._station.control.stop(Halt(Cause.STOP))
        self._hand_over_samples()
        self.on_change()

    async def reset(self) -> None:
        self._station.reset()
        self.on_change()

    async def relocate(self, things: Sequence[Thing]) -> None:
        self._station.rig.relocate(things)
        await self.look()

    async def set_desk(self, desk: Desk) -> None:
        if (real := self._station.real) is None:
            self._start(Simulation(desk, self._mismatch))
        else:
            real.lay_out(desk.things)
        self._observe()

    async def connect(self, connection: Connection) -> Phrase | None:
        self._station = Station.connected(
            connection, handed_over(self.desk, self.kinematics).things, self.speed
        )
        self.calibration = connection.calibration
        if problem := self._station.link_problem:
            await self.disconnect()
        self._observe()
        return problem

    async def disconnect(self) -> None:
        await self.close()
        self._start(Simulation(handed_over(self.desk, self.kinematics), self._mismatch))
        self.on_change()

    async def set_torque(self, is_on: bool) -> Phrase | None:
        problem = self._station.set_torque(is_on)
        self._observe()
        return problem

    async def close(self) -> None:
        if self._station.real is not None:
            self._station.real.servos.feedback.drop()
