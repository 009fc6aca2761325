"""The mouse and the keyboard. These need no picture, so they run without OpenGL too."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QShortcut
from PySide6.QtTest import QTest

from app.ui.viewport import Viewport
from app.ui.viewport.orbit import Lens
from robot.arm.so101 import HOME
from robot.phrase import Language
from robot.world.desk import Desk
from robot.world.scene import load_scene

DESK = Desk(load_scene("default"), HOME, HOME)
EMPTY = QPoint(40, 60)
LEFT, RIGHT, MIDDLE = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton, Qt.MouseButton.MiddleButton
PLAIN, SHIFT = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier


@pytest.fixture
def view(qtbot):
    view = Viewport(Language.ENGLISH)
    qtbot.addWidget(view)
    view.shut_down()  # no drawing process
    view.clicks, view.drops = [], []
    view.thing_clicked.connect(view.clicks.append)
    view.thing_dropped.connect(lambda *drop: view.drops.append(drop))
    view.show_desk(DESK)
    with qtbot.waitExposed(view):
        view.show()
    return view


def hold(view, start, end, button=LEFT, modifier=PLAIN):
    QTest.mousePress(view.windowHandle(), button, modifier, start)
    QTest.mouseMove(view.windowHandle(), (start + end) / 2)
    QTest.mouseMove(view.windowHandle(), end)


def drag(view, start, end, button=LEFT, modifier=PLAIN):
    hold(view, start, end, button, modifier)
    QTest.mouseRelease(view.windowHandle(), button, modifier, end)


def test_clicks_name_each_thing_or_nothing(view):
    for thing in DESK.things:
        QTest.mouseClick(view, LEFT, pos=view.screen_point_of(thing.id))
    QTest.mouseClick(view, LEFT, pos=EMPTY)
    assert view.clicks == [*(thing.id for thing in DESK.things), None]
    assert view.drops == []
    assert view.screen_point_of("absent") is None


@pytest.mark.parametrize("thing_id", ["red_cube", "bowl", "pad"])
def test_a_thing_is_dropped_where_it_is_dragged_until_the_desk_says_otherwise(view, thing_id):
    lens, start = Lens(view.orbit, view.width(), view.height()), view.screen_point_of(thing_id)
    end = QPointF(*lens.pixel_of((0.28, -0.03, DESK[thing_id].position[2]))).toPoint()
    hold(view, start, end)
    view.show_desk(DESK)
    assert (view.screen_point_of(thing_id) - end).manhattanLength() <= 2
    QTest.mouseRelease(view.windowHandle(), LEFT, PLAIN, end)
    assert view.drops == [(thing_id, pytest.approx(0.28, abs=0.003), pytest.approx(-0.03, abs=0.003))]
    assert view.clicks == []
    view.show_desk(DESK)
    assert view.screen_point_of(thing_id) == start


def test_escape_abandons_a_drag_and_still_reaches_a_shortcut(qtbot, view):
    view.activateWindow()
    qtbot.waitUntil(view.isActiveWindow)
    stop = QShortcut(Qt.Key.Key_Escape, view)
    start = view.screen_point_of("red_cube")
    hold(view, start, start + QPoint(60, 0))
    with qtbot.waitSignal(stop.activated):
        QTest.keyClick(view.windowHandle(), Qt.Key.Key_Escape)
    QTest.mouseRelease(view.windowHandle(), LEFT, PLAIN, start + QPoint(60, 0))
    assert (view.screen_point_of("red_cube"), view.drops, view.clicks) == (start, [], [])


def test_a_thing_that_vanishes_while_dragged_is_not_dropped(view):
    start = view.screen_point_of("red_cube")
    hold(view, start, start + QPoint(60, 0))
    view.show_desk(Desk(()))
    QTest.mouseRelease(view.windowHandle(), LEFT, PLAIN, start)
    assert view.drops == []


def test_dragging_empty_space_orbits_and_a_double_click_resets(view):
    before = view.orbit
    drag(view, EMPTY, EMPTY + QPoint(80, 30))
    assert view.orbit.azimuth < before.azimuth
    assert view.orbit.elevation < before.elevation
    assert view.clicks == []
    QTest.mouseDClick(view.windowHandle(), LEFT, PLAIN, EMPTY)
    assert view.orbit == before


@pytest.mark.parametrize(("button", "modifier"), [(RIGHT, PLAIN), (MIDDLE, PLAIN), (LEFT, SHIFT)])
def test_panning_carries_the_desk_along(view, button, modifier):
    start = view.screen_point_of("red_cube")
    drag(view, start, start + QPoint(80, 0), button, modifier)
    assert (view.screen_point_of("red_cube") - start).x() == pytest.approx(80, abs=15)
    assert view.drops == []


def test_the_wheel_and_the_keys_steer_the_camera(view):
    before = view.orbit
    QTest.wheelEvent(view.windowHandle(), QPointF(EMPTY), QPoint(0, 120))
    assert view.orbit.distance < before.distance
    QTest.keyClick(view, Qt.Key.Key_Minus)
    assert view.orbit.distance == pytest.approx(before.distance)
    QTest.keyClick(view, Qt.Key.Key_Left)
    assert view.orbit.azimuth > before.azimuth
    QTest.keyClick(view, Qt.Key.Key_Home)
    assert view.orbit == before


def test_the_keyboard_selects_and_nudges(view):
    first = DESK.things[0]
    x, y = first.xy
    QTest.keyClick(view, Qt.Key.Key_Space)
    assert view.label_of(first) in view.accessibleDescription()
    for key in (Qt.Key.Key_Left, Qt.Key.Key_Down):
        QTest.keyClick(view, key, Qt.KeyboardModifier.ControlModifier)
    assert [drop[1:] for drop in view.drops] == [
        pytest.approx((x, y - 0.01)),
        pytest.approx((x + 0.01, y - 0.01)),
    ]
    QTest.keyClick(view, Qt.Key.Key_Space, SHIFT)
    assert view.clicks == [first.id, None]


def test_labels_warn_in_the_users_language(view):
    assert view.label_of(DESK["glass"]).endswith("fragile")
    view.set_language(Language.CHINESE)
    assert view.label_of(replace(DESK["red_cube"], hazard=True)).endswith("危险")
    assert view.accessibleName() == "桌面三维视图"


def test_a_thing_that_leaves_the_resting_pointer_is_no_longer_hovered(view):
    QTest.mouseMove(view.windowHandle(), view.screen_point_of("red_cube"))
    assert view.cursor().shape() is Qt.CursorShape.OpenHandCursor
    away = replace(DESK["red_cube"], position=(0.1, -0.3, 0.015))
    things = tuple(away if thing.id == away.id else thing for thing in DESK.things)
    view.show_desk(replace(DESK, things=things))
    assert view.cursor().shape() is Qt.CursorShape.ArrowCursor
