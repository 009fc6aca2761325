import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from robot.arm.backend import Reading
from robot.arm.control import BusyError, ControlLoop
from robot.arm.kinematics import HandPose
from robot.arm.motion import TICK, Motion, Waypoint, blend
from robot.arm.simulation.physics import Simulation
from robot.arm.so101 import HOME
from robot.planning.goal import Goal
from robot.planning.planner import Planner
from robot.safety.guard import TASKS, Cause, Guard, Halt
from robot.world.desk import DESK_X, DESK_Y, FENCE_HEIGHT
from robot.world.facts import Held
from robot.world.things import Kind
from tests.desks import cube, thing

ARM = Simulation.arm


def rig(*things):
    simulation = Simulation.at_home(things)
    return simulation, ControlLoop(simulation, Guard(ARM))


def play(control, motion, source=TASKS):
    control.start(motion, source)
    while control.is_moving:
        control.tick()


def towards(*goals, start=HOME):
    return blend(start, [Waypoint(goal) for goal in goals], 2.0)


def home_with(index, angle):
    return (*HOME[:index], angle, *HOME[index + 1 :])


def test_a_sound_motion_is_followed():
    simulation, control = rig()
    play(control, towards(home_with(0, 1.0)))
    assert control.halt is None
    assert simulation.read().joints == pytest.approx(home_with(0, 1.0), abs=0.02)


@pytest.mark.parametrize(
    ("motion", "cause"),
    [
        (Motion(np.array([HOME, home_with(2, math.nan)])), Cause.NOT_FINITE),
        (Motion(np.array([HOME, home_with(2, math.inf)])), Cause.NOT_FINITE),
        (Motion(np.array([HOME[:5], HOME[:5]])), Cause.NOT_FINITE),
        (Motion(np.array([HOME, home_with(0, 0.05)])), Cause.SPEED),
        (towards(home_with(4, -3.0)), Cause.JOINT_LIMIT),
        (towards(ARM.solve(HandPose((0.2, 0, -0.02), 0, 1.5), 0.0)), Cause.DESK),
        (towards((0, 1.2, -1.3, 0, 0, 0)), Cause.FENCE),
        (towards((0, -0.3, -1.2, 0, 0, 0)), Cause.FENCE),
    ],
)
def test_a_breach_latches_until_reset(motion, cause):
    simulation, control = rig()
    play(control, motion)
    assert control.halt.cause is cause
    held_at = simulation.targets
    back = towards(HOME, start=held_at)
    play(control, back)
    assert simulation.targets == held_at
    control.reset()
    play(control, back)
    assert (control.halt, simulation.targets) == (None, HOME)


def test_only_listed_sources_may_command():
    simulation, control = rig()
    play(control, towards(home_with(0, 1.0)), source="model")
    assert (control.halt, simulation.targets) == (Halt(Cause.SOURCE, "model"), HOME)


def test_there_is_one_motion_at_a_time():
    _, control = rig()
    control.start(towards(home_with(0, 1.0)), TASKS)
    with pytest.raises(BusyError):
        control.start(towards(home_with(0, -1.0)), TASKS)


@pytest.mark.parametrize(("speed", "cause"), [(0.4, Cause.STALL), (2.0, Cause.STEP)])
def test_it_stops_pushing_against_a_wall(speed, cause):
    simulation, control = rig(thing("gray_box", Kind.BOX, (0.3, 0.1, 0.3), 0.25, -0.13))
    play(control, blend(HOME, [Waypoint(home_with(0, 1.2))], speed))
    assert control.halt == Halt(cause, "shoulder_pan")
    for _ in range(25):
        control.tick()
    assert abs(simulation.read().loads[0]) < 0.8


def test_a_stall_is_found_although_the_load_reads_low_now_and_then():
    guard = Guard(ARM)
    readings = [Reading(HOME, (load, 0, 0, 0, 0, 0)) for load in (0.9, 0.9, 0.9, 0.9, 0.7) * 6]
    assert any(guard.check_reading(reading, home_with(0, 0.1)) for reading in readings)


def test_stop_brakes_on_the_next_tick_and_keeps_the_grip():
    simulation, control = rig(cube("red", 0.22, 0))
    (pick,) = Planner(ARM).plan(Goal((Held("red_cube"),)), simulation.look()).steps
    for motion in pick.skill.script:
        play(control, motion)
    start = simulation.targets
    control.start(towards((1.5, *start[1:]), start=start), TASKS)
    pans = []
    for tick in range(40):
        if tick == 15:
            control.stop(Halt(Cause.STOP))
        control.tick()
        pans.append(simulation.targets[0])
    speeds = np.diff(pans) / TICK
    assert speeds[13] > 1.9
    assert speeds[14] < 0.7 * speeds[13]
    assert not speeds[16:].any()
    assert simulation.is_at_rest
    assert simulation.look().held == "red_cube"


class Spy(Simulation):
    def __init__(self, desk):
        super().__init__(desk)
        self.written = [self.targets]

    def write(self, targets):
        self.written.append(targets)
        super().write(targets)


anything = st.one_of(st.floats(), st.floats(-0.06, 0.06))
legs = st.tuples(st.tuples(*[st.floats(-0.039, 0.039)] * 6), st.integers(1, 60))


@given(st.lists(legs, max_size=4), st.tuples(*[anything] * 6))
def test_nothing_unsafe_reaches_the_servos(legs, last_step):
    steps = [(0.0,) * 6, *(step for step, count in legs for _ in range(count)), last_step]
    servos = Spy(Simulation.at_home(()).look())
    control = ControlLoop(servos, Guard(ARM))
    with np.errstate(all="ignore"):
        play(control, Motion(HOME + np.cumsum(steps, axis=0)))
    written = np.array(servos.written)
    if control.halt is not None and control.halt.cause in (Cause.STALL, Cause.STEP):
        written = written[:-1]  # the last write gave way to where the arm really was
    low, high = np.array(ARM.limits).T
    assert ((low - 1e-8 <= written) & (written <= high + 1e-8)).all()
    assert np.abs(np.diff(written, axis=0)).max(initial=0) <= 2 * TICK + 1e-8
    points = np.array([point for row in written for point in ARM.extremities(row)])
    assert (points >= np.array([DESK_X[0], DESK_Y[0], 0]) - 1e-8).all()
    assert (points <= np.array([DESK_X[1], DESK_Y[1], FENCE_HEIGHT]) + 1e-8).all()
