"""Real rendering, detection and physics. The pictures are small, to be quick."""

import asyncio
import functools
import math
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from app.cameras.simulated import SimulatedCamera
from app.cameras.simulated_source import SimulatedSource
from app.cameras.source import CameraError
from app.core.companion import Companion
from app.core.events import Activity, Progress, SelectionChanged, TaskCard
from app.perception.observer import PATIENCE
from robot.arm.simulation.model import FLOOR_DEPTH
from robot.phrase import Phrase
from robot.tasks.outcome import Status
from robot.world.desk import Desk
from robot.world.sightings import Correction, Happening
from robot.world.things import Kind
from tests.app.core.harness import Harness, in_a_loop
from tests.desks import box, cube, thing
from vision.desk.camera import STANDARD, as_vector

SMALL = replace(STANDARD, lens=STANDARD.lens.resized(640, 360))
RED = cube("red", 0.24, -0.1, yaw_deg=25)


class Seeing(Harness):
    def __init__(self, *things):
        super().__init__(things)
        self.companion = Companion(self.arm, self.clock, is_private=True)
        self.companion.subscribe(self.events.append)
        self.say, self.eyes = self.companion.say, self.companion.eyes
        self.eyes.simulated.mount = SMALL
        self.eyes.by_camera = True

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        await self.companion.close(park_arm=False)


@functools.cache
def empty_desk():
    with closing(SimulatedCamera()) as camera:
        return camera.picture(Desk(()), SMALL)


class Webcam:
    """Shows an empty desk with the arm at home, and perhaps someone's sleeve."""

    is_plugged_in, is_stuck, shows_sleeve = True, False, False

    def __init__(self):
        self._with_sleeve = empty_desk().copy()
        self._with_sleeve[250:, 380:520] = (40, 50, 120)

    async def picture(self):
        if self.is_stuck:
            await asyncio.Event().wait()
        if not self.is_plugged_in:
            raise CameraError(Phrase("eyes.not_drawn", cause="unplugged"))
        return self._with_sleeve if self.shows_sleeve else empty_desk()

    def close(self):
        pass


def with_webcam(rig):
    rig.eyes.use(webcam := Webcam(), STANDARD)
    return webcam


@in_a_loop
async def test_it_picks_by_sight_and_sees_the_result():
    async with Seeing(box(), RED) as rig:
        changes = []
        rig.eyes.subscribe(lambda glimpse: changes.extend(glimpse.changes))
        turn = await rig.say("put the red cube in the box")
        assert (turn.status, turn.reply) == (Status.DONE, "I put the red cube in the gray box.")
        assert rig.inside() == {"red_cube"}
        assert math.dist(rig.eyes.desk["red_cube"].position, rig.arm.desk["red_cube"].position) < 0.004
        assert [(each.what, each.thing.id, each.by_arm) for each in changes] == [
            (Happening.MOVED, "red_cube", True)
        ]

        await rig.companion.move_thing("red_cube", 0.22, -0.15)  # from right under the hand
        desk = await rig.eyes.catch_up()
        assert [each.id for each in desk.things if each.kind.is_movable] == ["red_cube"]
        assert desk["red_cube"].xy == pytest.approx((0.22, -0.15), abs=0.003)


@in_a_loop
async def test_a_shifted_calibration_shifts_the_belief():
    async with Seeing(RED) as rig:
        shifted_eye = np.add(STANDARD.eye, (0, -0.01, 0))
        rig.eyes.calibration = replace(STANDARD, translation=as_vector(-STANDARD.axes @ shifted_eye))
        assert (await rig.eyes.glimpse()).desk["red_cube"].xy == pytest.approx((0.24, -0.11), abs=0.002)


