import asyncio
import json
from dataclasses import replace

import pytest

from app.core.arm_setup.wizard import ArmWizard, Step
from app.core.clock import VirtualClock
from app.core.companion import Companion
from app.evaluation.emulated import calibration_of
from robot.arm.emulator.assembly import Setup
from robot.arm.emulator.emulator import FOLDED
from robot.arm.feetech import table
from robot.arm.feetech.ports import open_bus
from robot.arm.hardware.calibrating import POSTURES, Stage
from robot.arm.hardware.calibration import ArmCalibration, Connection
from robot.arm.hardware.lerobot_files import Role, file_content, path_for, read_file
from robot.arm.hardware.status import Torque
from robot.arm.local import LocalArm
from tests.app.core.arm_setup.bench import private_bench, stored_in
from tests.app.core.harness import in_a_loop
from tests.emulated import words

BENT = (0.4, -0.5, 0.6, 0.3, -1.0, 0.8)


@pytest.fixture
def bench(monkeypatch, tmp_path):
    with private_bench(monkeypatch, tmp_path) as bench:
        yield bench


async def opened(role=Role.FOLLOWER, last="", companion=None):
    wizard = ArmWizard(companion or Companion(LocalArm(()), VirtualClock()), role, last)
    await wizard.refresh()
    return wizard


async def checked(role=Role.FOLLOWER):
    wizard = await opened(role)
    await wizard.go_on()
    return wizard


async def calibrate_up_to(last, wizard, emulator):
    await wizard.choose_again()
    wizard.examination.choice = None
    await wizard.go_on()
    while (stage := wizard.round.stage) is not last:
        for posture in POSTURES[stage]:
            emulator.move_by_hand(posture)
            await wizard.refresh()
        await wizard.go_on()
        assert not wizard.problems
    emulator.move_by_hand(FOLDED)


def said(phrases):
    return " ".join(map(words, phrases))


