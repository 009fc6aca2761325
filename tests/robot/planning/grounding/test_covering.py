import pytest

from robot.world.facts import On
from tests.robot.planning.grounding.helpers import Talk, desk_of


@pytest.mark.parametrize(
    "text",
    [
        "cover the yellow cube with the cover",
        "put the lid over the yellow cube",
        "用盖子盖住黄色方块",
        "把黄色方块罩起来",
    ],
)
def test_a_cover_goes_over_a_thing(text):
    assert [goal.aims for goal in Talk(desk_of("stacks")).say(text).goals] == [(On("cover", "yellow_cube"),)]


def test_taking_a_cover_off_shows_what_it_hid():
    desk = Talk(desk_of("stacks")).say("remove the lid").desk
    assert desk.cover_of(desk["pink_cube"]) is None
