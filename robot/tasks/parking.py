"""Leaves the arm tidy before Deskhand quits."""

from __future__ import annotations

import asyncio
import logging
import math
from collections.abc import Collection

from robot.arm.link import ArmLink
from robot.planning.goal import Goal, GoHome
from robot.planning.plan import NoPlanError
from robot.planning.planner import Planner
from robot.safety.policy import Level
from robot.tasks.execution import carry_out
from robot.world.facts import OnDesk

log = logging.getLogger(__name__)


async def park(arm: ArmLink, keep_off: Collection[str]) -> None:
    """Put down what is held and go home, unless the arm is halted or that would need the user's leave."""
    desk = await arm.look()
    if arm.halt is not None or math.dist(desk.targets, arm.kinematics.home) < 0.01:
        return
    put_down = [] if desk.held is None else [OnDesk(desk.held)]
    planner = Planner(arm.kinematics, arm.speed)
    try:
        plan = await asyncio.to_thread(planner.plan, Goal((*put_down, GoHome()), ordered=True), desk)
    except NoPlanError as error:
        log.warning("The arm could not be parked: %s", error)
        return
    if any(step.verdict.level > Level.DO or step.action.thing in keep_off for step in plan.steps):
        return
    async with arm.engaged():
        for step in plan.steps:
            if await carry_out(step, arm, lambda: False):
                log.warning("Parking was cut short")
                return
