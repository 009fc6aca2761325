"""Place: carry what is held to its spot, let go and withdraw."""

from __future__ import annotations

from dataclasses import replace

from robot.arm.kinematics import with_gripper
from robot.arm.motion import Waypoint
from robot.skills.releases import Release
from robot.skills.skill import Action, Scripted
from robot.skills.workspace import HOP, Hindrances, Workspace
from robot.world.desk import Desk
from robot.world.things import KNOB, Kind

_CLEAR_OF_TOP = 0.015  # m from the thing's top to the fingertips once the hand has withdrawn


def place(
    workspace: Workspace, desk: Desk, release: Release, action: Action, hindrances: Hindrances
) -> Scripted | None:
    carry = workspace.route(desk, release.holding, hindrances, is_contact=True)
    if carry is None:
        return None
    # The squeeze is let off before the hand moves, or the hand would drag the thing along.
    loosened = with_gripper(release.holding, desk.joints[-1] + 0.01)
    let_go = workspace.through(release.holding, [Waypoint(loosened), Waypoint(release.opened, 0.06)])

    # Whether the jaws slide off the thing cleanly depends on how it settles, which rehearsal will show.
    thing = release.rests_at
    top = thing.top + (KNOB[2] if thing.kind is Kind.COVER else 0.0)
    distance = max(HOP, top + _CLEAR_OF_TOP - workspace.height_of(release.opened))
    withdraw = workspace.retreat(
        replace(desk, targets=release.opened, held=None), distance, ignoring=thing.id
    )
    return None if withdraw is None else Scripted(action, (carry, let_go, withdraw))
