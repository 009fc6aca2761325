import os
import time

from robot.arm.motion import DEFAULT_SPEED, Waypoint, blend
from robot.arm.process import messages
from robot.arm.process.server import Server, _Outbox
from robot.arm.simulation.physics import Simulation
from robot.arm.so101 import HOME
from robot.arm.station import Station
from robot.safety.guard import TASKS, Cause, Halt


def test_an_app_that_is_late_misses_reports_but_no_tick():
    reading, writing = os.pipe()
    station, sent = Station(Simulation.at_home(()), DEFAULT_SPEED / 10), []
    with os.fdopen(reading, "rb") as incoming, os.fdopen(writing, "wb") as outgoing:
        outbox = _Outbox(outgoing)
        server = Server(station, outbox, time)
        station.is_sampling = True
        station.steer((1.6, *HOME[1:]), TASKS)
        while station.is_moving:
            station.tick()
            server._report()
            sent.append(station.rig.targets)
        reports, received = 0, []
        for report in messages.receive(incoming):
            reports, received = reports + 1, received + [sample.targets for sample in report.samples]
            if not report.is_moving:
                break
        outbox.close()
    assert received == sent and reports < len(sent)


def test_samples_come_in_batches_during_a_motion_and_all_have_come_at_its_end():
    reading, writing = os.pipe()
    station, sent, batches = Station(Simulation.at_home(())), [], []
    with os.fdopen(reading, "rb") as incoming, os.fdopen(writing, "wb") as outgoing:
        outbox, reports = _Outbox(outgoing), messages.receive(incoming)
        server = Server(station, outbox, time)
        server._take(messages.Engage(DEFAULT_SPEED, wants_samples=True))
        motion = blend(HOME, [Waypoint((0.8, *HOME[1:]))], DEFAULT_SPEED)
        server._take(messages.Play(motion, TASKS, may_batch_samples=True))
        while station.is_moving:
            station.tick()
            server._report()
            sent.append(station.rig.targets)
            batches.append(next(reports).samples)
        outbox.close()
    assert [sample.targets for batch in batches for sample in batch] == sent
    assert {len(batch) for batch in batches[:-1]} == {0, 10}


def test_a_halted_arm_piles_up_no_samples():
    station = Station(Simulation.at_home(()))
    station.is_sampling = True
    station.tick()
    station.control.stop(Halt(Cause.NO_PULSE))
    station.tick()
    assert (len(station.take_samples()), station.take_samples()) == (1, [])
