"""Each fault, as Feetech's SDK meets it."""

import pytest
import serial

from robot.arm.emulator.assembly import Setup
from robot.arm.emulator.emulator import Emulator
from robot.arm.emulator.url import stepped_port
from robot.arm.so101 import HOME
from tests.robot.arm.emulator.vendor import IDS

PING, PONG = bytes.fromhex("FFFF010201FB"), bytes.fromhex("FFFF010200FC")


def pongs(seed, **rates):
    emulator, replies = Emulator(seed=seed), []
    vars(emulator.faults).update(rates)
    for _ in range(400):
        emulator.send(PING)
        replies.append(emulator.receive())
    return replies


def test_corruption_is_seeded_and_flips_drops_and_adds_bytes():
    replies = pongs(1, corrupt_rate=0.25)
    spoiled = [reply for reply in replies if reply != PONG]
    assert 75 < len(spoiled) < 125
    assert set(map(len, spoiled)) == {5, 6, 7}
    assert replies == pongs(1, corrupt_rate=0.25) != pongs(2, corrupt_rate=0.25)


def test_a_missing_reply_does_not_undo_the_request(bench):
    assert 75 < pongs(1, missing_rate=0.25).count(b"") < 125
    emulator, vendor = bench()
    emulator.faults.missing_rate = 1
    assert not vendor.write(1, 21, 9)
    emulator.faults.missing_rate = 0
    assert vendor.read(1, 21) == 9


def test_a_late_reply_comes_after_a_while_or_ahead_of_the_next():
    emulator = Emulator()
    emulator.faults.late_rate = 1
    emulator.send(PING)
    emulator.step(0.06)
    assert emulator.receive() == b""
    emulator.step(0.04)
    assert emulator.receive() == PONG
    emulator.send(PING)
    emulator.faults.late_rate = 0
    emulator.send(PING)
    assert emulator.receive() == PONG * 2


def test_a_dead_servo_is_silent_and_may_spoil_sync_reads(bench):
    emulator, vendor = bench()
    emulator.faults.dead.add(3)
    assert [vendor.ping(servo) for servo in IDS] == [0, 0, None, 0, 0, 0]
    sync_read = bytes.fromhex("FFFFFE06823802030438")
    for spoils, size in ((False, 8), (True, 0)):
        emulator.faults.dead_spoils_sync_read = spoils
        emulator.send(sync_read)
        assert len(emulator.receive()) == size
    assert vendor.positions([1, 2, 4])


def test_the_wrong_supply_raises_the_alarm_and_none_silences_the_bus(bench):
    emulator, vendor = bench(low_voltage=True)
    assert (vendor.ping(1), vendor.read(1, 62), vendor.read(1, 14)) == (0, 50, 80)
    vendor.hold()
    for volts in (12.0, 3.5):
        emulator.faults.volts = volts
        assert (vendor.ping(1), vendor.read(1, 62), vendor.read(1, 65)) == (0x01, volts * 10, 0x01)
    emulator.faults.volts = 0
    emulator.step(0.1)
    assert vendor.ping(1) is None
    emulator.faults.volts = 5.0
    assert (vendor.ping(1), vendor.read(1, 40)) == (0, 0)


def test_pushing_against_a_jam_trips_overload_until_power_is_cycled(bench):
    emulator, vendor = bench()
    emulator.faults.jammed.add(1)
    start = vendor.position(1)
    vendor.go({1: start + 300})
    emulator.step(1.9)
    assert (vendor.ping(1), vendor.position(1), vendor.read(1, 60, 2)) == (0, start, 1000)
    assert vendor.read(1, 63) > vendor.read(2, 63)
    emulator.step(0.3)
    assert (vendor.ping(1), vendor.read(1, 60, 2)) == (0x20, 200)
    emulator.faults.jammed.clear()
    vendor.go({1: start})
    emulator.step(1)
    assert vendor.ping(1) == 0x20
    emulator.power_cycle()
    assert vendor.ping(1) == 0


@pytest.mark.parametrize(("limit", "alarms"), [(500, 0x20), (240, 0)])
def test_lerobots_gripper_trips_above_a_quarter_of_its_torque(bench, limit, alarms):
    emulator, vendor = bench(setup=Setup.LEROBOT)
    emulator.faults.jammed.add(6)
    vendor.write(6, 48, limit, 2)
    vendor.go({6: vendor.position(6) + 300})
    emulator.step(3)
    assert vendor.ping(6) == alarms


def test_heat_and_overcurrent_take_the_torque_away(bench):
    emulator, vendor = bench()
    emulator.faults.jammed.add(1)
    emulator.faults.overheated.add(2)
    vendor.write(1, 28, 50, 2)
    vendor.go({1: vendor.position(1) + 20, 2: vendor.position(2)})
    emulator.step(2.2)
    assert [(vendor.ping(servo), vendor.read(servo, 40)) for servo in (1, 2)] == [(0x08, 0), (0x04, 0)]
    assert vendor.read(2, 63) > 70
    emulator.faults.overheated.clear()
    assert vendor.ping(2) == 0


def test_unplugged_the_servos_hold_and_the_open_port_stays_broken(bench):
    emulator, vendor = bench(posture=HOME)
    vendor.hold()
    old = vendor.port.ser
    emulator.unplug()
    emulator.step(3)
    assert emulator.true_joints == pytest.approx(HOME, abs=0.03)
    with pytest.raises(serial.SerialException, match="No such file"):
        serial.serial_for_url(old.port)
    emulator.plug_in()
    for use in (old.read, old.reset_input_buffer, lambda: old.write(PING)):
        with pytest.raises(serial.SerialException):
            use()
    vendor.port.openPort()
    assert vendor.read(2, 40) == 1


def test_the_stepped_port_can_be_busy():
    with stepped_port(Emulator()) as url:
        with serial.serial_for_url(url, exclusive=True), pytest.raises(serial.SerialException, match="lock"):
            serial.serial_for_url(url, exclusive=True)
        assert serial.serial_for_url(url, exclusive=True).is_open
