"""Follows what is in the hand by feel: from the gripper's measured opening and the arm's kinematics."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import mujoco
import numpy as np

from robot.arm.holding import between_jaws, handle_of, held_thing, is_blocked
from robot.arm.kinematics import PAD_CENTRE, Frame, Kinematics, wrapped
from robot.world.desk import Joints
from robot.world.things import Array, Kind, Thing, turned
from robot.world.tracking import Tracker

_SQUARED_UP = math.radians(15)  # closing jaws turn a thing by this much at most
_NARROWEST = 0.004  # m
_TOUCHING = 0.001  # m


@dataclass(frozen=True)
class _Grip:
    """A thing's pose in the hand's frame."""

    centre: Array
    axes: Array

    @classmethod
    def of(cls, thing: Thing, hand: Frame) -> _Grip:
        return cls(np.array(hand.local(thing.position)), hand.axes.T @ thing.rotation)

    def carrying(self, thing: Thing, hand: Frame) -> Thing:
        orientation = np.empty(4)
        mujoco.mju_mat2Quat(orientation, (hand.axes @ self.axes).ravel())
        (x, y, z), (w, i, j, k) = (hand.origin + hand.axes @ self.centre).tolist(), orientation.tolist()
        return replace(thing, position=(x, y, z), orientation=(w, i, j, k))


class Hand:
    """Tell it of every reading, and it keeps the tracker's held thing in the jaws."""

    def __init__(self, arm: Kinematics, tracker: Tracker) -> None:
        self.grips = 0  # counts each taking hold and each letting go
        self._arm, self._tracker = arm, tracker
        self._grip: _Grip | None = None
        self._found: Thing | None = None  # as it lay when the jaws closed on it
        self._gripper: float | None = None  # its last target

    def follow(self, joints: Joints, targets: Joints) -> None:
        tracker, hand = self._tracker, self._arm.hand_frame(joints)
        before, self._gripper = self._gripper, targets[-1]
        is_found_full = before is None and is_blocked(joints, targets)
        if is_found_full and held_thing(self._arm, tracker.things, joints, targets) is None:
            tracker.hold(unknown := self._felt(joints, hand))
            self._grip = _Grip.of(unknown, hand)
        elif before is not None and targets[-1] < before and self._is_on_the_desk():
            self._close(joints, targets, hand)
        elif tracker.held is not None and self._grip is not None:
            tracker.hold(self._grip.carrying(tracker.desk(joints, targets)[tracker.held], hand))
            if not is_blocked(joints, targets):
                tracker.let_go()
                self._grip, self.grips = None, self.grips + 1
        elif is_blocked(joints, targets):
            self._close(joints, targets, hand)
        elif name := between_jaws(self._arm, tracker.things, joints, _TOUCHING):
            width = min(handle_of(tracker.desk(joints, targets)[name]).extents)
            if joints[-1] < self._arm.gripper_for(width - _NARROWEST):
                tracker.rule_out(name)

    def _is_on_the_desk(self) -> bool:
        """Whether the jaws have yet to move whatever they are closing on."""
        held = [thing for thing in self._tracker.things if thing.id == self._tracker.held]
        return not held or held[0] == self._found

    def _close(self, joints: Joints, targets: Joints, hand: Frame) -> None:
        """While the jaws close the hand still moves and the thing does not, so the grip is taken afresh."""
        desk = self._tracker.desk(joints, targets)
        if (name := desk.held or held_thing(self._arm, desk.things, joints, targets)) is not None:
            self._found = desk[name]
            self._tracker.hold(self._found)
            self._grip = _Grip.of(self._squared_up(self._found, joints, hand), hand)
            self.grips += 1

    def _squared_up(self, thing: Thing, joints: Joints, hand: Frame) -> Thing:
        """Where the jaws leave a thing: flat against the fixed one. That corrects the camera's error."""
        heading = self._arm.hand_pose(joints).heading
        quarters = round(wrapped(heading - thing.yaw) / (math.pi / 2))
        twist = wrapped(heading - thing.yaw - quarters * math.pi / 2)
        if not thing.kind.is_round and abs(twist) < _SQUARED_UP:
            thing = replace(thing, orientation=turned(thing.yaw + twist))
        handle, across = handle_of(thing), hand.axes[:, 2]
        if abs(across[2]) > math.sin(_SQUARED_UP):
            return thing  # gripped askew, it may sit anywhere
        push = handle.extents[quarters % 2] / 2 - hand.local(handle.position)[2]
        x, y = (thing.xy + push * across[:2]).tolist()
        return thing.standing_at(x, y, thing.bottom)

    def _felt(self, joints: Joints, hand: Frame) -> Thing:
        """Whatever was in the hand before anything was seen. Only its width is known."""
        widths = np.linspace(_NARROWEST, self._arm.widest_grip, 30)
        width = float(np.interp(joints[-1], [self._arm.gripper_for(each) for each in widths], widths))
        x, y, z = (hand.origin + hand.axes @ (-PAD_CENTRE, 0.0, width / 2)).tolist()
        heading = self._arm.hand_pose(joints).heading
        return Thing("", Kind.BLOCK, "gray", (width, width, width), (x, y, z), turned(heading))
