"""What a real arm does that the emulator does not by itself, and orders that cross."""

import asyncio

import pytest

from app.evaluation.emulated import wired
from app.storage.settings import RealArmSettings, Settings
from robot.arm.emulator import registers
from robot.arm.emulator.emulator import FOLDED
from robot.arm.emulator.protocol_emulator import Serial
from robot.arm.emulator.url import stepped_port
from robot.arm.feetech.ports import PortInfo
from robot.arm.hardware.status import Torque
from robot.arm.so101 import HOME, So101
from robot.manual.unfolding import way_to
from robot.safety.guard import Cause
from robot.tasks.outcome import Status
from robot.world.desk import Desk
from tests.app.core.harness import in_a_loop
from tests.emulated import Owner, owner_of_an_arm, words


def change_range(owner, joint, **ends):
    calibration = owner.emulator.calibration[joint]
    calibration.update(ends)
    servo = owner.emulator.servos[calibration["id"]]
    servo.store(registers.MIN_POSITION, calibration["range_min"])
    servo.store(registers.MAX_POSITION, calibration["range_max"])


@in_a_loop
async def test_jaws_that_meet_short_of_their_calibrated_end_still_let_go_and_close_empty():
    owner = Owner(posture=HOME)
    change_range(owner, "gripper", range_min=owner.emulator.calibration["gripper"]["range_min"] - 30)
    with wired(owner.emulator, owner.arm) as connection:
        assert not (await owner.real_arm.connect(connection) or await owner.real_arm.wake())
        await owner.say("put the red cube in the box", approve=True)
        truth = owner.emulator.look()
        assert truth.container_of(truth["red_cube"]) is not None
        assert (await owner.say("close the gripper", approve=True)).status is Status.DONE
        await owner.real_arm.disconnect(leave_holding=True)
        await owner.real_arm.connect(connection)
        assert owner.arm.desk.held is None


def test_there_is_a_way_up_from_a_fold_that_is_tighter_than_the_model_allows():
    fold = (0.05, -1.82, 1.71, 1.3, 0.0, -0.16)  # on the stops of an owner's arm, the hand tucked in
    assert way_to(So101(), Desk((), fold, fold), HOME, 1.0)[-1].end == pytest.approx(HOME)


@in_a_loop
async def test_a_rest_pose_that_could_never_be_driven_to_is_not_kept():
    async with owner_of_an_arm(awake=False, things=(), posture=(0.0, -1.74, 1.68, 1.5, 0.0, 0.0)) as owner:
        assert "Raise the hand" in words(owner.real_arm.remember_rest_pose())


@in_a_loop
async def test_a_link_that_is_too_slow_for_the_usual_time_out_is_given_longer(monkeypatch):
    read = Serial.read
    monkeypatch.setattr(Serial, "read", lambda port, size: read(port, size) if port.timeout > 0.03 else b"")
    async with owner_of_an_arm(awake=False, things=()) as owner:
        assert await owner.real_arm.hold() is None


@in_a_loop
async def test_problem_09_a_joint_at_the_encoders_wrap_keeps_the_motors_off():
    owner = Owner(things=())
    roll, servo = owner.emulator.calibration["wrist_roll"], owner.emulator.servos[5]
    roll["homing_offset"] = (roll["homing_offset"] + servo.position - 4093 + 2047) % 4096 - 2047
    servo.store(registers.HOMING_OFFSET, roll["homing_offset"])
    with wired(owner.emulator, owner.arm) as connection:
        await owner.real_arm.connect(connection)
        assert "the long way round" in words(await owner.real_arm.hold())
        assert not any(owner.torques)


@in_a_loop
async def test_one_false_reading_in_a_move_does_not_send_the_joint_there():
    async with owner_of_an_arm(things=()) as owner:
        waving, servo = owner.begin("wave", approve=True), owner.emulator.servos[2]
        await owner.until_reaching()
        servo.sense(owner.emulator.true_joints[1] + 0.5, 0.0, 0.0, 0.0)  # until the physics next steps
        assert (await waving).status is Status.DONE


