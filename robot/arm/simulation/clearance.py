"""How close the arm, and what it carries, would come to everything else. Geometry only, no physics."""

from __future__ import annotations

import copy
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import mujoco
import numpy as np

from robot.arm.simulation.model import ARM, owners_of_geoms, pose_model, shared_model
from robot.world.desk import Desk
from robot.world.things import Array

RANGE = 0.006  # m; anything further away is not measured
_GRAZE = 0.0006  # m by which a thing that rests on another may seem to sink in

# MuJoCo tests a pair when one's type shares a bit with the other's affinity. Obstacles are not tested
# against each other, nor the load against the hand.
_HAND, _OBSTACLE = 1, 2


class Approach(NamedTuple):
    """How near the arm, or its load, comes to one convex part of something."""

    part: int
    by_load: bool
    owner: str  # a thing's id, ARM or DESK_TOP
    distance: float  # m; negative when they overlap


class Clearance:
    """Answers for any desk with the layout of the one it was made for. What is held moves with the hand."""

    def __init__(self, desk: Desk, stray: float = 0.0) -> None:
        self._range = RANGE + stray
        self._model = model = copy.copy(shared_model(desk.things))
        model.opt.enableflags &= ~int(mujoco.mjtEnableBit.mjENBL_SLEEP)
        model.opt.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_MULTICCD)
        self._data = mujoco.MjData(model)
        self._owners = owners_of_geoms(model)
        self._hand = int(model.site("gripperframe").bodyid[0])
        self._desk: Desk | None = None
        self._load: str | None = None
        self._load_pose = np.empty(0)  # a view of the load's part of qpos
        self._load_in_hand = (np.zeros(3), np.zeros(4))
        jaw = model.jnt_bodyid[model.nu - 1]
        for body in np.flatnonzero(model.body_contype).tolist():
            if self._owners[model.body_geomadr[body]] == ARM:
                self._set_role(body, _HAND if body in (self._hand, jaw) else _OBSTACLE, is_probe=True)
            else:
                self._set_role(body, _OBSTACLE, is_probe=False)

    def _set_role(self, body: int, kind: int, *, is_probe: bool) -> None:
        model = self._model
        geoms = slice(model.body_geomadr[body], model.body_geomadr[body] + model.body_geomnum[body])
        model.body_contype[body] = model.geom_contype[geoms] = kind
        model.body_conaffinity[body] = model.geom_conaffinity[geoms] = _OBSTACLE if is_probe else 0
        # The margins of a pair add up. The arm's own links lie close together, so probes have none.
        model.body_margin[body] = model.geom_margin[geoms] = 0.0 if is_probe else self._range

    def _show(self, desk: Desk) -> None:
        if desk is self._desk:
            return
        model, data = self._model, self._data
        pose_model(model, data, desk)
        if self._load is not None:
            self._set_role(model.body(self._load).id, _OBSTACLE, is_probe=False)
        self._desk, self._load = desk, desk.held
        if self._load is not None:
            body = model.body(self._load)
            self._set_role(body.id, 0, is_probe=True)
            start = model.jnt_qposadr[body.jntadr[0]]
            self._load_pose = data.qpos[start : start + 7]
            mujoco.mj_kinematics(model, data)
            inverse = (np.zeros(3), np.zeros(4))
            mujoco.mju_negPose(*inverse, data.xpos[self._hand], data.xquat[self._hand])
            mujoco.mju_mulPose(*self._load_in_hand, *inverse, self._load_pose[:3], self._load_pose[3:])

    def approaches(self, desk: Desk, joints: Sequence[float] | Array) -> Iterator[Approach]:
        """Everything within range in one posture. A part may come up more than once."""
        self._show(desk)
        model, data, owners, load = self._model, self._data, self._owners, self._load
        data.qpos[: len(joints)] = joints
        mujoco.mj_kinematics(model, data)
        if load is not None:
            hand = (data.xpos[self._hand], data.xquat[self._hand])
            mujoco.mju_mulPose(self._load_pose[:3], self._load_pose[3:], *hand, *self._load_in_hand)
            mujoco.mj_kinematics(model, data)
        mujoco.mj_collision(model, data)
        if not data.ncon:
            return
        contacts = data.contact
        for (probe, part), distance in zip(contacts.geom.tolist(), contacts.dist.tolist(), strict=True):
            if owners[part] == load or (owners[part] == ARM and owners[probe] != load):
                probe, part = part, probe
            yield Approach(part, owners[probe] == load, owners[part], distance)

    def obstacle_along(self, desk: Desk, path: Array, room: float, ignoring: str | None = None) -> str | None:
        """The first thing that a path passes closer than `room` metres.

        A path has to start and end close to things. To those it may come half as close again.
        """
        allowed: dict[tuple[int, bool], float] = {}
        for end in (path[0], path[-1]):
            for near in self.approaches(desk, end):
                key = (near.part, near.by_load)
                allowed[key] = min(allowed.get(key, room), near.distance / 2, near.distance - _GRAZE)
        for joints in path[1:-1]:
            for near in self.approaches(desk, joints):
                if near.distance < allowed.get((near.part, near.by_load), room) and near.owner != ignoring:
                    return near.owner
        return None
