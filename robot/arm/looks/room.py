"""The desk top, the backdrop and the light."""

from __future__ import annotations

import mujoco
import numpy as np

from robot.arm.looks.finishes import Finish, add_visual
from robot.arm.looks.meshes import swept
from robot.world.desk import DESK_X, DESK_Y

BACKDROPS = {False: ((0.93, 0.95, 0.96), (0.62, 0.69, 0.74)), True: ((0.17, 0.21, 0.25), (0.04, 0.055, 0.07))}
WOOD = (0.87, 0.73, 0.55)
DESK_CORNER, DESK_DEPTH = 0.02, 0.024  # m
SUN = (-0.35, 0.5, -1.0)


def add_room(spec: mujoco.MjSpec, dark: bool) -> None:
    centre = (sum(DESK_X) / 2, sum(DESK_Y) / 2, 0)
    core = ((DESK_X[1] - DESK_X[0]) / 2 - DESK_CORNER, (DESK_Y[1] - DESK_Y[0]) / 2 - DESK_CORNER)
    profile = [(0, -DESK_DEPTH), (DESK_CORNER, -DESK_DEPTH), (DESK_CORNER, 0), (0, 0)]
    add_visual(
        spec,
        spec.worldbody,
        swept(profile, 0.003, core).placed(np.eye(3), centre),
        Finish(WOOD, gloss=0, casts_shadow=False),
    )
    above, below = BACKDROPS[dark]
    spec.add_texture(
        name="look/sky",
        type=mujoco.mjtTexture.mjTEXTURE_SKYBOX,
        builtin=mujoco.mjtBuiltin.mjBUILTIN_GRADIENT,
        rgb1=above,
        rgb2=below,
        width=128,
        height=768,
    )
    spec.stat.center, spec.stat.extent = centre, 1.0
    spec.visual.map.shadowclip = 0.52
    spec.visual.map.znear = 0.02
    spec.visual.headlight.ambient, spec.visual.headlight.diffuse, spec.visual.headlight.specular = (
        [0.4] * 3,
        [0.28] * 3,
        [0.1] * 3,
    )
    sun = np.array(SUN) / np.linalg.norm(SUN)
    spec.worldbody.add_light(
        type=mujoco.mjtLightType.mjLIGHT_DIRECTIONAL,
        pos=centre - sun,
        dir=sun,
        diffuse=[0.42, 0.4, 0.37],
        specular=[0.3] * 3,
    )
