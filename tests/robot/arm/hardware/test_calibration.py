import math

import pytest

from robot.arm.emulator import registers as reg
from robot.arm.feetech import table
from robot.arm.hardware.calibration import (
    CLOSED,
    ArmCalibration,
    CalibrationError,
    JointCalibration,
    read_calibration,
    write_calibration,
)
from robot.arm.hardware.plausibility import doubts
from robot.arm.so101 import So101
from tests.robot.arm.hardware.calibration_helpers import SOUND, changed, emulated, english

MIDDLES = (1950, 2055, 2055, 2050, 2047, 2040)


def test_zero_is_the_middle_of_the_range_whatever_the_offset():
    assert SOUND.angles(MIDDLES) == pytest.approx((0, 0, 0, 0, 0, CLOSED), abs=1e-3)
    assert changed("shoulder_pan", homing_offset=999).angles(MIDDLES) == SOUND.angles(MIDDLES)


def test_problem_18_angles_are_degrees_of_the_shaft_and_not_shares_of_the_range():
    quarter_on = [tick + 1024 for tick in MIDDLES]
    for calibration in SOUND, changed("shoulder_pan", range_min=600, range_max=3300):
        assert calibration.angles(quarter_on) == pytest.approx(
            (*[math.pi / 2] * 5, CLOSED + math.pi / 2), abs=1e-3
        )
    assert math.degrees(SOUND.limits[0][1]) == pytest.approx(104.6, abs=0.1)
    assert math.degrees(SOUND.limits[5][1]) == pytest.approx(116.6, abs=0.1)


def test_only_the_gripper_is_mirrored():
    mirrored = changed("gripper", drive_mode=1)
    assert mirrored.ticks((0, 0, 0, 0, 0, CLOSED))[5] == 3480
    assert mirrored.angles((*MIDDLES[:5], 3480 - 1024))[5] == pytest.approx(CLOSED + math.pi / 2)
    assert mirrored.limits == SOUND.limits
    assert mirrored.matches(SOUND)
    assert not changed("gripper", range_max=3481).matches(SOUND)
    assert changed("elbow_flex", drive_mode=1).angles((3000,) * 6) == SOUND.angles((3000,) * 6)


def test_goals_invert_readings_and_stay_in_range():
    ticks = (800, 3000, 1234, 2050, 4095, 2500)
    assert SOUND.ticks(SOUND.angles(ticks)) == ticks
    assert SOUND.angles([tick - 4096 for tick in ticks]) == SOUND.angles(ticks)
    assert SOUND.ticks((9,) * 6) == tuple(joint.range_max for joint in SOUND.joints)
    assert SOUND.ticks((-9,) * 6) == tuple(joint.range_min for joint in SOUND.joints)


def test_problem_08_every_place_of_the_horn_gives_an_offset_that_fits():
    for middle in range(-1, 4098):
        joint = JointCalibration.centred(1, middle - 1100, middle + 1100)
        assert abs(joint.homing_offset) <= 2047
        assert (joint.midpoint + joint.homing_offset - middle) % 4096 == 0
        assert abs(joint.midpoint - 2047) <= 1
        roll = JointCalibration.full_turn(5, middle)
        assert (abs(roll.homing_offset) <= 2047, roll.range_min) == (True, 0)
        assert roll.range_max in (4094, 4095)


def test_a_written_calibration_outlasts_the_power_and_leaves_no_goal_to_jump_to(monkeypatch):
    with emulated() as (emulator, bus):
        forces, send = [], emulator.send

        def watched(*request):
            send(*request)
            forces.extend(each[reg.TORQUE_LIMIT] for each in emulator.servos.values() if each.has_torque)

        monkeypatch.setattr(emulator, "send", watched)
        bus.write(2, table.TORQUE_LIMIT, 0)  # as an attempt that was cut short leaves it
        write_calibration(bus, SOUND)
        assert not any(forces)
        for servo in emulator.servos.values():
            assert (servo.has_torque, servo[reg.LOCK], servo[reg.TORQUE_LIMIT]) == (False, 1, 1000)
            assert servo[reg.GOAL_POSITION] == servo.position
        emulator.power_cycle()
        assert read_calibration(bus) == SOUND


def refusal(bus, calibration=SOUND):
    with pytest.raises(CalibrationError) as caught:
        write_calibration(bus, calibration)
    return english(caught.value.reason)


