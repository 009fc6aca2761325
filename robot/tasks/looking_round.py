"""A thing that the camera has lost may only be behind the arm. Before saying that it is gone, look there."""

from __future__ import annotations

import math
from dataclasses import replace

from robot.arm.kinematics import Part
from robot.language.request import Clause
from robot.planning.goal import Goal, TurnPart
from robot.planning.grounding import Focus
from robot.planning.plan import NoPlanError, Plan
from robot.tasks.agenda import needs_arm
from robot.tasks.custody import Custody
from robot.world.desk import Desk
from robot.world.recollection import Sense

_ANYWHERE = (0.2, 0.0)
_SWING = 0.9  # rad; further than the arm is wide, even close to its base


def wants_what_is_gone(clauses: tuple[Clause, ...], desk: Desk, focus: Focus) -> bool:
    """Whether the arm has work to do only if something that has gone is still there."""
    if not desk.gone or desk.recollection.sense is not Sense.CAMERA or needs_arm(clauses, desk, focus):
        return False
    back = tuple(thing.standing_at(*_ANYWHERE) for thing in desk.gone)
    return needs_arm(clauses, replace(desk, things=(*desk.things, *back), gone=()), focus)


async def plan_swing(custody: Custody) -> tuple[Goal, Plan] | None:
    """Takes the arm off the part of the desk that it hides, if there is a way."""
    arm, desk = custody.arm.kinematics, custody.arm.desk
    x, y, _ = arm.hand_pose(desk.targets).point
    goal = Goal((TurnPart(Part.BASE, -math.copysign(_SWING, arm.bearing(x, y))),))
    try:
        return goal, await custody.think(lambda planner: planner.plan(goal, desk))
    except NoPlanError:
        return None
