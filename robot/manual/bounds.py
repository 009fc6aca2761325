"""Where a person may send the arm. It refuses beforehand what the guard would latch on, and more."""

from __future__ import annotations

import math
from collections.abc import Iterable
from enum import Enum, auto
from itertools import pairwise

import numpy as np

from robot.arm.backend import Reading
from robot.arm.kinematics import Kinematics
from robot.arm.simulation.clearance import Approach, Clearance
from robot.arm.simulation.model import ARM, DESK_TOP, layout_of
from robot.phrase import Phrase, PhraseError
from robot.safety.guard import Guard
from robot.world.desk import DESK_X, DESK_Y, FENCE_HEIGHT, Desk, Joints
from robot.world.things import Array

LIMIT_MARGIN = 0.01  # rad; a servo driven onto its end stop would count as stalled
ROOM_AT_EDGES = 0.002  # m from the desk and the fence
ROOM_FROM_FLAGGED = 0.005  # m from a hazardous or fragile thing

# Easing aims this much further out than is required, which leaves room to round a corner afterwards.
_SPARE = 0.001  # m
_LOAD_GIVE = 0.001  # m by which a held thing may seem to sink into what it is put down on
_NOISE = 5e-6  # m; distances are no more exact than this
_NUDGE = 1e-3  # rad, for finding the way out of a contact
_JOINT_WEIGHT = 0.05  # m at the fingertips that count as much as 1 rad of a joint
_EASING_ROUNDS = 8


class Edge(Enum):
    FENCE = auto()


# What is intruded on: its owner (as in `Approach`), which part of it, and whether by the load.
Spot = tuple[str | Edge, int, bool]


class RefusedError(PhraseError):
    """Manual control will not do this. Nothing has been halted."""


class Bounds:
    """The joint limits, the desk, the fence, the arm's own body, and the things that must not be touched."""

    def __init__(self, arm: Kinematics, desk: Desk) -> None:
        self.arm = arm
        self.desk = desk
        self.clearance = Clearance(desk)
        self._guard = Guard(arm, speed=math.inf)
        low, high = np.array(arm.limits).T
        self.lowest, self.highest = low + LIMIT_MARGIN, high - LIMIT_MARGIN
        self.lowest[-1] = low[-1]  # closed means closed; the gripper's torque is limited

    def observe(self, desk: Desk) -> None:
        """Go by a newer observation."""
        if layout_of(desk.things) != layout_of(self.desk.things):
            self.clearance = Clearance(desk)
        self.desk = desk

    def clamped(self, joints: Joints | Array) -> Array:
        return np.clip(joints, self.lowest, self.highest)

    def objection(self, path: Iterable[Array]) -> Phrase | None:
        """Why a path, one row a tick, cannot be played. It may leave a contact that it starts in."""
        rows = [tuple(row.tolist()) for row in path]
        at_start = self._intrusions(rows[0])
        for previous, joints in pairwise(rows):
            for spot, depth in self._intrusions(joints).items():
                if depth > max(at_start.get(spot, 0.0) + _NOISE, _SPARE):
                    return self.contact_with(spot[0])
            if halt := self._guard.check_targets(joints, previous, Reading(joints, ())):
                return Phrase("by_hand.guard", why=halt.reason)
        return None

    def contact_with(self, owner: str | Edge) -> Phrase:
        """The refusal of a move that would touch it."""
        if isinstance(owner, Edge):
            return Phrase("by_hand.fence")
        if owner in (ARM, DESK_TOP):
            return Phrase("by_hand.itself") if owner == ARM else Phrase("by_hand.desk")
        thing = self.desk[owner]
        if thing.hazard or thing.fragile:
            return Phrase("by_hand.hazard" if thing.hazard else "by_hand.fragile", thing=thing)
        return Phrase("by_hand.in_the_way", thing=thing)

    def eased(self, joints: Joints | Array, within: float) -> Array:
        """The nearest posture that is in bounds, with the same grip. Raises RefusedError.

        No joint gives way by more than `within` rad, beyond coming back inside its limits.
        """
        wanted = eased = self.clamped(joints)
        intrusions = self._intrusions(wanted)
        if not intrusions:
            return wanted
        (owner, _, _), depth = max(intrusions.items(), key=lambda each: each[1])
        for _ in range(_EASING_ROUNDS):
            if depth <= _SPARE / 2:
                return eased
            if (step := self._way_out(eased, depth, minds_tip=owner != ARM)) is None:
                break
            eased = self.clamped(eased + step)
            if np.abs(eased - wanted).max() > within:
                break
            depth = self._depth(eased)
        raise RefusedError(self.contact_with(owner))

    def distance(self, one: Array, other: Array) -> float:
        """Between two postures, in metres. It is mostly the fingertips that count."""
        return math.hypot(*(self._tip(one) - self._tip(other)), *(_JOINT_WEIGHT * (one - other)))

    def _way_out(self, joints: Array, depth: float, *, minds_tip: bool) -> Array | None:
        """The least change of the arm's joints that would undo an intrusion, to a first approximation.

        If it `minds_tip`, least is by `distance`: the hand then rises off the desk without sliding over it.
        """
        nudged = joints + np.eye(len(joints))[:-1] * _NUDGE
        slope = np.array([self._depth(each) - depth for each in nudged]) / _NUDGE
        if not slope.any():
            return None
        way = slope
        if minds_tip:
            shifts = np.array([self._tip(each) - self._tip(joints) for each in nudged]) / _NUDGE
            way = np.linalg.solve(shifts @ shifts.T + _JOINT_WEIGHT**2 * np.eye(len(slope)), slope)
        return np.append(-way * depth / (slope @ way), 0.0)

    def _tip(self, joints: Array) -> Array:
        return self.arm.hand_frame(joints.tolist()).origin

    def _depth(self, joints: Array) -> float:
        return max(self._intrusions(joints).values(), default=0.0)

    def _intrusions(self, joints: Joints | Array) -> dict[Spot, float]:
        """By how many metres a posture is closer to things than the room that they need, and the spare."""
        depths: dict[Spot, float] = {}
        for near in self.clearance.approaches(self.desk, joints):
            spot = (near.owner, near.part, near.by_load)
            if (depth := self.room_for(near) + _SPARE - near.distance) > depths.get(spot, 0.0):
                depths[spot] = depth
        beyond = max(
            max(DESK_X[0] - x, x - DESK_X[1], DESK_Y[0] - y, y - DESK_Y[1], z - FENCE_HEIGHT)
            for x, y, z in self.arm.extremities(tuple(joints))
        )
        if (depth := beyond + ROOM_AT_EDGES + _SPARE) > 0:
            depths[Edge.FENCE, 0, False] = depth
        return depths

    def room_for(self, near: Approach) -> float:
        if near.owner == ARM:
            return 0.0
        if near.owner == DESK_TOP:
            return -_LOAD_GIVE if near.by_load else ROOM_AT_EDGES
        if self._is_flagged(near.owner):
            return ROOM_FROM_FLAGGED
        return -_LOAD_GIVE if near.by_load and self._is_flagged(self.desk.held) else -math.inf

    def _is_flagged(self, thing_id: str | None) -> bool:
        return thing_id is not None and (self.desk[thing_id].hazard or self.desk[thing_id].fragile)
