"""Connecting a real arm, switching it on, and leaving it safely. It is `companion.real_arm`."""

from __future__ import annotations

import asyncio
import math
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from app.core.bench import Bench
from app.core.bulletin import Bulletin
from app.core.events import RealArmChanged
from app.storage.database import Database, StorageError
from app.storage.rest_pose import keep_rest_pose, rest_pose
from robot.arm.hardware.status import ArmStatus, Torque
from robot.arm.kinematics import joint_phrase
from robot.arm.link import Body
from robot.arm.motion import Motion
from robot.manual.bounds import Bounds, RefusedError
from robot.manual.routes import GIVE
from robot.manual.unfolding import way_to
from robot.phrase import Phrase
from robot.tasks.custody import explain
from robot.tasks.stack import Ticket
from robot.world.desk import Joints

if TYPE_CHECKING:
    from robot.arm.hardware.calibration import Connection

AT_REST = GIVE  # rad from the rest pose, which is as far as a joint may drop when it is released
_NEWS_INTERVAL = 0.2  # s between events that bring only new numbers


@dataclass(frozen=True)
class Household:
    """What the rest of the Companion does for the real arm."""

    end_work: Callable[[], Awaitable[None]]  # every task and manual move
    put_down: Callable[[], Awaitable[None]]  # whatever is in the hand
    on_other_arm: Callable[[], None]


