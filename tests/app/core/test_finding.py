"""Covers, the memory of what is under them, and searches, judged from the true state."""

import json
from dataclasses import replace

import pytest

from app.cameras.simulated_source import SimulatedSource
from app.core.assembly import headless_companion
from app.core.events import Notice
from app.evaluation.motion import run_episode
from app.gateways.views import state_view
from app.storage import desk_memory
from app.storage.database import Database
from robot.arm.local import LocalArm
from robot.evaluation.judge import Grade
from robot.language.modelled.checking import Checker
from robot.language.modelled.converting import Converter
from robot.language.modelled.inventory import Inventory
from robot.language.request import Request
from robot.phrase import Language
from robot.tasks.outcome import Status
from robot.world.recollection import Basis, Sense
from robot.world.sightings import Correction
from robot.world.things import Kind
from tests.app.core.harness import Harness, in_a_loop
from tests.desks import box, cube, thing
from tests.emulated import owner_of_an_arm


def cover(color, x, y, width=0.06, height=0.036, **more):
    return thing(f"{color}_cover", Kind.COVER, (width, width, height), x, y, **more)


BLUE, GREEN, RED = cover("blue", 0.22, 0.0), cover("green", 0.2, -0.11), cube("red", 0.2, -0.11)
ASIDE = GREEN.standing_at(0.3, -0.15)
SHELLS = (box(), BLUE, GREEN, RED)


def lifts(harness):
    """The ids of the covers that the hand has taken, in order."""
    history = harness.companion.eyes.arm.awareness.memory.history
    return [each.thing for each in history if each.takes and each.thing.endswith("cover")]


def bases(harness):
    return {entry.thing.id: entry.basis for entry in harness.companion.memory.entries()}


async def having_seen_it_covered(*more):
    harness = Harness((box(), BLUE, ASIDE, RED, *more))
    await harness.arm.relocate([GREEN])
    harness.start = harness.arm.desk
    return harness


@in_a_loop
async def test_nothing_tells_of_what_has_never_been_seen_and_nothing_moves_unasked():
    harness = Harness(SHELLS)
    companion = harness.companion
    assert "red_cube" in companion.desk and "red" not in json.dumps(state_view(companion)["things"])
    assert "red" not in Inventory(companion.known_desk, Language.ENGLISH).listing()
    for text, status, words in (
        ("where is the red cube?", Status.ANSWERED, "have not seen"),
        ("what is under the green cover?", Status.ANSWERED, "not looked under"),
        ("is the green cover empty?", Status.ANSWERED, "not looked under"),
        ("how many cubes are there?", Status.ANSWERED, "not looked under"),
        ("if the green cover is empty, wave", Status.IMPOSSIBLE, "not looked under"),
        ("find the red cube and put it in the bowl", Status.IMPOSSIBLE, "bowl"),
        ("put the red cube in the box", Status.IMPOSSIBLE, "Shall I look?"),
        ("no", Status.CANCELLED, ""),
    ):
        turn = await harness.say(text)
        assert turn.status is status and words in turn.reply, turn
    assert (await harness.say("find the red cube", plan_only=True)).status is Status.PLANNED
    assert harness.arm.ticks < 10


@in_a_loop
async def test_a_yes_to_the_offer_searches_and_does_the_job_and_a_replay_has_the_hidden_thing():
    harness = Harness(SHELLS)
    await harness.say("把红色方块放进盒子")
    turn = await harness.say("好的")
    assert turn.status is Status.DONE and harness.inside() == harness.moved == {"red_cube"}
    assert harness.companion.traces()[0].desk["red_cube"].xy == pytest.approx(RED.xy, abs=1e-3)


@in_a_loop
async def test_what_was_covered_is_recalled_with_its_age_and_follows_its_cover():
    harness = await having_seen_it_covered()
    harness.clock.advance(150)
    reply = (await harness.say("where is the red cube?")).reply
    assert "under the green cover" in reply and "from memory" in reply and "2 minutes ago" in reply
    await harness.companion.move_thing("green_cover", 0.15, -0.17)
    for desk in (harness.companion.desk, harness.companion.known_desk):
        assert desk["red_cube"].xy == pytest.approx((0.15, -0.17), abs=0.002)
    assert bases(harness)["red_cube"] is Basis.INFERRED
    assert (await harness.say("find the red cube. Put it in the box")).status is Status.DONE
    assert set(lifts(harness)) == {"green_cover"} and harness.inside() == {"red_cube"}
    assert harness.arm.desk["green_cover"].xy == pytest.approx((0.15, -0.17), abs=0.005)


