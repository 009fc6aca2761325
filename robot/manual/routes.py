"""The way to a posture that a person chose, round everything on the desk."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

import numpy as np

from robot.arm.kinematics import with_gripper
from robot.arm.motion import Motion
from robot.arm.simulation.clearance import Approach, Clearance
from robot.arm.simulation.model import ARM
from robot.manual.bounds import Bounds, RefusedError
from robot.phrase import Phrase
from robot.skills.workspace import Hindrances, Workspace
from robot.world.desk import Desk, Joints
from robot.world.things import Array

# A limp arm rests on the desk and on itself. A driven one stops this far short of that, at most.
GIVE = math.radians(10)


class _WithinBounds(Clearance):
    """Has the search for a route also pass over those that are out of bounds."""

    def __init__(self, bounds: Bounds) -> None:
        super().__init__(bounds.desk)
        self.objection: Phrase | None = None  # to the most direct route
        self._bounds = bounds

    def approaches(self, desk: Desk, joints: Sequence[float] | Array) -> Iterator[Approach]:
        """The arm's own body is for the bounds to judge, which let it unfold from resting on itself."""
        return (near for near in super().approaches(desk, joints) if near.owner != ARM)

    def obstacle_along(self, desk: Desk, path: Array, room: float, ignoring: str | None = None) -> str | None:
        owner = super().obstacle_along(desk, path, room, ignoring)
        objection = self._bounds.objection(path) if owner is None else self._bounds.contact_with(owner)
        self.objection = self.objection or objection
        return None if objection is None else objection.key


def route_to(bounds: Bounds, posture: Joints, speed: float) -> Motion:
    """A hand that holds something keeps its grip. Raises RefusedError."""
    desk = bounds.desk
    if desk.held is not None:
        posture = with_gripper(posture, desk.targets[-1])
    goal = tuple(bounds.eased(posture, GIVE).tolist())
    if np.allclose(goal, desk.targets, rtol=0):
        return Motion(np.array([desk.targets, goal]))
    near = list(bounds.clearance.approaches(desk, goal))
    for each in near:
        if each.distance < 0 and not each.by_load and each.owner in desk:
            raise RefusedError(bounds.contact_with(each.owner))
    clearance = _WithinBounds(bounds)
    motion = Workspace(bounds.arm, clearance, speed).route(desk, goal, Hindrances(), is_contact=bool(near))
    if motion is None:
        raise RefusedError(Phrase("by_hand.no_route", why=clearance.objection))
    return motion


def check_grip(desk: Desk, posture: Joints) -> None:
    """Raises RefusedError if taking up a posture would drop what is in the hand."""
    if desk.held is not None and posture[-1] > desk.joints[-1]:
        raise RefusedError(Phrase("by_hand.would_drop", thing=desk[desk.held]))
