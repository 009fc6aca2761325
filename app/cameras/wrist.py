"""A simulated camera on the gripper."""

from __future__ import annotations

from collections.abc import Callable

import mujoco
import numpy as np

from app.cameras.simulated_source import SimulatedSource
from robot.arm.kinematics import Kinematics
from robot.world.desk import Desk, Joints
from vision.desk.camera import Calibration, Lens, as_vector
from vision.frames import Frame

LENS = Lens(640, 480, focal=(380.0, 380.0), centre=(319.5, 239.5))
# m, in the hand's frame: on a bracket beside the jaws, so that it sees them open and close.
_EYE, _TARGET = (-0.075, 0.06, 0.015), (0.025, 0.0, 0.015)
_DECIMALS = 3  # of a radian; an arm at rest trembles by less, which is not worth another picture


class SimulatedWrist:
    """Implements `FrameSource`."""

    def __init__(self, true_desk: Callable[[], Desk], arm: Kinematics, *, in_process: bool = False) -> None:
        self._true_desk, self._arm = true_desk, arm
        self._source = SimulatedSource(true_desk, in_process=in_process)

    async def picture(self) -> Frame:
        joints = tuple(round(angle, _DECIMALS) for angle in self._true_desk().joints)
        self._source.mount = mount_on(self._arm, joints)
        return await self._source.picture()

    def close(self) -> None:
        self._source.close()


def mount_on(arm: Kinematics, joints: Joints) -> Calibration:
    hand = arm.hand_frame(joints)
    eye, target = (hand.origin + hand.axes @ point for point in (_EYE, _TARGET))
    ahead, right = (target - eye) / np.linalg.norm(target - eye), hand.axes[:, 2]
    axes = np.array([right, np.cross(ahead, right), ahead])
    quaternion, rotation = np.zeros(4), np.zeros(3)
    mujoco.mju_mat2Quat(quaternion, axes.ravel())
    mujoco.mju_quat2Vel(rotation, quaternion, 1.0)
    return Calibration(LENS, as_vector(rotation), as_vector(-axes @ eye))