@in_a_loop
async def test_a_wrong_belief_is_corrected_by_lifting_and_a_small_cover_is_passed_over():
    harness = await having_seen_it_covered(cover("pink", 0.12, -0.19, width=0.032, height=0.022))
    await harness.arm.relocate([RED.standing_at(*BLUE.xy)])
    assert "green cover" in (await harness.say("where is the red cube?")).reply
    assert "under the blue cover" in (await harness.say("find the red cube")).reply
    assert lifts(harness) == ["green_cover", "blue_cover"] and harness.moved == {"red_cube"}
    assert "nothing is under" in (await harness.say("what is under the green cover?")).reply
    assert "may be under a cover" in (await harness.say("where is the ball?")).reply
    await harness.say("look under the pink cover")
    assert "nor was it under a cover" in (await harness.say("where is the ball?")).reply


@in_a_loop
async def test_a_plain_request_on_a_wrong_belief_fails_and_puts_the_cover_back():
    harness = await having_seen_it_covered()
    await harness.arm.relocate([RED.standing_at(*BLUE.xy)])
    assert (await harness.say("put the red cube in the box")).status is Status.FAILED
    assert lifts(harness) == ["green_cover"] and harness.moved == {"red_cube"}
    assert bases(harness)["red_cube"] is Basis.MISSING
    assert "no longer there" in (await harness.say("where is the red cube?")).reply


@in_a_loop
async def test_covers_go_through_the_gate_and_the_report_says_which_were_left():
    others = cover("pink", 0.12, -0.19, hazard=True), cover("cyan", 0.42, -0.3)
    harness = Harness((replace(BLUE, fragile=True), GREEN, RED, *others))
    await harness.say("don't touch the green cover")
    assert (await harness.say("find the red cube")).status is Status.NEEDS_CONFIRMATION
    assert not lifts(harness)
    turn = await harness.say("yes")
    assert turn.status is Status.IMPOSSIBLE and lifts(harness) == ["blue_cover"] and not harness.moved
    assert all(words in turn.reply for words in ("hazardous", "leave it alone", "out of my reach"))


@in_a_loop
async def test_a_cover_under_a_cover_is_searched_too():
    inner = cover("pink", 0.22, 0, width=0.04, height=0.022)
    harness = Harness((cover("blue", 0.22, 0, width=0.07, height=0.05), inner, cube("red", 0.22, 0, 0.015)))
    turn = await harness.say("find the red cube")
    assert "under the pink cover" in turn.reply and not harness.moved, turn


@in_a_loop
async def test_a_no_to_moving_what_was_found_still_puts_the_cover_back():
    harness = Harness((box(), GREEN, replace(RED, fragile=True)))
    assert (await harness.say("find the red cube and put it in the box")).status is Status.NEEDS_CONFIRMATION
    assert (await harness.say("no")).status is Status.CANCELLED and not harness.moved


@in_a_loop
async def test_stop_ends_a_search():
    harness = Harness(SHELLS)
    search = harness.begin("find the red cube")
    await harness.until_carrying()
    harness.companion.stop()
    turn = await search
    assert turn.status is Status.CANCELLED and "still holding" in turn.reply and len(lifts(harness)) == 1


@in_a_loop
async def test_a_name_works_while_its_thing_is_hidden_and_ends_with_the_desk():
    harness = Harness((ASIDE, RED))
    companion = harness.companion
    companion.select("red_cube")
    assert (await harness.say("call this one Bob")).status is Status.DONE
    await harness.say("把红色方块叫做小红")
    await harness.arm.relocate([GREEN])
    assert (await harness.say("where is Bob?")).reply.startswith("Bob is under the green cover")
    assert (await harness.say("小红在哪里")).reply.startswith("小红在绿色罩子下面")
    assert (await harness.say("forget the name Bob")).status is Status.DONE
    assert (await harness.say("forget the name Bob")).status is Status.IMPOSSIBLE
    assert companion.known_desk["red_cube"].names == ("小红",)
    await companion.set_desk((GREEN, RED))
    assert list(bases(harness)) == ["green_cover"]


