import random

import pytest

from robot.language.naming import name_of
from robot.phrase import Language
from robot.planning.goal import PointAt
from robot.world.desk import Desk
from robot.world.scene import preset_names
from robot.world.things import Kind, Thing
from tests.robot.planning.grounding.helpers import Talk, desk_of

POINT = {Language.ENGLISH: "point at {}", Language.CHINESE: "指一下{}"}


def cube(name, x, y, level=0, size=0.025, **more):
    return Thing(name, Kind.CUBE, more.pop("color", "red"), (size,) * 3, (x, y, size * (level + 0.5)), **more)


def look_alikes(seed):
    rng = random.Random(seed)
    spots = rng.sample(
        [(0.15 + 0.05 * row, 0.05 * column) for row in range(4) for column in range(-3, 4)], 3 * seed
    )
    things = []
    for x, y in spots:
        size, names = rng.choice([0.02, 0.025, 0.025]), rng.choice([(), (), (), ("die", "骰子")])
        for level in range(rng.choice([1, 1, 1, 3])):
            color = rng.choice(["red", "red", "blue"])
            things.append(cube(f"t{len(things)}", x, y, level, size, names=names, color=color))
    return Desk(tuple(things))


def test_names():
    big, small = cube("a", 0.2, 0.0, size=0.03), cube("b", 0.2, 0.1)
    desk = Desk((big, small))
    assert name_of(big, Language.ENGLISH) == "the red cube"
    assert name_of(big, Language.ENGLISH, desk, article=False) == "bigger red cube"
    assert name_of(small, Language.CHINESE, desk) == "较小的红色方块"


def test_a_thing_goes_by_its_own_name_in_that_language():
    die = cube("a", 0.2, 0.0, names=("die",))
    assert [name_of(die, language) for language in Language] == ["the die", "红色方块"]


@pytest.mark.parametrize("language", Language)
@pytest.mark.parametrize("desk", [*map(desk_of, preset_names()), *map(look_alikes, range(1, 8))])
def test_every_name_leads_back_to_its_thing(desk, language):
    for thing in desk.things:
        name = name_of(thing, language, desk)
        talk = Talk(desk).say(POINT[language].format(name))
        assert [goal.aims for goal in talk.goals] == [(PointAt(thing.id),)], (name, talk.reply)


@pytest.mark.parametrize("language", Language)
def test_every_choice_offered_can_be_clicked(language):
    desk = look_alikes(4)
    question = POINT[language].format("the cube")
    for thing in Talk(desk).say(question).waiting[0].choices:
        talk = Talk(desk).say(question).say(name_of(thing, language, desk))
        assert [goal.aims for goal in talk.goals] == [(PointAt(thing.id),)]
