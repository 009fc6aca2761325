from robot.arm.emulator.emulator import FOLDED, Emulator
from robot.arm.emulator.url import stepped_port
from robot.arm.feetech.ports import open_bus
from robot.arm.hardware.identifying import ArmSpotter
from tests.robot.arm.feetech.adapters import record_writes


def panned(angle):
    return (angle, *FOLDED[1:])


def test_problem_07_an_arm_is_identified_by_moving_it_by_hand_and_nothing_is_driven(monkeypatch):
    writes = record_writes(monkeypatch)
    leader, follower = Emulator(), Emulator(seed=1)
    with stepped_port(leader) as one, stepped_port(follower) as other, ArmSpotter([one, other]) as spotter:
        leader.move_by_hand(panned(0.05))
        assert spotter.moved() is None
        for arm in (leader, follower):
            arm.move_by_hand(panned(0.5))
        assert spotter.moved() is None
        follower.move_by_hand(panned(0.1))
        assert spotter.moved() == other
    assert writes == []


def test_ports_that_fail_are_explained_and_released_while_the_rest_are_watched(tmp_path):
    sound, unpowered, pulled = Emulator(), Emulator(), Emulator()
    unpowered.faults.volts = 0
    with stepped_port(sound) as one, stepped_port(unpowered) as two, stepped_port(pulled) as three:
        with ArmSpotter([one, two, three, str(tmp_path / "gone")]) as spotter:
            pulled.unplug()
            sound.move_by_hand(panned(0.5))
            assert (spotter.moved(), spotter.watched) == (one, (one,))
        assert [reason.values["what"].key for reason in spotter.failures.values()] == [
            "bus.silent_bus.what",
            "bus.port_missing.what",
            "bus.link_lost.what",
        ]
        for port in (one, two):
            open_bus(port).close()
