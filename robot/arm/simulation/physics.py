"""A simulated desk: the arm's back end, and the true state of every thing."""

from __future__ import annotations

import copy
import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import mujoco
import numpy as np

from robot.arm.backend import Reading
from robot.arm.holding import held_thing
from robot.arm.motion import TICK
from robot.arm.simulation.model import ARM, layout_of, owners_of_geoms, pose_model, shared_model
from robot.arm.so101 import So101
from robot.world.desk import Desk, Joints
from robot.world.things import Array, Thing

_WHOLE_STATE = mujoco.mjtState.mjSTATE_INTEGRATION
_STILL_SPEED, _STILL_SPIN = 0.003, 0.15  # m/s and rad/s, for things
_STILL_JOINT = 0.03  # rad/s

# By default MuJoCo prints its warnings and writes them to a file in the working directory.
mujoco.set_mju_user_warning(logging.getLogger(__name__).warning)


@dataclass(frozen=True)
class Mismatch:
    """Factors by which a desk's physics differs from what the twin assumes."""

    friction: float = 1.0
    mass: float = 1.0
    servo_gain: float = 1.0


class Simulation:
    """Implements `Backend`: each write advances the physics by one tick."""

    arm = So101()

    def __init__(self, desk: Desk, mismatch: Mismatch | None = None) -> None:
        self._mismatch = mismatch
        self._recording: list[Array] | None = None
        self._is_just_let_go = False  # a thing in the air has no speed until the next tick
        self._build(desk)

    @classmethod
    def at_home(cls, things: Sequence[Thing], mismatch: Mismatch | None = None) -> Simulation:
        return cls(Desk(tuple(things), cls.arm.home, cls.arm.home), mismatch)

    def _build(self, desk: Desk) -> None:
        self.model = shared_model(desk.things)
        if self._mismatch is not None:
            self.model = _mismatched(self.model, self._mismatch)
        self.data = mujoco.MjData(self.model)
        self._owners = owners_of_geoms(self.model)
        self._is_arm = [owner == ARM for owner in self._owners]
        self._greatest_torques = self.model.actuator_forcerange[:, 1].copy()
        steps = round(TICK / self.model.opt.timestep)
        self._ramp = np.arange(1, steps + 1)[:, None] / steps
        joints = len(desk.joints)
        per_thing = [_STILL_SPEED] * 3 + [_STILL_SPIN] * 3
        self._still = np.array([_STILL_JOINT] * joints + per_thing * ((self.model.nv - joints) // 6))
        self.restore(desk)

    def restore(self, desk: Desk) -> None:
        """Become `desk`, at rest. It must have this simulation's layout."""
        mujoco.mj_resetData(self.model, self.data)
        pose_model(self.model, self.data, desk)
        self.data.ctrl[:] = desk.targets
        mujoco.mj_forward(self.model, self.data)
        self.targets = desk.targets
        self._things = desk.things

    def relocate(self, things: Sequence[Thing]) -> None:
        """Move some things, as a person reaching in would. The arm carries on as it was."""
        before, joints = self.look(), self.model.nu
        velocities = self.data.qvel[:joints].copy()
        desk = before.replacing(*things)
        if layout_of(desk.things) == layout_of(before.things):
            self.restore(desk)
        else:
            self._build(desk)
        self.data.qvel[:joints] = velocities
        self._is_just_let_go = True

    def read(self) -> Reading:
        joints = self.data.qpos[: len(self.targets)].tolist()
        return Reading(tuple(joints), tuple((self.data.actuator_force / self._greatest_torques).tolist()))

    def write(self, targets: Joints) -> None:
        model, data = self.model, self.data
        controls = data.ctrl
        # A real servo ramps to each new goal too. A jump would saturate it fifty times a second.
        rows = controls + (targets - controls) * self._ramp
        for row in rows:
            controls[:] = row
            mujoco.mj_step(model, data)
        self.targets, self._is_just_let_go = targets, False
        if self._recording is not None:
            self._recording.append(rows)

    def look(self) -> Desk:
        """The true state."""
        numbers = self.data.qpos.tolist()
        joints = tuple(numbers[: len(self.targets)])
        things, index = [], len(joints)
        for thing in self._things:
            if thing.kind.is_movable:
                x, y, z, w, i, j, k = numbers[index : index + 7]
                index += 7
                if (x, y, z) != thing.position or (w, i, j, k) != thing.orientation:
                    thing = replace(thing, position=(x, y, z), orientation=(w, i, j, k))
            things.append(thing)
        self._things = tuple(things)
        return Desk(self._things, joints, self.targets, held_thing(self.arm, things, joints, self.targets))

    @property
    def is_at_rest(self) -> bool:
        return not self._is_just_let_go and bool((np.abs(self.data.qvel) < self._still).all())

    def touched_by_arm(self) -> set[str]:
        """The ids of the things that the arm touches, with DESK_TOP and ARM if it touches those."""
        return {
            self._owners[second if self._is_arm[first] else first]
            for first, second in self.data.contact.geom.tolist()
            if self._is_arm[first] or self._is_arm[second]
        }

    def touched_by(self, thing_id: str) -> dict[int, str]:
        """The convex parts of other things and of the desk that a thing touches, each with its owner."""
        owners = self._owners
        return {
            other: owners[other]
            for pair in self.data.contact.geom.tolist()
            for own, other in (pair, reversed(pair))
            if owners[own] == thing_id and not self._is_arm[other]
        }

    def start_recording(self) -> None:
        self._recording = [np.empty((0, self.model.nu))]
        self._first_state = np.empty(mujoco.mj_stateSize(self.model, _WHOLE_STATE))
        mujoco.mj_getState(self.model, self.data, self._first_state, _WHOLE_STATE)

    def recorded_commands(self) -> Array:
        """One row of targets for each physics step since `start_recording`."""
        if self._recording is None:
            raise RuntimeError("nothing was recorded")
        return np.concatenate(self._recording)

    def save_replay(self, folder: Path) -> None:
        """Write all that plain MuJoCo needs to repeat the recorded run."""
        commands = self.recorded_commands()
        folder.mkdir(parents=True, exist_ok=True)
        compiled = np.empty(mujoco.mj_sizeModel(self.model), dtype=np.uint8)
        mujoco.mj_saveModel(self.model, None, compiled)
        (folder / "model.mjb").write_bytes(compiled.tobytes())
        np.savez(folder / "run.npz", version=1, state=self._first_state, ctrl=commands)


def _mismatched(shared: mujoco.MjModel, mismatch: Mismatch) -> mujoco.MjModel:
    model = copy.copy(shared)
    model.geom_friction[:] *= mismatch.friction
    things = model.jnt_bodyid[model.nu :]
    model.body_mass[things] *= mismatch.mass
    model.body_inertia[things] *= mismatch.mass
    model.actuator_gainprm[:, 0] *= mismatch.servo_gain
    model.actuator_biasprm[:, 1] *= mismatch.servo_gain
    mujoco.mj_setConst(model, mujoco.MjData(model))
    return model
