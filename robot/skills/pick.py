"""Pick: reach for a thing and close the jaws on it."""

from __future__ import annotations

from dataclasses import replace
from typing import Protocol

from robot.arm.kinematics import with_gripper
from robot.arm.motion import Waypoint
from robot.phrase import Phrase
from robot.skills.grasps import Grasp
from robot.skills.skill import Action, Scripted, Skill, SkillName
from robot.skills.workspace import Hindrances, Workspace
from robot.world.desk import Desk
from robot.world.facts import Clear, HandFree, Held
from robot.world.things import Kind, Thing

SQUEEZE = 0.1  # rad past where the fingertips would touch; the servo's torque limit then sets the force
LIFT = 0.05  # m
_OVER_CONTENTS = 0.012  # m from a lifted cover's rim to the tallest thing that it could have hidden


class Picker(Protocol):
    """Another way to pick, which the planner tries before the scripted one."""

    def pick(self, workspace: Workspace, desk: Desk, thing: Thing) -> Skill | None:
        """A skill that ends with the thing lifted, or None if this thing is not one for it."""


def picking(thing: Thing) -> Action:
    return Action(
        SkillName.PICK,
        Phrase("step.pick", thing=thing),
        thing.id,
        preconditions=(HandFree(), Clear(thing.id)),
        effects=(Held(thing.id),),
    )


def once_gripped(desk: Desk, thing: Thing, grasp: Grasp) -> Desk:
    """The desk as it would be if the grasp went perfectly."""
    return replace(desk, joints=grasp.touching, targets=grasp.touching, held=thing.id)


def pick(
    workspace: Workspace, desk: Desk, thing: Thing, grasp: Grasp, hindrances: Hindrances, *, lift: bool
) -> Scripted | None:
    """Without `lift` the thing stays where it is, for a place to carry it off in one sweep.

    A cover always rises clear first, since nobody knows for sure what is under it.
    """
    reach = workspace.route(desk, grasp.around, hindrances, is_contact=True)
    if reach is None:
        return None
    # The hand moves the fixed jaw up to the thing while the other closes, so the thing is not pushed.
    arm = workspace.arm
    squeezing = with_gripper(grasp.touching, max(arm.gripper_for(grasp.width) - SQUEEZE, arm.limits[-1][0]))
    script = [reach, workspace.through(grasp.around, [Waypoint(grasp.touching), Waypoint(squeezing)])]
    if lift or thing.kind is Kind.COVER:
        height = max(LIFT, thing.height + _OVER_CONTENTS) if thing.kind is Kind.COVER else LIFT
        rise = workspace.retreat(replace(once_gripped(desk, thing, grasp), targets=squeezing), height)
        if rise is None:
            return None
        script.append(rise)
    return Scripted(picking(thing), tuple(script))