@in_a_loop
async def test_the_hand_goes_where_the_picture_says_and_claims_nothing_more():
    async with Seeing(RED) as rig:
        mirage = cube("red", 0.2, 0.12, edge=0.035, yaw_deg=30)
        lying = SimulatedSource(lambda: rig.arm.desk.replacing(mirage), in_process=True)
        lying.mount = SMALL
        rig.eyes.use(lying, STANDARD)
        turn = rig.begin("pick up the red cube")
        await rig.until(
            lambda: any(step.progress is Progress.FAILED for card in rig.all(TaskCard) for step in card.steps)
        )
        rig.companion.cancel()
        assert not (await turn).status.is_fulfilled
        assert rig.eyes.desk["red_cube"].size == pytest.approx(mirage.size, abs=0.003)
        assert math.dist(rig.arm.kinematics.hand_pose(rig.arm.desk.joints).point[:2], mirage.xy) < 0.06
        assert not rig.moved


@in_a_loop
async def test_a_dragged_thing_is_noticed_and_a_correction_holds_for_tasks():
    async with Seeing(RED) as rig:
        await rig.eyes.glimpse()
        rig.eyes.correct("red_cube", Correction(names=("jewel",), fragile=True))
        await rig.companion.move_thing("red_cube", 0.2, 0.12)
        assert rig.companion.desk["red_cube"].xy == pytest.approx((0.2, 0.12), abs=0.001)
        assert rig.eyes.desk["red_cube"].xy == pytest.approx(RED.xy, abs=0.002)
        assert (await rig.say("pick up the jewel")).status is Status.NEEDS_CONFIRMATION
        assert rig.eyes.desk["red_cube"].xy == pytest.approx((0.2, 0.12), abs=0.002)


@in_a_loop
async def test_it_looks_behind_the_arm_before_it_says_that_a_thing_is_gone():
    async with Seeing(cube("red", 0.24, -0.1, edge=0.02)) as rig:
        await rig.eyes.glimpse()
        await rig.say("move the hand forward 12 cm")
        await rig.companion.move_thing("red_cube", 0.16, 0.0)
        assert "red_cube" not in await rig.eyes.catch_up()
        turn = await rig.say("pick up the red cube")
        assert turn.status is Status.DONE
        assert turn.reply.startswith("I moved the arm to look behind it.")


@in_a_loop
async def test_what_the_camera_cannot_see_is_said_so():
    deep = thing("blue_box", Kind.BOX, (0.075, 0.1, 0.07), 0.2, 0.15)
    async with Seeing(deep, cube("red", 0.24, -0.1, edge=0.016)) as rig:
        turn = await rig.say("put the red cube in the box")
        assert rig.inside("blue_box") == {"red_cube"}
        assert "cannot see the red cube" in turn.reply
        assert "red_cube" in rig.eyes.desk


@in_a_loop
async def test_a_thing_that_is_taken_away_during_its_task_is_not_claimed():
    async with Seeing(box(), RED) as rig:
        turn = rig.begin("put the red cube in the box")
        await rig.until(lambda: rig.arm.ticks > 10)
        rig.arm.simulation.relocate([RED.standing_at(1.0, 0.0, -FLOOR_DEPTH)])
        assert (await turn).status is Status.FAILED
        assert "I see nothing on the desk that fits" in turn.result().reply


@in_a_loop
async def test_without_a_picture_nothing_moves_until_there_is_one():
    async with Seeing() as rig:
        webcam = with_webcam(rig)
        webcam.is_plugged_in = False
        for text in ("wave", "what is on the desk?"):
            turn = await rig.say(text)
            assert turn.status is Status.FAILED
            assert "I cannot see the desk" in turn.reply and "unplugged" in turn.reply
        assert rig.arm.desk.targets == rig.start.targets
        assert rig.companion.activity.activity is Activity.HALTED

        webcam.is_plugged_in = True
        assert (await rig.say("what is on the desk?")).status is Status.ANSWERED
        assert rig.companion.activity.activity is Activity.READY


