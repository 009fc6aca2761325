"""A thing that the camera has lost may only be behind the arm. Before saying that it is gone, look there."""

from __future__ import annotations

import math
from dataclasses import replace

from robot.arm.kinematics import Part
from robot.language.request import Clause
from robot.planning.goal import Goal, TurnPart
from robot.planning.grounding import Focus
from robot.planning.plan import NoPlanError
from robot.tasks.agenda import Item, needs_arm
from robot.tasks.approval import Approval
from robot.tasks.custody import Custody
from robot.tasks.pursuit import Pursuit
from robot.world.desk import Desk

_ANYWHERE = (0.2, 0.0)
_SWING = 0.9  # rad; further than the arm is wide, even close to its base


def wants_what_is_gone(clauses: tuple[Clause, ...], desk: Desk, focus: Focus) -> bool:
    """Whether the arm has work to do only if something that has gone is still there."""
    if not desk.gone or needs_arm(clauses, desk, focus):
        return False
    back = tuple(thing.standing_at(*_ANYWHERE) for thing in desk.gone)
    return needs_arm(clauses, replace(desk, things=(*desk.things, *back), gone=()), focus)


async def look_round(clauses: tuple[Clause, ...], focus: Focus, custody: Custody) -> bool:
    """Swing the arm off the part of the desk that it hides. Returns whether it could."""
    arm, desk = custody.arm, custody.arm.desk
    x, y, _ = arm.kinematics.hand_pose(desk.targets).point
    goal = Goal((TurnPart(Part.BASE, -math.copysign(_SWING, arm.kinematics.bearing(x, y))),))
    try:
        plan = await custody.think(lambda planner: planner.plan(goal, desk))
    except NoPlanError:
        return False
    custody.witness.expect(plan.steps)
    await Pursuit(Item(clauses, focus, desk, goal=goal, plan=plan), (), custody, Approval(), []).run()
    return True
