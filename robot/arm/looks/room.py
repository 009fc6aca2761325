"""The desk top, the backdrop and the light."""

from __future__ import annotations

import mujoco
import numpy as np

from robot.arm.looks.finishes import Finish, add_visual
from robot.arm.looks.meshes import swept
from robot.world.desk import DESK_X, DESK_Y
from robot.world.things import Array

# Straight up, then straight down.
LIGHT_BACKDROP = ((1.0, 1.0, 1.0), (0.6, 0.69, 0.73))
DARK_BACKDROP = ((0.22, 0.29, 0.34), (0.02, 0.03, 0.04))
WOOD = (0.89, 0.76, 0.59)
GRAIN_DEPTH = np.array([0.1, 0.12, 0.16])  # how much of each colour the darkest fibre loses
PLAIN_WOOD = WOOD * (1 - GRAIN_DEPTH / 2)
GRAIN_PIXELS = 512
BOARDS = 8
DESK_CENTRE = (sum(DESK_X) / 2, sum(DESK_Y) / 2, 0.0)
DESK_CORNER, DESK_DEPTH, DESK_BEVEL = 0.02, 0.024, 0.003  # m
SUNLIGHT = (-0.3, 0.62, -1.0)  # the way it travels


def add_room(spec: mujoco.MjSpec, dark: bool) -> None:
    _add_desk_top(spec)
    _add_light(spec)
    above, below = DARK_BACKDROP if dark else LIGHT_BACKDROP
    spec.add_texture(
        name="look/backdrop",
        type=mujoco.mjtTexture.mjTEXTURE_SKYBOX,
        builtin=mujoco.mjtBuiltin.mjBUILTIN_GRADIENT,
        rgb1=above,
        rgb2=below,
        width=128,
        height=6 * 128,
    )


def _add_desk_top(spec: mujoco.MjSpec) -> None:
    depth, width = DESK_X[1] - DESK_X[0], DESK_Y[1] - DESK_Y[0]
    profile = [(0, -DESK_DEPTH), (DESK_CORNER, -DESK_DEPTH), (DESK_CORNER, 0), (0, 0)]
    slab = swept(profile, DESK_BEVEL, core=(depth / 2 - DESK_CORNER, width / 2 - DESK_CORNER))
    finish = Finish(WOOD, gloss=0, casts_shadow=False)
    name = add_visual(spec, spec.worldbody, slab.placed(np.eye(3), DESK_CENTRE), finish)

    grain = spec.add_texture(
        name=name, type=mujoco.mjtTexture.mjTEXTURE_2D, width=GRAIN_PIXELS, height=GRAIN_PIXELS, nchannel=3
    )
    grain.data = (255 * _wood_grain()).astype(np.uint8).tobytes()
    spec.material(name).textures[mujoco.mjtTextureRole.mjTEXROLE_RGB] = name
    spec.mesh(name).usertexcoord = (slab.corners[..., :2] / (depth, width) + 0.5).ravel().tolist()


def _wood_grain() -> Array:
    """Shades to multiply the wood by: glued boards that run from left to right, faint enough to stay calm."""
    random = np.random.default_rng(0)
    across, along = np.meshgrid(*[np.linspace(0, 1, GRAIN_PIXELS, endpoint=False)] * 2)
    board = (across * BOARDS).astype(int)
    tone, phase, wobble = random.random((3, BOARDS))[:, board]
    wander = across + 0.007 * np.sin(along * (5 + 6 * wobble) + 6 * phase) * np.sin(across * 40 + along * 2)
    rings, fibres = (np.interp(wander, np.linspace(0, 1, count), random.random(count)) for count in (70, 330))
    darkness = (tone + rings + fibres) / 3
    return np.asarray(1 - darkness[..., None] * GRAIN_DEPTH)


def _add_light(spec: mujoco.MjSpec) -> None:
    """One sun that casts the shadows, and enough other light to keep them gentle."""
    spec.stat.center, spec.stat.extent = DESK_CENTRE, 1.0  # MuJoCo's clipping distances scale with this
    spec.visual.map.shadowclip, spec.visual.map.znear = 0.5, 0.02
    headlight = spec.visual.headlight
    headlight.ambient, headlight.diffuse, headlight.specular = (0.43, 0.44, 0.45), [0.3] * 3, [0.1] * 3
    directional = mujoco.mjtLightType.mjLIGHT_DIRECTIONAL
    spec.worldbody.add_light(
        type=directional, dir=(0.3, -0.2, -1), diffuse=[0.14] * 3, specular=[0] * 3, castshadow=False
    )
    sun = np.array(SUNLIGHT) / np.linalg.norm(SUNLIGHT)
    spec.worldbody.add_light(
        type=directional, pos=DESK_CENTRE - sun, dir=sun, diffuse=(0.34, 0.32, 0.29), specular=[0.3] * 3
    )