@in_a_loop
async def test_a_model_can_ask_for_a_search_and_is_then_given_the_memory():
    harness = Harness((box(), GREEN, RED))
    companion = harness.companion
    inventory = Inventory(companion.known_desk, Language.ENGLISH)
    steps = [
        {"do": "find", "color": "red", "shape": "cube"},
        {"do": "move", "things": ["it"], "place": "in", "target": "gray_box"},
    ]
    clauses = Converter(inventory, Checker(inventory), has_history=False).clauses(steps)
    await companion.carry_out(Request(clauses), "", "main")
    assert harness.inside() == harness.moved == {"red_cube"}
    listing = Inventory(companion.known_desk, Language.ENGLISH, companion.eyes.arm.awareness.memory).listing()
    assert "looked at and empty: green_cover" in listing and "put red_cube in gray_box" in listing


@in_a_loop
async def test_a_laid_out_real_desk_is_taken_on_trust_and_keeps_its_names():
    database = Database.in_memory()
    async with owner_of_an_arm(things=SHELLS, database=database, awake=False) as owner:
        turn = await owner.say("find the red cube")
        assert turn.status is Status.ANSWERED and "green cover" in turn.reply and "no camera" in turn.reply
        await owner.say("call the red cube Bob")
    async with owner_of_an_arm(things=SHELLS, database=database, awake=False) as owner:
        assert owner.companion.known_desk["red_cube"].names == ("Bob",)
        assert bases(owner)["red_cube"] is Basis.TOLD


@pytest.mark.parametrize("stored", ["{", '{"version": 2}'])
@in_a_loop
async def test_a_memory_that_cannot_be_read_is_reported_and_left_alone(stored):
    database = Database.in_memory()
    database.remember(desk_memory.KEYS[Sense.TOLD], stored)
    async with owner_of_an_arm(things=SHELLS, database=database, awake=False) as owner:
        assert (await owner.say("call the red cube Bob")).status is Status.DONE
        assert "cannot be read" in owner.all(Notice)[0].text
    assert database.recall(desk_memory.KEYS[Sense.TOLD], version=2) == stored


@pytest.mark.journey
@in_a_loop
async def test_by_camera_marks_names_and_what_is_covered_outlast_a_restart():
    database = Database.in_memory()

    async def looking(owner):
        eyes = owner.companion.eyes
        eyes.use(SimulatedSource(owner.emulator.look, in_process=True))
        eyes.by_camera = True
        await eyes.catch_up()
        return eyes

    async with owner_of_an_arm(things=(ASIDE, RED), database=database, awake=False) as owner:
        eyes = await looking(owner)
        eyes.correct("green_cover", Correction(names=("teacup",), fragile=True))
        await owner.say("call the red cube Bob")
        owner.emulator.simulation.relocate([GREEN])
        await eyes.catch_up()
        assert "from memory" in (await owner.say("where is Bob?")).reply
        await eyes.close()
    async with owner_of_an_arm(things=(GREEN, RED), database=database, awake=False) as owner:
        await owner.companion.set_desk([cube("red", 0.3, 0.2)])  # what is laid out is another matter
        eyes = await looking(owner)
        assert (await owner.say("where is Bob?")).reply.startswith("Bob is under the teacup")
        assert owner.companion.known_desk["green_cover"].fragile
        await eyes.close()


@pytest.mark.journey
def test_a_search_by_camera():
    score = run_episode("hidden", 7, by_camera=True)
    assert score.grade is Grade.RIGHT, score


@pytest.mark.journey
@in_a_loop
async def test_a_real_arm_takes_a_thing_from_under_the_cover_that_it_was_told_of():
    async with owner_of_an_arm(things=SHELLS) as owner:
        turn = await owner.say("find the red cube and put it in the box", approve=True)
        true = owner.emulator.look()
        assert turn.status is Status.DONE and true.container_of(true["red_cube"]), turn
        assert [thing.id for thing in true.moved_since(owner.start)] == ["red_cube"]


@pytest.mark.journey
@in_a_loop
async def test_by_camera_a_hidden_thing_follows_its_cover():
    arm = LocalArm((ASIDE, RED))
    companion = headless_companion(arm, by_camera=True)
    for things in ([], [GREEN], [GREEN.standing_at(0.24, 0.05), RED.standing_at(0.24, 0.05)]):
        await arm.relocate(things)
        desk = await companion.eyes.catch_up()
    await companion.eyes.close()
    assert desk["red_cube"].xy == pytest.approx((0.24, 0.05), abs=0.005)
    assert desk.recollection.inferred == ("red_cube",)
