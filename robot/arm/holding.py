"""Works out what is in the hand from what a real arm and a camera could also tell."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from robot.arm.kinematics import PAD_CENTRE, Kinematics
from robot.world.desk import Joints
from robot.world.things import KNOB, Kind, Thing

_BLOCKED = 0.02  # rad short of its target; an empty gripper gets closer than this
_REACH = 0.008  # m from the fixed pad


def handle_of(thing: Thing) -> Thing:
    """The part that the jaws take hold of: a cover's knob, or else the thing itself."""
    if thing.kind is not Kind.COVER:
        return thing
    x, y, z = (thing.position + thing.rotation[:, 2] * (thing.size[2] + KNOB[2]) / 2).tolist()
    return Thing(thing.id, Kind.CYLINDER, thing.color, KNOB, (x, y, z), thing.orientation)


def is_blocked(joints: Joints, targets: Joints) -> bool:
    """Whether something keeps the gripper from closing."""
    return joints[-1] - targets[-1] >= _BLOCKED


def held_thing(arm: Kinematics, things: Iterable[Thing], joints: Joints, targets: Joints) -> str | None:
    """The id of the thing that keeps the gripper from closing."""
    return between_jaws(arm, things, joints) if is_blocked(joints, targets) else None


def between_jaws(
    arm: Kinematics, things: Iterable[Thing], joints: Joints, reach: float = _REACH
) -> str | None:
    """The id of the nearest thing within `reach` metres of the fixed pad."""
    pad = np.array(arm.hand_pose(joints, anchor=(-PAD_CENTRE, 0.0, 0.003)).point)
    x, y, _ = pad
    distances = {
        thing.id: _distance(handle_of(thing), pad)
        for thing in things
        if thing.kind.is_movable and abs(thing.position[0] - x) + abs(thing.position[1] - y) < 0.2
    }
    nearest = min(distances, key=distances.__getitem__, default=None)
    return nearest if nearest is not None and distances[nearest] < reach else None


def _distance(thing: Thing, point: np.ndarray) -> float:
    """From a point to the box around a thing."""
    beyond = np.abs((point - thing.position) @ thing.rotation) - np.array(thing.size) / 2
    return float(np.linalg.norm(np.maximum(beyond, 0)))
