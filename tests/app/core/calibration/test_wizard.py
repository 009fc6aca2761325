"""With a real Companion. The simulated camera draws in this process, and its pictures are small."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import datetime

import pytest

from app.core.calibration.keeper import Standing
from app.core.calibration.wizard import Step, Wizard
from app.core.clock import VirtualClock
from app.core.companion import Companion
from app.core.events import Notice
from app.core.wording import Wording
from app.storage.calibrations import Calibrated, CalibrationStore, Method
from app.storage.database import Database, StorageError
from robot.arm.local import LocalArm
from robot.phrase import Language
from robot.tasks.outcome import Status
from robot.world.things import Kind
from tests.app.core.harness import in_a_loop
from tests.desks import box, cube, thing
from tests.vision.calibration.rigs import click_on
from vision.calibration.judging import true_error
from vision.calibration.results import TILE, Accuracy, Probe, Signature
from vision.desk.camera import STANDARD

SMALL = replace(STANDARD, lens=STANDARD.lens.resized(800, 450))
RECORD = Calibrated(
    SMALL, Method.TOUCH, Accuracy(1, 2, 3), datetime(2000, 1, 2), Signature((Probe(1, 2, 0.5, "7f" * TILE),))
)


@asynccontextmanager
async def opened(things=(), database=None):
    companion = Companion(LocalArm(things), VirtualClock(), database, is_private=True)
    companion.eyes.simulated.mount = companion.eyes.calibration = SMALL
    try:
        yield companion, Wizard(companion)
    finally:
        await companion.close(park_arm=False)


def words(*phrases):
    assert Wording(Language.CHINESE).say(*phrases)
    return Wording(Language.ENGLISH).say(*phrases)


@in_a_loop
async def test_a_nudged_camera_stops_the_arm_until_the_sheet_has_calibrated_it():
    database = Database.in_memory()
    async with opened([box(), cube("red", 0.22, -0.06)], database) as (companion, wizard):
        eyes, keeper, start = companion.eyes, companion.calibration, companion.desk
        eyes.by_camera = True
        await wizard.nudge()
        assert keeper.standing is Standing.SOUND  # no picture has told it yet
        turn = await companion.say("pick up the red cube")
        assert turn.status is Status.FAILED and "camera has moved" in turn.reply
        await companion.reset()
        assert eyes.arm.halt is not None and companion.desk == start

        wizard.begin_sheet(20)
        assert "too far from 200" in words(wizard.problem)
        wizard.begin_sheet(200)
        while not wizard.sheet.is_lying_still:
            await wizard.refresh()
        await wizard.finish_sheet()
        assert "mm on the desk" in words(*wizard.proposal.report)
        assert CalibrationStore(database).get("simulated").method is Method.EXACT
        await wizard.accept()
        assert CalibrationStore(database).get("simulated") == keeper.record
        assert "marker sheet" in words(keeper.summary)
        assert true_error(eyes.calibration, eyes.simulated.mount) < 1
        assert (await companion.say("pick up the red cube")).status is Status.DONE


@in_a_loop
async def test_the_user_may_say_that_a_moved_camera_is_fine():
    async with opened() as (companion, wizard):
        keeper, events = companion.calibration, []
        companion.subscribe(events.append)
        await wizard.nudge()
        await wizard.refresh()
        assert keeper.standing is Standing.MOVED
        assert ["has moved" in event.text for event in events if isinstance(event, Notice)] == [True]
        await wizard.vouch()
        await companion.eyes.glimpse()
        assert keeper.standing is Standing.SOUND and companion.eyes.calibration == SMALL
        await wizard.put_back()
        assert keeper.record is None and companion.eyes.simulated.mount == STANDARD


@in_a_loop
async def test_touching_goes_round_obstacles_and_names_the_bad_click():
    pillar = thing("gray_block", Kind.BLOCK, (0.03, 0.03, 0.06), 0.35, 0.012)
    async with opened([pillar]) as (companion, wizard):
        start = companion.desk
        await wizard.move_on()
        while wizard.step is Step.CLICK:
            x, y = click_on(companion.desk.joints, SMALL)
            await wizard.click({2: None, 5: (x, y - 40)}.get(wizard.touch.number, (x, y)))
        assert wizard.touch.blocked == [9] and not companion.desk.moved_since(start)
        assert "click at point 5" in words(*wizard.proposal.report)
        assert true_error(wizard.proposal.record.calibration, SMALL) < 1.5
        assert "show the fingertip at point 15" in companion.traces()[1].text
        wizard.go(Step.START)
        assert companion.calibration.record is None


@in_a_loop
async def test_stop_ends_a_move_and_only_the_user_goes_on():
    async with opened() as (companion, wizard):
        companion.eyes.by_camera = True
        companion.calibration.standing = Standing.MISSING
        start, moving = companion.desk.joints, asyncio.create_task(wizard.move_on())
        while companion.desk.joints == start:  # noqa: ASYNC110 - the physics advances between these turns
            await asyncio.sleep(0)
        companion.stop()
        await moving
        assert wizard.step is Step.MOVE and "Stop was pressed" in words(wizard.problem)
        await wizard.reset_and_move_on()
        assert (wizard.step, wizard.touch.number) == (Step.CLICK, 1)
        assert "not calibrated" in (await companion.say("wave")).reply


@in_a_loop
async def test_each_camera_has_its_own_calibration():
    database = Database.in_memory()
    CalibrationStore(database).keep("webcam:left", RECORD)
    async with opened(database=database) as (companion, wizard):
        keeper = companion.calibration
        wizard.go(Step.CLEAR)
        keeper.use("webcam:right")
        await wizard.refresh()
        assert (keeper.standing, wizard.step) == (Standing.MISSING, Step.START)
        keeper.use("webcam:left")
        await wizard.refresh()
        assert companion.eyes.calibration == SMALL
        assert "2000-01-02, to 2 mm. Too little still background" in words(keeper.summary)


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [('"version": 1', '"version": 2', "newer"), ("7f7f", "", "damaged"), ("{", "[", "damaged")],
)
def test_a_calibration_that_cannot_be_read_is_refused(old, new, complaint):
    database = Database.in_memory()
    CalibrationStore(database).keep("webcam:left", RECORD)
    key = "calibration.webcam:left"
    database.remember(key, database.recall(key).replace(old, new))
    with pytest.raises(StorageError, match=complaint):
        CalibrationStore(database).get("webcam:left")
