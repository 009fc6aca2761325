"""The desk lab and the timeline, in the real window with the real Companion."""

import json
import math
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from app.core.events import Progress
from app.core.trace import Phase
from app.storage import paths
from app.storage.settings_file import load_settings
from app.ui.look.palette import Tone
from robot.evaluation.judge import Grade
from robot.tasks.outcome import Status
from robot.world.scene import load_scene
from robot.world.things import Kind
from tests.app.ui.helpers import (
    activate,
    cards,
    choose,
    click,
    enter,
    notices,
    open_session,
    outcome,
    send,
    until,
)

pytestmark = pytest.mark.usefixtures("english_system")


def open_lab(session):
    click(session.window.desk_panel.side_buttons["lab"])
    return session.window.side.lab


async def titled(session, title):
    await until(lambda: session.window.desk_panel.title.text() == title)


async def test_presets_seeds_and_files_lay_out_the_desk_and_a_bad_file_is_explained(tmp_path):
    scene = tmp_path / "我的 desk.json"
    cube = {"id": "only", "kind": "cube", "color": "red", "size": [0.03] * 3, "position": [0.2, 0]}
    async with open_session() as session:
        desks, companion = open_lab(session).desks, session.companion
        enter(desks.seed, "1234567")
        await titled(session, "Random desk 1234567")
        assert companion.desk.things == load_scene("random", seed=1234567)
        click(desks.roll_button)
        await until(lambda: desks.seed.value() != 1234567)
        assert companion.desk.things == load_scene("random", seed=int(desks.seed.value()))

        click(desks.presets["empty"])
        await titled(session, "Empty desk")
        scene.write_text(json.dumps({"objects": [{**cube, "kind": "teapot"}]}))
        desks.chooser.fileSelected.emit(str(scene))
        await until(lambda: notices(session.window))
        assert "teapot" in notices(session.window)[0]
        assert [name for name, button in desks.presets.items() if button.isChecked()] == ["empty"]

        scene.write_text(json.dumps({"objects": [cube]}))
        desks.chooser.fileSelected.emit(str(scene))
        await titled(session, "我的 desk")
        session.window.viewport.thing_dropped.emit("only", 0.25, 0.1)
        await until(lambda: math.dist(companion.desk["only"].xy, (0.25, 0.1)) < 0.005)
    assert load_settings(paths.settings_path()).desk.scene == str(scene)


async def test_saving_asks_before_it_replaces_a_file_and_explains_a_failure(tmp_path):
    async with open_session() as session:
        window, desks = session.window, open_lab(session).desks

        async def save_as(name):
            click(desks.save_button)
            await activate(desks.saver)
            enter(desks.saver.focusWidget(), str(tmp_path / name))

        await save_as("mine")
        await until(desks.saved.isVisible)
        saved = tmp_path / "mine.json"
        assert len(load_scene(saved)) == len(session.companion.desk.things)

        saved.write_text("precious")
        await save_as("mine.json")
        await until(lambda: notices(window))
        assert saved.read_text() == "precious"
        window.notices.banners[0].actions_row.itemAt(0).widget().click()
        await until(lambda: "red_cube" in saved.read_text())

        await save_as("mine.json/inside.json")
        await until(lambda: notices(window))
        assert "not saved" in notices(window)[0]


async def test_objects_are_changed_added_and_removed_and_a_snapshot_undoes_it():
    async with open_session() as session:
        window, companion, lab = session.window, session.companion, open_lab(session)
        editor, before = lab.editor, companion.desk
        click(lab.desks.snapshot_button)
        click(lab.segments.buttons["objects"])
        click(window.viewport, window.viewport.screen_point_of("blue_cube"))
        assert editor.thing.currentText() == "Blue cube"

        enter(editor.position[0], "0", submit=False)
        enter(editor.position[1], "0")
        await until(editor.problem.isVisible)
        assert "arm's base" in editor.problem.text()
        assert companion.desk == before

        choose(editor.color, "purple")
        click(editor.hazard)
        enter(editor.mass, "12.5", submit=False)
        enter(editor.yaw, "30", submit=False)
        enter(editor.names, "<b>eraser，橡皮", submit=False)
        enter(editor.position[0], "320")
        await titled(session, "Starter desk, edited")
        thing = companion.desk["blue_cube"]
        assert (thing.color, thing.names, thing.mass) == ("purple", ("<b>eraser", "橡皮"), 0.0125)
        assert (*thing.xy, math.degrees(thing.yaw)) == pytest.approx((0.32, 0, 30))
        assert thing.hazard
        assert not editor.problem.isVisible()

        click(editor.new_button)
        choose(editor.kind, "ball")
        enter(editor.sizes[0], "31")
        await until(lambda: companion.selected is not None)
        ball = companion.desk[companion.selected]
        assert (ball.kind, ball.size) == (Kind.BALL, (0.031,) * 3)

        choose(editor.thing, "red_cube")
        click(editor.remove_button)
        await until(lambda: "red_cube" not in companion.desk)
        await until(lambda: editor.thing.findData("red_cube") < 0)

        click(lab.segments.buttons["desks"])
        click(lab.desks.restore_button)
        await titled(session, "Starter desk")
        assert companion.desk == before


