import pytest

from app.core.wording import Wording, catalogue
from robot.arm.emulator import registers as true
from robot.arm.emulator.assembly import Variant
from robot.arm.emulator.emulator import Emulator
from robot.arm.emulator.protocol_emulator import Serial
from robot.arm.emulator.url import stepped_port
from robot.arm.feetech.errors import PortTrouble
from robot.arm.feetech.ports import PortInfo
from robot.arm.hardware import diagnosis
from robot.arm.hardware.diagnosis import diagnose
from robot.arm.hardware.findings import Trouble
from robot.phrase import Language
from tests.robot.arm.feetech.adapters import record_writes


@pytest.fixture(autouse=True)
def nothing_is_written(monkeypatch):
    writes = record_writes(monkeypatch)
    yield
    assert writes == []


def examined(emulator):
    with stepped_port(emulator) as url:
        return diagnose(url)


def kinds(result):
    return [(each.kind, each.servo_ids) for each in result.findings]


def words(result):
    phrases = [phrase for each in result.findings for phrase in (each.what, each.fix)]
    assert Wording(Language.CHINESE).say(*phrases)
    return Wording(Language.ENGLISH).say(*phrases)


def test_every_kind_of_finding_has_its_words():
    keys = {f"bus.{kind}.{part}" for kind in (*Trouble, *PortTrouble) for part in ("what", "fix")}
    assert all(keys <= catalogue(language).keys() for language in Language)


def test_a_sound_arm_has_no_findings_and_torque_is_read_back():
    emulator = Emulator()
    emulator.servos[2].write(true.TORQUE_ENABLE.address, b"\1")
    result = examined(emulator)
    assert (result.findings, result.is_sound) == ((), True)
    assert [servo.has_torque for servo in result.servos] == [False, True, False, False, False, False]


@pytest.mark.parametrize(("rate", "is_sound"), [(0.04, True), (0.35, False)])
def test_problem_01_a_noisy_link_is_measured_and_only_a_bad_one_is_a_problem(rate, is_sound):
    emulator = Emulator()
    emulator.faults.corrupt_rate = rate
    result = examined(emulator)
    assert (kinds(result), len(result.servos), result.is_sound) == ([("noisy_link", ())], 6, is_sound)
    assert result.error_rate == pytest.approx(rate, rel=0.6)
    assert "% of the replies" in words(result)


def test_problem_02_the_silent_joint_is_named_and_the_rest_are_read():
    emulator = Emulator()
    emulator.faults.dead, emulator.faults.dead_spoils_sync_read = {3}, True
    result = examined(emulator)
    assert (kinds(result), len(result.servos)) == ([("silent_joints", (3,))], 5)
    assert "No answer from elbow (servo 3)." in words(result)


def test_problem_03_voltage_limits_and_firmware_are_shown_for_each_servo():
    emulator = Emulator(variant=Variant(low_voltage=True, firmware=dict.fromkeys(range(1, 7), (3, 9))))
    emulator.faults.volts = 12.0
    result = examined(emulator)
    assert [(each.volts, each.most_volts, each.version) for each in result.servos] == [(12.0, 8.0, "3.9")] * 6
    assert not result.is_sound


def test_problem_04_a_wrong_supply_is_given_in_measured_and_allowed_volts():
    emulator = Emulator(variant=Variant(low_voltage=True))
    emulator.faults.volts = 12.0
    result = examined(emulator)
    assert kinds(result) == [("high_voltage", (1, 2, 3, 4, 5, 6))]
    assert "Wrong power supply: 12 V measured, but 4 to 8 V allowed" in words(result)
    emulator.faults.volts = 3.5
    assert "weak power supply: 3.5 V measured" in words(examined(emulator))


def test_problem_05_no_adapter_a_silent_bus_and_an_alarm_are_told_apart(monkeypatch):
    monkeypatch.setattr(diagnosis, "list_ports", lambda: [PortInfo("built-in", "", False, False)])
    assert kinds(diagnose()) == [("no_adapter", ())]
    emulator = Emulator()
    emulator.faults.volts = 0
    silent = examined(emulator)
    assert kinds(silent) == [("silent_bus", ())]
    assert all(word in words(silent) for word in ("power", "jumpers", "cable"))
    emulator.faults.volts = 16
    assert "16 V measured, but 4 to 14 V allowed" in words(examined(emulator))


def test_problem_06_odd_firmware_is_named_but_not_refused():
    result = examined(Emulator(variant=Variant(firmware={4: (3, 9)})))
    assert (kinds(result), result.is_sound) == ([("odd_firmware", (4,))], True)
    assert "3.9 on wrist flex (servo 4), while the newest on this arm is 3.10" in words(result)
    assert "Update it with" in words(result)


def test_problem_15_the_usual_rate_comes_first_and_rejected_ones_are_skipped(monkeypatch):
    tried = []

    def configure(port):
        tried.append(port.baudrate)
        if port.baudrate in (250_000, 128_000):
            raise OSError(22, "Invalid argument")

    monkeypatch.setattr(Serial, "_reconfigure_port", configure)
    emulator = Emulator()
    emulator.servos[5].store(true.BAUD, 4)
    result = examined(emulator)
    assert kinds(result) == [("other_rate", (5,))]
    assert "115,200 baud" in words(result)
    assert tried[0] == 1_000_000 and 128_000 in tried


def test_shared_ids_are_told_from_a_single_servo_and_from_noise():
    emulator = Emulator()
    emulator.servos[2].store(true.ID, 1)
    assert kinds(examined(emulator)) == [("shared_id", (1,)), ("silent_joints", (2,))]
    for servo in emulator.servos.values():
        servo.store(true.ID, 1)
    assert kinds(examined(emulator)) == [("shared_id", (1,))]
    assert "New servos all have id 1" in words(examined(emulator))
    emulator.attach(4)
    assert kinds(examined(emulator)) == [("unnumbered", (2, 3, 4, 5, 6))]
    emulator.servos[4].store(true.ID, 77)
    assert "No joint has the id of servo 77" in words(examined(emulator))
    noisy = Emulator()
    noisy.faults.corrupt_rate = 1
    assert kinds(examined(noisy)) == [("garbled_bus", ())]


def test_model_mode_and_alarms_are_named_by_joint():
    emulator = Emulator()
    emulator.servos[1].store(true.MODEL, 2825)
    emulator.servos[5].store(true.MODE, 1)
    emulator.faults.overheated, emulator.faults.overloaded = {2}, {6}
    emulator.step(0.02)
    result = examined(emulator)
    assert kinds(result) == [
        ("wrong_model", (1,)),
        ("overheat_alarm", (2,)),
        ("overload_alarm", (6,)),
        ("wrong_mode", (5,)),
    ]
    assert "Overload alarm on gripper (servo 6)." in words(result)


def test_without_a_port_only_a_lone_likely_adapter_is_opened(monkeypatch):
    listed = []
    monkeypatch.setattr(diagnosis, "list_ports", lambda: listed)
    with stepped_port(Emulator()) as url:
        listed += [PortInfo(url, "", True, True), PortInfo("printer", "", True, False)]
        assert (diagnose().port, diagnose().is_sound) == (url, True)
        listed.append(PortInfo("leader", "", True, True))
        assert kinds(diagnose()) == [("which_port", ())]
        assert "printer and leader" in words(diagnose())
