import asyncio
from dataclasses import astuple

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from app.ui.look.palette import Tone
from app.ui.watching.rule_fields import join_words, split_words
from scheduler.duty import AddToList, Outcome
from scheduler.triggers import RULE_COOLDOWN, Change, DeskEvent, OnSight
from tests.app.ui.helpers import choose, click, enter, until
from vision.frames import Region

LEFT = Qt.MouseButton.LeftButton


def drag_over(canvas, region):
    place = canvas.place_of(region)
    QTest.mousePress(canvas, LEFT, pos=place.bottomRight().toPoint())
    QTest.mouseRelease(canvas, LEFT, pos=place.topLeft().toPoint())


def test_words_part_at_commas_of_either_language_but_not_within_quotes():
    assert split_words(' error,, "1 passed, 2 failed"，失败、error ') == (
        "error",
        "1 passed, 2 failed",
        "失败",
    )


@pytest.mark.parametrize("words", [("a, b", "c"), ('say "no", then',), ('"quoted"', "x"), ('"open', 'shut"')])
def test_a_rules_words_survive_their_field(words):
    assert split_words(join_words(words)) == words


async def test_a_rule_is_tried_on_what_lies_behind_the_window_and_saved_as_it_was_tried(open_scene):
    async with open_scene() as scene:
        editor, part, monitor = scene.editor, scene.editor.trigger, scene.monitor
        canvas = part.preview.canvas
        monitor.lines = ("compiling main.c", "BUILD FAILED")

        async def verdict():
            click(part.test_button)
            await until(lambda: part.verdict.words != "Reading…", seconds=120)
            return part.verdict.words

        assert monitor.looks == 0
        click(scene.overview.new_button)
        await until(lambda: monitor.looks > 1 and canvas.picture)
        assert "keyword or a description" in await verdict()
        enter(part.keywords, "build failed, fatal", submit=False)
        assert "no text" in await verdict()

        click(part.preview.behind_button)
        await until(lambda: not part.verdict.words and scene.frame.isVisible())
        assert (await verdict()).startswith("Found") and part.reading.words.endswith("BUILD FAILED")
        (hit,) = (mark.region for mark in canvas.marks if mark.tone is Tone.SUCCESS)
        assert hit.holds(1060, 556) and not hit.holds(1060, 522)
        choose(part.needs, "all")
        assert not canvas.marks and "not met" in await verdict()
        choose(part.needs, "any")
        drag_over(canvas, Region(1004, 504, 400, 36))
        area = astuple(part.preview.area_fields.area)
        assert area == pytest.approx((1004, 504, 400, 36), abs=3)
        assert await verdict() == "Not found." and "compiling" in part.reading.words
        assert not scene.home.own and not scene.home.unprompted

        click(editor.save_button)
        assert editor.problem.isVisible() and editor.focusWidget() is editor.action.text
        click(editor.action.kind.buttons["list"])
        enter(part.vetoes, "0 errors", submit=False)
        choose(part.moment, "disappears")
        enter(editor.action.text, "mend the build")
        (rule,) = (each.duty for each in scene.home.own)
        assert rule.trigger == OnSight(("build failed", "fatal"), False, ("0 errors",), "", area, True)
        assert (rule.action, rule.cooldown) == (AddToList("mend the build"), RULE_COOLDOWN)
        assert canvas.picture is None


async def test_the_preview_takes_no_picture_while_it_is_hidden_or_watching_is_paused(open_scene):
    async with open_scene() as scene:
        canvas = scene.editor.trigger.preview.canvas

        async def stands_still():
            await until(lambda: canvas.picture is None)
            looks = scene.monitor.looks
            await asyncio.sleep(0.2)
            return scene.monitor.looks == looks

        click(scene.overview.new_button)
        await until(lambda: canvas.picture)
        click(scene.side.tabs["duties"])
        assert await stands_still()
        click(scene.side.tabs["watching"])
        await until(lambda: canvas.picture)
        scene.preferences.change("quiet", pause_watching=True)
        assert await stands_still()


async def test_a_desk_rule_is_made_in_duties_edited_in_watching_and_acts_on_it(open_scene):
    async with open_scene() as scene:
        home, duties, part = scene.home, scene.side.duties, scene.editor.trigger
        click(scene.side.tabs["duties"])
        click(duties.overview.new_button)
        click(duties.editor.action.kind.buttons["arm"])
        enter(duties.editor.action.text, "put it in the box", submit=False)
        enter(duties.editor.trigger.texts["words"], "whenever a cube is in the box")
        click(duties.details.edit_button)
        assert (scene.side.tab, part.things.text()) == ("watching", "a cube is in the box")

        enter(part.things, "the postman is late")
        assert "the postman is late" in scene.editor.problem.line.words
        click(part.source.buttons["screen"])
        enter(part.keywords, "done")  # which gives "it" no meaning
        assert scene.editor.problem.isVisible() and isinstance(home.own[0].duty.trigger, DeskEvent)
        click(part.source.buttons["desk"])
        enter(part.things, "a red cube is in the bowl")
        assert home.own[0].duty.trigger == DeskEvent(Change.HOLDS, "a red cube is in the bowl")
        await home.companion.move_thing("red_cube", *home.arm.desk["orange_bowl"].xy)
        await home.wait(seconds=5)
        assert (home.inside(), home.outcomes()) == ({"red_cube"}, [Outcome.DONE])
