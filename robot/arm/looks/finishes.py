"""Surfaces, and how a mesh gets into a model with one."""

from __future__ import annotations

from dataclasses import dataclass

import mujoco
import numpy as np

from robot.arm.looks.meshes import Mesh
from robot.world.things import Point

VISIBLE_GROUP, HIDDEN_GROUP = 2, 3  # MuJoCo draws groups 0 to 2 by default


@dataclass(frozen=True)
class Finish:
    color: Point
    gloss: float = 0.15
    opacity: float = 1.0
    glow: float = 0.0
    casts_shadow: bool = True


ARM_FINISHES = {
    "print": Finish((0.96, 0.96, 0.95)),
    "recess": Finish((0.45, 0.45, 0.46), gloss=0, casts_shadow=False),
    "hole": Finish((0.13, 0.13, 0.14), gloss=0, casts_shadow=False),
    "servo": Finish((0.11, 0.115, 0.13), gloss=0.5),
    "metal": Finish((0.7, 0.72, 0.75), gloss=0.8, casts_shadow=False),
    "board": Finish((0.08, 0.25, 0.55), gloss=0.4, casts_shadow=False),
}


def add_visual(spec: mujoco.MjSpec, body: mujoco.MjsBody, mesh: Mesh, finish: Finish) -> str:
    """Show a mesh on a body. It has no mass and touches nothing. Returns the name of its assets."""
    name = f"look/{len(spec.meshes)}"
    rgba = [*finish.color, finish.opacity]
    spec.add_material(name=name, rgba=rgba, specular=finish.gloss, shininess=0.35, emission=finish.glow)
    spec.add_mesh(
        name=name,
        uservert=mesh.corners.ravel().tolist(),
        usernormal=mesh.normals.ravel().tolist(),
        userface=np.arange(3 * len(mesh.corners)).tolist(),
        inertia=mujoco.mjtMeshInertia.mjMESH_INERTIA_SHELL,  # the only kind that an open mesh has
    )
    body.add_geom(
        type=mujoco.mjtGeom.mjGEOM_MESH,
        meshname=name,
        material=name,
        rgba=rgba,
        group=VISIBLE_GROUP,
        castshadow=finish.casts_shadow,
        contype=0,
        conaffinity=0,
        density=0,
    )
    return name
