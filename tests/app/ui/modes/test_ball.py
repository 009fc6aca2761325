"""The floating window and the bubble on their own."""

import itertools

import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, Qt
from PySide6.QtGui import QEnterEvent, QImage, QPainter
from PySide6.QtWidgets import QApplication, QLabel

from app.core.events import Activity
from app.ui.chat.composer import Composer
from app.ui.modes import desktop
from app.ui.modes.bubble import Bubble, plain_text
from app.ui.modes.face import Pose, paint_face
from app.ui.modes.floating import FloatingWindow
from app.ui.modes.mood import Mood, Signs
from scheduler.conditions import WindowMode
from tests.app.ui.helpers import click

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def floating(qtbot, appearance):
    composer = Composer(appearance)
    floating = FloatingWindow(appearance, composer.attachment)
    floating.home = QPoint(600, 400)
    with qtbot.waitExposed(floating):
        floating.show_mode(WindowMode.BALL)
    yield floating
    floating.put_away()
    floating.deleteLater()


@pytest.fixture
def bubble(floating, appearance):
    bubble = Bubble(appearance, floating, floating.placement)
    yield bubble
    bubble.clear()


@pytest.mark.parametrize(
    ("signs", "mood"),
    [
        (Signs(is_watching=True), Mood.WATCHING),
        (Signs(is_watching=True, is_watching_paused=True), Mood.IDLE),
        (Signs(is_watching=True, has_unread=True), Mood.NEEDS_YOU),
        (Signs(is_replying=True), Mood.THINKING),
        (Signs(Activity.WAITING, is_replying=True), Mood.NEEDS_YOU),
        (Signs(Activity.MOVING, has_unread=True), Mood.MOVING),
        (Signs(Activity.LOST, has_unread=True), Mood.HALTED),
    ],
)
def test_what_matters_most_decides_the_mood(signs, mood):
    assert signs.mood is mood


def test_moods_differ_in_shape_and_not_only_in_colour(application):
    def ink(mood):
        image = QImage(100, 100, QImage.Format.Format_RGB32)
        image.fill(Qt.GlobalColor.white)
        with QPainter(image) as painter:
            paint_face(painter, mood, Pose(), is_quiet=False, has_shadow=False)
        grey = image.convertToFormat(QImage.Format.Format_Grayscale8)
        return {index for index, value in enumerate(bytes(grey.constBits())) if value < 70}

    for first, second in itertools.combinations(map(ink, Mood), 2):
        assert len(first ^ second) > 150


def test_without_a_compositor_it_is_cut_to_shape_with_every_button_inside(floating, monkeypatch):
    monkeypatch.setattr(desktop, "has_compositor", lambda: False)
    floating.show_mode(WindowMode.BALL)
    floating.transition.setCurrentTime(floating.transition.duration())
    ball = floating.ball
    ball.show_signs(Signs(Activity.HALTED))
    assert not floating.mask().contains(QPoint(2, 2))
    for button in (ball.stop_button, ball.watch_button, ball.reset_button):
        assert button.isVisible() and floating.mask().contains(button.geometry().center())


def test_it_notices_by_itself_that_the_compositor_has_gone(qtbot, floating, monkeypatch):
    monkeypatch.setattr("app.ui.modes.ball._BETWEEN_BLINKS_MS", (0, 0))
    monkeypatch.setattr(desktop, "has_compositor", lambda: True)
    floating.put_away()
    floating.show_mode(WindowMode.BALL)
    assert floating.mask().contains(QPoint(2, 2))
    monkeypatch.setattr(desktop, "has_compositor", lambda: False)
    qtbot.waitUntil(lambda: not floating.mask().contains(QPoint(2, 2)))


def test_a_drag_is_no_click_and_cannot_leave_the_screen(qtbot, floating):
    ball = floating.ball
    with qtbot.assertNotEmitted(ball.clicked), qtbot.waitSignal(floating.rehomed):
        qtbot.mousePress(ball, LEFT, pos=QPoint(50, 40))
        qtbot.mouseMove(ball, QPoint(-900, 10))
        qtbot.mouseRelease(ball, LEFT, pos=QPoint(50, 40))
    assert floating.pos() == floating.home == QPoint(0, 370)


def test_it_follows_a_shrinking_screen_and_returns_when_that_grows(qtbot, floating, monkeypatch):
    for screen, corner in ((QRect(0, 0, 500, 300), QPoint(400, 200)), (QRect(0, 0, 900, 700), floating.home)):
        monkeypatch.setattr(desktop, "screens", lambda screen=screen: [screen])
        floating.screen().availableGeometryChanged.emit(screen)
        qtbot.waitUntil(lambda corner=corner: floating.pos() == corner)


def test_where_windows_cannot_be_placed_it_only_changes_size(qtbot, floating, monkeypatch):
    monkeypatch.setattr(desktop, "can_place_windows", lambda: False)
    floating.put_away()
    floating.show_mode(WindowMode.FULL)
    assert floating.geometry() == QRect(600, 400, 420, 640)
    assert floating.ball.pos() == QPoint(0, 0)


def test_a_flood_of_messages_makes_one_bubble_of_plain_text(bubble):
    for number in range(50):
        bubble.say(f"<b>{number}</b>" + "x" * 5000)
    assert [text[:9] for text in bubble.texts] == ["<b>47</b>", "<b>48</b>", "<b>49</b>"]
    assert bubble.earlier.text() == "47 more in the conversation"
    assert {label.textFormat() for label in bubble.findChildren(QLabel)} == {Qt.TextFormat.PlainText}
    assert bubble.screen().availableGeometry().contains(bubble.geometry())


def test_a_bubble_is_measured_afresh_for_each_text(bubble):
    heights = []
    for words in (20, 45, 20):
        bubble.say("word " * words)
        heights.append(bubble.height())
        bubble.clear()
    assert heights[0] == heights[2] < heights[1]


def test_a_text_replaces_the_one_that_it_repeats(bubble):
    for text in ("Halted.", "Time to stretch.", "Halted. I am still holding the glass."):
        bubble.say(text)
    assert bubble.texts == ["Time to stretch.", "Halted. I am still holding the glass."]


@pytest.mark.parametrize(("choice", "lines"), [("Yes", 1), ("the small yellow cylinder", 3)])
def test_choices_share_a_line_if_they_fit(bubble, choice, lines):
    bubble.say("?", [choice] * 3)
    assert len({button.y() for button in bubble.choices}) == lines
    assert all(button.width() >= button.sizeHint().width() for button in bubble.choices)


def test_markdown_loses_its_markup_and_nothing_else():
    markdown = "**Two** \\*things\\* <b>:\n\n1. [tea](https://example.com)\n2. `a<b`\n\n- 浇花"
    assert plain_text(markdown) == "Two *things* <b>:\n1. tea\n2. a<b\n• 浇花"


def test_a_bubble_stays_while_it_is_pointed_at_or_offers_choices(qtbot, bubble):
    bubble.say("Stretch")
    assert bubble.expiry.isActive()
    QApplication.sendEvent(bubble, QEnterEvent(QPointF(), QPointF(), QPointF()))
    assert not bubble.expiry.isActive()
    QApplication.sendEvent(bubble, QEvent(QEvent.Type.Leave))
    assert bubble.expiry.isActive()

    bubble.say("Which?", ("salt & pepper", "tea"))
    assert not bubble.expiry.isActive()
    with qtbot.waitSignal(bubble.chosen) as chosen:
        click(bubble.choices[0])
    assert chosen.args == ["salt & pepper"]
