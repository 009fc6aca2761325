"""The control loop in this process, on virtual time: as fast as the computer can step it."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Callable, Collection, Sequence
from contextlib import asynccontextmanager

from robot.arm.control import ControlLoop
from robot.arm.link import SETTLE_SECONDS
from robot.arm.motion import DEFAULT_SPEED, TICK, Motion
from robot.arm.simulation.physics import Mismatch, Simulation
from robot.safety.guard import TASKS, Cause, Guard, Halt
from robot.world.desk import Desk
from robot.world.things import Thing

_TICKS_PER_LOOK = 3


class LocalArm:
    """Implements `ArmLink`."""

    kinematics = Simulation.arm
    is_simulated = True

    def __init__(
        self, things: Sequence[Thing], speed: float = DEFAULT_SPEED, mismatch: Mismatch | None = None
    ) -> None:
        self.speed = speed
        self.on_change: Callable[[], None] = lambda: None
        self.after_tick: list[Callable[[], None]] = []
        self.ticks = 0
        self._mismatch = mismatch
        self._start(Simulation.at_home(things, mismatch))

    def _start(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self._control = ControlLoop(self.simulation, Guard(self.kinematics, self.speed))
        self.desk = self.simulation.look()

    @property
    def halt(self) -> Halt | None:
        return self._control.halt

    @asynccontextmanager
    async def engaged(self) -> AsyncIterator[None]:
        self._control.guard.speed = self.speed
        yield

    async def perform(self, motion: Motion, should_brake: Callable[[Desk], bool]) -> bool:
        self._control.start(motion, TASKS)
        while self._control.is_moving:
            self._tick()
            if self.ticks % _TICKS_PER_LOOK == 0:
                if should_brake(self._observe()):
                    self._control.brake()
                await asyncio.sleep(0)  # lets a Stop in
        return self._observe().targets == motion.end and self.halt is None

    async def look(self) -> Desk:
        for _ in range(round(SETTLE_SECONDS / TICK)):
            if self.simulation.is_at_rest or self._control.is_moving:
                break
            self._tick()
        return self._observe()

    async def examine(self, thing_ids: Collection[str], is_called_off: Callable[[], bool]) -> Desk:
        return await self.look()

    def _tick(self) -> None:
        self._control.tick()
        self.ticks += 1
        for observer in self.after_tick:
            observer()

    def _observe(self) -> Desk:
        self.desk = self.simulation.look()
        self.on_change()
        return self.desk

    def stop(self) -> None:
        self._control.stop(Halt(Cause.STOP))
        self.on_change()

    async def reset(self) -> None:
        self._control.reset()
        self.on_change()

    async def relocate(self, things: Sequence[Thing]) -> None:
        self.simulation.relocate(things)
        await self.look()

    async def set_desk(self, desk: Desk) -> None:
        self._start(Simulation(desk, self._mismatch))
        self.on_change()

    async def close(self) -> None:
        """There is nothing to end: time stands still unless someone steps it."""
