import math
from random import Random

import pytest

from robot.arm.emulator import registers as reg
from robot.arm.emulator.assembly import Setup, Variant
from robot.arm.feetech import table
from robot.arm.hardware.calibrating import POSTURES, REFERENCE_POSE, Calibrating, Stage
from robot.arm.hardware.calibration import read_calibration
from robot.arm.hardware.plausibility import doubts
from robot.arm.so101 import So101
from tests.robot.arm.hardware.calibration_helpers import SOUND, act_out, changed, emulated, english, go_on

DEGREE = math.radians(1)


def angles(emulator, calibration):
    return calibration.angles([servo.position for servo in emulator.servos.values()])


def assert_true_to_the_arm(emulator, calibration):
    random = Random(0)
    for _ in range(5):
        emulator.move_by_hand([random.uniform(*limits) for limits in So101.limits])
        assert angles(emulator, calibration) == pytest.approx(emulator.true_joints, abs=DEGREE)


@pytest.mark.parametrize("seed", range(3))
def test_calibrated_angles_are_the_true_ones_for_any_horns_on_a_noisy_bus(seed):
    setup = Setup.UNCALIBRATED if seed else Setup.LEROBOT
    variant = Variant(setup, reversed_gripper=seed == 1, multi_turn=True)
    with emulated(seed=seed, variant=variant) as (emulator, bus):
        emulator.faults.corrupt_rate = 0.02
        procedure = Calibrating(bus)
        go_on(emulator, procedure, Stage.REFERENCE)
        act_out(emulator, procedure, [(0.1, -0.1, 0.1, 0.1, *REFERENCE_POSE[4:])])  # by eye, 6° out
        assert procedure.advance() is None
        go_on(emulator, procedure)
        emulator.power_cycle()
        assert read_calibration(bus).matches(procedure.calibration)
        assert doubts(procedure.calibration) == {}
        assert_true_to_the_arm(emulator, procedure.calibration)


def test_problem_08_joints_at_4095_and_beyond_one_turn_are_calibrated():
    variant = Variant(Setup.UNCALIBRATED, multi_turn=True, horns=dict.fromkeys(range(1, 7), 4095))
    with emulated(variant=variant) as (emulator, bus):
        procedure = Calibrating(bus)
        go_on(emulator, procedure, Stage.OPEN)
        act_out(emulator, procedure)
        assert emulator.servos[6].position > 4095
        go_on(emulator, procedure)
        assert not any(servo[reg.PHASE] & reg.MULTI_TURN for servo in emulator.servos.values())
        assert_true_to_the_arm(emulator, procedure.calibration)


def test_problem_09_a_wrap_inside_the_travel_causes_no_jump_during_or_after_the_sweep():
    variant = Variant(Setup.UNCALIBRATED, horns={1: 4000, 2: 100, 3: 3500, 4: 600, 5: 30})
    tour = [(share, share, share, share, share * 1.6, 0.5) for share in (-1.6, -0.8, 0.0, 0.8, 1.6)]
    with emulated(variant=variant) as (emulator, bus):
        procedure = Calibrating(bus)
        go_on(emulator, procedure, Stage.SWEEP)
        for posture in tour:
            assert act_out(emulator, procedure, [posture]).angles == pytest.approx(posture, abs=DEGREE)
        go_on(emulator, procedure)
        readings = []
        for posture in tour:
            emulator.move_by_hand(posture)
            readings.append([emulator.servos[number].position for number in range(1, 6)])
        assert all(list(joint) == sorted(joint) for joint in zip(*readings, strict=True))


def test_problem_10_a_wrist_held_askew_shows_before_saving_and_two_arms_then_agree():
    rolls = []
    for seed in 1, 2:
        with emulated(seed=seed) as (emulator, bus):
            procedure = Calibrating(bus)
            go_on(emulator, procedure, Stage.REFERENCE)
            assert "moving jaw is exactly on top" in english(procedure.stage.instruction)
            act_out(emulator, procedure, [(0, 0, 0, 0, REFERENCE_POSE[4] + 0.5, REFERENCE_POSE[5])])
            assert procedure.advance() is None
            go_on(emulator, procedure, Stage.CONFIRM)
            assert procedure.sample().angles[4] == pytest.approx(emulator.true_joints[4] - 0.5, abs=DEGREE)
            while procedure.stage is not Stage.REFERENCE:
                procedure.back()
            go_on(emulator, procedure)
            rolls.append(angles(emulator, procedure.calibration)[4])
    assert rolls == pytest.approx([REFERENCE_POSE[4]] * 2, abs=DEGREE / 4)
    assert So101().hand_frame(REFERENCE_POSE).axes[:, 2] == pytest.approx((0, 0, 1), abs=1e-4)


def test_problem_11_closed_and_open_are_asked_apart_which_finds_a_reversed_gripper():
    with emulated(variant=Variant(reversed_gripper=True)) as (emulator, bus):
        procedure = Calibrating(bus)
        go_on(emulator, procedure, Stage.OPEN)
        assert "turned 0°" in english(procedure.advance())
        go_on(emulator, procedure, Stage.CONFIRM)
        sample = procedure.sample()
        assert sample.angles[5] == pytest.approx(So101.limits[5][1], abs=DEGREE)
        assert list(sample.doubts) == ["gripper"]
        assert "backwards" in english(*sample.doubts["gripper"])
        assert procedure.calibration.joints[5].drive_mode == 1