def write_file(name, calibration):
    path = path_for(Role.FOLLOWER, name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(file_content(calibration))
    return path


def shifted(calibration):
    """Plausible, but not what the servos store."""
    return ArmCalibration(tuple(replace(each, range_min=each.range_min + 9) for each in calibration.joints))


@in_a_loop
async def test_a_sound_arm_is_connected_in_three_steps_and_its_port_is_not_offered_for_the_leader(bench):
    emulator, port = bench.plug_in()
    companion = Companion(LocalArm(()), VirtualClock())
    wizard = await opened(companion=companion)
    assert wizard.ports.port == port and wizard.reading.torque is Torque.UNKNOWN
    await wizard.go_on()
    await wizard.go_on()
    emulator.move_by_hand(BENT)
    await wizard.refresh()
    assert wizard.step is Step.READY and wizard.angles == pytest.approx(BENT, abs=0.03)
    await wizard.go_on()
    assert wizard.step is Step.DONE and companion.real_arm.status.torque is Torque.OFF

    leader = await opened(Role.LEADER, last=port, companion=companion)
    assert not leader.ports.adapters and not leader.ports.port
    leader.ports.choose(port)
    assert not leader.can_go_on and "already connected" in words(leader.ports.objection)


@in_a_loop
async def test_problem_07_the_wizard_finds_the_arm_that_is_moved_and_leaves_other_adapters_alone(bench):
    (_, first), (moved, second) = bench.plug_in(), bench.plug_in(seed=1)
    stranger, _ = bench.plug_in(is_likely=False)
    heard = []
    stranger.send = lambda *sent: heard.append(sent)
    assert (await opened(last=first)).ports.port == first
    wizard = await opened()
    assert not wizard.can_go_on and wizard.ports.can_search

    await wizard.toggle_search()
    await wizard.refresh()
    assert wizard.ports.is_searching and not wizard.ports.port
    moved.move_by_hand(BENT)
    await wizard.refresh()
    await wizard.go_on()
    assert wizard.examination.diagnosis.port == second and wizard.can_go_on and not heard


@in_a_loop
async def test_problem_03_the_wizard_passes_a_warning_but_not_a_fault(bench):
    emulator, _ = bench.plug_in(low_voltage=True, firmware={3: (3, 9)})
    emulator.faults.volts = 12.0
    wizard = await checked()
    await wizard.go_on()
    assert wizard.step is Step.CHECK and wizard.examination.diagnosis.servos[0].volts == 12.0

    emulator.faults.volts = 5.0
    emulator.power_cycle()
    await wizard.check_again()
    assert [finding.kind for finding in wizard.examination.diagnosis.findings] == ["odd_firmware"]
    await wizard.go_on()
    assert wizard.step is Step.READY


@in_a_loop
async def test_new_servos_are_numbered_gripper_first_and_a_cable_left_in_place_is_noticed(bench):
    emulator, _ = bench.plug_in(setup=Setup.NEW)
    wizard = await checked()
    assert wizard.examination.needs_numbering and not wizard.can_go_on
    await wizard.begin_numbering()
    await wizard.go_on()
    assert "More than one" in said(wizard.problems)

    for number in (6, 5, 4, 3, 2):
        emulator.attach(number)
        await wizard.go_on()
        await wizard.go_on()
        assert "attached still" in said(wizard.problems) and wizard.numbering.current == number - 1
    await wizard.skip_servo()
    emulator.attach(*emulator.servos)
    await wizard.go_on()
    await wizard.go_on()
    assert wizard.step is Step.CHOOSE and wizard.examination.choice is None
    assert "factory" in said(wizard.examination.offers[0].remarks)


@in_a_loop
async def test_problem_11_the_wizard_saves_a_reversed_gripper_and_knows_it_at_the_next_visit(bench):
    emulator, port = bench.plug_in(setup=Setup.UNCALIBRATED, reversed_gripper=True)
    wizard = await checked(Role.LEADER)
    await calibrate_up_to(Stage.CONFIRM, wizard, emulator)
    wizard.round.name = "mine"
    await wizard.go_on()
    file = read_file(path_for(Role.LEADER, "mine"))
    assert wizard.connection == Connection(port, file.calibration) and str(file.path) in said(wizard.news)
    await wizard.close()

    wizard = await checked(Role.LEADER)
    emulator.move_by_hand(BENT)
    await wizard.go_on()
    assert wizard.angles == pytest.approx(BENT, abs=0.04)


@in_a_loop
async def test_only_a_plausible_file_is_taken_and_it_is_written_after_the_comparison(bench, tmp_path):
    emulator, port = bench.plug_in()
    old = calibration_of(emulator)
    pan = replace(old.joints[0], range_max=old.joints[0].range_min + 40)
    write_file("unswept", ArmCalibration((pan, *old.joints[1:])))
    (broken := tmp_path / "broken.json").write_text(json.dumps([]))
    wizard = await checked()
    await wizard.choose_again()

    wizard.examination.choice = wizard.examination.offers[1]
    assert not wizard.can_go_on and said(wizard.examination.choice.remarks).startswith("Shoulder pan")
    await wizard.add_file(broken)
    assert not wizard.can_go_on and "not a LeRobot calibration" in said(wizard.examination.choice.remarks)

    await wizard.add_file(write_file("other", shifted(old)))
    await wizard.go_on()
    await wizard.go_on()
    assert wizard.round.stage is Stage.CONFIRM and wizard.examination.stored == old
    await wizard.go_on()
    await wizard.close()
    assert stored_in(port) == shifted(old)


@pytest.mark.parametrize(("register", "bit"), [(table.MODE, 1), (table.PHASE, table.MULTI_TURN)])
@in_a_loop
async def test_a_wrong_mode_or_multi_turn_feedback_is_let_through_only_to_be_written(bench, register, bit):
    _, port = bench.plug_in()
    with open_bus(port) as bus:
        bus.write(2, register, bus.read(2, register) | bit)
    wizard = await checked()
    steps = []
    for _ in range(4):
        await wizard.go_on()
        steps.append(wizard.step)
    assert steps == [Step.CHOOSE, Step.CALIBRATE, Step.CALIBRATE, Step.READY]
    assert wizard.examination.diagnosis.is_sound


@in_a_loop
async def test_ending_the_visit_in_mid_calibration_leaves_the_old_one_and_frees_the_port(bench):
    emulator, port = bench.plug_in()
    wizard = await checked()
    await calibrate_up_to(Stage.CONFIRM, wizard, emulator)
    visit = asyncio.create_task(wizard.run())
    await asyncio.sleep(0)
    visit.cancel()
    await asyncio.wait([visit])
    assert "old one" in said(wizard.news) and stored_in(port) == calibration_of(emulator)


@in_a_loop
async def test_problem_08_the_wizard_undoes_a_save_that_a_pulled_cable_cut_short(bench):
    emulator, port = bench.plug_in()
    _, other_port = bench.plug_in(seed=1, is_likely=False)
    old, others, send = stored_in(port), stored_in(other_port), emulator.send
    wizard = await checked()
    await wizard.choose_again()
    await wizard.add_file(write_file("other", shifted(old)))
    await wizard.go_on()
    await wizard.go_on()

    def send_until_the_third_servo_is_unlocked(data, *rate):
        send(data, *rate)
        if data[2:7] == bytes([3, 4, 3, table.LOCK.address, 0]):
            emulator.unplug()

    emulator.send = send_until_the_third_servo_is_unlocked
    await wizard.go_on()
    assert wizard.step is Step.PORT and "could not put the old calibration back" in said(wizard.problems)
    emulator.send = send
    emulator.plug_in()
    assert stored_in(port) not in (old, shifted(old))

    wizard.ports.choose(other_port)
    await wizard.go_on()
    assert "another arm" in said(wizard.problems) and wizard.examination.stored == others
    await wizard.go_back()
    wizard.ports.choose(port)
    await wizard.go_on()
    assert "read it back" in said(wizard.news) and wizard.examination.stored == old


@in_a_loop
async def test_problem_14_the_wizard_shows_torque_as_read_and_has_a_way_on_from_any_unplugging(bench):
    emulator, port = bench.plug_in()
    with open_bus(port) as bus:
        bus.write(1, table.TORQUE_ENABLE, 1)
    wizard = await checked()
    assert wizard.reading.torque is Torque.MIXED
    emulator.faults.dead.add(4)
    await wizard.refresh()
    assert wizard.reading.torque is Torque.UNKNOWN and "servo 4" in words(wizard.silence)
    assert not wizard.can_go_on
    emulator.faults.dead.clear()

    def calibrate():
        return calibrate_up_to(Stage.SWEEP, wizard, emulator)

    for reach in (wizard.refresh, wizard.choose_again, wizard.go_on, calibrate):
        await reach()
        emulator.unplug()
        await asyncio.gather(wizard.refresh(), wizard.go_back())  # a click that comes too late is dropped
        assert wizard.step is Step.PORT and wizard.reading.torque is Torque.UNKNOWN
        assert "was lost" in said(wizard.problems)
        emulator.plug_in()
        await wizard.go_on()
        assert wizard.examination.usable == calibration_of(emulator)
