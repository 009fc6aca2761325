"""The room that the arm takes up in a posture, so that a camera can tell it from the things on the desk."""

from __future__ import annotations

import itertools
from functools import cache

import mujoco
import numpy as np

from robot.arm.simulation.model import ARM, build_spec, owners_of_geoms
from robot.world.desk import Joints
from robot.world.things import Array, Point

_CORNERS = np.array(list(itertools.product((-1, 1), repeat=3)))


def arm_hulls(joints: Joints) -> tuple[tuple[Point, ...], ...]:
    """The corners of each convex part of the arm."""
    model, parts = _parts()
    data = mujoco.MjData(model)
    data.qpos[:] = joints
    mujoco.mj_kinematics(model, data)
    placed = (
        corners @ data.geom_xmat[geom].reshape(3, 3).T + data.geom_xpos[geom] for geom, corners in parts
    )
    return tuple(tuple((x, y, z) for x, y, z in corners.tolist()) for corners in placed)


@cache
def _parts() -> tuple[mujoco.MjModel, list[tuple[int, Array]]]:
    model = build_spec(()).compile()
    geoms = [geom for geom, owner in enumerate(owners_of_geoms(model)) if owner == ARM]
    return model, [(geom, _corners_of(model, geom)) for geom in geoms]


def _corners_of(model: mujoco.MjModel, geom: int) -> Array:
    if model.geom_type[geom] != mujoco.mjtGeom.mjGEOM_MESH:
        return np.asarray(_CORNERS * model.geom_size[geom])
    mesh = model.geom_dataid[geom]
    return np.array(model.mesh_vert[model.mesh_vertadr[mesh] :][: model.mesh_vertnum[mesh]], dtype=float)