@in_a_loop
async def test_every_faulty_servo_is_named_even_for_an_undocumented_error_bit():
    async with owner_of_an_arm(awake=False) as owner:
        owner.emulator.faults.overheated |= {1, 2}
        owner.emulator.faults.dead.add(3)
        owner.emulator.servos[4]._tripped |= 0x10
        owner.wait(0.2)
        refusal = words(await owner.real_arm.wake())
        assert "no answer from elbow" in refusal
        assert "overheating in shoulder pan (servo 1) and shoulder lift" in refusal
        assert "a fault in wrist flex" in refusal


@in_a_loop
async def test_an_adapter_that_comes_back_under_another_name_is_found_by_its_serial_number(monkeypatch):
    owner, adapters = Owner(things=()), []
    monkeypatch.setattr("robot.arm.hardware.feedback.list_ports", lambda: adapters)
    with wired(owner.emulator, owner.arm) as connection, stepped_port(owner.emulator) as renamed:
        adapters[:] = [PortInfo(connection.port, "", True, True, "58FA")]
        await owner.real_arm.connect(connection)
        owner.emulator.unplug()
        owner.wait(0.1)
        adapters[:] = [
            PortInfo(connection.port, "", True, True, "leader"),
            PortInfo(renamed, "", True, True, "58FA"),
        ]
        owner.emulator.plug_in()
        owner.wait(0.6)
        assert (owner.real_arm.status.port, owner.real_arm.status.torque) == (renamed, Torque.OFF)


@in_a_loop
async def test_a_reset_in_the_instant_of_reconnecting_switches_nothing_on():
    async with owner_of_an_arm(awake=False, things=()) as owner:
        await owner.real_arm.hold()
        owner.emulator.faults.volts = 0.0
        owner.wait(0.2)
        owner.emulator.faults.volts = 12.0
        await owner.companion.reset()
        assert not any(owner.torques)


@in_a_loop
async def test_a_cable_pulled_while_switching_on_leaves_it_still_and_able_to_wake(monkeypatch):
    async with owner_of_an_arm(awake=False, things=()) as owner:
        with monkeypatch.context() as patch:
            patch.setattr(owner.emulator.servos[4], "write", lambda *_: owner.emulator.unplug())
            assert await owner.real_arm.wake() is not None
        owner.emulator.plug_in()
        owner.wait(1.0)
        await owner.companion.reset()
        assert (owner.real_arm.status.torque, owner.arm.halt.cause) == (Torque.MIXED, Cause.LIMP)
        assert owner.emulator.true_joints == pytest.approx(FOLDED, abs=0.03)
        assert await owner.real_arm.wake() is None


@in_a_loop
async def test_stop_also_ends_a_wake_that_was_waiting_for_its_turn():
    async with owner_of_an_arm(awake=False, things=()) as owner:
        wakes = [asyncio.create_task(owner.real_arm.wake()) for _ in range(2)]
        await owner.until(lambda: any(owner.torques))
        owner.companion.stop()
        assert all(await asyncio.gather(*wakes))
        assert owner.arm.halt.cause is Cause.STOP


@in_a_loop
async def test_a_quick_reset_does_not_revive_a_stopped_wake():
    async with owner_of_an_arm(awake=False, things=()) as owner:
        waking = asyncio.create_task(owner.real_arm.wake())
        await owner.until(lambda: any(owner.torques))
        owner.companion.stop()  # while the way up is being planned
        await owner.companion.reset()
        assert await waking is not None
        assert owner.emulator.true_joints == pytest.approx(FOLDED, abs=0.03)


@in_a_loop
async def test_lowering_the_speed_while_the_way_up_is_planned_halts_nothing():
    async with owner_of_an_arm(awake=False, things=()) as owner:
        waking = asyncio.create_task(owner.real_arm.wake())
        await owner.until(lambda: any(owner.torques))
        owner.companion.configure(Settings(real_arm=RealArmSettings(speed=0.7)))
        assert await waking is None
