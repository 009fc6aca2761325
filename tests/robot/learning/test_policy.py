"""The learned pick by itself, in physics."""

import asyncio
import io
from dataclasses import replace

import numpy as np
import pytest

from robot.arm.control import ControlLoop
from robot.arm.motion import DEFAULT_SPEED, MAX_ACCELERATION, TICK
from robot.arm.simulation.clearance import Clearance
from robot.arm.simulation.physics import Simulation
from robot.learning import weights
from robot.learning.chunks import is_lifted
from robot.learning.network import Network
from robot.learning.trial import fault_on
from robot.planning.goal import Goal
from robot.planning.planner import Planner
from robot.safety.guard import TASKS, Guard
from robot.skills.workspace import Workspace
from robot.world.facts import Held
from tests.desks import cube, desk_with, glass
from tests.learned import POLICY, WEIGHTS

ARM = Simulation.arm
CUBE = cube("red", 0.22, -0.1, yaw_deg=20)


def offer(desk, thing=CUBE, policy=POLICY):
    return policy.pick(Workspace(ARM, Clearance(desk), DEFAULT_SPEED), desk, thing)


def play(skill, world, meddle=lambda count: None):
    control, motions = ControlLoop(world, Guard(ARM)), []
    for motion in skill.motions(world.look):
        control.start(motion, TASKS)
        while control.is_moving:
            control.tick()
        motions.append(motion)
        meddle(len(motions))
    assert control.halt is None
    return motions


def test_alone_it_picks_at_unseen_desks_and_an_untrained_one_does_not():
    assert [asyncio.run(fault_on(POLICY, seed)) for seed in range(50_000, 50_005)] == [None] * 5
    widths = [len(layer) - 1 for layer in POLICY.mover.layers] + [POLICY.mover.layers[-1].shape[1]]
    untrained = replace(POLICY, mover=Network.untrained(widths, np.random.default_rng(0)))
    assert asyncio.run(fault_on(untrained, 50_000)) is not None


def test_it_follows_a_thing_that_moves_between_two_chunks():
    world = Simulation.at_home([CUBE])
    moved = cube("red", 0.19, -0.05, yaw_deg=40)
    play(offer(world.look()), world, lambda count: count == 1 and world.relocate([moved]))
    assert is_lifted(world.look(), CUBE.id)


def test_once_planned_it_does_not_leave_the_path_that_was_rehearsed():
    world = Simulation.at_home([CUBE])
    (step,) = Planner(ARM, picker=POLICY).plan(Goal((Held(CUBE.id),)), world.look()).steps
    motions = play(step.skill, world, lambda count: world.relocate([cube("red", 0.19, -0.05)]))
    assert step.action.is_learned and len(motions) == 1


@pytest.mark.parametrize("late_ticks", [0, 1])
def test_chunks_join_within_the_acceleration_limit_even_when_one_is_late(late_ticks):
    world = Simulation.at_home([CUBE])
    motions = play(offer(world.look()), world)
    rows = [ARM.home]
    for motion in motions:
        assert tuple(motion.targets[0]) == pytest.approx(rows[-1], abs=1e-12)
        rows += [*motion.targets[1:], *[motion.end] * late_ticks]
    assert len(motions) >= 3
    assert np.abs(np.diff(rows, n=2, axis=0)).max() / TICK**2 <= MAX_ACCELERATION


@pytest.mark.parametrize(
    "things",
    [
        [glass()],
        [cube("red", 0.2, 0, fragile=True)],
        [cube("red", 0.2, 0, edge=0.055)],
        [cube("red", 0.39, 0)],
        [cube("blue", 0.2, 0), cube("red", 0.2, 0, floor=0.025)],
    ],
)
def test_it_is_not_offered_for_what_it_was_not_trained_on(things):
    assert offer(desk_with(*things), things[-1]) is None


def test_gradients_agree_with_finite_differences():
    rng = np.random.default_rng(1)
    network, inputs, wanted = (
        Network.untrained((3, 5, 2), rng),
        rng.normal(size=(4, 3)),
        rng.normal(size=(4, 2)),
    )
    gradient = network.gradients(inputs.astype(np.float32), wanted.astype(np.float32), tolerance=100)[0]

    def loss(index, change):
        layer = network.layers[0].copy()
        layer[index] += change
        return ((Network((layer, network.layers[1]))(inputs) - wanted) ** 2).sum() / 2 / len(inputs)

    for index in np.ndindex(gradient.shape):
        assert gradient[index] == pytest.approx((loss(index, 1e-3) - loss(index, -1e-3)) / 2e-3, abs=2e-3)


def altered(**changes):
    archive = io.BytesIO()
    np.savez(archive, **{**np.load(io.BytesIO(WEIGHTS)), **changes})
    return archive.getvalue()


@pytest.mark.parametrize(
    "damage",
    [
        lambda: b"",
        lambda: WEIGHTS[:90_000],
        lambda: WEIGHTS[:90_000] + b"xx" + WEIGHTS[90_002:],
        lambda: altered(format=2),
        lambda: altered(mover0=POLICY.mover.layers[0][1:]),
        lambda: altered(mover0=POLICY.mover.layers[0] * np.nan),
        lambda: altered(mover0=POLICY.mover.layers[0].astype(object)),  # which only pickle could load
    ],
)
def test_damaged_weights_are_turned_down(damage):
    with pytest.raises(ValueError, match="not the weights"):
        weights.decode(damage(), 1)
