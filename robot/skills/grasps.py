"""Ways to take hold of a thing, best first."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from robot.arm.holding import handle_of
from robot.arm.kinematics import PAD_CENTRE, HandPose, wrapped
from robot.arm.simulation.clearance import RANGE
from robot.arm.simulation.model import DESK_TOP
from robot.skills.workspace import Hindrances, Workspace
from robot.world.desk import Desk, Joints
from robot.world.things import Kind, Thing

TILTS = tuple(math.radians(degrees) for degrees in (0, 10, 20, 32, 45, -15, 60))
# Metres between the thing and the fixed jaw, and the moving jaw, on the way in: generous, then tight.
OPENINGS = ((0.004, 0.006), (0.0015, 0.002))
ROUND_HEADINGS = 12
DEEPEST = 0.02  # m from the thing's top to the fingertips
_TIP_ABOVE_BASE = 0.004  # m; the moving fingertip swings 2 mm lower than the fixed one
_LEAST_ROOM = 0.001  # m from the hand to anything but the thing


@dataclass(frozen=True)
class Grasp:
    around: Joints  # the open jaws on either side of the thing
    touching: Joints  # both jaws just on it
    tilt: float  # rad
    width: float  # m
    depth: float  # m from the thing's top to the fingertips
    room: float  # m to the nearest neighbour or wall, up to RANGE


def narrowest_side(thing: Thing) -> float:
    return min(handle_of(thing).extents[:2])


def find_grasps(workspace: Workspace, desk: Desk, thing: Thing, hindrances: Hindrances) -> Iterator[Grasp]:
    """Upright grasps come first. Among equally tilted ones, room counts most."""
    handle = handle_of(thing)
    bearing = workspace.arm.bearing(*handle.xy)
    sides = [side for side in _sides(handle, bearing) if side[1] <= workspace.arm.widest_grip]
    spare: list[Grasp] = []
    for tilt in TILTS:
        ranked: list[tuple[float, Grasp, Iterator[Grasp]]] = []
        for heading, width in sides:
            attitude = HandPose(handle.position, tilt, heading)
            fitting = _fitting(workspace, desk, handle, attitude, width, hindrances)
            if grasp := next(fitting, None):
                # Tilted, the pads lie flat on a face only if they close across the arm's plane.
                skew = abs(math.sin(tilt) * math.cos(heading - bearing))
                travel = max(abs(goal - now) for goal, now in zip(grasp.around, desk.targets, strict=True))
                ranked.append((-grasp.room / RANGE + 2 * skew + 20 * width + 0.25 * travel, grasp, fitting))
        ranked.sort(key=lambda entry: entry[0])
        # If the best few of one tilt fail, another depth or tilt is a better bet than more of the same.
        yield from (grasp for _, grasp, _ in ranked[:2])
        if ranked:
            yield from ranked[0][2]
        spare += (grasp for _, grasp, _ in ranked[2:])
    yield from spare


def _sides(handle: Thing, bearing: float) -> list[tuple[float, float]]:
    """The headings along which the jaws can close, each with the width that they then span."""
    length, width, _ = handle.extents
    if handle.looks_round:
        return [(bearing + math.tau * index / ROUND_HEADINGS, length) for index in range(ROUND_HEADINGS)]
    return [(wrapped(handle.yaw + math.pi / 2 * turn), width if turn % 2 else length) for turn in range(4)]


def _depths(handle: Thing) -> list[float]:
    """How far below the thing's top the fingertips may go, best first."""
    height = handle.height
    if handle.kind.is_round and (handle.kind is Kind.BALL or not handle.looks_round):
        return [max(min(height / 2 + PAD_CENTRE, height - _TIP_ABOVE_BASE), height / 2)]  # past the equator
    deepest = min(max(min(height / 2 + PAD_CENTRE, height - _TIP_ABOVE_BASE), height / 3), DEEPEST)
    return [deepest, *(depth for depth in (0.012, 0.008, 0.005) if depth < deepest - 0.002)]


def _fitting(
    workspace: Workspace, desk: Desk, handle: Thing, attitude: HandPose, width: float, hindrances: Hindrances
) -> Iterator[Grasp]:
    """For each depth, the widest opening at which one attitude of the hand touches nothing."""
    arm = workspace.arm
    slope = math.atan(abs(math.tan(attitude.tilt) * math.cos(attitude.heading - arm.bearing(*handle.xy))))
    for depth in _depths(handle):
        # Askew, a thing is wider between the jaws than it is across its faces.
        span = width if handle.kind is Kind.BALL else width / math.cos(slope) + depth * math.tan(slope)
        pose = replace(attitude, point=(*handle.xy, handle.top - depth + PAD_CENTRE))
        touching = arm.solve(
            replace(pose, anchor=(-PAD_CENTRE, 0.0, width / 2)), arm.gripper_for(width, depth)
        )
        if touching is None:
            continue
        for fixed_gap, moving_gap in _openings(arm.stray):
            gripper = arm.gripper_for(span + fixed_gap + moving_gap, depth)
            around = arm.solve(replace(pose, anchor=(-PAD_CENTRE, 0.0, span / 2 + fixed_gap)), gripper)
            if around is None or math.dist(around[:-1], touching[:-1]) > 1:
                continue
            hindrances.is_reachable = True
            room = _room(workspace, desk, handle, around, hindrances)
            if room is not None and _can_close(workspace, desk, handle, touching, hindrances):
                yield Grasp(around, touching, attitude.tilt, width, depth, room)
                break


def _openings(stray: float) -> tuple[tuple[float, float], ...]:
    """A hand that may stray opens wider still, where there is room."""
    fixed_gap, moving_gap = OPENINGS[0]
    return ((fixed_gap + stray, moving_gap + stray), *OPENINGS) if stray else OPENINGS


def _room(
    workspace: Workspace, desk: Desk, handle: Thing, joints: Joints, hindrances: Hindrances
) -> float | None:
    room, in_the_way = RANGE, set()
    for near in workspace.clearance.approaches(desk, joints):
        if near.distance < (_LEAST_ROOM / 2 if near.owner == handle.id else _LEAST_ROOM):
            in_the_way.add(near.owner)
        elif near.owner not in (handle.id, DESK_TOP):
            room = min(room, near.distance)
    hindrances.obstacles.update(in_the_way)
    return None if in_the_way else room


def _can_close(
    workspace: Workspace, desk: Desk, handle: Thing, touching: Joints, hindrances: Hindrances
) -> bool:
    """Tilted, the jaws close along a slope, which may lead one of them into the floor."""
    in_the_way = {
        near.owner
        for near in workspace.clearance.approaches(desk, touching)
        if near.owner != handle.id and near.distance < 0
    }
    hindrances.obstacles.update(in_the_way)
    return not in_the_way
