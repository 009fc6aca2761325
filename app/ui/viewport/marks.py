"""Adds what is not really on the desk to a scene: the selection, the rehearsed path and the ghosts."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace

import mujoco
import numpy as np

from app.ui.viewport.shot import Shot
from robot.arm.looks.stage import Stage
from robot.arm.simulation.model import ARM, pose_model
from robot.world.desk import ARM_FOOT, Desk
from robot.world.things import Point, Thing

ACCENT = (0.0, 0.47, 0.45, 1.0)  # stands out on the wood in either theme
GHOST_OPACITY = 0.38
HAND_OPACITY = 0.25
GHOST_LINKS = ("hand", "jaw")  # a whole second arm would hide the desk
LINE_RADIUS = 0.0012  # m
RING_GAP = 0.006  # m between a selected thing and its ring
DOT_RADIUS = 0.0017
DOT_SPACING = 0.008  # m along the path
MOST_DOTS = 160


def add_marks(stage: Stage, shot: Shot) -> None:
    if shot.selected is not None and shot.selected in shot.desk:
        _add_ring(stage, shot.desk[shot.selected])
    for thing in shot.ghosts:
        stage.add_ghost(thing, GHOST_OPACITY)
    if shot.ghost_joints:
        _add_ghost_hand(stage, Desk(shot.desk.things, shot.ghost_joints))
    for point in _evenly_along(shot.path):
        _add_mark(stage, mujoco.mjtGeom.mjGEOM_SPHERE, point)


def _add_ghost_hand(stage: Stage, end: Desk) -> None:
    """The scene is already filled, so the model is free to take another pose."""
    pose_model(stage.model, stage.data, end)
    mujoco.mj_kinematics(stage.model, stage.data)
    for link in GHOST_LINKS:
        body = stage.data.body(ARM + link)
        posed = replace(ARM_FOOT, id=body.name, position=tuple(body.xpos), orientation=tuple(body.xquat))
        stage.add_ghost(posed, HAND_OPACITY)


def _add_ring(stage: Stage, thing: Thing) -> None:
    """A line around the thing's foot that follows its outline."""
    length, width, _ = thing.extents
    if thing.looks_round:
        half_x, half_y, radius = 0.0, 0.0, length / 2 + RING_GAP
    else:
        half_x, half_y, radius = length / 2, width / 2, RING_GAP
    heading = complex(math.cos(thing.yaw), math.sin(thing.yaw))
    outline = [
        complex(*thing.xy) + heading * (corner + radius * 1j ** (quarter + step / 6))
        for quarter, corner in enumerate(
            complex(x * half_x, y * half_y) for x, y in ((1, 1), (-1, 1), (-1, -1), (1, -1))
        )
        for step in range(7)
    ]
    points = [(point.real, point.imag, thing.bottom + LINE_RADIUS) for point in outline]
    capsule = mujoco.mjtGeom.mjGEOM_CAPSULE
    for start, end in itertools.pairwise([*points, points[0]]):
        if math.dist(start, end) > 1e-6:
            mujoco.mjv_connector(_add_mark(stage, capsule, start), capsule, LINE_RADIUS, start, end)


def _evenly_along(path: Sequence[Point]) -> list[Point]:
    if len(path) < 2:
        return []
    points = np.array(path)
    travelled = np.append(0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum())
    stops = np.linspace(0, travelled[-1], min(MOST_DOTS, 2 + int(travelled[-1] / DOT_SPACING)))
    xs, ys, zs = (np.interp(stops, travelled, axis).tolist() for axis in points.T)
    return list(zip(xs, ys, zs, strict=True))


def _add_mark(stage: Stage, shape: mujoco.mjtGeom, position: Point) -> mujoco.MjvGeom:
    geom = stage.spare_geom()
    mujoco.mjv_initGeom(geom, shape, [DOT_RADIUS] * 3, position, np.eye(3).ravel(), ACCENT)
    geom.emission, geom.specular, geom.castshadow = 0.45, 0.0, False
    return geom
