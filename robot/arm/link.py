"""How tasks reach the control loop, whether it runs in this process or in its own."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractAsyncContextManager
from typing import Protocol

from robot.arm.kinematics import Kinematics
from robot.arm.motion import Motion
from robot.safety.guard import Halt
from robot.world.desk import Desk
from robot.world.things import Thing

SETTLE_SECONDS = 2.0  # the longest wait for the desk to come to rest


class ArmLink(Protocol):
    is_simulated: bool
    speed: float  # rad/s; a change applies from the next time that the arm is engaged
    on_change: Callable[[], None]  # called when `desk` or `halt` may have changed

    @property
    def kinematics(self) -> Kinematics: ...

    @property
    def desk(self) -> Desk:
        """The latest observation."""

    @property
    def halt(self) -> Halt | None: ...

    def engaged(self) -> AbstractAsyncContextManager[None]:
        """Held while a task drives the arm. If the app freezes or sleeps meanwhile, the arm halts."""

    async def perform(self, motion: Motion, should_brake: Callable[[Desk], bool]) -> bool:
        """Play a motion, asking `should_brake` on the way. Returns whether it ran to its end."""

    async def look(self) -> Desk:
        """An observation made once everything has come to rest."""

    async def examine(self, thing_ids: Collection[str], is_called_off: Callable[[], bool]) -> Desk:
        """As `look`, but the engaged arm may move out of a camera's way if these things are in doubt."""

    def stop(self) -> None:
        """Brake and latch, ahead of everything else."""

    async def reset(self) -> None:
        """Clear the latch, restarting control if it was lost."""

    async def relocate(self, things: Sequence[Thing]) -> None:
        """Move some things of a simulated desk, as a person would by hand."""

    async def set_desk(self, desk: Desk) -> None:
        """Start afresh on another simulated desk."""

    async def close(self) -> None: ...
