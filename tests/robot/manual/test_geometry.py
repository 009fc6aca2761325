import math
from dataclasses import replace

import numpy as np
import pytest

from robot.arm.backend import Reading
from robot.arm.kinematics import HandPose, with_gripper
from robot.arm.motion import MAX_ACCELERATION, TICK
from robot.arm.simulation.model import ARM, DESK_TOP
from robot.arm.so101 import So101
from robot.manual.bounds import Bounds, RefusedError
from robot.manual.following import Follower, Steadier
from robot.manual.jogging import shift_tip, turn_joint
from robot.manual.recording import PERIOD, Recording, Take, playback
from robot.manual.routes import route_to
from robot.safety.guard import Guard
from robot.world.desk import Desk
from tests.desks import blade, cube, glass

SO101 = So101()
NAMES, HOME = SO101.joint_names, SO101.home
THINGS = (cube("red", 0.22, -0.06), glass(0.17, -0.16), blade(0.24, 0.12))
JAW_BY_THE_BODY = (0.0, -1.3, 0.8, 1.4, 2.7, 0.0)


def bounds_at(joints, things=THINGS):
    return Bounds(SO101, Desk(things, tuple(joints), tuple(joints)))


def over(x, y, z):
    return SO101.solve(HandPose((x, y, z), 0.15, math.pi / 2), 0.0)


def tip(joints):
    return np.array(SO101.hand_pose(tuple(joints)).point)


def refusal(function, *arguments):
    with pytest.raises(RefusedError) as refused:
        function(*arguments)
    return refused.value.reason


def nearest(bounds, path):
    distances = {}
    for joints in path:
        for near in bounds.clearance.approaches(bounds.desk, joints):
            distances[near.owner] = min(distances.get(near.owner, 1.0), near.distance)
    return distances


@pytest.mark.parametrize("start", [HOME, (0.0, 0.0, 0.0, 0.0, -1.5, 0.3)], ids=["hand down", "hand level"])
@pytest.mark.parametrize("shift", [(-0.02, 0, 0), (0, 0.02, 0), (0, 0, -0.02)])
def test_the_fingertips_go_straight_and_the_hand_keeps_its_attitude(start, shift):
    motion = shift_tip(bounds_at(start), shift, 2.0)
    moves = np.array([tip(row) - tip(start) for row in motion.targets])
    assert moves[-1] == pytest.approx(shift, abs=0.0002)
    assert np.abs(moves[:, np.array(shift) == 0]).max() < 0.0005
    assert SO101.hand_pose(motion.end).tilt == pytest.approx(SO101.hand_pose(start).tilt, abs=0.03)
    assert motion.end[-1] == start[-1]


def test_a_joint_goes_as_far_as_its_limit_and_comes_back_from_beyond_it():
    end = turn_joint(bounds_at(HOME), "wrist_roll", -9.0, 2.0).end
    assert end[4] == pytest.approx(SO101.limits[4][0], abs=0.02)
    assert refusal(turn_joint, bounds_at(end), "wrist_roll", -0.1, 2.0).key == "by_hand.at_limit"
    beyond = (*HOME[:4], -3.0, 0.0)
    assert turn_joint(bounds_at(beyond), "wrist_roll", 0.1, 2.0).end[4] == pytest.approx(-2.9)


@pytest.mark.parametrize(
    ("start", "shift", "key"),
    [
        (over(0.22, 0.03, 0.01), (0, 0, -0.01), "desk"),
        ((0.0, 0.0, 0.0, 0.0, 0.0, 0.0), (0.06, 0, 0), "fence"),
        (over(0.17, -0.16, 0.06), (0, 0, -0.02), "fragile"),
        (over(0.24, 0.12, 0.04), (0, 0, -0.025), "hazard"),
        (HOME, (-0.3, 0, 0), "out_of_reach"),
        (HOME, (math.nan, 0, 0), "bad_step"),
    ],
)
def test_a_jog_is_refused_with_its_reason(start, shift, key):
    assert refusal(shift_tip, bounds_at(start), shift, 2.0).key == f"by_hand.{key}"


def test_a_jog_may_touch_an_ordinary_thing():
    bounds = bounds_at(over(0.22, -0.06, 0.04))
    assert nearest(bounds, shift_tip(bounds, (0, 0, -0.02), 2.0).targets)["red_cube"] < 0


def test_an_existing_contact_may_be_left_but_not_deepened_however_small_the_step():
    bounds = bounds_at(over(0.22, 0.03, -0.004))
    assert tip(shift_tip(bounds, (0, 0, 0.002), 2.0).end)[2] == pytest.approx(-0.002, abs=0.0002)
    assert refusal(shift_tip, bounds, (0, 0, -0.0002), 2.0).key == "by_hand.desk"


def test_problem_13_the_jaw_does_not_open_into_the_arms_own_body():
    bounds = bounds_at(JAW_BY_THE_BODY)
    assert refusal(turn_joint, bounds, "gripper", 1.7, 2.0).key == "by_hand.itself"
    follower, path = follow(JAW_BY_THE_BODY, with_gripper(JAW_BY_THE_BODY, 1.7))
    assert (follower.held_back.key, ARM in nearest(bounds, path)) == ("by_hand.itself", False)
    assert path[-1][:-1] == pytest.approx(JAW_BY_THE_BODY[:-1])
    assert 0.5 < path[-1][-1] < 1.6


