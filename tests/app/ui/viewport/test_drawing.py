"""Real pictures, from the real drawing process."""

import os
import signal
import sys
import threading
from functools import partial
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QOpenGLContext
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolButton

from app.core.events import Preview
from app.ui.viewport import PreviewPlayer, Viewport, check_skin_folder
from app.ui.viewport.canvas import SETTLE_MS
from app.ui.viewport.orbit import Orbit
from app.ui.viewport.renderer import Renderer
from app.ui.viewport.shot import Look, Shot
from robot.arm.so101 import HOME
from robot.phrase import Language
from robot.world.desk import Desk
from robot.world.scene import load_scene

DESK = Desk(load_scene("default"), HOME, HOME)
MOVED = DESK.replacing(DESK["red_cube"].standing_at(0.3, -0.04))
PREVIEW = Preview((DESK, MOVED), 1.0, (DESK["red_cube"].position, (0.2, 0, 0.1)), frozenset({"red_cube"}))
PATIENCE = 30_000  # ms

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="relies on Mesa and /proc")


@pytest.fixture
def show(qtbot):
    if not QOpenGLContext().create():
        pytest.skip("OpenGL is not available")
    widgets = []

    def show(kind):
        widgets.append(widget := kind(Language.ENGLISH))
        qtbot.addWidget(widget)
        widget.resize(400, 300)
        with qtbot.waitExposed(widget):
            widget.show()
        return widget

    yield show
    for widget in widgets:
        widget.shut_down()


@pytest.fixture
def view(show):
    view = show(Viewport)
    view.show_desk(DESK)
    return view


def color_at(view, point):
    return view.grab().toImage().pixelColor(point * view.devicePixelRatioF())


def is_reddish(color):
    return color.red() > 1.4 * color.green()


def drawing_processes():
    lists = Path("/proc/self/task").glob("*/children")
    children = [int(pid) for each in lists for pid in each.read_text().split()]
    return {pid for pid in children if b"viewport.worker" in Path(f"/proc/{pid}/cmdline").read_bytes()}


