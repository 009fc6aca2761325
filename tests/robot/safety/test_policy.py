from dataclasses import replace

import pytest

from robot.phrase import Phrase
from robot.safety.policy import Level, judge_aim, judge_step
from robot.skills.skill import Action
from robot.world.facts import At, Beside, Held, In, On, Tower
from tests.desks import blade, box, cube, desk_with, glass

DESK = desk_with(box(), cube("red", 0.22, 0), glass(), blade())


@pytest.mark.parametrize(
    ("aim", "level"),
    [
        (In("red_cube", "gray_box"), Level.DO),
        (Beside("red_cube", "black_blade"), Level.DO),
        (Held("white_glass"), Level.ASK),
        (On("red_cube", "white_glass"), Level.ASK),
        (Held("black_blade"), Level.REFUSE),
        (On("white_glass", "black_blade"), Level.REFUSE),
        (Tower(("red_cube", "black_blade")), Level.REFUSE),
        (At("red_cube", 0.22, -2), Level.REFUSE),
        (At("red_cube", float("nan"), 0), Level.REFUSE),
        (Held("unheard_of"), Level.REFUSE),
    ],
)
def test_levels(aim, level):
    assert judge_aim(aim, DESK).level is level
    assert judge_step(Action("place", Phrase("step.wave"), effects=(aim,)), DESK).level is level


def test_an_unknown_skill_is_refused():
    assert judge_step(Action("throw", Phrase("step.wave")), DESK).level is Level.REFUSE


def test_waving_a_glass_about_is_asked_first():
    assert (
        judge_step(Action("wave", Phrase("step.wave")), replace(DESK, held="white_glass")).level is Level.ASK
    )
