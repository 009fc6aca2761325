"""Single steps of one joint, or of the fingertips. Both raise RefusedError."""

from __future__ import annotations

import math

import numpy as np

from robot.arm.kinematics import Frame, joint_phrase
from robot.arm.motion import Motion, Waypoint, blend
from robot.manual.bounds import Bounds, RefusedError
from robot.phrase import Phrase
from robot.skills.workspace import CONTACT_SPEED
from robot.world.things import Array, Point

_LEAST_TURN = 1e-4  # rad
_LINE_STEP = 0.005  # m between the waypoints of a straight line
_ARRIVED = 0.00005  # m
_LARGEST_SWING = 0.25  # rad for one such step; any more, and the arm is stretched straight
_ROUNDS = 12
_NUDGE = 1e-5  # rad
_TIP_DAMPING, _ATTITUDE_DAMPING = 0.003, 0.1  # m/rad and rad/rad; joints with less effect are hardly used


def turn_joint(bounds: Bounds, joint: str, angle: float, speed: float) -> Motion:
    """By `angle` rad, or as far as the joint's limit if that comes first."""
    if joint not in bounds.arm.joint_names or not math.isfinite(angle):
        raise RefusedError(Phrase("by_hand.bad_step"))
    index, goal = bounds.arm.joint_names.index(joint), np.array(bounds.desk.targets)
    here = goal[index]
    goal[index] = np.clip(here + angle, min(bounds.lowest[index], here), max(bounds.highest[index], here))
    if abs(goal[index] - here) < _LEAST_TURN <= abs(angle):
        raise RefusedError(Phrase("by_hand.at_limit", joint=joint_phrase(joint)))
    return _checked(bounds, [Waypoint(tuple(goal.tolist()))], speed)


def shift_tip(bounds: Bounds, shift: Point, speed: float) -> Motion:
    """In a straight line, by metres along the desk's axes. The hand keeps its attitude as best it can."""
    length = math.hypot(*shift)
    if not math.isfinite(length):
        raise RefusedError(Phrase("by_hand.bad_step"))
    joints = np.array(bounds.desk.targets)
    start = bounds.arm.hand_frame(bounds.desk.targets)
    count = max(math.ceil(length / _LINE_STEP), 1)
    waypoints = []
    for index in range(1, count + 1):
        joints = _reach(bounds, joints, Frame(start.origin + np.array(shift) * index / count, start.axes))
        waypoints.append(Waypoint(tuple(joints.tolist()), length / count / CONTACT_SPEED))
    return _checked(bounds, waypoints, speed)


def _checked(bounds: Bounds, waypoints: list[Waypoint], speed: float) -> Motion:
    motion = blend(bounds.desk.targets, waypoints, speed)
    if objection := bounds.objection(motion.targets):
        raise RefusedError(objection)
    return motion


def _reach(bounds: Bounds, start: Array, wanted: Frame) -> Array:
    """The posture next to `start` with the fingertips at a point.

    Found numerically: `Kinematics.solve` knows only the postures that tasks use, and a person may have left
    the arm in any, such as with the hand level or the elbow down.
    """
    lowest, highest = np.minimum(bounds.lowest, start), np.maximum(bounds.highest, start)
    joints, is_free = start, np.arange(len(start)) < len(start) - 1
    for round_ in range(_ROUNDS):
        error = _error(bounds, joints, wanted)
        if round_ and np.linalg.norm(error[:3]) < _ARRIVED:
            if np.abs(joints - start).max() > _LARGEST_SWING:
                break
            return joints
        nudged = [_error(bounds, joints + nudge, wanted) for nudge in np.eye(len(joints)) * _NUDGE]
        effects = (error - np.array(nudged)).T / _NUDGE * is_free
        step = _damped(effects[:3], error[:3], _TIP_DAMPING)
        if not round_:  # restore the attitude with whatever freedom the fingertips leave
            freedom = np.eye(len(joints)) - np.linalg.pinv(effects[:3]) @ effects[:3]
            turn = _damped(effects[3:] @ freedom, error[3:] - effects[3:] @ step, _ATTITUDE_DAMPING)
            step += turn / max(np.abs(turn).max() / (_LARGEST_SWING / 2), 1.0)
        unclamped = joints + step * is_free
        joints = np.clip(unclamped, lowest, highest)
        is_free &= joints == unclamped
    raise RefusedError(Phrase("by_hand.out_of_reach"))


def _error(bounds: Bounds, joints: Array, wanted: Frame) -> Array:
    """The shift in metres, then the small rotation in rad, that would take the hand to `wanted`."""
    hand = bounds.arm.hand_frame(joints.tolist())
    turn = wanted.axes @ hand.axes.T
    rotation = (turn - turn.T)[(2, 0, 1), (1, 2, 0)] / 2
    return np.concatenate([wanted.origin - hand.origin, rotation])


def _damped(effects: Array, error: Array, damping: float) -> Array:
    step: Array = effects.T @ np.linalg.solve(effects @ effects.T + damping**2 * np.eye(len(error)), error)
    return step