def test_it_draws_what_changes_and_only_that(qtbot, view):
    qtbot.waitUntil(lambda: view.frames_drawn == 2, timeout=PATIENCE)  # the quick one and the crisp one
    start = view.screen_point_of("red_cube")
    assert is_reddish(color_at(view, start))
    for _ in range(10):
        view.show_desk(DESK)
        qtbot.wait(SETTLE_MS // 4)
    assert view.frames_drawn == 2

    view.hide()
    view.show_desk(MOVED)
    qtbot.wait(2 * SETTLE_MS)
    assert view.frames_drawn == 2
    view.show()
    qtbot.waitUntil(lambda: is_reddish(color_at(view, view.screen_point_of("red_cube"))), timeout=PATIENCE)
    assert not is_reddish(color_at(view, start))


def test_ghosts_labels_themes_and_new_layouts_show(qtbot, view):
    view.show_desk(MOVED)
    end = view.screen_point_of("red_cube")
    view.show_desk(DESK)
    qtbot.waitUntil(lambda: is_reddish(color_at(view, view.screen_point_of("red_cube"))), timeout=PATIENCE)
    bare = color_at(view, end).hue()
    view.show_preview(PREVIEW)
    qtbot.waitUntil(lambda: 0 < color_at(view, end).hue() < bare - 10, timeout=PATIENCE)

    QTest.mouseMove(view.windowHandle(), QPoint(5, 5))
    unlabelled = view.grab().toImage()
    QTest.mouseMove(view.windowHandle(), view.screen_point_of("bowl"))
    assert view.grab().toImage() != unlabelled

    assert color_at(view, QPoint(5, 5)).lightness() > 150
    view.set_dark(True)
    view.set_selected("red_cube")
    view.show_desk(Desk(()))  # without the selected thing, or the one that the preview moves
    qtbot.waitUntil(lambda: color_at(view, QPoint(5, 5)).lightness() < 80, timeout=PATIENCE)


def test_a_wrong_skin_folder_is_reported_and_the_arm_still_drawn(qtbot, view, tmp_path):
    with qtbot.waitSignal(view.problem, timeout=PATIENCE) as reported:
        view.set_look(False, str(tmp_path))
    assert check_skin_folder(str(tmp_path), Language.ENGLISH) in reported.args[0]
    assert is_reddish(color_at(view, view.screen_point_of("red_cube")))
    assert "找不到文件夹" in check_skin_folder(str(tmp_path / "absent"), Language.CHINESE)
    assert check_skin_folder("", Language.ENGLISH) is None


@linux_only
def test_a_broken_driver_gives_a_message_and_a_way_to_try_again(qtbot, show, monkeypatch):
    view = show(Viewport)
    with monkeypatch.context() as patch:
        patch.setenv("__GLX_VENDOR_LIBRARY_NAME", "absent")
        patch.setenv("GALLIUM_DRIVER", "absent")
        view.show_desk(DESK)
        qtbot.waitUntil(lambda: view.has_failed, timeout=PATIENCE)
    assert "OpenGL" in view.accessibleDescription()
    QTest.mouseClick(view.findChild(QToolButton), Qt.MouseButton.LeftButton)
    qtbot.waitUntil(lambda: view.frames_drawn > 0, timeout=PATIENCE)


@linux_only
def test_shutting_down_leaves_nothing_behind_even_if_drawing_hangs(qtbot, show):
    others, threads = drawing_processes(), threading.active_count()
    view = show(Viewport)
    view.show_desk(DESK)
    qtbot.waitUntil(lambda: drawing_processes() != others)
    (process,) = drawing_processes() - others
    os.kill(process, signal.SIGSTOP)
    view.shut_down()
    view.show_desk(MOVED)
    assert drawing_processes() == others
    assert threading.active_count() <= threads


@linux_only
def test_a_process_that_was_started_ahead_draws_for_the_view_and_outlasts_a_borrower(qtbot, show):
    others, renderer = drawing_processes(), Renderer()
    renderer.warm_up(Shot(DESK, Orbit(), (32, 24), Look()))
    qtbot.waitUntil(lambda: drawing_processes() != others)
    started = drawing_processes()
    view = show(Viewport)
    view.adopt(renderer)
    renderer.leave("a borrower")
    view.show_desk(DESK)
    qtbot.waitUntil(lambda: view.frames_drawn > 0, timeout=PATIENCE)
    assert is_reddish(color_at(view, view.screen_point_of("red_cube")))
    assert drawing_processes() == started


def test_the_player_plays_until_stopped(qtbot, show):
    player = show(PreviewPlayer)
    player.play(PREVIEW)
    qtbot.waitUntil(lambda: player.frames_drawn > 0, timeout=PATIENCE)
    first = player.grab().toImage()
    qtbot.waitUntil(lambda: player.grab().toImage() != first, timeout=PATIENCE)
    player.stop()
    drawn = player.frames_drawn
    qtbot.wait(200)
    assert player.frames_drawn == drawn


@linux_only
def test_a_player_borrows_the_drawing_process_of_a_view_and_each_gets_its_own_pictures(qtbot, show, view):
    qtbot.waitUntil(lambda: view.frames_drawn == 2, timeout=PATIENCE)
    running = drawing_processes()
    player = show(partial(PreviewPlayer, lender=view))
    player.play(PREVIEW)
    qtbot.waitUntil(lambda: player.frames_drawn > 2, timeout=PATIENCE)
    assert (drawing_processes(), view.frames_drawn) == (running, 2)

    view.shut_down()
    drawn = player.frames_drawn
    qtbot.waitUntil(lambda: player.frames_drawn > drawn + 2, timeout=PATIENCE)
    player.stop()
    assert drawing_processes() < running
