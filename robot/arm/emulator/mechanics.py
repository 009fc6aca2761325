"""The simulated desk with a real arm's flaws: soft servos, gear friction and play.

Each servo has a shaft of its own, which its motor turns and its encoder reads. A slack tendon ties the
shaft to the link, which is thus free within the backlash. The shafts come last in `qpos`.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence

import mujoco
import numpy as np

from robot.arm.backend import Reading
from robot.arm.emulator.motor import Drive
from robot.arm.simulation.model import ARM, build_spec, owners_of_geoms
from robot.arm.simulation.physics import Simulation
from robot.world.desk import Desk, Joints
from robot.world.things import Thing

BACKLASH = math.radians(1.0)  # from one side to the other

_JOINTS = len(Simulation.arm.joint_names)
_LINKS, _SHAFTS = slice(_JOINTS), slice(-_JOINTS, None)
_LINK_SHARE = 0.25  # of the gears' inertia stays with the link, or a light jaw would rattle in its play
_LINK_DAMPING, _LINK_FRICTION = 0.05, 0.005  # N m s/rad and N m, of the bearing alone
_GEAR_FRICTION = 0.13  # N m: enough to hold a limp wrist, but not a limp elbow
_FIRM = [0.998, 0.999, 0.001, 0.5, 2]  # solimp: gear teeth do not give, and friction does not creep
_PINNED_DAMPING = 1e4
_STILL, _STILL_FOR = 0.002, 0.2  # rad/s or m/s, and s: physics then pauses until something changes


class Mechanics(Simulation):
    """The true state. Only the servos move the arm, so `write` just lets a tick pass."""

    def __init__(self, things: Sequence[Thing], posture: Joints, let_tick_pass: Callable[[], None]) -> None:
        self._let_tick_pass = let_tick_pass
        super().__init__(Desk(tuple(things), posture, posture))

    def _build(self, desk: Desk) -> None:
        spec = build_spec(desk.things)
        for name in self.arm.joint_names:
            _add_shaft(spec, name)
        # The model's boxes stop the elbow at 90° when the arm is folded. A real forearm nests further.
        spec.add_exclude(bodyname1=f"{ARM}shoulder", bodyname2=f"{ARM}forearm")
        self.model = spec.compile()
        self.data = mujoco.MjData(self.model)
        self._owners = owners_of_geoms(self.model)
        self._is_arm = [owner == ARM for owner in self._owners]
        self._greatest_torque = float(self.model.actuator_forcerange.max())
        self._free_damping = self.model.dof_damping.copy()
        self._drives: Sequence[Drive | None] = ()
        self._pins: Mapping[int, float] = {}
        self.restore(desk)

    def restore(self, desk: Desk) -> None:
        mujoco.mj_resetData(self.model, self.data)
        movable = (thing for thing in desk.things if thing.kind.is_movable)
        poses = [number for thing in movable for number in (*thing.position, *thing.orientation)]
        self.data.qpos[:] = [*desk.joints, *poses, *desk.joints]
        mujoco.mj_forward(self.model, self.data)
        self.targets, self._things = desk.targets, desk.things
        self._drives, self._still_for = (), 0.0

    def relocate(self, things: Sequence[Thing]) -> None:
        angles, speeds = self.data.qpos[_SHAFTS].copy(), self.data.qvel[_SHAFTS].copy()
        super().relocate(things)
        self.data.qpos[_SHAFTS], self.data.qvel[_SHAFTS] = angles, speeds

    def read(self) -> Reading:
        loads = self.data.actuator_force / self._greatest_torque
        return Reading(tuple(self.data.qpos[_LINKS].tolist()), tuple(loads.tolist()))

    def write(self, targets: Joints) -> None:
        self._let_tick_pass()

    @property
    def is_at_rest(self) -> bool:
        return bool(np.abs(self.data.qvel).max() < _STILL)

    def shafts(self) -> list[tuple[float, float, float]]:
        """The angle, speed and motor torque of each servo."""
        data = self.data
        columns = data.qpos[_SHAFTS].tolist(), data.qvel[_SHAFTS].tolist(), data.actuator_force.tolist()
        return list(zip(*columns, strict=True))

    def press(self, torques: Sequence[float]) -> None:
        """Load each link with so many N m from now on."""
        self.data.qfrc_applied[_LINKS] = torques
        self._still_for = 0.0

    def pin(self, pins: Mapping[int, float]) -> None:
        """Put these joints, by index, at these angles, and keep them there. The others are free."""
        if pins == self._pins:
            return
        self.model.dof_damping[:] = self._free_damping
        for index, angle in pins.items():
            both = [index, index - _JOINTS]
            self.model.dof_damping[both] = _PINNED_DAMPING
            self.data.qvel[both] = 0.0
            if angle != self.data.qpos[index]:
                self.data.qpos[both] = angle
        self._pins, self._still_for = pins, 0.0
        mujoco.mj_forward(self.model, self.data)

    def advance(self, drives: Sequence[Drive | None], steps: int) -> None:
        """Run the physics while each servo's spring moves evenly to its new place."""
        model, data = self.model, self.data
        if drives == self._drives and self._still_for >= _STILL_FOR:
            return
        stride = np.zeros(_JOINTS)
        if drives != self._drives:
            self._tune(drives)
            stride = ([drive.angle if drive else 0.0 for drive in drives] - data.ctrl) / steps
        pinned = [place for index in self._pins for place in (index, index - _JOINTS)]
        pinned_at, controls = data.qpos[pinned], data.ctrl
        for _ in range(steps):
            controls += stride
            mujoco.mj_step(model, data)
        if pinned:
            data.qpos[pinned], data.qvel[pinned] = pinned_at, 0.0
        self._still_for = self._still_for + steps * model.opt.timestep if self.is_at_rest else 0.0

    def _tune(self, drives: Sequence[Drive | None]) -> None:
        model, before = self.model, self._drives
        for index, drive in enumerate(drives):
            old = before[index] if before else None
            if drive and old and drive[1:] == old[1:]:
                continue
            _, stiffness, damping, torque = drive or (0.0, 0.0, 0.0, 0.0)
            model.actuator_gainprm[index, 0] = stiffness
            model.actuator_biasprm[index, 1:3] = -stiffness, -damping
            model.actuator_forcerange[index] = -torque, torque
            if old is None:
                self.data.ctrl[index] = self.data.qpos[index - _JOINTS]
        self._drives, self._still_for = drives, 0.0


