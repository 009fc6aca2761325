"""What a camera could see of a desk as it is believed to be, by casting rays in its model."""

from __future__ import annotations

import copy
import itertools

import mujoco
import numpy as np

from robot.arm.simulation.model import ARM, owners_of_geoms, pose_model, shared_model
from robot.world.desk import Desk
from robot.world.things import Array, Point, Thing

_LATTICE = np.array(list(itertools.product((-0.5, 0.0, 0.5), repeat=3)))
_WELL_INSIDE = 0.55  # of its size: even a ball contains these points
_MARGIN = 0.008  # m around a thing, within which the arm spoils its outline


class Sightlines:
    def __init__(self, desk: Desk, eye: Point) -> None:
        self._model = model = copy.copy(shared_model(desk.things))
        model.opt.enableflags &= ~int(mujoco.mjtEnableBit.mjENBL_SLEEP)  # a sleeping body is not posed
        self._data = mujoco.MjData(model)
        self._owners = owners_of_geoms(model)
        self._eye, self._held = np.array(eye), desk.held
        pose_model(model, self._data, desk)
        mujoco.mj_kinematics(model, self._data)

    def share_in_view(self, thing: Thing) -> float:
        """From 0 to 1. What is on or in a container or a pad hides it as anything else does."""
        points = _lattice(thing, np.array(thing.size) * _WELL_INSIDE)
        return sum(self._in_the_way(point) in (None, thing.id) for point in points) / len(points)

    def is_behind_arm(self, thing: Thing) -> bool:
        """Whether the arm or its load hides any of it, or nearly does."""
        points = _lattice(thing, np.array(thing.size) + 2 * _MARGIN)
        return not {ARM, self._held or ARM}.isdisjoint(map(self._in_the_way, points))

    def _in_the_way(self, point: Array) -> str | None:
        geom = np.zeros(1, np.int32)
        share = mujoco.mj_ray(self._model, self._data, self._eye, point - self._eye, None, 1, -1, geom)
        return self._owners[geom[0]] if 0 <= share < 1 else None


def _lattice(thing: Thing, size: Array) -> Array:
    return np.asarray((_LATTICE * size) @ thing.rotation.T + thing.position)
