"""The real panel with the real Companion, on a private desk."""

import asyncio
import json
from datetime import timedelta
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from app.core.companion import Companion
from app.storage.database import Database
from app.ui.banners import Notices
from app.ui.checklist.panel import ChecklistPanel
from app.ui.checklist.wiring import ChecklistWiring
from app.ui.controls import column, framed
from robot.arm.local import LocalArm
from scheduler.checklist.item import Author, ItemStatus
from tests.app.ui.helpers import activate, choose, click, enter, until
from tests.clock import Calendar
from tests.desks import cube
from tests.scheduler.checklist.lists import NOW, contents, fill, open_checklist

Key, Modifier = Qt.Key, Qt.KeyboardModifier


@pytest.fixture
def scene(shown, appearance):
    database, clock = Database.in_memory(), Calendar()
    companion = Companion(LocalArm([cube("red", 0.2, 0)]), clock, database)
    panel, notices = ChecklistPanel(appearance), Notices(appearance)
    window = SimpleNamespace(side=SimpleNamespace(checklist=panel), notices=notices)
    wiring = ChecklistWiring(window, companion, appearance, None, asyncio.create_task)
    frame = shown(framed(column(notices, panel)), (340, 600))
    yield SimpleNamespace(**locals(), checklist=companion.checklist, view=panel.view)
    database.close()


def listed(scene):
    return [item.content for item in scene.view.items]


def cell(view, row):
    return view.visualRect(view.rows.index(row))


def spoken(view, row):
    return view.rows.index(row).data(Qt.ItemDataRole.AccessibleTextRole)


def press(key, modifier=Modifier.NoModifier):
    QTest.keyClick(QApplication.focusWidget(), key, modifier)


async def test_typing_adds_items_with_the_due_time_that_was_shown(scene):
    panel = scene.panel
    assert panel.empty_title.text() == "Nothing on your list"
    enter(panel.field, "call Bob tomorrow at 9", submit=False)
    assert panel.due_chip.label.text() == "Due tomorrow at 09:00"
    click(panel.add_button)

    enter(panel.search, "bob")
    enter(panel.field, "see the play at 8 pm", submit=False)
    click(panel.due_chip.close_button)
    click(panel.add_button)
    assert [(item.content, item.due) for item in scene.view.items] == [
        ("call Bob", NOW.replace(day=2, hour=9)),
        ("see the play at 8 pm", None),
    ]
    assert panel.field.text() == panel.search.text() == ""


async def test_the_keyboard_ticks_moves_deletes_and_undoes(scene):
    fill(scene.checklist, *"abc")
    await activate(scene.frame)
    scene.view.setFocus(Qt.FocusReason.TabFocusReason)
    for key, modifier in ((Key.Key_Space, None), (Key.Key_Down, Modifier.AltModifier), (Key.Key_End, None)):
        press(key, modifier or Modifier.NoModifier)
    press(Key.Key_Minus)
    assert [(item.content, item.status) for item in scene.view.items] == [
        ("b", "pending"),
        ("a", "done"),
        ("c", "dismissed"),
    ]

    for _ in range(3):
        press(Key.Key_Delete)
    assert (contents(scene.checklist), scene.panel.news.label.text()) == ([], "Deleted “b”")
    for left in ("b", "ba", "bac"):
        press(Key.Key_Z, Modifier.ControlModifier)
        await until(lambda left=left: contents(scene.checklist) == list(left))
    assert listed(scene) == ["b"]
    choose(scene.panel.status, "done")
    assert (listed(scene), scene.panel.status.currentText()) == (["a"], "Done · 1")

    scene.panel.commands["clear"].trigger()
    assert (contents(scene.checklist), scene.panel.news.label.text()) == (["b"], "Deleted 2 items")


async def test_the_mouse_ticks_and_drags_in_a_filtered_list(scene):
    fill(scene.checklist, "a 1", "hidden", "a 2", "a 3")
    enter(scene.panel.search, "A")
    view, port = scene.view, scene.view.viewport()
    await until(lambda: cell(view, 2).bottom() < port.height())
    click(port, view.row_painter.box_area(cell(view, 1)).center())
    assert [item.status for item in view.items] == ["pending", "done", "pending"]

    target = cell(view, 0).topLeft() + QPoint(100, 5)
    QTest.mousePress(port, Qt.MouseButton.LeftButton, pos=cell(view, 2).center())
    QTest.mouseMove(port, target)
    QTest.mouseRelease(port, Qt.MouseButton.LeftButton, pos=target)
    assert contents(scene.checklist) == ["a 3", "a 1", "hidden", "a 2"]


