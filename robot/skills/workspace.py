"""Finds collision-free motions between postures. Every scripted skill is built from these."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from robot.arm.kinematics import Kinematics
from robot.arm.motion import Motion, Waypoint, blend
from robot.arm.simulation.clearance import Clearance
from robot.world.desk import Desk, Joints
from robot.world.things import Array

ROOM_IN_TRANSIT = 0.005  # m
CONTACT_SPEED = 0.16  # m/s, within HOP of where the hand takes or leaves something
HOP = 0.035  # m; the least straight run into or out of contact
CRUISE_HEIGHTS = (0.035, 0.055, 0.08, 0.11, 0.15)  # m above the lower end of a route
_LINE_STEP = 0.0125  # m between the waypoints of a straight line
_EXTRA_TILTS = tuple(math.radians(degrees) for degrees in (0, 2, -2, 5, -5, 9, 14, 20))
_JUMP = 0.6  # rad; between neighbours on a line, this much means that the wrist has flipped


@dataclass
class Hindrances:
    """Why candidates were turned down, so that the reason for a failure can be given."""

    is_reachable: bool = False
    obstacles: Counter[str] = field(default_factory=Counter)


@dataclass(frozen=True)
class Workspace:
    arm: Kinematics
    clearance: Clearance
    speed: float  # rad/s

    @property
    def room(self) -> float:
        """In metres, from everything that is passed on the way."""
        return ROOM_IN_TRANSIT + self.arm.stray

    def through(self, start: Joints, waypoints: Sequence[Waypoint]) -> Motion:
        return blend(start, waypoints or [Waypoint(start)], self.speed)

    def line(self, start: Joints, shift: Sequence[float] | Array, slow_for: float = HOP) -> list[Waypoint]:
        """The fingertips in a straight line, for as far as they can follow it.

        High up or far out the hand cannot keep its tilt, and gives way as little as it must.
        """
        pose = self.arm.hand_pose(start)
        length = math.hypot(*shift)
        count = math.ceil(length / _LINE_STEP - 1e-9)
        waypoints: list[Waypoint] = []
        joints = start
        for index in range(count):
            x, y, z = (here + step / count for here, step in zip(pose.point, shift, strict=True))
            for extra in _EXTRA_TILTS:
                wanted = replace(pose, point=(x, y, z), tilt=pose.tilt + extra)
                solved = self.arm.solve(wanted, start[-1])
                if solved is not None and math.dist(solved, joints) < _JUMP:
                    break
            else:
                break
            pose, joints = wanted, solved
            is_slow = length * index / count < slow_for
            waypoints.append(Waypoint(joints, length / count / CONTACT_SPEED if is_slow else 0.0))
        return waypoints

    def height_of(self, joints: Joints) -> float:
        return self.arm.extremities(joints)[0][2]

    def ways_out(self, desk: Desk, joints: Joints, distance: float) -> Iterator[list[Waypoint]]:
        """Straight runs that take the hand away from a contact, best first.

        A load goes straight up. Empty jaws slide off along their own length.
        """
        backwards = -self.arm.hand_frame(joints).axes[:, 0]
        directions = [np.array([0.0, 0.0, 1.0])]
        if 0.5 < backwards[2] < 0.999:
            directions.insert(0 if desk.held is None else 1, backwards)
        for direction in directions:
            yield self.line(joints, direction * distance)

    def retreat(self, desk: Desk, distance: float = HOP, ignoring: str | None = None) -> Motion | None:
        """The hand alone, or with its load, away from where it is."""
        for waypoints in self.ways_out(desk, desk.targets, distance):
            motion = self.through(desk.targets, waypoints)
            if waypoints and self.clearance.obstacle_along(desk, motion.targets, 0.001, ignoring) is None:
                return motion
        return None

    def route(self, desk: Desk, goal: Joints, hindrances: Hindrances, *, is_contact: bool) -> Motion | None:
        """The lowest clear way to `goal`. A contact is approached in a straight line."""
        for waypoints in self._routes(desk, goal, is_contact):
            motion = self.through(desk.targets, waypoints)
            obstacle = self.clearance.obstacle_along(desk, motion.targets, self.room)
            if obstacle is None:
                return motion
            hindrances.obstacles[obstacle] += 1
        return None

    def _routes(self, desk: Desk, goal: Joints, is_contact: bool) -> Iterator[list[Waypoint]]:
        start, hop = desk.targets, HOP + 2 * self.arm.stray
        is_hemmed_in = next(self.clearance.approaches(desk, start), None) is not None
        departure = next(self.ways_out(desk, start, hop)) if is_hemmed_in else []
        arrival = next(self.ways_out(desk, goal, hop)) if is_contact else []
        yield departure + _reversed(goal, arrival)

        floor = min(self.height_of(start), self.height_of(goal))
        ceiling = max(self.height_of(start), self.height_of(goal))
        for height in sorted({floor + lift for lift in CRUISE_HEIGHTS[1:]} | {ceiling + hop}):
            rise = self._extended(start, departure, height)
            descent = self._extended(goal, arrival, height)
            yield rise + _reversed(goal, descent)
        swing = [Waypoint(self.arm.tucked(start)), Waypoint(self.arm.tucked(goal))]
        yield rise + swing + _reversed(goal, descent)

    def _extended(self, start: Joints, waypoints: list[Waypoint], height: float) -> list[Waypoint]:
        end = waypoints[-1].joints if waypoints else start
        return waypoints + self.line(end, (0.0, 0.0, max(height - self.height_of(end), 0.0)), slow_for=0.0)


def _reversed(goal: Joints, way_out: list[Waypoint]) -> list[Waypoint]:
    """The way into `goal`, given the way out of it."""
    postures = [*(waypoint.joints for waypoint in reversed(way_out)), goal]
    durations = [0.0, *(waypoint.seconds for waypoint in reversed(way_out))]
    return [Waypoint(joints, seconds) for joints, seconds in zip(postures, durations, strict=True)]
