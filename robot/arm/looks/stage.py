"""A desk's model with its looks on, posed and ready for any renderer."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import mujoco
import numpy as np

from robot.arm.looks.body import Body, built_in_body
from robot.arm.looks.finishes import ARM_FINISHES, HIDDEN_GROUP, add_visual
from robot.arm.looks.room import PLAIN_WOOD, add_room
from robot.arm.looks.things import looks_of
from robot.arm.simulation.model import ARM, build_spec, pose_model
from robot.arm.so101 import HOME
from robot.world.desk import Desk
from robot.world.things import Thing

SPARE_GEOMS = 300  # for marks, besides a ghost of everything


def appearance_of(things: Iterable[Thing]) -> tuple[object, ...]:
    """Equal for two desks exactly when one stage serves both. Where things stand does not matter."""
    return tuple((each.id, each.kind, each.color, each.size, each.fragile, each.hazard) for each in things)


def dressed_spec(things: Sequence[Thing], *, dark: bool = False, skin: Body | None = None) -> mujoco.MjSpec:
    """The physics model, with its collision shapes hidden behind visual ones."""
    spec = build_spec(things)
    for geom in spec.geoms:
        geom.group = HIDDEN_GROUP
    add_room(spec, dark)
    for (link, finish), mesh in (skin or built_in_body()).items():
        add_visual(spec, spec.body(ARM + link), mesh, ARM_FINISHES[finish])
    for thing in things:
        for look in looks_of(thing):
            add_visual(spec, spec.body(thing.id), *look)
    return spec


class Stage:
    """Call `show`, add any ghosts or marks, then render `scene`."""

    def __init__(self, things: Sequence[Thing], *, dark: bool = False, skin: Body | None = None) -> None:
        spec = dressed_spec(things, dark=dark, skin=skin)
        spec.option.enableflags &= ~int(mujoco.mjtEnableBit.mjENBL_SLEEP)  # a sleeping body is not posed
        self.model = spec.compile()
        self.data = mujoco.MjData(self.model)
        self.scene = mujoco.MjvScene(self.model, maxgeom=6 * len(things) + 100 + SPARE_GEOMS)
        self._options = mujoco.MjvOption()

    def show(self, desk: Desk, camera: mujoco.MjvCamera, *, shadows: bool = True) -> None:
        """Fill the scene with a desk of this stage's appearance. Without joints, the arm is at home."""
        pose_model(self.model, self.data, Desk(desk.things, desk.joints or HOME))
        for thing in desk.things:
            if not thing.kind.is_movable:
                body = self.model.body(thing.id)
                body.pos, body.quat = thing.position, thing.orientation
        mujoco.mj_kinematics(self.model, self.data)
        mujoco.mj_camlight(self.model, self.data)
        everything = mujoco.mjtCatBit.mjCAT_ALL
        mujoco.mjv_updateScene(self.model, self.data, self._options, None, camera, everything, self.scene)
        self.scene.flags[mujoco.mjtRndFlag.mjRND_SHADOW] = shadows

    def leave_out_grain(self) -> None:
        """Give the desk top its average colour, which saves software GL a quarter of its time."""
        for geom in self.scene.geoms[: self.scene.ngeom]:
            if geom.texid >= 0:
                geom.texid = geom.matid = -1
                geom.rgba[:3] = PLAIN_WOOD
                return

    def spare_geom(self) -> mujoco.MjvGeom:
        """One more geom in the scene, for the caller to fill in."""
        self.scene.ngeom += 1
        return self.scene.geoms[self.scene.ngeom - 1]

    def add_ghost(self, thing: Thing, opacity: float) -> None:
        """A translucent copy of one of the things, posed as `thing` is."""
        body = self.model.body(thing.id)
        for index in range(body.geomadr[0], body.geomadr[0] + body.geomnum[0]):
            source = self.model.geom(index)
            if source.group == HIDDEN_GROUP:
                continue
            position, rotation, orientation = np.empty(3), np.empty(9), np.empty(4)
            mujoco.mju_mulPose(
                position, orientation, thing.position, thing.orientation, source.pos, source.quat
            )
            mujoco.mju_quat2Mat(rotation, orientation)
            ghost = self.spare_geom()
            color = [*source.rgba[:3], opacity * source.rgba[3]]
            mujoco.mjv_initGeom(ghost, mujoco.mjtGeom.mjGEOM_MESH, source.size, position, rotation, color)
            ghost.dataid = 2 * source.dataid[0]  # the odd numbers are convex hulls
            ghost.emission, ghost.castshadow = 0.3, False