def test_a_route_goes_round_ordinary_things_too_and_never_ends_in_one():
    bounds = bounds_at(over(0.22, -0.01, 0.012), THINGS[:1])
    route = route_to(bounds, over(0.22, -0.12, 0.012), 2.0)
    assert nearest(bounds, route.targets).get("red_cube", 1.0) > 0.002
    assert refusal(route_to, bounds, over(0.22, -0.06, 0.012), 2.0).values["thing"].id == "red_cube"


def test_a_take_loses_its_still_ends_but_not_a_pause_in_the_middle():
    take, noise = Take(NAMES, 100.0, HOME), np.random.default_rng(1)
    for now in np.cumsum(noise.uniform(0.02, 0.08, 200)):
        pan = np.interp(now, (3, 4, 5, 6), (0, 0.5, 0.5, 0))
        take.add(100 + now, tuple(np.add((pan, *HOME[1:]), noise.uniform(-0.005, 0.005, 6))))
    recording = take.trimmed()
    assert recording.seconds == pytest.approx(3.3, abs=0.15)
    assert (recording.postures[0][0], recording.postures[-1][0]) == pytest.approx((0, 0), abs=0.01)


def test_playback_is_slowed_to_the_limits_and_lifted_off_the_desk_that_it_was_dragged_over():
    postures = [over(0.22, y, max(abs(y) - 0.05, -0.003)) for y in np.linspace(-0.12, 0.12, 12)]
    bounds, recording = bounds_at(HOME, ()), Recording(NAMES, tuple(postures))
    approach, motion = playback(bounds, recording, 1.0)
    assert approach[-1].end == pytest.approx(tuple(motion.targets[0]))
    assert motion.end == pytest.approx(postures[-1])
    assert np.abs(np.diff(motion.targets, axis=0)).max() <= 1.0 * TICK
    assert np.abs(np.diff(motion.targets, n=2, axis=0)).max() <= MAX_ACCELERATION * TICK**2
    assert nearest(bounds, motion.targets)[DESK_TOP] >= 0.002


def test_playback_is_refused_whole_for_what_lies_in_its_middle_or_for_another_arm():
    postures = tuple(over(0.24, y, 0.008) for y in np.linspace(0.04, 0.17, round(1 / PERIOD)))
    assert refusal(playback, bounds_at(HOME), Recording(NAMES, postures), 2.0).key == "by_hand.hazard"
    assert (
        refusal(playback, bounds_at(HOME), Recording(NAMES[::-1], postures), 2.0).key == "by_hand.other_arm"
    )


def follow(start, *leaders, ticks=80):
    """Every tick is put to the real guard."""
    bounds, guard, path = bounds_at(start), Guard(SO101, 2.0), [tuple(start)]
    follower = Follower(bounds, 2.0)
    for leader in leaders:
        for _ in range(ticks):
            desk = replace(bounds.desk, joints=path[-1], targets=path[-1])
            path.append(follower.next_targets(desk, leader))
            assert guard.check_targets(path[-1], path[-2], Reading(path[-1], ())) is None
    return follower, path


def test_the_follower_slides_along_the_desk_and_can_still_close_its_jaw_there():
    start = with_gripper(over(0.22, -0.02, 0.02), 0.8)
    follower, path = follow(start, with_gripper(over(0.22, 0.04, -0.04), -0.1))
    assert tip(path[-1]) == pytest.approx((0.22, 0.04, 0.004), abs=0.01)
    assert (follower.held_back.key, path[-1][-1]) == ("by_hand.desk", -0.1)
    assert path[-1] == pytest.approx(path[-2], abs=1e-4)  # it does not shudder


def test_whatever_the_leader_does_the_follower_stays_in_bounds():
    low, high = np.array(SO101.limits).T
    leaders = np.random.default_rng(3).uniform(low - 0.2, high + 0.2, (8, 6))
    distances = nearest(bounds_at(HOME), follow(HOME, *map(tuple, leaders), ticks=50)[1])
    assert ARM not in distances
    assert 0.0019 < distances[DESK_TOP] < 0.004
    assert min(distances.get(name, 1.0) for name in ("white_glass", "black_blade")) > 0.0049


def test_problem_12_following_ramps_in():
    steps = np.diff(np.array(follow(HOME, (0.25, *HOME[1:]), ticks=30)[1])[:, 0]) / TICK
    assert steps[:5].max() < 0.25 < steps.max() < 1.2


def steadied(rolls):
    steadier, postures = Steadier(NAMES), []
    for roll in rolls:
        steadier.add((*HOME[:4], roll, 0.0))
        postures.append(steadier.posture)
    return [posture[4] for posture in postures[2:]]


def test_problem_09_a_full_turn_jump_is_never_forwarded():
    turning = np.linspace(2.9, 3.5, 13)
    assert steadied([math.remainder(roll, math.tau) for roll in turning]) == pytest.approx(turning[1:-1])


def test_a_glitch_is_dropped_and_a_lasting_jump_is_refused():
    assert steadied([0.1, 0.1, 0.1, 3.2, 0.1, 0.1, -0.5, 0.1, 0.1]) == pytest.approx([0.1] * 7)
    assert refusal(steadied, [0.1, 0.1, 0.1, 1.7, 1.7]).values["degrees"] == 92
