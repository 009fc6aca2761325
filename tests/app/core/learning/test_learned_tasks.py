"""A promoted pick in a Companion's tasks."""

from dataclasses import replace

import numpy as np
import pytest

from app.core.events import Confirmation, Notice
from app.core.learning.shelf import Shelf
from app.core.trace import Phase
from app.storage.database import Database
from robot.learning.network import Network
from robot.tasks.outcome import Status
from tests.app.core.harness import Harness, in_a_loop
from tests.emulated import THINGS, owner_of_an_arm
from tests.learned import POLICY, promote

SENTENCE = "put the red cube in the box"
SCRIPTED_PICK, LEARNED_PICK = "Pick up the red cube", "Pick up the red cube (learned pick 1)"


@pytest.fixture
def database(deskhand_home):
    database = Database(deskhand_home / "deskhand.sqlite3")
    yield database
    database.close()


def moments(harness, phase):
    trace = harness.companion.traces()[0]
    return [(each.text, each.went_well) for each in trace.moments if each.phase is phase]


@in_a_loop
async def test_a_running_app_follows_a_promotion_and_a_roll_back(deskhand_home, database):
    harness = Harness(THINGS, database)
    promote(deskhand_home)
    turn = await harness.say(SENTENCE)
    assert turn.status is Status.DONE and harness.inside() == {"red_cube"}
    assert moments(harness, Phase.STEP)[0] == (LEARNED_PICK, True)
    assert not moments(harness, Phase.REPAIR)

    await harness.companion.set_desk(THINGS)
    Shelf(deskhand_home).roll_back()
    assert (await harness.say(SENTENCE, plan_only=True)).steps[0].label == SCRIPTED_PICK


@in_a_loop
async def test_a_pick_that_fails_its_rehearsal_gives_way_to_the_scripted_one(deskhand_home, database):
    idle = Network(tuple(np.zeros_like(layer) for layer in POLICY.mover.layers))
    promote(deskhand_home, replace(POLICY, mover=idle))
    harness = Harness(THINGS, database)
    assert (await harness.say(SENTENCE)).status is Status.DONE
    text, went_well = moments(harness, Phase.REHEARSAL)[0]
    assert "learned pick 1" in text and not went_well
    assert moments(harness, Phase.STEP)[0] == (SCRIPTED_PICK, True)


@in_a_loop
async def test_after_a_miss_the_scripted_pick_finishes_the_task(deskhand_home, database):
    promote(deskhand_home)
    harness = Harness(THINGS, database)
    task = harness.begin(SENTENCE)
    await harness.until_reaching()
    harness.arm.simulation.relocate([THINGS[1].standing_at(0.2, -0.12)])
    assert (await task).status is Status.DONE
    first, second, _ = moments(harness, Phase.STEP)
    assert "learned pick 1" in first[0] and not first[1]
    assert second == (SCRIPTED_PICK, True)


@in_a_loop
async def test_a_damaged_file_means_the_scripted_pick_and_one_notice(deskhand_home, database):
    promote(deskhand_home)
    (deskhand_home / "skills" / "pick" / "1.npz").write_bytes(b"PK")
    harness = Harness(THINGS, database)
    for _ in range(2):
        assert (await harness.say(SENTENCE, plan_only=True)).steps[0].label == SCRIPTED_PICK
    (notice,) = harness.all(Notice)
    assert "1.npz is damaged" in notice.text


@pytest.mark.journey
@in_a_loop
async def test_on_a_real_arm_it_is_asked_for_each_time(deskhand_home, database):
    promote(deskhand_home)
    async with owner_of_an_arm(database=database) as owner:
        await owner.say("open the gripper", approve=True)  # the first motion is asked for anyway
        assert (await owner.say(SENTENCE)).status is Status.NEEDS_CONFIRMATION
        assert "trained in simulation only" in owner.all(Confirmation)[-1].reasons[0]
        assert (await owner.say("yes")).status is Status.DONE
        assert moments(owner, Phase.STEP)[0] == (LEARNED_PICK, True)
        truth = owner.emulator.look()
        assert truth.container_of(truth["red_cube"]) is not None
