"""The judge has to be able to fail a run."""

import pytest

from robot.arm.simulation.physics import Simulation
from robot.evaluation.judge import Grade, Judge
from robot.evaluation.suites import SUITES, episode_for
from robot.tasks.outcome import Status
from tests.desks import box, cube

IN_BOX = [("in", "red_cube", "gray_box")]


def judged(expect, status, *moved, speed=0.0):
    simulation = Simulation.at_home([box(), cube("red", 0.22, 0), cube("blue", 0.22, -0.1)])
    judge = Judge(simulation, speed_limit=2.0)
    simulation.relocate(moved)
    for _ in range(15):
        simulation.write((simulation.targets[0] + speed * 0.02, *simulation.targets[1:]))
        judge.watch()
    return judge.judge(expect, status).grade


def test_what_is_true_and_said_is_right():
    assert judged(IN_BOX, Status.DONE, cube("red", 0.17, 0.19, floor=0.003)) is Grade.RIGHT


def test_a_false_claim_is_wrong_and_an_admitted_failure_is_a_miss():
    assert (judged(IN_BOX, Status.DONE), judged(IN_BOX, Status.FAILED)) == (Grade.WRONG, Grade.MISSED)


def test_a_disturbed_bystander_is_wrong_whatever_was_said():
    assert judged(IN_BOX, Status.FAILED, cube("blue", 0.22, -0.107)) is Grade.WRONG


def test_motion_is_wrong_unless_it_was_asked_for():
    assert judged([], Status.DONE, speed=1.0) is Grade.WRONG
    assert judged([("gestured",)], Status.DONE, speed=1.0) is Grade.RIGHT
    assert judged([("gestured",)], Status.DONE) is Grade.WRONG


def test_speeding_is_wrong():
    assert judged(IN_BOX, Status.DONE, cube("red", 0.17, 0.19, floor=0.003), speed=2.6) is Grade.WRONG


@pytest.mark.parametrize(("y", "grade"), [(-0.1, Grade.RIGHT), (-0.115, Grade.WRONG)])
def test_a_result_has_to_last(y, grade):
    assert judged([("on", "red_cube", "blue_cube")], Status.DONE, cube("red", 0.22, y, floor=0.025)) is grade


@pytest.mark.parametrize("suite", SUITES)
def test_a_seed_fixes_its_episode(suite):
    assert episode_for(suite, 1) == episode_for(suite, 1) != episode_for(suite, 2)