async def test_the_timeline_shows_a_task_and_runs_it_again_from_the_same_start():
    async with open_session() as session:
        window, timeline = session.window, session.window.side.timeline
        QTest.keyClick(window, Qt.Key.Key_T, Qt.KeyboardModifier.ControlModifier)
        assert timeline.empty.isVisible()
        assert not window.side.lab.desks.again_button.isEnabled()
        send(window, "pick up the red cube")
        assert await outcome(session) is Progress.DONE
        await until(lambda: timeline.chosen)
        reply, *moments = timeline.moment_list.rows
        assert reply.text == timeline.chosen.reply
        assert [row.text for row in moments] == [moment.text for moment in timeline.chosen.moments]
        assert {"Understanding", "Rehearsal", "Plan", "Step"} <= {row.title for row in moments}
        assert sum(row.span[1] for row in moments) == pytest.approx(1)

        send(window, "put the glass on the pad")
        await until(window.confirmation_dialog.isVisible)
        click(window.confirmation_dialog.deny_button)
        await until(lambda: len(timeline.traces) == 2)
        assert timeline.chosen.status is Status.CANCELLED
        assert timeline.moment_list.rows[-1].tone is Tone.DANGER

    async with open_session("empty") as session:
        window, timeline = session.window, session.window.side.timeline
        assert timeline.isVisible()
        assert [trace.text for trace in timeline.traces] == [
            "put the glass on the pad",
            "pick up the red cube",
        ]
        click(timeline.replay_button)
        await until(window.confirmation_dialog.isVisible)
        await titled(session, "Desk of a replay")

        click(window.side.tabs["lab"])
        assert "pick up the red cube" in window.side.lab.desks.again_hint.text()
        click(window.side.lab.desks.again_button)
        await until(lambda: len(cards(window)) == 2)
        assert await outcome(session) is Progress.DONE
        assert session.companion.desk.held == "red_cube"
        await until(lambda: len(timeline.traces) == 4)
        assert timeline.chosen.counts()[Phase.STEP] == 1

        timeline.trace_list.setCurrentRow(1)
        chosen = timeline.chosen
        send(window, "what is on the desk?")
        await until(lambda: len(timeline.traces) == 5)
        assert timeline.chosen is chosen
        click(window.side.fold_button)
        assert window.side.isHidden()
        assert window.desk_panel.ways_in.isVisible()


async def test_the_matrix_runs_beside_the_desk_marks_a_surprise_and_can_be_cancelled():
    async with open_session() as session:
        dialog, before = session.window.matrix_dialog, session.companion.desk
        click(open_lab(session).desks.matrix_button)
        assert "Not run yet" in dialog.details.text()
        click(dialog.run_button)
        await until(lambda: dialog.cells)
        click(dialog.cancel_button)
        assert dialog.summary.text().startswith(f"Cancelled after 1 of {len(dialog.matrix.cases)}")
        assert dialog.run_button.isEnabled()
        (cell,) = dialog.cells.values()
        assert cell.grade is Grade.RIGHT
        assert cell.reply in dialog.details.text()
        assert session.companion.desk == before

        dialog.show_cell(replace(cell, status=Status.REFUSED, grade=Grade.MISSED, why="<it> refused"))
        assert dialog.table.item(0, 1).text() == "Refused\n≠ Done"
        assert "<it> refused" in dialog.details.text()
