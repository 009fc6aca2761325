import math

import pytest

from robot.arm.kinematics import Part
from robot.language.paraphrase import paraphrase
from robot.language.parser import parse
from robot.phrase import Language
from robot.planning.goal import TurnPart
from tests.robot.planning.grounding.helpers import Talk, desk_of


@pytest.mark.parametrize(
    ("turns", "part", "degrees"),
    [
        (["rotate the wrist 90 degrees"], Part.WRIST, 90),
        (["twist your wrist a quarter turn clockwise"], Part.WRIST, -90),
        (["turn the gripper to the right"], Part.WRIST, -20),
        (["turn the base 30 degrees to the left"], Part.BASE, -30),
        (["rotate the arm counter-clockwise by 45°"], Part.BASE, 45),
        (["turn left"], Part.BASE, -20),
        (["turn left", "a bit more"], Part.BASE, -10),
        (["底座向右转30度"], Part.BASE, 30),
        (["把手腕顺时针旋转九十度"], Part.WRIST, -90),
        (["往左转一点"], Part.BASE, -10),
    ],
)
def test_turns(turns, part, degrees):
    talk = Talk(desk_of("default"))
    for text in turns:
        talk.say(text)
    assert [goal.aims for goal in talk.goals] == [(TurnPart(part, math.radians(degrees)),)]


@pytest.mark.parametrize(
    "text", ["rotate the base 30 degrees", "转30度", "turn left 5 cm", "don't turn left"]
)
def test_a_doubtful_turn_is_not_made(text):
    assert Talk(desk_of("default")).say(text).goals == []


@pytest.mark.parametrize("text", ["pick up the red cube and turn it over", "rotate the glass 45 degrees"])
def test_turning_a_thing_is_declined_whole(text):
    assert len(parse(text).clauses) == 1
    assert "can't turn" in Talk(desk_of("default")).say(text).reply


def test_a_turn_is_paraphrased():
    assert paraphrase(parse("向左转30度"), Language.ENGLISH) == "Turn the base 30° clockwise."
