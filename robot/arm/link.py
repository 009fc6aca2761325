"""How tasks reach the control loop, whether it runs in this process or in its own."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractAsyncContextManager
from typing import TYPE_CHECKING, Protocol

from robot.arm.hardware.status import ArmStatus
from robot.arm.kinematics import Kinematics
from robot.arm.motion import Motion
from robot.arm.samples import SampleListener
from robot.phrase import Phrase
from robot.safety.guard import Halt
from robot.world.desk import Desk, Joints
from robot.world.resting import set_down
from robot.world.things import Thing

if TYPE_CHECKING:
    from robot.arm.hardware.calibration import ArmCalibration, Connection

SETTLE_SECONDS = 2.0  # the longest wait for the desk to come to rest


class ArmLink(Protocol):
    speed: float  # rad/s; a change applies from the next time that the arm is engaged
    on_change: Callable[[], None]  # called when `desk` or `halt` may have changed

    @property
    def is_simulated(self) -> bool: ...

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

    async def steer(self, targets: Joints) -> None:
        """Head for these at the speed limit, in place of the last ones. Returns after one tick."""

    async def look(self) -> Desk:
        """An observation made once everything has come to rest."""

    async def examine(self, thing_ids: Collection[str], is_called_off: Callable[[], bool]) -> Desk:
        """As `look`, but the engaged arm may move out of a camera's way if these things are in doubt."""

    def stop(self) -> None:
        """Brake and latch, ahead of everything else."""

    async def reset(self) -> None:
        """Clear the latch, restarting control if it was lost."""

    async def relocate(self, things: Sequence[Thing]) -> None:
        """Move some things by hand. Of a real desk, this only says where they now are."""

    async def set_desk(self, desk: Desk) -> None:
        """Start afresh on another desk. A real arm stays where it is."""

    async def close(self) -> None: ...


class Body(ArmLink, Protocol):
    """A link whose other end can be changed from the simulated arm to a real one, and back."""

    # Given each tick of an engaged arm, once and in order. A change applies from the next engagement.
    on_samples: SampleListener | None
    may_batch_samples: bool  # they then come less often during a motion, which is cheaper

    @property
    def calibration(self) -> ArmCalibration | None:
        """None in simulation."""

    @property
    def status(self) -> ArmStatus | None:
        """None in simulation."""

    async def connect(self, connection: Connection) -> Phrase | None:
        """The things on the desk are kept, and nothing moves. Returns why it could not be done."""

    async def disconnect(self) -> None:
        """Back to the simulated arm. The real one is left as it is."""

    async def set_torque(self, is_on: bool) -> Phrase | None:
        """Hold where it is, or let go. Returns why that was not seen to happen."""


def handed_over(desk: Desk, arm: Kinematics) -> Desk:
    """The same things, with another arm at its home pose and so with nothing in the hand."""
    if desk.held is not None:
        desk = desk.replacing(set_down(desk[desk.held], list(desk.others(desk[desk.held]))))
    return Desk(desk.things, arm.home, arm.home)
