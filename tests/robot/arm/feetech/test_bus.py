import pytest

from robot.arm.emulator import registers as true
from robot.arm.emulator.emulator import Emulator
from robot.arm.feetech import table
from robot.arm.feetech.errors import LinkError, RefusedError, SilentError
from robot.arm.feetech.packets import BROADCAST
from robot.arm.feetech.table import Alarm
from tests.robot.arm.feetech.adapters import watched_bus

IDS = (1, 2, 3, 4, 5, 6)
FEEDBACK = (table.TORQUE_ENABLE, table.POSITION, table.VOLTAGE, table.TEMPERATURE, table.CURRENT)


@pytest.fixture
def emulator():
    return Emulator()


@pytest.fixture
def line(emulator):
    with watched_bus(emulator) as line:
        yield line


def read(bus):
    answers = bus.sync_read(IDS, FEEDBACK).items()
    return {each: (a[table.POSITION], a[table.VOLTAGE], a[table.TEMPERATURE]) for each, a in answers}


def truth(emulator, ids=IDS):
    registers = (true.POSITION, true.VOLTAGE, true.TEMPERATURE)
    return {each: tuple(emulator.servos[each][register] for register in registers) for each in ids}


def test_a_sync_read_is_one_request_with_no_wait_and_ignores_stale_input(emulator, line):
    bus, adapter = line
    adapter.arrived = b"\xff\xff\x01\x21stale"
    assert read(bus) == truth(emulator)
    assert (len(adapter.requests), adapter.time_outs, bus.error_rate) == (1, 0, 0)


def test_a_corrupt_reply_is_asked_for_again_alone_and_at_once(emulator, line):
    bus, adapter = line
    adapter.alter = lambda _, replies: replies[:90] + b"\x55" + replies[91:] if replies[90:] else replies
    assert read(bus) == truth(emulator)
    assert (list(adapter.requests[1][7:-1]), adapter.time_outs) == ([3], 0)
    assert bus.error_rate == pytest.approx(1 / 7)


def test_a_reply_whose_data_slipped_is_asked_for_again_although_it_adds_up(line):
    bus, adapter = line
    slips = iter([True, False])
    adapter.alter = lambda _, reply: reply[:5] + reply[-1:] + reply[5:] if next(slips) else reply
    assert bus.read(1, table.MODEL) == 777


def test_problem_01_bad_replies_are_retried_and_counted_but_never_believed(emulator, line):
    bus, _ = line
    emulator.faults.corrupt_rate, emulator.faults.missing_rate = 0.02, 0.01
    assert all(read(bus) == truth(emulator) for _ in range(300))
    assert 0.01 < bus.error_rate < 0.08
    emulator.faults.corrupt_rate = emulator.faults.missing_rate = 0
    for _ in range(100):
        read(bus)
    assert bus.error_rate == 0


@pytest.mark.parametrize("spoils", [False, True])
def test_problem_02_a_dead_servo_hides_no_other_and_then_costs_one_time_out(emulator, line, spoils):
    bus, adapter = line
    emulator.faults.dead, emulator.faults.dead_spoils_sync_read = {3}, spoils
    for most_time_outs in (4, 1):
        adapter.time_outs = 0
        assert read(bus) == truth(emulator, (1, 2, 4, 5, 6))
        assert adapter.time_outs <= most_time_outs
    assert bus.ping(3) is None
    with pytest.raises(SilentError) as raised:
        bus.read(3, table.POSITION)
    assert raised.value.servo_id == 3
    emulator.faults.dead.clear()
    assert read(bus) == truth(emulator)


def test_problem_07_a_flagged_servo_is_still_read(emulator, line):
    bus, _ = line
    emulator.faults.overloaded.add(6)
    assert bus.ping(6) == bus.sync_read(IDS, FEEDBACK)[6].alarms == Alarm.OVERLOAD
    assert read(bus) == truth(emulator)


