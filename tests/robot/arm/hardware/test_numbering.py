import pytest

from app.core.wording import Wording
from robot.arm.emulator import registers as true
from robot.arm.emulator.emulator import Emulator
from robot.arm.emulator.url import stepped_port
from robot.arm.hardware.numbering import Address, NumberingError, assign_id
from robot.phrase import Language
from tests.robot.arm.feetech.adapters import record_writes


def arm_with(*addresses):
    """One servo attached for each id and baud code."""
    emulator = Emulator()
    for servo, (servo_id, code) in zip(emulator.servos.values(), addresses, strict=False):
        servo.store(true.ID, servo_id)
        servo.store(true.BAUD, code)
    emulator.attach(*range(1, len(addresses) + 1))
    return emulator


def refusal(emulator):
    with stepped_port(emulator) as url, pytest.raises(NumberingError) as raised:
        assign_id(url, 4)
    return Wording(Language.ENGLISH).say(raised.value.reason)


@pytest.mark.parametrize(("servo_id", "code", "level"), [(1, 0, 1), (4, 0, 1), (200, 4, 0), (0, 7, 1)])
def test_a_lone_servo_keeps_its_new_id_and_rate_through_a_power_cycle(servo_id, code, level):
    emulator = arm_with((servo_id, code))
    servo = emulator.servos[1]
    servo.store(true.RESPONSE_LEVEL, level)
    emulator.faults.corrupt_rate = 0.05
    with stepped_port(emulator) as url:
        assert assign_id(url, 4) == Address(servo_id, true.BAUD_RATES[code])
    assert (servo[true.LOCK], servo.has_torque) == (1, False)
    emulator.power_cycle()
    assert (servo.id, servo.baud_rate) == (4, 1_000_000)


@pytest.mark.parametrize("other", [(1, 0), (2, 0), (77, 0), (1, 4)])
def test_nothing_is_written_when_several_answer(other, monkeypatch):
    writes = record_writes(monkeypatch)
    assert refusal(arm_with((1, 0), other)).startswith("More than one servo")
    assert writes == []


def test_nothing_is_written_to_no_servo_or_another_model(monkeypatch):
    writes = record_writes(monkeypatch)
    assert refusal(arm_with()).startswith("No servo answers")
    emulator = arm_with((1, 0))
    emulator.servos[1].store(true.MODEL, 2825)
    assert "model 2825" in refusal(emulator)
    assert writes == []


def test_an_id_that_does_not_take_is_reported_and_the_servo_is_locked_again(monkeypatch):
    emulator = arm_with((1, 0))
    servo = emulator.servos[1]
    write = servo.write
    monkeypatch.setattr(
        servo, "write", lambda address, data: address == true.ID.address or write(address, data)
    )
    assert "did not confirm" in refusal(emulator)
    assert (servo.id, servo[true.LOCK]) == (1, 1)
