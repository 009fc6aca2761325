"""Gets the arm out of a camera's way."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import islice

from robot.arm.kinematics import Kinematics, Part
from robot.arm.simulation.sightlines import Sightlines
from robot.planning.moves import Mover
from robot.planning.plan import Step
from robot.skills.gestures import stand_aside
from robot.world.desk import Desk, Joints
from robot.world.things import Point, Thing

_SWINGS = (0.0, 0.4, -0.4, 0.8, -0.8, 1.3, -1.3)  # rad
_LIFTS = (0.04, 0.08)  # m
_REHEARSED = 3


def way_out_of_view(
    arm: Kinematics, speed: float, desk: Desk, eye: Point, things: Collection[Thing]
) -> Step | None:
    """The shortest rehearsed move after which the arm hides none of these things, if there is one."""

    def is_clear(joints: Joints) -> bool:
        sightlines = Sightlines(_posed(arm, desk, joints), eye)
        return not any(map(sightlines.is_behind_arm, things))

    mover = Mover(arm, desk, speed, lambda action, fault: None)
    lines = [mover.workspace.line(desk.targets, (0.0, 0.0, lift)) for lift in _LIFTS]
    bases = [*(line[-1].joints for line in lines if line), arm.tucked(desk.targets)]
    postures = sorted(_swung(arm, bases), key=lambda joints: math.dist(joints, desk.targets))
    skills = stand_aside(mover.workspace, desk, filter(is_clear, postures))
    return mover.first_that_passes(islice(skills, _REHEARSED), desk, [])


def _posed(arm: Kinematics, desk: Desk, joints: Joints) -> Desk:
    """With the arm in another posture, and its load gone along."""
    if desk.held is not None:
        load, hand = desk[desk.held], arm.hand_frame(joints)
        x, y, z = (hand.origin + hand.axes @ arm.hand_frame(desk.joints).local(load.position)).tolist()
        desk = desk.replacing(replace(load, position=(x, y, z)))
    return replace(desk, joints=joints)


def _swung(arm: Kinematics, postures: list[Joints]) -> Iterator[Joints]:
    for posture in postures:
        yield from filter(None, (arm.turned(posture, Part.BASE, swing) for swing in _SWINGS))
