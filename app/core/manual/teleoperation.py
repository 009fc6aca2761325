"""One spell of following a leader arm, from opening its port to closing it."""

from __future__ import annotations

import asyncio
import math
from collections.abc import Callable
from contextlib import AbstractContextManager

import numpy as np

from app.core.clock import Clock
from app.core.manual.helm import Helm
from app.core.manual.state import LeaderState, Running
from robot.arm.feetech.errors import BusError, LinkError
from robot.arm.hardware.calibration import Connection
from robot.arm.kinematics import joint_phrase
from robot.arm.link import ArmLink
from robot.manual.bounds import Bounds, RefusedError
from robot.manual.following import Follower, Steadier, wide_gaps
from robot.manual.leader import Leader
from robot.manual.routes import check_grip
from robot.manual.unfolding import way_to
from robot.phrase import Phrase
from robot.world.desk import Joints

ALIGNING_SPEED = 0.5  # rad/s
LOST_AFTER = 0.5  # s without a whole reading

_LEAST_MISSES = 3  # in a row, since one slow reading can take that long by itself
_ALIGNMENTS = 3  # the leader may be moved while the follower is on its way
_NEWS_INTERVAL = 0.2  # s between states that bring only new numbers


class Teleoperation:
    def __init__(
        self,
        arm: ArmLink,
        helm: Helm,
        clock: Clock,
        tell: Callable[[Phrase], None],
        on_change: Callable[[], None],
        recording: Callable[[], AbstractContextManager[None]],
    ) -> None:
        self.state: LeaderState | None = None
        self.is_too_far = False  # it was refused for the gap between the arms
        self.has_begun = asyncio.Event()
        self._arm, self._helm, self._clock = arm, helm, clock
        self._tell, self._on_change, self._recording = tell, on_change, recording
        self._steadier = Steadier(arm.kinematics.joint_names)
        self._misses = 0
        self._heard_at = self._shown_at = -math.inf

    async def run(self, connection: Connection, *, align: bool) -> None:
        """The helm must be held. It ends only by raising RefusedError, with the reason."""
        try:
            await self._run(connection, align)
        except RefusedError as error:
            if self.has_begun.is_set() and not self._helm.is_called_off:  # nobody is waiting for the reason
                self._tell(Phrase("by_hand.leader.ended", why=error.reason))
            raise

    async def _run(self, connection: Connection, align: bool) -> None:
        try:
            leader = await asyncio.to_thread(Leader, connection)
        except BusError as error:
            raise RefusedError(Phrase("by_hand.leader.not_opened", why=error.reason)) from error
        try:
            bounds = await self._meet(leader, align)
            with self._recording():
                await self._follow(leader, bounds)
        except LinkError as error:
            raise RefusedError(Phrase("by_hand.leader.unplugged", port=leader.port)) from error
        finally:
            self.state = None
            await asyncio.to_thread(leader.close)

    async def _meet(self, leader: Leader, align: bool) -> Bounds:
        """Returns once the arms are close enough for following to begin without a jump."""
        for alignments_left in range(_ALIGNMENTS if align else 0, -1, -1):
            posture = await self._settled_posture(leader)
            bounds = await asyncio.to_thread(Bounds, self._arm.kinematics, self._arm.desk)
            if not (gaps := wide_gaps(bounds, posture)):
                return bounds
            if not alignments_left:
                break
            self._helm.carry_on_as(Running.ALIGNING)
            self._show(leader, posture, None)
            check_grip(bounds.desk, posture)
            speed = min(ALIGNING_SPEED, self._helm.speed)
            way = await asyncio.to_thread(way_to, bounds.arm, bounds.desk, posture, speed)
            await self._helm.travel(way, bounds.desk)
        self.is_too_far = True
        raise RefusedError(Phrase("by_hand.leader.too_far", gaps=gaps))

    async def _settled_posture(self, leader: Leader) -> Joints:
        self._steadier = Steadier(self._arm.kinematics.joint_names)
        self._heard_at = self._clock.monotonic()
        while (posture := await self._listen(leader)) is None:
            await self._steer(self._arm.desk.targets)
        return posture

    async def _follow(self, leader: Leader, bounds: Bounds) -> None:
        follower = Follower(bounds, self._helm.speed)
        self._helm.carry_on_as(Running.FOLLOWING)
        while True:
            if (posture := await self._listen(leader)) is None:
                await self._steer(self._arm.desk.targets)
                continue
            await self._steer(await asyncio.to_thread(follower.next_targets, self._arm.desk, posture))
            self._show(leader, posture, follower.held_back)
            self.has_begun.set()

    async def _listen(self, leader: Leader) -> Joints | None:
        """The leader's posture, or None if that is not known just now."""
        had_torque = leader.has_torque
        reading = await asyncio.to_thread(leader.read)
        if reading is None:
            self._misses += 1
            if self._misses >= _LEAST_MISSES and self._clock.monotonic() - self._heard_at >= LOST_AFTER:
                names = self._arm.kinematics.joint_names
                silent = tuple(joint_phrase(names[index]) for index in leader.silent)
                raise RefusedError(Phrase("by_hand.leader.silent", joints=silent))
            return None
        self._misses, self._heard_at = 0, self._clock.monotonic()
        if leader.has_torque and not had_torque:
            self._tell(Phrase("by_hand.leader.has_torque"))
        self._steadier.add(reading)
        return self._steadier.posture

    async def _steer(self, targets: Joints) -> None:
        self._helm.check_alive()
        if self._helm.is_wanted:
            raise RefusedError(Phrase("by_hand.leader.gave_way"))
        await self._arm.steer(targets)

    def _show(self, leader: Leader, posture: Joints, held_back: Phrase | None) -> None:
        if self.state is None or self._clock.monotonic() - self._shown_at >= _NEWS_INTERVAL:
            gap = float(np.abs(np.subtract(posture, self._arm.desk.joints)).max())
            self.state = LeaderState(leader.port, gap, leader.error_rate, leader.has_torque, held_back)
            self._shown_at = self._clock.monotonic()
            self._on_change()
