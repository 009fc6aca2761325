"""Drives the real window as a user would."""

import asyncio
import math
import time
from contextlib import asynccontextmanager

from PySide6.QtCore import Qt
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from app.core.events import Activity, Progress, Role
from app.ui.chat.task_card import TaskCardView
from app.ui.session import Session
from app.ui.startup import read_startup


async def until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        await asyncio.sleep(0.01)


@asynccontextmanager
async def open_session(scene=None):
    session = Session(read_startup(scene))
    try:
        session.show()
        if session.window.isVisible():
            await activate(session.window)
        yield session
    finally:
        await session.close()
        session.window.deleteLater()


async def activate(window):
    window.activateWindow()
    await until(lambda: QApplication.activeWindow() is window)


def click(widget, point=None):
    assert widget.isVisible()
    QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=point or widget.rect().center())


def type_into(field, text):
    """Chinese arrives as it does from an input method."""
    if text.isascii():
        QTest.keyClicks(field, text)
    else:
        commit = QInputMethodEvent()
        commit.setCommitString(text)
        QApplication.sendEvent(field, commit)


def enter(field, text, submit=True):
    assert field.isVisible()
    field.selectAll()
    type_into(field, text)
    if submit:
        QTest.keyClick(field, Qt.Key.Key_Return)


def choose(choice, value):
    """Walks to a drop-down list's value with the arrow keys."""
    assert choice.isVisible()
    steps = choice.findData(value) - choice.currentIndex()
    for _ in range(abs(steps)):
        QTest.keyClick(choice, Qt.Key.Key_Down if steps > 0 else Qt.Key.Key_Up)
    assert choice.value == value


def send(window, text):
    type_into(window.chat.composer.field, text)
    QTest.keyClick(window.chat.composer.field, Qt.Key.Key_Return)


def replies(window):
    return [message.text for message in window.chat.transcript.messages if message.role is Role.ASSISTANT]


def cards(window):
    return [row for row in window.chat.transcript.rows if isinstance(row, TaskCardView)]


def notices(window):
    return [banner.text for banner in window.notices.banners]


def is_in_box(session, thing_id):
    desk = session.companion.desk
    return desk.container_of(desk[thing_id]) == desk["box"]


def activity(session):
    return session.companion.activity.activity


async def outcome(session):
    """The state in which the newest task ends."""
    ended = (Progress.DONE, Progress.FAILED, Progress.CANCELLED, Progress.PREVIEWED)
    await until(lambda: cards(session.window) and cards(session.window)[-1].card.progress in ended)
    await until(lambda: activity(session) not in (Activity.PLANNING, Activity.WAITING, Activity.MOVING))
    return cards(session.window)[-1].card.progress


async def arm_under_way(session):
    start = session.companion.desk.joints
    await until(lambda: math.dist(session.companion.desk.joints, start) > 0.1)
