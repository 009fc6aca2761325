"""Drives the real window as a user would."""

import asyncio
import time
from contextlib import asynccontextmanager

from PySide6.QtCore import Qt
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from app.core.events import Role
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
        session.window.show()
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


def send(window, text):
    type_into(window.chat.composer.field, text)
    QTest.keyClick(window.chat.composer.field, Qt.Key.Key_Return)


def replies(window):
    return [message.text for message in window.chat.transcript.messages if message.role is Role.ASSISTANT]


def cards(window):
    return [row for row in window.chat.transcript.rows if isinstance(row, TaskCardView)]


def notices(window):
    return [banner.text for banner in window.notices.banners]
