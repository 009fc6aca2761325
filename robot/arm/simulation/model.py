"""Builds the MuJoCo model of a desk: the arm, the desk top and one body per thing."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import mujoco

import resources
from robot.world.desk import DESK_X, DESK_Y, Desk
from robot.world.things import COLORS, DENSITY, KNOB, WALL, Kind, Thing, turned

ARM = "so101/"  # begins the name of each of the arm's bodies; a thing's id cannot contain a slash
DESK_TOP = "so101/desk"
DESK_THICKNESS = 0.03
FLOOR_DEPTH = 0.72  # m below the desk top, where whatever falls off comes to rest
RING_SEGMENTS = 16
ROLLING_FRICTION = 0.0004  # m; without it a ball never comes to rest

# Contact is as soft as a thing is light, and a ball touches at one point: it would sink 2 mm into a jaw.
# Flat things must stay softer, or their several contacts take turns and they rattle out of the grip.
_HARD = {"priority": 2, "solimp": [0.998, 0.999, 0.001, 0.5, 2]}

_BOX, _CYLINDER, _SPHERE = (
    mujoco.mjtGeom.mjGEOM_BOX,
    mujoco.mjtGeom.mjGEOM_CYLINDER,
    mujoco.mjtGeom.mjGEOM_SPHERE,
)

Shape = dict[str, Any]  # keyword arguments of MjsBody.add_geom


def layout_of(things: Iterable[Thing]) -> tuple[object, ...]:
    """Equal for two desks exactly when one compiled model serves both."""
    return tuple(
        (thing.id, thing.kind, thing.color, thing.size, thing.mass)
        + (() if thing.kind.is_movable else (thing.position, thing.orientation))
        for thing in things
    )


def build_spec(things: Sequence[Thing]) -> mujoco.MjSpec:
    """The model before compiling. The arm's joints come first in `qpos`, then each movable thing's."""
    # From text, because MuJoCo cannot open a path with non-ASCII characters on every system.
    spec = mujoco.MjSpec.from_string((resources.ROOT / "arm" / "so101.xml").read_text(encoding="utf-8"))
    spec.worldbody.add_geom(
        name=DESK_TOP,
        type=_BOX,
        pos=[sum(DESK_X) / 2, sum(DESK_Y) / 2, -DESK_THICKNESS / 2],
        size=[(DESK_X[1] - DESK_X[0]) / 2, (DESK_Y[1] - DESK_Y[0]) / 2, DESK_THICKNESS / 2],
        rgba=[0.8, 0.7, 0.56, 1],
    )
    spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, pos=[0, 0, -FLOOR_DEPTH], size=[1] * 3, group=3)
    for thing in things:
        _add_thing(spec, thing)
    return spec


@dataclass(frozen=True)
class _Layout:
    key: tuple[object, ...]
    things: Sequence[Thing] = field(compare=False)


@lru_cache(maxsize=4)
def _compile(layout: _Layout) -> mujoco.MjModel:
    return build_spec(layout.things).compile()


def shared_model(things: Sequence[Thing]) -> mujoco.MjModel:
    """The compiled model for a desk, from a cache. Copy it before changing it."""
    return _compile(_Layout(layout_of(things), things))


def owners_of_geoms(model: mujoco.MjModel) -> list[str]:
    """For each geom: the id of its thing, ARM, or DESK_TOP."""
    names = [model.body(body).name for body in range(model.nbody)]
    owners = [DESK_TOP, *(ARM if name.startswith(ARM) else name for name in names[1:])]
    return [owners[body] for body in model.geom_bodyid]


def pose_model(model: mujoco.MjModel, data: mujoco.MjData, desk: Desk) -> None:
    """Put the arm and the movable things where `desk` has them."""
    data.qpos[: model.nu] = desk.joints
    data.qpos[model.nu :] = [
        number
        for thing in desk.things
        if thing.kind.is_movable
        for number in (*thing.position, *thing.orientation)
    ]


def _add_thing(spec: mujoco.MjSpec, thing: Thing) -> None:
    body = spec.worldbody.add_body(name=thing.id, pos=thing.position, quat=thing.orientation)
    if thing.kind.is_movable:
        body.add_freejoint()
    shapes = _shapes(thing)
    density = DENSITY if thing.mass is None else thing.mass / sum(map(_volume, shapes))
    for shape in shapes:
        body.add_geom(**shape, density=density, rgba=[*COLORS[thing.color], 1])


def _volume(shape: Shape) -> float:
    first, second, third = (float(half) for half in shape["size"])
    if shape["type"] == _SPHERE:
        return 4 / 3 * math.pi * first**3
    return 2 * math.pi * first**2 * second if shape["type"] == _CYLINDER else 8 * first * second * third


def _shapes(thing: Thing) -> list[Shape]:
    x, y, z = (extent / 2 for extent in thing.size)
    match thing.kind:
        case Kind.CUBE | Kind.BLOCK:
            return [{"type": _BOX, "size": [x, y, z]}]
        case Kind.PAD:
            return [{"type": _BOX, "size": [x, y, z], "contype": 0, "conaffinity": 0}]
        case Kind.CYLINDER:
            return [_disc(x, 2 * z, centre=0)]
        case Kind.BALL:
            friction = [1, 0.005, ROLLING_FRICTION]
            return [{"type": _SPHERE, "size": [x, 0, 0], "condim": 6, "friction": friction, **_HARD}]
        case Kind.BOX | Kind.TRAY:
            floor = {"type": _BOX, "size": [x, y, WALL / 2], "pos": [0, 0, WALL / 2 - z]}
            return [floor, *_square_wall(x, y, z)]
        case Kind.BOWL:
            return [_disc(x - WALL / 2, WALL, centre=WALL / 2 - z), *_round_wall(x, z)]
        case Kind.COVER:
            lid = _disc(x - WALL / 2, WALL, centre=z - WALL / 2)
            return [lid, _disc(KNOB[0] / 2, KNOB[2], centre=z + KNOB[2] / 2), *_round_wall(x, z)]


def _disc(radius: float, height: float, centre: float) -> Shape:
    return {"type": _CYLINDER, "size": [radius, height / 2, 0], "pos": [0, 0, centre]}


def _square_wall(half_x: float, half_y: float, half_z: float) -> list[Shape]:
    half_wall = WALL / 2
    walls: list[Shape] = []
    for sign in (-1, 1):
        walls += [
            {"type": _BOX, "size": [half_wall, half_y, half_z], "pos": [sign * (half_x - half_wall), 0, 0]},
            {"type": _BOX, "size": [half_x, half_wall, half_z], "pos": [0, sign * (half_y - half_wall), 0]},
        ]
    return walls


def _round_wall(radius: float, half_z: float) -> list[Shape]:
    """MuJoCo collides convex shapes only, so a ring is made of staves."""
    half_stave = radius * math.tan(math.pi / RING_SEGMENTS)
    middle = radius - WALL / 2
    angles = [2 * math.pi * index / RING_SEGMENTS for index in range(RING_SEGMENTS)]
    return [
        {
            "type": _BOX,
            "size": [WALL / 2, half_stave, half_z],
            "pos": [middle * math.cos(angle), middle * math.sin(angle), 0],
            "quat": turned(angle),
        }
        for angle in angles
    ]
