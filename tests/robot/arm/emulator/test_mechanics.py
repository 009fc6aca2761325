"""How the emulated arm moves, gives and falls."""

import math
from dataclasses import replace

import pytest

from robot.arm.emulator.emulator import FOLDED
from robot.arm.simulation.model import DESK_TOP
from robot.arm.so101 import HOME, So101
from robot.evaluation.judge import Grade, Judge
from robot.tasks.outcome import Status
from tests.desks import box, cube

DEGREES = 360 / 4096
FIFTEEN_KG_CM = 1.471  # N m


@pytest.fixture
def holding(bench):
    emulator, vendor = bench(posture=HOME)
    vendor.hold()
    return emulator, vendor


def press_pan(emulator, torque):
    emulator.press([torque, 0, 0, 0, 0, 0])
    emulator.step(0.8)


@pytest.mark.parametrize(("gain", "sag"), [(32, 2.2), (16, 4.4)])
def test_sag_follows_the_p_gain(holding, gain, sag):
    emulator, vendor = holding
    vendor.write(1, 21, gain)
    start = vendor.position(1)
    press_pan(emulator, FIFTEEN_KG_CM)
    assert (vendor.position(1) - start) * DEGREES == pytest.approx(sag, rel=0.1)
    assert vendor.read(1, 60, 2) == pytest.approx(1024 + 420, abs=40)  # pushing back
    assert vendor.read(1, 69, 2) * 0.0065 == pytest.approx(1.15, abs=0.15)


def test_a_degree_of_play_is_hidden_from_the_encoder(holding):
    emulator, vendor = holding
    seen = []
    for torque in (-0.04, 0.04):
        press_pan(emulator, torque)
        seen.append((math.degrees(emulator.true_joints[0]), vendor.position(1)))
    (left, ticks_left), (right, ticks_right) = seen
    assert right - left == pytest.approx(1.0, abs=0.1)
    assert abs(ticks_right - ticks_left) <= 1


def test_a_limp_arm_stays_folded_but_sinks_from_anywhere_else(bench):
    emulator, _ = bench([cube("red", 0.2, 0)])
    emulator.step(10)
    assert emulator.true_joints == pytest.approx(FOLDED, abs=0.015)
    assert emulator.simulation.touched_by_arm().isdisjoint({DESK_TOP, "red_cube"})
    raised = (1.0, *HOME[1:])
    emulator.move_by_hand(raised)
    emulator.step(1)
    assert emulator.true_joints == raised
    emulator.let_go()
    emulator.step(3)
    assert DESK_TOP in emulator.simulation.touched_by_arm()


def test_torque_drives_to_the_stale_goal(bench):
    emulator, vendor = bench(posture=HOME)
    vendor.write(1, 40, 1)
    emulator.step(1)
    assert vendor.position(1) == pytest.approx(vendor.read(1, 9, 2), abs=10)  # 0, clamped by the limit


def test_writing_a_goal_enables_torque_which_overpowers_a_hand(holding):
    emulator, vendor = holding
    vendor.write(1, 40, 0)
    emulator.move_by_hand((0.5, 0, 0, 0, 0, 0))
    assert emulator.true_joints == (0.5, *HOME[1:])
    vendor.write(1, 42, 2000, 2)
    emulator.step(0.8)
    assert vendor.read(1, 40) == 1 and vendor.position(1) == pytest.approx(2000, abs=4)


@pytest.mark.parametrize(
    ("address", "size", "value", "ticks"),
    [(46, 2, 0, 1000), (46, 2, 400, 185), (41, 1, 20, 220), (48, 2, 100, 100), (18, 1, 4, 0)],
    ids=["unlimited", "speed", "acceleration", "torque limit", "speed 0 as stop"],
)
def test_what_slows_a_move(holding, address, size, value, ticks):
    emulator, vendor = holding
    start = vendor.position(1)
    vendor.write(1, address, value, size)
    vendor.go({1: start + 1000})
    emulator.step(0.5)
    assert vendor.position(1) - start == pytest.approx(ticks, abs=25)
    if 0 < ticks < 1000:
        assert vendor.read(1, 66) == 1 and 150 < vendor.read(1, 58, 2) < 1000


def test_it_picks_a_cube_up_and_the_judge_agrees(bench):
    arm, red = So101(), cube("red", 0.22, 0)
    grasp = replace(arm.hand_pose(HOME), tilt=0.0)
    between_jaws = (0.0, 0.0, 0.0145)

    def joints(height, gripper):
        return arm.solve(replace(grasp, point=(0.22, 0, height), anchor=between_jaws), gripper)

    emulator, vendor = bench([red, box()], posture=joints(0.008, 0.5))
    judge = Judge(emulator.simulation, 2.0)
    vendor.write(254, 46, 600, 2)
    for pose in (joints(0.008, 0.0), joints(0.06, 0.0)):
        servos = zip(emulator.servos.items(), pose, emulator.calibration.values(), strict=True)
        vendor.go({n: (round(s.horn.ticks(a)) - c["homing_offset"]) % 4096 for (n, s), a, c in servos})
        for _ in range(50):
            emulator.step(0.02)
            judge.watch()
    assert emulator.look().held == "red_cube"
    assert judge.judge([("held", "red_cube")], Status.DONE).grade is Grade.RIGHT


def test_things_can_be_moved_under_a_holding_arm(bench):
    emulator, vendor = bench([cube("red", 0.2, 0.1), box()], posture=HOME)
    vendor.hold()
    emulator.step(0.5)
    before = emulator.true_joints
    emulator.simulation.relocate([cube("red", 0.2, -0.1), box(0.1, 0.25)])
    emulator.step(0.5)
    assert emulator.look()["red_cube"].xy == pytest.approx((0.2, -0.1), abs=1e-3)
    assert emulator.true_joints == pytest.approx(before, abs=0.002)
