import math

import mujoco
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from robot.arm.kinematics import HandPose
from robot.arm.simulation.model import shared_model
from robot.arm.so101 import So101
from tests.desks import SHARED

ARM = So101()
MAKERS_MODEL = SHARED / "reference/so101-model/so101_new_calib.xml"
postures = st.tuples(*(st.floats(low + 0.02, high - 0.02) for low, high in ARM.limits))


def posed(model, joints):
    data = mujoco.MjData(model)
    data.qpos[:6] = joints
    mujoco.mj_kinematics(model, data)
    return data


@given(postures)
def test_closed_form_agrees_with_the_physics_model(joints):
    site = posed(shared_model(()), joints).site("gripperframe")
    hand = ARM.hand_frame(joints)
    assert hand.local(tuple(site.xpos)) == pytest.approx((-0.00627, -0.00022, 0), abs=2e-5)
    assert hand.axes == pytest.approx(site.xmat.reshape(3, 3), abs=1e-6)


@given(
    st.floats(0.1, 0.36),
    st.floats(-1.7, 1.7),
    st.floats(0, 0.12),
    st.floats(-0.2, 1.0),
    st.floats(-math.pi, math.pi),
    st.floats(0, 0.03),
)
def test_a_solution_reaches_its_pose(reach, bearing, height, tilt, heading, across):
    point = (0.0388 + reach * math.cos(bearing), reach * math.sin(bearing), height)
    wanted = HandPose(point, tilt, heading, anchor=(-0.005, 0.001, across))
    joints = ARM.solve(wanted, 0.3)
    assume(joints is not None)
    reached = ARM.hand_pose(joints, wanted.anchor)
    assert reached.point == pytest.approx(point, abs=1e-7)
    assert reached.tilt == pytest.approx(tilt)
    assert abs(math.remainder(reached.heading - heading, math.tau)) < 0.01
    assert all(low <= angle <= high for angle, (low, high) in zip(joints, ARM.limits, strict=True))


@pytest.mark.parametrize("point", [(0.6, 0, 0.02), (0.0388, 0, 0.02), (0.2, 0, 0.2), (math.nan, 0, 0)])
def test_no_solution_is_made_up(point):
    assert ARM.solve(HandPose(point, tilt=0, heading=1.5), 0) is None


@pytest.mark.parametrize(
    ("angle", "gap"), [(0, 0.016), (0.15, 0.028), (0.3, 0.04), (0.45, 0.051), (0.6, 0.062)]
)
def test_the_gap_between_the_fingertips_is_the_real_one(angle, gap):
    fixed, moving, _ = ARM.extremities((0, 0, 0, 0, 0, angle))
    assert ARM.hand_frame((0,) * 6).local(moving)[2] == pytest.approx(gap, abs=0.0025)
    assert math.dist(fixed, moving) == pytest.approx(gap, abs=0.003)
    assert ARM.gripper_for(gap) == pytest.approx(angle, abs=0.035)


@pytest.mark.parametrize(("from_tip", "thickness", "width"), [(2, 6, 8), (12, 8, 13), (25, 11, 15)])
def test_the_fixed_jaw_is_as_slim_as_the_real_one(from_tip, thickness, width):
    model = shared_model(())
    data = posed(model, (0, 0, 0, 0, 0, 1.5))
    hand = ARM.hand_frame((0,) * 6)

    def surface(start, direction):
        origin = hand.origin + hand.axes @ np.array(start) / 1000
        return 1000 * mujoco.mj_ray(
            model, data, origin, hand.axes @ direction, np.ones(6, np.uint8), 1, -1, None
        )

    assert 60 - surface((-from_tip, 0, -40), (0, 0, 1)) - surface((-from_tip, 0, 20), (0, 0, -1)) == (
        pytest.approx(thickness, abs=2)
    )
    assert 60 - 2 * surface((-from_tip, 30, -5), (0, -1, 0)) == pytest.approx(width, abs=2)


@pytest.mark.skipif(not MAKERS_MODEL.exists(), reason="the maker's model is not beside the checkout")
def test_it_matches_the_makers_model():
    spec = mujoco.MjSpec.from_string(MAKERS_MODEL.read_text(encoding="utf-8"))
    for element in [*spec.geoms, *spec.meshes]:
        spec.delete(element)
    makers, ours = spec.compile(), shared_model(())
    assert ours.body_mass == pytest.approx(makers.body_mass, abs=1e-4)
    assert ours.jnt_range == pytest.approx(makers.jnt_range, abs=1e-4)
    assert np.array(ARM.limits) == pytest.approx(makers.jnt_range, abs=1e-4)
    for joints in np.random.default_rng(1).uniform(-1.6, 1.6, (50, 6)):
        mine, theirs = posed(ours, joints), posed(makers, joints)
        assert mine.site("gripperframe").xpos == pytest.approx(theirs.site("gripperframe").xpos, abs=1e-5)
        assert mine.xipos == pytest.approx(theirs.xipos, abs=1e-3)