def _add_shaft(spec: mujoco.MjSpec, name: str) -> None:
    """Move the motor and the gears of a joint to a shaft."""
    link, motor, shaft_name = spec.joint(name), spec.actuator(name), f"{ARM}{name}_shaft"
    body = spec.worldbody.add_body(name=shaft_name, mass=1e-3, inertia=[1e-6] * 3, explicitinertial=True)
    body.add_joint(
        name=shaft_name,
        armature=link.armature * (1 - _LINK_SHARE),
        damping=link.damping,
        frictionloss=_GEAR_FRICTION,
        solimp_friction=_FIRM,
    )
    link.armature *= _LINK_SHARE
    link.damping[0], link.frictionloss = _LINK_DAMPING, _LINK_FRICTION
    link.solref_limit, link.solimp_limit = [0.008, 1], _FIRM
    spec.body(f"{ARM}shoulder").sleep = mujoco.mjtSleepPolicy.mjSLEEP_NEVER
    play = spec.add_tendon(
        limited=True, range=[-BACKLASH / 2, BACKLASH / 2], solref_limit=[0.008, 1], solimp_limit=_FIRM
    )
    play.wrap_joint(name, 1.0)
    play.wrap_joint(shaft_name, -1.0)
    motor.target, motor.inheritrange = shaft_name, 0