def test_nothing_is_written_that_does_not_fit_or_to_an_arm_that_holds_or_is_incomplete():
    with emulated() as (emulator, bus):
        old = read_calibration(bus)
        for values in {"homing_offset": 2114}, {"id": 9}, {"range_min": 3999}, {"range_max": 4096}:
            assert "cannot store" in refusal(bus, changed("gripper", **values))
        emulator.faults.dead.add(6)
        assert "was not changed" in refusal(bus)
        emulator.faults.dead.clear()
        bus.write(6, table.TORQUE_ENABLE, 1)
        assert "turn torque off" in refusal(bus)
        assert read_calibration(bus) == old


def upset_at(monkeypatch, servo, upset):
    """Once, as the servo is given its new maximum."""
    write = servo.write

    def writing(address, data):
        write(address, data)
        if address == reg.MAX_POSITION.address:
            monkeypatch.undo()
            upset()

    monkeypatch.setattr(servo, "write", writing)


def test_problem_08_a_failed_write_puts_the_old_calibration_back(monkeypatch):
    def interrupt():
        raise KeyboardInterrupt

    with emulated() as (emulator, bus):
        old, fourth = read_calibration(bus), emulator.servos[4]
        upset_at(monkeypatch, fourth, lambda: fourth.store(reg.MIN_POSITION, 7))
        assert "back as they were" in refusal(bus)
        assert read_calibration(bus) == old
        upset_at(monkeypatch, fourth, interrupt)
        with pytest.raises(KeyboardInterrupt):
            write_calibration(bus, SOUND)
        emulator.power_cycle()
        assert read_calibration(bus) == old


def test_a_failed_restoring_names_the_servos_that_were_left(monkeypatch):
    with emulated() as (emulator, bus):
        old = read_calibration(bus)
        upset_at(monkeypatch, emulator.servos[3], lambda: emulator.faults.dead.add(3))
        assert "could not be put back in elbow (servo 3)." in refusal(bus)
        emulator.faults.dead.clear()
        now = read_calibration(bus)
        assert [new == was for new, was in zip(now.joints, old.joints, strict=True)] == [1, 1, 0, 1, 1, 1]
        upset_at(monkeypatch, emulator.servos[2], emulator.unplug)
        assert "back in shoulder pan (servo 1) and shoulder lift (servo 2)." in refusal(bus)


@pytest.mark.parametrize(
    "spans", [(198, 206, 193, 200, 336, 125), (237, 209, 196, 206, 340, 130), (220, 200, 193, 190, 320, 110)]
)
def test_the_spans_of_real_arms_and_of_the_model_raise_no_doubt(spans):
    joints = (JointCalibration.centred(id_, 0, span * 4096 // 360) for id_, span in enumerate(spans, 1))
    assert doubts(ArmCalibration(tuple(joints))) == {}


@pytest.mark.parametrize(
    ("joint", "values", "words"),
    [
        *((joint, {"range_min": 2040, "range_max": 2050}, "not swept") for joint in So101.joint_names),
        *((joint, {"range_min": 2040, "range_max": 2800}, "partly swept") for joint in So101.joint_names),
        ("shoulder_lift", {"range_min": 2, "range_max": 4090}, "wrap"),
        ("gripper", {"range_min": 0, "range_max": 4095}, "wrap"),
        ("elbow_flex", {"range_min": 3160, "range_max": 950}, "reversed"),
        ("wrist_roll", {"range_min": -40}, "outside"),
        ("wrist_flex", {"homing_offset": -2114}, "-2114"),
        ("wrist_flex", {"id": 3}, "another joint"),
        ("wrist_flex", {"id": 9}, "should be 4"),
        ("elbow_flex", {"drive_mode": 1}, "drive_mode"),
        ("shoulder_pan", {"homing_offset": 0, "range_min": 0, "range_max": 4095}, "never calibrated"),
    ],
)
def test_a_doubt_names_its_joint_and_no_other(joint, values, words):
    ((name, reasons),) = doubts(changed(joint, **values)).items()
    assert name == joint
    assert words in english(*reasons)
    assert not any(other in english(*reasons) for other in So101.joint_names)


def test_a_roll_of_a_whole_turn_is_doubted_only_on_an_arm_fresh_from_the_factory():
    assert doubts(changed("wrist_roll", homing_offset=0)) == {}
    factory = ArmCalibration(tuple(JointCalibration(id_, 0, 0, 0, 4095) for id_ in range(1, 7)))
    assert tuple(doubts(factory)) == So101.joint_names


def test_writing_a_calibration_puts_a_spinning_servo_back_in_position_mode():
    with emulated() as (emulator, bus):
        emulator.servos[4].store(reg.MODE, 1)
        write_calibration(bus, read_calibration(bus))
        emulator.power_cycle()
        assert emulator.servos[4][reg.MODE] == 0
