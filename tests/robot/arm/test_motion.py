import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from robot.arm.motion import MAX_ACCELERATION, TICK, Waypoint, blend

joints = st.tuples(*[st.floats(-1.5, 1.5)] * 6)


@given(joints, st.lists(joints, min_size=1, max_size=6), st.floats(0.2, 2))
def test_a_blend_keeps_its_ends_and_its_limits(start, points, speed):
    motion = blend(start, [Waypoint(point) for point in points], speed)
    from_rest = np.vstack([start, motion.targets, points[-1]])
    assert tuple(motion.targets[0]) == start
    assert motion.end == points[-1]
    assert np.abs(np.diff(from_rest, axis=0)).max() <= speed * TICK
    assert np.abs(np.diff(from_rest, n=2, axis=0)).max() <= MAX_ACCELERATION * TICK**2 + 1e-9


def test_it_does_not_stop_at_a_corner():
    motion = blend((0,) * 6, [Waypoint((1, 0, 0, 0, 0, 0)), Waypoint((1, 1, 0, 0, 0, 0))], speed=2)
    speeds = np.linalg.norm(np.diff(motion.targets, axis=0), axis=1) / TICK
    assert speeds[8:-8].min() > 1.2
