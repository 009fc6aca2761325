"""A pronoun after a message that was not followed may mean what that message named."""

import pytest

from robot.tasks.outcome import Status
from tests.app.core.harness import Harness, in_a_loop


@pytest.mark.parametrize("failed", ["put the purple cube in the bowl", "frobnicate the blue cube"])
@in_a_loop
async def test_it_does_not_reach_back_past_a_failed_turn(failed):
    harness = Harness()
    await harness.say("put the red cube in the box")
    await harness.say(failed)
    assert (await harness.say("put it in the bowl")).status is Status.CLARIFY
    assert harness.inside() == {"red_cube"}