async def test_an_edit_sets_only_what_was_changed_and_keeps_bad_input(scene):
    (item,) = fill(scene.checklist, "water", due=NOW - timedelta(hours=1), is_announced=True)
    scene.view.reveal(item.id)
    editor = scene.panel.editor
    click(scene.panel.buttons["edit"])
    assert (editor.due.text(), editor.origin.text()) == ("2027-03-01 11:00", "Added by you, today at 12:00")
    open_checklist(scene.database).change(item.id, content="water the fern")

    enter(editor.notes, "<b>gently</b>", submit=False)
    click(editor.priority.buttons["high"])
    enter(editor.due, "blursday")
    assert "“blursday”" in editor.problem.text()
    assert scene.checklist.get(item.id) == item
    enter(editor.due, "tomorrow at 9")
    assert not editor.isVisible()
    assert not scene.checklist.get(item.id).is_announced
    assert spoken(scene.view, 0) == "water the fern\nTo do\nHigh priority\nTomorrow at 09:00\n<b>gently</b>"
    assert "&lt;b&gt;" in scene.view.rows.index(0).data(Qt.ItemDataRole.ToolTipRole)


async def test_a_row_turns_overdue_in_either_language_and_a_hidden_panel_keeps_no_timer(scene):
    fill(scene.checklist, "stretch", due=NOW + timedelta(minutes=1), author=Author.MODEL)
    assert spoken(scene.view, 0).endswith("Added by the model\nToday at 12:01")
    scene.clock.advance(61)
    scene.appearance.choose("zh", "light")
    assert "由模型添加\n已逾期" in spoken(scene.view, 0)

    timers = scene.wiring._describer.findChildren(QTimer)
    assert any(timer.isActive() for timer in timers)
    scene.panel.hide()
    assert not any(timer.isActive() for timer in timers)


async def test_a_full_disk_is_explained_and_what_was_typed_stays(scene):
    panel, text = scene.panel, "word " * 190
    scene.database.execute("PRAGMA max_page_count = 1")
    while not panel.problem.isVisible():
        stored = len(scene.view.items)
        panel.field.setText(text)
        click(panel.add_button)
    assert "Free some disk space" in panel.problem.label.text()
    assert (panel.field.text(), len(scene.view.items)) == (text, stored)

    scene.database.execute("PRAGMA max_page_count = 100000")
    click(panel.add_button)
    assert (panel.field.text(), len(scene.view.items), panel.problem.isVisible()) == ("", stored + 1, False)


async def test_only_an_arm_job_in_view_gets_a_run_button_which_ticks_it(scene, monkeypatch):
    asked, is_arm_job = [], scene.companion.is_arm_job
    monkeypatch.setattr(scene.companion, "is_arm_job", lambda text: asked.append(text) or is_arm_job(text))
    _, job, *_ = fill(scene.checklist, "buy milk", "pick up the red cube", *map(str, range(100)))
    view = scene.view
    await until(lambda: "5" in asked)
    assert [row for row in range(3) if view.rows.row_at(view.rows.index(row)).run_label] == [1]

    button = view.row_painter.run_area(cell(view, 1), view.rows.row_at(view.rows.index(1)))
    click(view.viewport(), button.center())
    assert view.rows.row_at(view.rows.index(1)).run_label == "Running"
    await until(lambda: not view.rows.row_at(view.rows.index(1)).run_label)
    assert (scene.checklist.get(job.id).status, scene.companion.desk.held) == (ItemStatus.DONE, "red_cube")
    assert len(set(asked)) == len(asked) < 30
    await scene.companion.close(park_arm=False)


async def test_files_are_imported_whole_and_replaced_only_when_the_user_agrees(scene, tmp_path):
    panel, source, target = scene.panel, tmp_path / "in.md", tmp_path / "out.json"
    source.write_text("- [ ] a\n- [x] b [priority:: urgent]\n")
    panel.chooser.fileSelected.emit(str(source))
    await until(panel.problem.isVisible)
    assert panel.problem.label.text().startswith("Nothing was imported from in.md. Item 2 (“b”): “priority”")
    source.write_text("- [ ] a\n- [x] b\n")
    panel.chooser.fileSelected.emit(str(source))
    await until(lambda: panel.news.label.text() == "Imported: 2.")

    target.write_text("precious")
    panel.saver.fileSelected.emit(str(target))
    await until(lambda: scene.notices.banners)
    assert target.read_text() == "precious"
    scene.notices.banners[0].actions_row.itemAt(0).widget().click()
    await until(lambda: panel.news.label.text() == "Exported to out.json.")
    assert [item["content"] for item in json.loads(target.read_text())["items"]] == ["a", "b"]

    panel.saver.fileSelected.emit(str(target / "beneath.md"))
    await until(lambda: "was not exported" in panel.problem.label.text())


async def test_a_damaged_row_is_told_of_beside_the_rest(scene):
    scene.database.execute("INSERT INTO checklist VALUES ('abc', 'call B')")
    fill(open_checklist(scene.database), "sound")
    scene.checklist.refresh()
    assert listed(scene) == ["sound"]
    assert "cannot be read: 1" in scene.panel.damage.label.text()