class RealArm:
    """A method that returns a Phrase did not get done, and the Phrase says why."""

    def __init__(
        self, body: Body, bench: Bench, household: Household, database: Database, bulletin: Bulletin
    ) -> None:
        self.is_busy = False  # it is waking or folding the arm
        self._body, self._bench, self._household = body, bench, household
        self._arm = bench.arm  # the same, with the desk that tasks go by
        self._database, self._bulletin = database, bulletin
        self._one_at_a_time = asyncio.Lock()
        self._askers = 0  # wakes and rests that are under way, or waiting for their turn
        self._is_stopped = False  # for all of those; Reset does not undo it
        self._told: ArmStatus | None = None
        self._told_at = -math.inf

    @property
    def status(self) -> ArmStatus | None:
        """None in simulation."""
        return self._body.status

    async def connect(self, connection: Connection) -> Phrase | None:
        """Nothing moves, and the torque stays as it is found."""
        async with self._one_at_a_time:
            if not self._body.is_simulated:
                return Phrase("real.already_connected")
            await self._household.end_work()
            problem = await self._body.connect(connection)
            await self._household.end_work()  # what began meanwhile would keep the simulated arm's speed
            self._household.on_other_arm()
            return problem

    async def hold(self) -> Phrase | None:
        """Switch the motors on where the arm is."""
        if self.status is not None and self._body.halt is None:
            return None  # it already does, and may be at work
        return await self._body.set_torque(True)

    async def wake(self) -> Phrase | None:
        """Switch the motors on and rise to the home pose."""
        async with self._stoppable(), self._in_charge():
            return self._called_off() or await self.hold() or await self._go_to(self._arm.kinematics.home)

    async def go_limp(self) -> Phrase | None:
        """Switch the motors off where the arm is. Someone must be supporting it."""
        await self._household.end_work()
        return await self._body.set_torque(False)

    async def rest(self) -> Phrase | None:
        """Fold up, and only then let go. If it cannot get there, it goes on holding."""
        async with self._stoppable():
            return await self._rest()

    async def disconnect(self, *, leave_holding: bool = False) -> Phrase | None:
        """Rest, then go back to the simulated arm."""
        async with self._stoppable():
            await self._household.end_work()
            if self._body.is_simulated:
                return None
            if not leave_holding and (problem := await self._rest()):
                return problem
            await self._body.disconnect()
            self._household.on_other_arm()
            return None

    def remember_rest_pose(self) -> Phrase | None:
        """Where it lies now. Only an arm whose motors are off has shown that it can stay there."""
        if self.status is None or self.status.torque is not Torque.OFF:
            return Phrase("real.rest.needs_limp")
        desk = self._body.desk
        try:
            nearest = Bounds(self._body.kinematics, replace(desk, things=(), held=None)).eased(
                desk.joints, GIVE
            )
        except RefusedError:
            return Phrase("real.rest.too_tight")
        if problem := self._out_of_reach(desk.joints, tuple(nearest.tolist())):
            return problem
        try:
            keep_rest_pose(self._database, self._body.kinematics, desk.joints)
        except StorageError as error:
            return Phrase("real.rest.storage", cause=error)
        return None

    def stop(self) -> bool:
        """Halt the arm if it is being woken or folded, or is about to be. Returns whether it was."""
        if self._askers:
            self._is_stopped = True
            self._arm.stop()
        return self._askers > 0

    def note_change(self) -> None:
        """Tell of a change of state at once, and of new numbers a few times a second."""
        status, now = self.status, self._bench.clock.monotonic()
        is_due = status != self._told and now - self._told_at >= _NEWS_INTERVAL
        if is_due or _state_of(status) != _state_of(self._told):
            self._told, self._told_at = status, now
            self._bulletin.publish(RealArmChanged(status))

    async def _rest(self) -> Phrase | None:
        if self.status is None or self.status.torque is Torque.OFF:
            return None
        try:
            pose = rest_pose(self._database, self._body.kinematics)
        except StorageError as error:
            return Phrase("real.rest.storage", cause=error)
        async with self._in_charge():
            problem = None if self._is_at(pose) else await self._fold_to(pose)
            return problem or await self._body.set_torque(False)

    @asynccontextmanager
    async def _stoppable(self) -> AsyncIterator[None]:
        """One at a time. A Stop ends the one under way and all that wait."""
        self._askers += 1
        try:
            async with self._one_at_a_time:
                yield
        finally:
            self._askers -= 1
            self._is_stopped = self._is_stopped and self._askers > 0

    def _called_off(self) -> Phrase | None:
        return self._why_cut_short() if self._is_stopped else None

    def _why_cut_short(self) -> Phrase:
        return explain(self._arm.halt) if self._arm.halt else Phrase("real.cut_short")

    @asynccontextmanager
    async def _in_charge(self) -> AsyncIterator[None]:
        """Meanwhile tasks and duties wait."""
        await self._household.end_work()
        async with self._bench.stack.turn(Ticket()):
            self.is_busy = True
            self._bench.on_progress()
            try:
                yield
            finally:
                self.is_busy = False
                self._bench.on_progress()

    async def _go_to(self, pose: Joints) -> Phrase | None:
        arm = self._arm
        try:
            motions = await self._way_to(pose)
        except RefusedError as error:
            return error.reason
        async with arm.engaged():
            for motion in motions:
                if self._is_stopped or not await arm.perform(motion, lambda _: False):
                    return self._why_cut_short()
        return None

    async def _way_to(self, pose: Joints) -> list[Motion]:
        """Planned again if the user changes the speed meanwhile. Raises RefusedError."""
        arm = self._arm
        while True:
            desk, speed = await arm.look(), arm.speed
            motions = await asyncio.to_thread(way_to, arm.kinematics, desk, pose, speed)
            if arm.speed == speed:
                return motions

    async def _fold_to(self, pose: Joints) -> Phrase | None:
        if self._is_stopped or self._arm.halt is not None:
            return self._why_cut_short()
        if problem := self._out_of_reach(pose, self._within_reach(pose)):
            return problem
        if self._arm.desk.held is not None:
            await self._household.put_down()
        if (held := self._arm.desk.held) is not None:
            return Phrase("real.rest.holding", thing=self._arm.desk[held])
        if problem := await self._go_to(self._within_reach(pose)):
            return problem
        return None if self._is_at(pose) else Phrase("real.rest.not_reached")

    def _is_at(self, pose: Joints) -> bool:
        joints = self._body.desk.joints[:-1]
        is_there = all(abs(now - wanted) <= AT_REST for now, wanted in zip(joints, pose, strict=False))
        return is_there and self._arm.desk.held is None

    def _within_reach(self, pose: Joints) -> Joints:
        limits = self._body.kinematics.limits
        return tuple(min(max(angle, low), high) for angle, (low, high) in zip(pose, limits, strict=True))

    def _out_of_reach(self, pose: Joints, reached: Joints) -> Phrase | None:
        names = self._body.kinematics.joint_names[:-1]
        for name, wanted, nearest in zip(names, pose, reached, strict=False):
            if (short := abs(wanted - nearest)) > AT_REST:
                return Phrase(
                    "real.rest.out_of_reach", joint=joint_phrase(name), degrees=round(math.degrees(short))
                )
        return None


def _state_of(status: ArmStatus | None) -> object:
    return status and [(servo.answers, servo.has_torque, servo.alarms) for servo in status.servos]
