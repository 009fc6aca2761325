"""Pick: reach for a thing and close the jaws on it."""

from __future__ import annotations

from dataclasses import replace

from robot.arm.kinematics import with_gripper
from robot.arm.motion import Waypoint
from robot.phrase import Phrase
from robot.skills.grasps import Grasp
from robot.skills.skill import Action, Scripted, SkillName
from robot.skills.workspace import Hindrances, Workspace
from robot.world.desk import Desk
from robot.world.facts import Clear, HandFree, Held
from robot.world.things import Thing

SQUEEZE = 0.1  # rad past where the fingertips would touch; the servo's torque limit then sets the force
LIFT = 0.05  # m


def once_gripped(desk: Desk, thing: Thing, grasp: Grasp) -> Desk:
    """The desk as it would be if the grasp went perfectly."""
    return replace(desk, joints=grasp.touching, targets=grasp.touching, held=thing.id)


def pick(
    workspace: Workspace, desk: Desk, thing: Thing, grasp: Grasp, hindrances: Hindrances, *, lift: bool
) -> Scripted | None:
    """Without `lift` the thing stays where it is, for a place to carry it off in one sweep."""
    reach = workspace.route(desk, grasp.around, hindrances, is_contact=True)
    if reach is None:
        return None
    # The hand moves the fixed jaw up to the thing while the other closes, so the thing is not pushed.
    arm = workspace.arm
    squeezing = with_gripper(grasp.touching, max(arm.gripper_for(grasp.width) - SQUEEZE, arm.limits[-1][0]))
    script = [reach, workspace.through(grasp.around, [Waypoint(grasp.touching), Waypoint(squeezing)])]
    if lift:
        rise = workspace.retreat(replace(once_gripped(desk, thing, grasp), targets=squeezing), LIFT)
        if rise is None:
            return None
        script.append(rise)
    action = Action(
        SkillName.PICK,
        Phrase("step.pick", thing=thing),
        thing.id,
        preconditions=(HandFree(), Clear(thing.id)),
        effects=(Held(thing.id),),
    )
    return Scripted(action, tuple(script))