def test_a_sweep_must_reach_the_stops_and_a_doubtful_one_is_pointed_out():
    with emulated() as (emulator, bus):
        procedure = Calibrating(bus)
        go_on(emulator, procedure, Stage.REFERENCE)
        act_out(emulator, procedure, [(0, 0.4, *REFERENCE_POSE[2:])])
        assert procedure.advance() is None
        pan, *others = act_out(emulator, procedure, POSTURES[Stage.SWEEP][1:]).sweeps
        assert (pan.span, pan.is_complete) == (109, False)
        assert all(sweep.is_complete for sweep in others)
        assert "not finished for shoulder pan (servo 1)." in english(procedure.advance())
        act_out(emulator, procedure, [(-1.3, *REFERENCE_POSE[1:])])
        assert procedure.advance() is None
        go_on(emulator, procedure, Stage.CONFIRM)
        found = procedure.sample().doubts
        assert list(found) == ["shoulder_pan", "shoulder_lift"]
        assert "a little short" in english(*found["shoulder_pan"])
        assert "23° from the pose" in english(*found["shoulder_lift"])


def test_an_arm_left_folded_for_the_reference_pose_is_sent_back_to_it():
    with emulated() as (emulator, bus):
        procedure = Calibrating(bus)
        assert [procedure.advance(), procedure.advance()] == [None, None]
        act_out(emulator, procedure)
        assert "hold the L exactly" in english(procedure.advance())


def test_torque_is_released_only_on_the_word_that_the_arm_is_supported():
    with emulated() as (emulator, bus):
        procedure = Calibrating(bus)
        bus.sync_write(table.GOAL_POSITION, {id_: each.position for id_, each in emulator.servos.items()})
        procedure.cancel()
        emulator.faults.dead.add(2)
        assert procedure.sample().silent == ("shoulder_lift",)
        assert "no answer from shoulder lift" in english(procedure.advance())
        emulator.faults.dead.clear()
        assert procedure.sample().holding == So101.joint_names
        go_on(emulator, procedure, Stage.SWEEP)
        assert procedure.sample().holding == ()

        bus.write(3, table.TORQUE_ENABLE, 1)
        assert "starts again" in english(procedure.advance())
        assert (procedure.stage, procedure.sample().holding) == (Stage.SUPPORT, ("elbow_flex",))


def test_cancelling_or_unplugging_at_the_last_moment_leaves_the_old_calibration():
    with emulated(variant=Variant(multi_turn=True)) as (emulator, bus):
        memories = [servo.read(0, reg.EEPROM_SIZE) for servo in emulator.servos.values()]
        procedure = Calibrating(bus)
        go_on(emulator, procedure, Stage.CONFIRM)
        procedure.cancel()
        for servo in emulator.servos.values():
            assert (servo.has_torque, servo[reg.GOAL_POSITION]) == (False, servo.position)
        go_on(emulator, procedure, Stage.CONFIRM)
        emulator.unplug()
        assert procedure.advance() is not None
        procedure.cancel()
        assert [servo.read(0, reg.EEPROM_SIZE) for servo in emulator.servos.values()] == memories


def test_a_wrong_reading_that_passes_the_checksum_does_not_widen_the_range(monkeypatch):
    with emulated() as (emulator, bus):
        procedure = Calibrating(bus)
        go_on(emulator, procedure, Stage.SWEEP)

        def garbled(address, size):
            monkeypatch.undo()
            data = bytearray(emulator.servos[1].read(address, size))
            data[reg.POSITION.address + 1 - address] ^= 4
            return bytes(data)

        monkeypatch.setattr(emulator.servos[1], "read", garbled)
        assert procedure.sample().sweeps[0].span == 0


def test_a_given_calibration_is_shown_live_before_it_is_stored():
    with emulated() as (emulator, bus):
        procedure = Calibrating(bus, SOUND)
        assert procedure.advance() is None
        shown = procedure.sample().angles
        assert (procedure.stage, read_calibration(bus) == SOUND) == (Stage.CONFIRM, False)
        assert procedure.advance() is None
        assert angles(emulator, read_calibration(bus)) == pytest.approx(shown)


def test_another_arms_calibration_is_doubted_where_it_puts_a_joint_beyond_its_stop():
    with emulated() as (_, bus):
        own = read_calibration(bus)
        refitted = changed("shoulder_lift", own, homing_offset=own.joints[1].homing_offset + 400)
        for given, suspects in (own, []), (refitted, ["shoulder_lift"]):
            procedure = Calibrating(bus, given)
            assert procedure.advance() is None
            found = procedure.sample().doubts
            assert list(found) == suspects
        assert "35° outside" in english(*found["shoulder_lift"])


def test_no_pictured_posture_touches_the_desk():
    for stage in Stage:
        assert english(stage.instruction)
        assert all(point[2] > 0 for posture in POSTURES[stage] for point in So101().extremities(posture))