@in_a_loop
async def test_a_camera_that_hangs_is_given_up_on():
    async with Seeing() as rig:
        with_webcam(rig).is_stuck = True
        turn = rig.begin("wave")
        while not turn.done():
            rig.clock.advance(PATIENCE / 4)
            await asyncio.sleep(0)
        assert "has given no picture" in turn.result().reply


@in_a_loop
async def test_the_arm_brakes_when_the_camera_is_unplugged():
    async with Seeing() as rig:
        webcam = with_webcam(rig)
        turn = rig.begin("wave")
        await rig.until(lambda: rig.arm.ticks > 10)
        webcam.is_plugged_in = False
        with pytest.raises(CameraError):
            await rig.eyes.glimpse()
        ticks = rig.arm.ticks
        assert (await turn).status is Status.FAILED
        assert rig.arm.ticks - ticks < 20


@pytest.mark.parametrize("ending", ["it leaves", "the user resumes"])
@in_a_loop
async def test_an_intruder_pauses_the_arm(ending):
    async with Seeing() as rig:
        webcam = with_webcam(rig)
        rig.eyes.subscribe(lambda glimpse: None, keeps_watch=True)
        await rig.until(lambda: rig.eyes.latest is not None)
        webcam.shows_sleeve = True
        turn = rig.begin("open the gripper")
        await rig.until(lambda: any(card.progress is Progress.PAUSED for card in rig.all(TaskCard)))
        assert "come into my workspace" in rig.replies[-1]
        assert rig.arm.desk.targets == rig.start.targets

        if ending == "it leaves":
            webcam.shows_sleeve = False
            rig.clock.advance(1)
        else:
            await rig.say("resume")
        assert (await turn).status is Status.DONE
        assert sum("come into my workspace" in reply for reply in rig.replies) == 1


@in_a_loop
async def test_with_nobody_to_watch_an_intruder_ends_the_task():
    async with Seeing() as rig:
        with_webcam(rig).shows_sleeve = True
        turn = await rig.say("wave")
        assert turn.status is Status.FAILED and "in my workspace" in turn.reply
        assert rig.arm.desk.targets == rig.start.targets


@in_a_loop
async def test_perception_is_switched_between_tasks_and_finds_what_the_hand_holds():
    async with Seeing(box(), replace(RED, names=("die",))) as rig:
        rig.eyes.by_camera = False
        turn = rig.begin("pick up the die")
        await rig.until_reaching()
        rig.eyes.by_camera = True
        assert not rig.eyes.by_camera
        await turn
        assert rig.eyes.by_camera and rig.eyes.latest is None
        assert (await rig.say("put the die in the box")).status is Status.DONE
        assert rig.inside() == {"red_cube"}


@in_a_loop
async def test_workers_draw_and_search_and_an_unchanged_desk_is_not_drawn_again():
    rig = Harness([RED])
    eyes = rig.companion.eyes
    eyes.simulated.mount = SMALL
    try:
        first, second = await eyes.glimpse(), await eyes.glimpse()
    finally:
        await eyes.close()
    assert first.ids == ("red_cube",)
    assert second.frame is first.frame and second.view is first.view


@in_a_loop
async def test_a_thing_that_the_camera_named_itself_can_be_this_and_goes_by_the_name_it_is_given():
    async with Seeing(box()) as rig:
        elsewhere = SimulatedSource(lambda: replace(rig.arm.desk, things=(RED,)), in_process=True)
        elsewhere.mount = SMALL
        rig.eyes.use(elsewhere, STANDARD)
        await rig.eyes.glimpse()
        rig.companion.select("red_cube")
        rig.eyes.correct("red_cube", Correction(names=("jewel",)))
        assert rig.all(SelectionChanged)[-1].name_by["red_cube"].names == ("jewel",)
        assert "jewel" in (await rig.say("where is this?")).reply

        rig.eyes.by_camera = False
        assert rig.all(SelectionChanged)[-1] == SelectionChanged(None)
