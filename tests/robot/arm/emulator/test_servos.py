"""The protocol and the control table, as Feetech's SDK finds them."""

import math
from random import Random

import pytest

from robot.arm.emulator.assembly import Setup
from robot.arm.so101 import So101
from tests.robot.arm.emulator.vendor import IDS

ZERO = (0.0,) * 6
TICKS = 4096 / math.tau


def exchange(emulator, request):
    emulator.send(bytes.fromhex(request))
    return emulator.receive().hex().upper()


def test_the_vectors_that_both_of_feetechs_sdks_agree_on(bench):
    emulator, vendor = bench(posture=ZERO, setup=Setup.UNCALIBRATED, horns={1: 2048, 2: 1023, 6: 2048})
    emulator.faults.overloaded.add(6)
    for request, reply in [
        ("FFFF010201FB", "FFFF010200FC"),
        ("FFFF0104020302F3", "FFFF0104000903EE"),
        ("FFFF0104023802BE", "FFFF0104000008F2"),
        ("FFFF0604023802B9", "FFFF0604200008CD"),
        ("FFFFFE0682380201023C", "FFFF0104000008F2FFFF020400FF03F7"),
        ("FFFF0105032A0008C4", "FFFF010200FC"),
        ("FFFF0205031FE80BE3", "FFFF020200FB"),
        ("FFFF0105042A0008C3", "FFFF010200FC"),
        ("FFFFFE0205FA", ""),
        ("FFFFFE0A832A0201000802FF033B", ""),
    ]:
        assert exchange(emulator, request) == reply
    assert (vendor.read(2, 42, 2), vendor.position(2)) == (1023, 2023)


def test_requests_may_come_in_pieces_and_after_noise(bench):
    emulator, _ = bench()
    assert exchange(emulator, "00FFFF010201FA" + "FFFFFF01") == ""  # a bad checksum, then half a ping
    assert exchange(emulator, "0201FB") == "FFFF010200FC"
    assert exchange(emulator, "FFFF01F0030000") == ""
    emulator.step(0.04)
    assert exchange(emulator, "FFFF010201FB") == "FFFF010200FC"


def test_no_well_framed_nonsense_breaks_it(bench):
    emulator, _ = bench()
    random = Random(1)
    for _ in range(600):
        parameters = bytes(random.choice((random.randrange(72), 255)) for _ in range(random.randrange(12)))
        target, instruction = random.choice((*IDS, 254)), random.choice((1, 2, 3, 3, 4, 5, 6, 0x82, 0x83))
        body = bytes([target, len(parameters) + 2, instruction]) + parameters
        emulator.send(b"\xff\xff" + body + bytes([~sum(body) & 255]))
        emulator.step(0.004)
    for angle, (low, high) in zip(emulator.true_joints, So101.limits, strict=True):
        assert low - 0.05 < angle < high + 0.05


def test_read_only_registers_broadcasts_and_the_response_level(bench):
    _, vendor = bench()
    position = vendor.position(1)
    assert vendor.write(1, 3, 5, 2) and vendor.write(1, 56, 5, 2)
    assert (vendor.read(1, 3, 2), vendor.position(1)) == (777, position)
    vendor.write(254, 8, 0)
    assert not vendor.port.ser.in_waiting
    assert not vendor.write(4, 21, 9)
    assert vendor.read(4, 21) == 9


def test_a_locked_write_applies_but_is_lost_at_power_off(bench):
    emulator, vendor = bench()
    vendor.write(2, 55, 0)
    for servo in (1, 2):
        vendor.write(servo, 16, 400, 2)
        assert (vendor.read(servo, 16, 2), vendor.read(servo, 48, 2)) == (400, 1000)
    emulator.power_cycle()
    assert [vendor.read(1, 16, 2), vendor.read(2, 16, 2), vendor.read(2, 48, 2)] == [1000, 400, 400]


def test_new_servos_garble_each_other_until_numbered_one_at_a_time(bench):
    emulator, vendor = bench(setup=Setup.NEW)
    assert vendor.ping(1) is None and vendor.ping(2) is None
    assert exchange(emulator, "FFFF010201FB")
    for number in IDS:
        emulator.attach(number)
        assert vendor.write(1, 55, 0) and vendor.write(1, 5, number)
    emulator.attach(*IDS)
    assert [vendor.ping(servo) for servo in IDS] == [0] * 6


def test_a_servo_at_another_baud_rate_is_silent(bench):
    _, vendor = bench()
    vendor.write(3, 6, 4)
    assert (vendor.ping(2), vendor.ping(3)) == (0, None)
    vendor.port.ser.baudrate = 115_200
    assert (vendor.ping(2), vendor.ping(3)) == (None, 0)


@pytest.mark.parametrize("seed", range(4))
def test_calibrated_ticks_are_model_angles_wherever_the_horns_sit(bench, seed):
    emulator, vendor = bench(seed=seed, horns={seed + 2: 4095})
    for pose in (*zip(*So101.limits, strict=True), So101.home):
        emulator.move_by_hand(pose)
        for servo, angle, true in zip(IDS, pose, emulator.calibration.values(), strict=True):
            low, high, offset = (vendor.read(servo, address, 2) for address in (9, 11, 31))
            assert (low, high) == (true["range_min"], true["range_max"])
            assert (2048 - offset if offset & 2048 else offset) == true["homing_offset"]
            zero = low - So101.limits[5][0] * TICKS if servo == 6 else (low + high) / 2
            assert vendor.position(servo) == pytest.approx(zero + angle * TICKS, abs=1.5)
    assert (vendor.read(5, 9, 2), vendor.read(5, 11, 2)) == (0, 4095)


def test_the_position_wraps_unless_phase_bit_4_is_set(bench):
    emulator, vendor = bench(posture=ZERO, setup=Setup.UNCALIBRATED, horns={1: 4000, 5: 100}, multi_turn=True)
    emulator.move_by_hand((200 / TICKS, 0, 0, 0, -200 / TICKS, 0))
    assert (vendor.position(1), vendor.position(5)) == (4200, -100)
    vendor.write(254, 18, vendor.read(1, 18) & ~0x10)
    assert (vendor.position(1), vendor.position(5)) == (104, 3996)
    vendor.write(1, 31, 200, 2)
    assert vendor.position(1) == 4000
    vendor.write(1, 40, 128)
    assert (vendor.position(1), vendor.read(1, 40)) == (2048, 0)


def test_variants(bench):
    emulator, vendor = bench(setup=Setup.LEROBOT, reversed_gripper=True, firmware={3: (3, 9)})
    assert [vendor.read(servo, 1) for servo in IDS] == [10, 10, 9, 10, 10, 10]
    assert [vendor.read(6, *each) for each in ((21,), (48, 2), (28, 2), (36,))] == [16, 500, 250, 25]
    emulator.move_by_hand((0, 0, 0, 0, 0, -1))
    assert vendor.position(6) == pytest.approx(emulator.calibration["gripper"]["range_max"], abs=1)
    vendor.go({6: vendor.position(6) - 300})
    emulator.step(0.6)
    assert emulator.true_joints[5] == pytest.approx(So101.limits[5][0] + 300 / TICKS, abs=0.03)
