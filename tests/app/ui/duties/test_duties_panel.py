from datetime import timedelta
from types import SimpleNamespace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from app.ui.duties.form import Form
from scheduler.conditions import Conditions, Hours, WindowMode
from scheduler.duty import Duty, Outcome, Remind, State
from scheduler.triggers import Cron, Every, FileChange, Once, ProcessEnd
from tests.app.ui.helpers import choose, click, enter, until
from tests.clock import Calendar

BUILT_IN = ["Checklist reminders", "Heartbeat", "Learning to pick"]


def titles(scene):
    model = scene.overview.list.duties
    return [model.view(row).title for row in range(model.rowCount())]


async def open_row(scene, title):
    await until(lambda: title in titles(scene))
    rows = scene.overview.list
    click(rows.viewport(), rows.visualRect(rows.duties.index(titles(scene).index(title))).center())
    assert scene.details.title.words == title


async def test_the_list_puts_live_duties_first_and_is_searched_and_filtered(open_scene):
    async with open_scene() as scene:
        home, overview = scene.home, scene.overview
        await until(lambda: titles(scene) == BUILT_IN)
        assert overview.empty.title.text() == "No duties of your own yet"
        home.duties.save(Duty(Every(3600), Remind("stretch"), state=State.PAUSED))
        home.duties.save(Duty(Once(home.clock.now() + timedelta(seconds=5)), Remind("tea")))
        await home.say("every hour wave")
        home.duties.approve(home.own[-1].duty.id, days=1)
        await home.wait(seconds=6)
        await until(lambda: titles(scene) == ["Wave", "Stretch", *BUILT_IN, "Tea"])
        assert (overview.gate.interruptions.text(), overview.gate.model_calls.text()) == (
            "1 of 20",
            "0 of 30",
        )
        for wanted, expected in [("paused", ["Stretch"]), ("approved", ["Wave"])]:
            choose(overview.filter, wanted)
            assert titles(scene) == expected
        enter(overview.search, "stretch")
        await until(lambda: overview.empty.isVisible())
        assert (titles(scene), overview.empty.title.text()) == ([], "No duty matches")


async def test_a_page_says_why_a_duty_waits_and_runs_it_by_hand(open_scene):
    async with open_scene() as scene:
        home, details = scene.home, scene.details
        home.duties.save(Duty(Every(60), Remind("blink")))
        click(scene.overview.gate.do_not_disturb)
        await open_row(scene, "Blink")
        assert (details.why.line.words, details.next_run.line.words) == ("Not due yet", "Today at 12:01")
        await home.wait(seconds=90)
        await until(lambda: details.why.line.words == "Held by do not disturb")

        click(details.run_button)
        await until(details.history.isVisible)
        assert home.outcomes() == [Outcome.DONE]
        click(details.state.buttons["disabled"])
        click(details.run_button)
        assert details.problem.line.words == "It is disabled. Enable it first."
        details.back_button.setFocus()
        QTest.keyClick(details.back_button, Qt.Key.Key_Left, Qt.KeyboardModifier.AltModifier)
        assert scene.panel.currentWidget() is scene.overview


async def test_a_deletion_is_undone_and_a_built_in_duty_stays(open_scene):
    async with open_scene() as scene:
        home, overview = scene.home, scene.overview
        duty = Duty(Every(60), Remind("blink"))
        home.duties.save(duty)
        await open_row(scene, "Blink")
        click(scene.details.delete_button)
        assert (home.own, titles(scene)) == ([], BUILT_IN)
        QTest.keyClick(overview.list, Qt.Key.Key_Delete)
        assert "not deleted" in overview.problem.line.words
        click(overview.undo.button)
        assert [each.duty for each in home.own] == [duty]


async def test_the_editor_keeps_what_was_typed_through_a_mistake_and_a_full_disk(open_scene):
    async with open_scene() as scene:
        home, editor = scene.home, scene.editor
        click(scene.overview.new_button)
        click(editor.action.kind.buttons["arm"])
        enter(editor.action.text, "put the cube in the box", submit=False)
        enter(editor.trigger.texts["words"], "every weekday at 6 pm")
        assert "Which" in editor.problem.line.words
        scene.database.execute("PRAGMA query_only = ON")
        enter(editor.action.text, "put the red cube in the box")
        assert (home.own, editor.isVisible(), editor.problem.isVisible()) == ([], True, True)
        scene.database.execute("PRAGMA query_only = OFF")
        click(editor.save_button)
        assert (home.own[0].duty.trigger, scene.details.isVisible()) == (Cron("0 18 * * 1-5"), True)


@pytest.mark.parametrize("meanwhile", ["nothing", "deleted"])
async def test_a_new_time_ends_the_approval(open_scene, meanwhile):
    async with open_scene() as scene:
        home, editor = scene.home, scene.editor
        await home.say("every day at 6 pm wave")
        home.duties.approve(home.own[0].duty.id, days=7)
        await open_row(scene, "Wave")
        click(scene.details.edit_button)
        assert editor.approval_note.isVisible()
        if meanwhile == "deleted":
            home.duties.delete(home.own[0].duty.id)
        enter(editor.trigger.texts["cron"], "* * * * *")
        duty = home.own[0].duty
        assert (duty.trigger, duty.action.approval) == (Cron("* * * * *"), None)


@pytest.mark.parametrize(
    "trigger",
    [
        Every(5400),
        Once(Calendar().now() + timedelta(days=40)),
        Cron("0 18 * * 1-5"),
        ProcessEnd(4242),
        ProcessEnd("make"),
        FileChange(__file__),
    ],
)
def test_the_form_reads_back_the_duty_that_it_shows(trigger):
    conditions = Conditions((WindowMode.BALL,), Hours.read("22:00-06:30"), outside_conversation=True)
    duty, now = Duty(trigger, Remind("look"), conditions, cooldown=90), Calendar().now()
    made = Form.of(duty, now).new_duty(now, SimpleNamespace(makes_sense=None), "en")
    assert vars(made) | {"id": duty.id} == vars(duty)
