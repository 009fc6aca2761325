"""What "it", "there" and "again" mean once the conversation has lost its thread."""

import pytest

from tests.robot.planning.grounding.helpers import Talk, desk_of


@pytest.mark.parametrize(
    "follow_up", ["put it on the pad", "put the green cube there", "again", "same with the green one"]
)
def test_nothing_reaches_back_past_lost_referents(follow_up):
    talk = Talk(desk_of("default")).say("put the red cube in the box")
    talk.focus = talk.focus.without_referents()
    assert talk.say(follow_up).status in ("clarify", "impossible")
    assert talk.moved == ["red_cube"]


def test_undo_and_prohibitions_outlast_referents():
    talk = Talk(desk_of("default")).say("don't touch the blue cube").say("put the red cube in the box")
    talk.focus = talk.focus.without_referents()
    assert talk.say("undo").status == "done"
    assert talk.say("pick up the blue cube").status == "refused"
