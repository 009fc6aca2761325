"""Skills that move only the arm: home, the gripper, pointing, waving, shifting and turning."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator

from robot.arm.kinematics import HandPose, Part, with_gripper
from robot.arm.motion import Motion, Waypoint
from robot.phrase import Phrase
from robot.skills.skill import Action, Scripted, SkillName
from robot.skills.workspace import Hindrances, Workspace
from robot.world.desk import Desk, Joints
from robot.world.facts import HandFree
from robot.world.things import Point, Thing

OPEN_GAP = 0.055  # m
_POINTING_TILTS = tuple(math.radians(degrees) for degrees in (45, 25, 60, 75, 5))
_SHOWING_TILTS = tuple(math.radians(degrees) for degrees in (35, 25, 45, 15, 55))
_POINTING_DISTANCES = (0.04, 0.07, 0.11, 0.16, 0.22, 0.3)  # m from the fingertips to the thing
_POINTING_PAUSE = 0.5  # s


def _keeping_grip(desk: Desk, joints: Joints) -> Joints:
    return with_gripper(joints, desk.targets[-1]) if desk.held else joints


def _clear_motion(
    workspace: Workspace, desk: Desk, start: Joints, waypoints: list[Waypoint], hindrances: Hindrances
) -> Motion | None:
    motion = workspace.through(start, waypoints)
    obstacle = workspace.clearance.obstacle_along(desk, motion.targets, workspace.room)
    if obstacle is not None:
        hindrances.obstacles[obstacle] += 1
    return motion if obstacle is None else None


def _route(workspace: Workspace, desk: Desk, goal: Joints, hindrances: Hindrances) -> Motion | None:
    hindrances.is_reachable = True
    near = [each.owner for each in workspace.clearance.approaches(desk, goal) if each.distance < 0.003]
    hindrances.obstacles.update(set(near))
    return None if near else workspace.route(desk, goal, hindrances, is_contact=False)


def go_home(workspace: Workspace, desk: Desk, hindrances: Hindrances) -> Iterator[Scripted]:
    if motion := _route(workspace, desk, _keeping_grip(desk, workspace.arm.home), hindrances):
        yield Scripted(Action(SkillName.HOME, Phrase("step.home"), desk.held), (motion,))


def stand_aside(workspace: Workspace, desk: Desk, postures: Iterable[Joints]) -> Iterator[Scripted]:
    for posture in postures:
        if motion := _route(workspace, desk, posture, Hindrances()):
            yield Scripted(Action(SkillName.MOVE_HAND, Phrase("step.move_hand"), desk.held), (motion,))


def set_gripper(
    workspace: Workspace, desk: Desk, is_open: bool, hindrances: Hindrances
) -> Iterator[Scripted]:
    """In place if there is room, and otherwise after drawing back."""
    hindrances.is_reachable = True
    label = Phrase("step.open" if is_open else "step.close")
    action = Action(SkillName.GRIPPER, label, preconditions=(HandFree(),))
    gripper = workspace.arm.gripper_for(OPEN_GAP if is_open else 0.002)
    yield Scripted(
        action, (workspace.through(desk.targets, [Waypoint(with_gripper(desk.targets, gripper))]),)
    )
    if retreat := workspace.retreat(desk, 0.06):
        change = workspace.through(retreat.end, [Waypoint(with_gripper(retreat.end, gripper))])
        yield Scripted(action, (retreat, change))


def point_at(workspace: Workspace, desk: Desk, thing: Thing, hindrances: Hindrances) -> Iterator[Scripted]:
    """Aim the closed jaws at a thing, from as near as is clear and within reach."""
    arm = workspace.arm
    action = Action(SkillName.POINT, Phrase("step.point", thing=thing), desk.held)
    across = arm.hand_pose(arm.home).heading + arm.bearing(*thing.xy)
    for distance in _POINTING_DISTANCES:
        for tilt in _POINTING_TILTS:
            pose = HandPose((*thing.xy, thing.top), tilt, across, anchor=(distance, 0.0, 0.0))
            joints = arm.solve(pose, arm.gripper_for(0.002))
            if joints is not None and (
                motion := _route(workspace, desk, _keeping_grip(desk, joints), hindrances)
            ):
                pause = workspace.through(motion.end, [Waypoint(motion.end, _POINTING_PAUSE)])
                yield Scripted(action, (motion, pause))


def show_tip(workspace: Workspace, desk: Desk, point: Point, hindrances: Hindrances) -> Iterator[Scripted]:
    """The hand leans outwards, so that it does not hide its own tip from above."""
    arm = workspace.arm
    action = Action(SkillName.MOVE_HAND, Phrase("step.move_hand"), preconditions=(HandFree(),))
    across = arm.hand_pose(arm.home).heading + arm.bearing(*point[:2])
    for tilt in _SHOWING_TILTS:
        joints = arm.solve(HandPose(point, tilt, across), arm.gripper_for(0.001))
        if joints is not None and (motion := _route(workspace, desk, joints, hindrances)):
            pause = workspace.through(motion.end, [Waypoint(motion.end, _POINTING_PAUSE)])
            yield Scripted(action, (motion, pause))


def wave(workspace: Workspace, desk: Desk, hindrances: Hindrances) -> Iterator[Scripted]:
    first, *rest = workspace.arm.waving(desk.targets)
    waypoints = [*map(Waypoint, rest), Waypoint(_keeping_grip(desk, workspace.arm.home))]
    if (raise_hand := _route(workspace, desk, first, hindrances)) and (
        swings := _clear_motion(workspace, desk, first, waypoints, hindrances)
    ):
        yield Scripted(Action(SkillName.WAVE, Phrase("step.wave"), desk.held), (raise_hand, swings))


def move_hand(
    workspace: Workspace, desk: Desk, shift: tuple[float, float, float], hindrances: Hindrances
) -> Iterator[Scripted]:
    arm = workspace.arm
    waypoints = workspace.line(desk.targets, shift, slow_for=math.inf)
    goal = [here + step for here, step in zip(arm.hand_pose(desk.targets).point, shift, strict=True)]
    if not waypoints or math.dist(arm.hand_pose(waypoints[-1].joints).point, goal) > 0.001:
        return
    hindrances.is_reachable = True
    if motion := _clear_motion(workspace, desk, desk.targets, waypoints, hindrances):
        yield Scripted(Action(SkillName.MOVE_HAND, Phrase("step.move_hand"), desk.held), (motion,))


def turn(
    workspace: Workspace, desk: Desk, part: Part, angle: float, hindrances: Hindrances
) -> Iterator[Scripted]:
    goal = workspace.arm.turned(desk.targets, part, angle)
    if goal is not None and (motion := _route(workspace, desk, goal, hindrances)):
        yield Scripted(Action(SkillName.TURN, Phrase(f"step.turn_{part}"), desk.held), (motion,))
