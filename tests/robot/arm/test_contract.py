"""What every arm promises, held against the simulated one and against the driver on the emulator."""

import math
from contextlib import ExitStack

import numpy as np
import pytest

from app.evaluation.emulated import wired
from robot.arm.emulator.emulator import Emulator
from robot.arm.local import LocalArm
from robot.arm.motion import TICK, Motion, Waypoint, blend
from robot.arm.so101 import HOME
from robot.planning.goal import Goal
from robot.planning.planner import Planner
from robot.safety.guard import Cause, Halt
from robot.tasks.execution import carry_out
from robot.world.facts import Held
from robot.world.things import Kind
from tests.app.core.harness import in_a_loop
from tests.desks import cube, thing

SPEED = 1.0
SLACK = 0.02  # rad: backlash, and what is left of the sag


@pytest.fixture(params=["simulated", "serial"])
def make_arm(request):
    """Gives an arm at its home pose, and a way to see the true state."""

    async def make(*things):
        arm = LocalArm(things, SPEED)
        if request.param == "simulated":
            return arm, arm.simulation.look
        emulator = Emulator(things, posture=HOME)
        emulator.move_by_hand(HOME)
        assert await arm.connect(stack.enter_context(wired(emulator, arm))) is None
        assert await arm.set_torque(True) is None
        emulator.let_go()
        assert await go(arm, HOME)
        return arm, emulator.look

    with ExitStack() as stack:
        yield make


def panned(angle):
    return (angle, *HOME[1:])


async def go(arm, joints, should_brake=lambda desk: False):
    async with arm.engaged():
        return await arm.perform(blend(arm.desk.targets, [Waypoint(joints)], SPEED), should_brake)


@in_a_loop
async def test_it_arrives_and_reports_where_it_is(make_arm):
    arm, truth = await make_arm()
    goal = (0.6, 0.4, -0.3, 0.5, 0.2, 0.5)
    assert await go(arm, goal)
    desk = await arm.look()
    assert desk.targets == goal
    assert desk.joints == pytest.approx(goal, abs=0.01)
    assert truth().joints == pytest.approx(goal, abs=SLACK)


@pytest.mark.parametrize(
    ("row", "cause"), [(panned(math.nan), Cause.NOT_FINITE), (panned(0.2), Cause.SPEED)], ids=["nan", "leap"]
)
@in_a_loop
async def test_a_bad_target_never_reaches_a_motor_and_latches(make_arm, row, cause):
    arm, truth = await make_arm()
    assert not await arm.perform(Motion(np.array([HOME, row])), lambda desk: False)
    assert not await go(arm, panned(0.3))
    assert arm.halt.cause is cause
    assert truth().joints == pytest.approx(HOME, abs=SLACK)
    await arm.reset()
    assert await go(arm, panned(0.3))


@in_a_loop
async def test_stop_keeps_the_grip(make_arm):
    arm, truth = await make_arm(cube("red", 0.22, 0))
    for step in Planner(arm.kinematics, SPEED).plan(Goal((Held("red_cube"),)), await arm.look()).steps:
        assert await carry_out(step, arm, lambda: False) is None

    def stop_on_the_way(desk):
        if desk.targets[0] > 0.4:
            arm.stop()
        return False

    assert not await go(arm, (1.5, *arm.desk.targets[1:]), stop_on_the_way)
    arm.let_time_pass(1.0)
    assert arm.halt == Halt(Cause.STOP)
    assert truth().joints[0] < 0.55
    assert arm.desk.held == "red_cube"
    assert truth()["red_cube"].bottom > 0.02


@in_a_loop
async def test_problem_13_it_stops_pushing_against_a_wall(make_arm):
    arm, truth = await make_arm(thing("gray_box", Kind.BOX, (0.3, 0.1, 0.3), 0.25, -0.13))
    assert not await go(arm, panned(1.2))
    assert arm.halt.cause in (Cause.STALL, Cause.STEP) and arm.halt.detail == "shoulder_pan"
    arm.let_time_pass(0.5)
    assert arm.desk.targets[0] == pytest.approx(truth().joints[0], abs=0.05)


@in_a_loop
async def test_steering_keeps_to_the_speed_limit_and_follows_the_latest_aim(make_arm):
    arm, truth = await make_arm()
    pans = []
    async with arm.engaged():
        for aim in [1.0] * 20 + [0.1] * 30:
            await arm.steer(panned(aim))
            pans.append(arm.desk.targets[0])
    assert arm.halt is None
    assert max(pans) == pytest.approx(20 * SPEED * TICK)
    assert np.abs(np.diff(pans)).max() <= SPEED * TICK + 1e-9
    await arm.look()
    assert truth().joints[0] == pytest.approx(0.1, abs=SLACK)


@in_a_loop
async def test_a_simulated_thing_that_is_let_go_in_the_air_is_seen_where_it_lands():
    arm = LocalArm([cube("red", 0.3, -0.3)])
    await arm.relocate([cube("red", 0.3, -0.3, floor=0.05)])
    assert arm.desk["red_cube"].bottom == pytest.approx(0, abs=0.002)
