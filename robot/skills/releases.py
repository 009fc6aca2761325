"""Postures in which the held thing can be let go at a spot, best first."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from robot.arm.kinematics import HandPose, wrapped
from robot.arm.simulation.clearance import RANGE
from robot.arm.simulation.model import DESK_TOP
from robot.skills.workspace import Hindrances, Workspace
from robot.world.desk import Desk, Joints
from robot.world.things import Kind, Point, Thing

DROP = 0.0008  # m between the thing's lowest point and the floor when the jaws open
BACK_OFF = 0.0018  # m that the fixed jaw moves away from the thing
OPEN_BY = 0.06  # rad, about 5 mm at the fingertips
_TILTS = tuple(math.radians(degrees) for degrees in (0, 6, 12, 20, 30, 42, -12))
_TURNS = tuple(math.tau * index / 12 for index in range(12))


@dataclass(frozen=True)
class Spot:
    """Where a thing's centre may go."""

    x: float
    y: float
    floor: float = 0.0  # the height of what it will rest on
    yaw: float | None = None  # rad; how it would look neatest, if that matters


@dataclass(frozen=True)
class Standard:
    """How well a release has to fit."""

    lean: float  # rad from upright
    room: float  # m from the hand and the thing to any neighbour
    drop: float = DROP


CAREFUL = Standard(lean=math.radians(4), room=0.003)
TIGHT = Standard(lean=math.radians(13), room=0.001)
# A container catches what tumbles a little, so there the jaws may stay above its walls and contents.
INTO_CONTAINER = (
    CAREFUL,
    TIGHT,
    Standard(lean=math.radians(35), room=0.001, drop=0.003),
    Standard(lean=math.radians(35), room=0.001, drop=0.02),
)


@dataclass(frozen=True)
class Release:
    holding: Joints  # the thing is at the spot and still gripped
    opened: Joints  # the jaws are clear of it
    rests_at: Thing  # where it should end up


@dataclass(frozen=True)
class _Hold:
    """How the thing sits in the hand."""

    thing: Thing
    centre: Point  # in the hand's frame
    up: Point  # the thing's upright axis, in the hand's frame
    yaw_offset: float  # the thing's yaw less the hand's heading
    turn: float  # the hand's heading less its bearing, at present

    def lean(self, tilt: float, turn: float) -> float:
        """How far from upright the thing is with the hand at this attitude."""
        if self.thing.kind is Kind.BALL:
            return 0.0
        roll = math.atan2(-math.sin(turn) * math.cos(tilt), math.cos(turn))
        x, y, z = self.up
        upright = -x * math.cos(tilt) + math.sin(tilt) * (y * math.sin(roll) + z * math.cos(roll))
        return math.acos(min(upright, 1.0))

    def level_attitudes(self) -> list[tuple[float, float]]:
        """The two pairs of tilt and turn at which the thing is exactly upright."""
        x, y, z = self.up
        tilt = math.acos(min(-x, 1.0))
        turn = math.atan2(-y, z * math.cos(tilt))
        return [(tilt, turn), (-tilt, turn + math.pi)]


def _hold_of(workspace: Workspace, desk: Desk, thing: Thing) -> _Hold:
    hand, pose = workspace.arm.hand_frame(desk.joints), workspace.arm.hand_pose(desk.joints)
    x, y, z = (thing.up @ hand.axes).tolist()
    turn = pose.heading - workspace.arm.bearing(*thing.xy)
    return _Hold(thing, hand.local(thing.position), (x, y, z), thing.yaw - pose.heading, turn)


def find_releases(
    workspace: Workspace,
    desk: Desk,
    spots: Sequence[Spot],
    standards: Sequence[Standard],
    hindrances: Hindrances,
) -> Iterator[Release]:
    """At most one release for each spot and standard, so that a second try differs from the first."""
    assert desk.held is not None
    hold = _hold_of(workspace, desk, desk[desk.held])
    for standard in standards:
        for spot in spots:
            for lean, tilt, heading in _attitudes(
                hold, spot, workspace.arm.bearing(spot.x, spot.y), standard
            ):
                point = (spot.x, spot.y, spot.floor + standard.drop + _depth_below_centre(hold.thing, lean))
                release = _solve(workspace, desk, HandPose(point, tilt, heading, hold.centre), spot)
                if release is None:
                    continue
                hindrances.is_reachable = True
                obstacle = _obstacle(workspace, desk, release, standard)
                if obstacle is None:
                    yield release
                    break
                hindrances.obstacles[obstacle] += 1


def _attitudes(
    hold: _Hold, spot: Spot, bearing: float, standard: Standard
) -> list[tuple[float, float, float]]:
    """Lean, tilt and heading, for the few best attitudes."""
    neat: list[float] = []
    if spot.yaw is not None and not hold.thing.looks_round:
        length, width, _ = hold.thing.extents
        ways = 4 if abs(length - width) < 0.002 else 2
        neat = [spot.yaw - hold.yaw_offset - bearing + math.tau * index / ways for index in range(ways)]
    candidates = [
        *hold.level_attitudes(),
        *((tilt, turn) for tilt in _TILTS for turn in (*neat, *(hold.turn + turn for turn in _TURNS))),
    ]
    ranked = []
    for tilt, turn in candidates:
        lean = hold.lean(tilt, turn)
        if lean <= standard.lean:
            untidiness = 0.4 if neat and turn not in neat else 0.0
            cost = 4 * lean + abs(tilt) + 0.15 * abs(wrapped(turn - hold.turn)) + untidiness
            ranked.append((cost, lean, tilt, turn + bearing))
    return [attitude[1:] for attitude in sorted(ranked)]


def _depth_below_centre(thing: Thing, lean: float) -> float:
    return thing.height / 2 * math.cos(lean) + thing.radius * math.sin(lean)


def _solve(workspace: Workspace, desk: Desk, pose: HandPose, spot: Spot) -> Release | None:
    holding = workspace.arm.solve(pose, desk.targets[-1])
    if holding is None:
        return None
    x, y, z = pose.anchor
    opened = workspace.arm.solve(replace(pose, anchor=(x, y, z + BACK_OFF)), desk.joints[-1] + OPEN_BY)
    if opened is None or math.dist(opened[:-1], holding[:-1]) > 1 or desk.held is None:
        return None
    return Release(holding, opened, desk[desk.held].standing_at(spot.x, spot.y, spot.floor))


def _obstacle(workspace: Workspace, desk: Desk, release: Release, standard: Standard) -> str | None:
    clearance = workspace.clearance
    for near in clearance.approaches(desk, release.opened):
        if not near.by_load and near.distance < (0.001 if near.owner == DESK_TOP else standard.room):
            return near.owner
    # The load is meant to be close to its floor. Only what is still close once it is raised is beside it.
    close = {
        near.part: near
        for near in clearance.approaches(desk, release.holding)
        if near.by_load and near.distance < standard.room
    }
    raised = workspace.line(release.holding, (0.0, 0.0, RANGE))
    beside = {
        near.part
        for near in clearance.approaches(desk, raised[0].joints if raised else release.holding)
        if near.by_load and near.distance < standard.room + 0.001
    }
    return next((near.owner for part, near in close.items() if near.distance < 0 or part in beside), None)
