from dataclasses import replace

import mujoco
import numpy as np
import pytest

from robot.arm.looks.body import built_in_body
from robot.arm.looks.stage import Stage, appearance_of, dressed_spec
from robot.arm.looks.things import looks_of
from robot.arm.simulation.model import ARM, build_spec, pose_model
from robot.arm.so101 import HOME
from robot.world.desk import Desk
from robot.world.scene import load_scene
from robot.world.things import KNOB, Kind, Thing

THINGS = load_scene("default")


def test_looks_leave_the_physics_alone():
    ends = []
    for spec in (build_spec(THINGS), dressed_spec(THINGS)):
        model = spec.compile()
        data = mujoco.MjData(model)
        pose_model(model, data, Desk(THINGS, HOME))
        data.ctrl = (0.1, 0.5, 0.3, 0.8, 0, 0.5)  # down into the things
        mujoco.mj_step(model, data, nstep=150)
        ends.append(data.qpos.copy())
    np.testing.assert_allclose(*ends, atol=1e-9)


@pytest.mark.parametrize(("link", "pad"), [("hand", "fixed_pad"), ("jaw", "moving_pad")])
def test_the_drawn_fingertips_are_where_the_colliding_ones_are(link, pad):
    geom = build_spec(()).geom(ARM + pad)
    low, high = geom.pos - geom.size, geom.pos + geom.size
    corners = built_in_body()[link, "print"].corners.reshape(-1, 3)
    tip = corners[corners[:, 0] > low[0] + 0.002]
    np.testing.assert_allclose(tip.min(axis=0)[1:], low[1:], atol=0.0015)
    np.testing.assert_allclose(tip.max(axis=0), high, atol=0.0015)


@pytest.mark.parametrize("kind", Kind)
@pytest.mark.parametrize("width", [0.01, 0.04, 0.2])
@pytest.mark.parametrize("special", [False, True])
def test_a_thing_is_drawn_at_its_size(kind, width, special):
    height = {Kind.PAD: 0.001, Kind.BALL: width}.get(kind, 0.02)
    size = (width, width if kind.is_round else 0.03, height)
    looks = looks_of(Thing("it", kind, "red", size, (0, 0, 0), fragile=special, hazard=special))
    corners = np.concatenate([mesh.corners.reshape(-1, 3) for mesh, _ in looks])
    expected = np.maximum(size, KNOB) if kind is Kind.COVER else np.array(size)
    expected[2] = height + (KNOB[2] if kind is Kind.COVER else 0)
    np.testing.assert_allclose(np.ptp(corners, axis=0), expected, atol=0.001)
    assert all(np.isfinite(mesh.normals).all() for mesh, _ in looks)
    assert (looks[0][1].opacity < 1, len(looks) > 1) == (special, special)


def test_moving_a_container_needs_no_new_stage():
    desk, stage = Desk(THINGS), Stage(THINGS)
    moved = desk.replacing(desk["box"].standing_at(0.3, -0.3), desk["red_cube"].standing_at(0.1, 0.1))
    assert appearance_of(moved.things) == appearance_of(THINGS)
    stage.show(desk, mujoco.MjvCamera())
    stage.show(moved, mujoco.MjvCamera())
    drawn = {stage.model.geom_bodyid[geom.objid]: geom.pos for geom in stage.scene.geoms[: stage.scene.ngeom]}
    for name in ("box", "red_cube"):
        assert drawn[stage.model.body(name).id][:2] == pytest.approx(moved[name].xy, abs=0.001)


def test_becoming_hazardous_needs_a_new_stage():
    assert appearance_of([replace(THINGS[0], hazard=True)]) != appearance_of(THINGS[:1])