@pytest.mark.parametrize(
    "quirk",
    [
        lambda request, replies: request + replies,
        lambda request, replies: b"\xff\xff\x01\xf0" + replies,
        lambda request, replies: b"\x17" * 300 + replies + b"\0",
    ],
    ids=["echo", "false header", "noise"],
)
def test_what_an_adapter_adds_costs_no_retry_and_is_no_servo(emulator, line, quirk):
    bus, adapter = line
    adapter.alter = quirk
    assert read(bus) == truth(emulator)
    assert bus.read(1, table.MODEL) == 777
    bus.write(1, table.P_GAIN, 20)
    assert (len(adapter.requests), adapter.time_outs) == (3, 0)
    assert bus.ping(9) is None
    with pytest.raises(SilentError):
        bus.read(9, table.MODEL)


def test_a_line_that_never_falls_silent_is_given_up_on(line):
    bus, adapter = line
    adapter.read = lambda size: b"\xff" * size
    assert bus.sync_read(IDS, FEEDBACK) == {}


def test_a_late_reply_is_not_taken_for_the_answer_to_another_question(emulator, line):
    bus, adapter = line
    held = []
    adapter.alter = lambda _, replies: held.append(replies) or b""
    with pytest.raises(SilentError):
        bus.read(1, table.MODEL)
    adapter.alter = lambda _, replies: b"".join(held)
    with pytest.raises(SilentError):
        bus.read(1, table.POSITION)
    adapter.alter = lambda _, replies: b"".join(held) + replies
    assert bus.read(1, table.POSITION) == emulator.servos[1].position


def test_late_replies_from_the_emulator_never_give_one_register_for_another(emulator, line):
    bus, _ = line
    emulator.faults.late_rate = 0.1
    for _ in range(100):
        for register, value in ((table.MODEL, 777), (table.MAX_TORQUE, emulator.servos[1][true.MAX_TORQUE])):
            assert bus.sync_read([1], [register])[1][register] == value
    assert bus.error_rate > 0


def test_a_late_acknowledgement_does_not_vouch_for_a_write_that_was_lost(emulator, line):
    bus, adapter = line
    held = []
    adapter.alter = lambda _, replies: held.append(replies) or b""
    bus.tell(1, table.P_GAIN, 20)
    emulator.faults.dead.add(1)
    adapter.alter = lambda _, replies: held[0]
    with pytest.raises(SilentError):
        bus.write(1, table.P_GAIN, 21)


def test_unanswered_writes_are_read_back(emulator, line):
    bus, _ = line
    emulator.servos[2].store(true.RESPONSE_LEVEL, 0)
    bus.write(2, table.HOMING_OFFSET, -1000)
    assert (emulator.servos[2][true.HOMING_OFFSET], bus.error_rate) == (-1000, 0)
    with pytest.raises(RefusedError):
        bus.write(2, table.TEMPERATURE, 1)


def test_broadcasts_wait_for_nothing_and_a_bad_value_sends_nothing(emulator, line):
    bus, adapter = line
    bus.sync_write(table.TORQUE_LIMIT, {1: 300, 6: 400})
    bus.write(BROADCAST, table.ACCELERATION, 7)
    with pytest.raises(ValueError, match="not -1"):
        bus.sync_write(table.TORQUE_LIMIT, {1: 5, 2: -1})
    assert [emulator.servos[each][true.TORQUE_LIMIT] for each in (1, 6)] == [300, 400]
    assert {servo[true.ACCELERATION] for servo in emulator.servos.values()} == {7}
    assert (len(adapter.requests), adapter.time_outs) == (2, 0)


def test_unlocked_writes_are_saved_and_the_lock_returns_after_a_failure(emulator, line):
    bus, _ = line
    with pytest.raises(KeyError), bus.unlocked(1):
        bus.write(1, table.P_GAIN, 20)
        raise KeyError
    bus.write(1, table.P_GAIN, 21)
    emulator.power_cycle()
    assert bus.read(1, table.P_GAIN) == 20


def test_unplugging_is_a_lost_link(emulator, line):
    bus, _ = line
    emulator.unplug()
    with pytest.raises(LinkError):
        read(bus)
    with pytest.raises(LinkError):
        bus.sync_write(table.GOAL_POSITION, {1: 2048})
