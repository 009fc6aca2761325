"""The modes in a real session."""

import asyncio
from contextlib import closing
from datetime import UTC, datetime

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from app.core.events import Activity, Confirmation, Preview
from app.storage import paths
from app.storage.database import Database
from app.storage.duties import DutyStore
from app.ui.modes.mood import Mood
from scheduler.conditions import Conditions, Reason, WindowMode
from scheduler.duty import Duty, Progress, Remind
from scheduler.triggers import Once
from tests.app.ui.helpers import activate, activity, click, enter, open_session, replies, type_into, until

pytestmark = [pytest.mark.journey, pytest.mark.usefixtures("english_system")]


async def switch(session, mode):
    switcher = session.modes.switcher
    switcher.set_mode(mode)
    await settled(switcher, mode)


async def settled(switcher, mode):
    await until(lambda: switcher.mode is mode)
    transition = switcher.floating.transition
    if transition.state() is transition.State.Running:
        transition.setCurrentTime(transition.duration())
    if mode is not WindowMode.BALL:
        await activate(switcher.field.window())


def remember_mode(record):
    with closing(Database(paths.database_path())) as database:
        database.remember("window.mode", record)


async def test_one_conversation_runs_through_all_four_modes_and_the_last_is_remembered():
    remember_mode('{"mode": "ball", "x": 1e99}')  # unreadable
    async with open_session() as session:
        window, switcher, bubble = session.window, session.modes.switcher, session.modes.herald.bubble
        floating = switcher.floating
        type_into(window.chat.composer.field, "put the cube")
        click(window.header.shrink_button)
        assert window.isHidden() and floating.size().toTuple() == (100, 100)

        click(floating.ball)
        await settled(switcher, WindowMode.COMPACT)
        assert floating.size().toTuple() == (420, 100)
        type_into(QApplication.focusWidget(), " in the box")
        click(floating.strip.send_button)
        await until(bubble.isVisible)
        assert bubble.texts == replies(window) and len(bubble.choices) == 3
        assert QApplication.focusWidget() is floating.strip.field

        click(bubble, QPoint(20, 20))
        await settled(switcher, WindowMode.FULL)
        assert bubble.isHidden() and window.chat.window() is floating
        assert window.chat.transcript.messages[0].text == "put the cube in the box"
        assert window.chat.transcript.rows[-1].choices[0].isVisible()

        click(floating.strip.chat_button)
        await settled(switcher, WindowMode.COMPACT)
        assert len(bubble.choices) == 3  # the question is still open
        enter(floating.strip.field, "what is on the desk?")
        await until(lambda: len(replies(window)) == 2)
        assert QApplication.focusWidget() is floating.strip.field and not bubble.choices

        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Escape)
        await settled(switcher, WindowMode.BALL)
        switcher.menu.checklist_action.trigger()
        assert floating.isHidden() and window.chat.window() is window
        assert window.chat.isVisible() and window.side.checklist.isVisible() and window.halt_banner.isHidden()

        floating.home = QPoint(300, 200)
        await switch(session, WindowMode.BALL)

    async with open_session() as session:
        floating = session.modes.switcher.floating
        assert session.window.isHidden() and floating.isVisible()
        assert floating.pos() == QPoint(300, 200)


async def test_losing_the_focus_collapses_it_unless_it_is_pinned():
    async with open_session() as session:
        switcher, other = session.modes.switcher, QLineEdit()
        other.show()
        await switch(session, WindowMode.COMPACT)
        click(switcher.floating.strip.pin_button)
        await activate(other)
        await asyncio.sleep(0.25)
        assert switcher.mode is WindowMode.COMPACT

        await activate(switcher.floating)
        click(switcher.floating.strip.pin_button)
        await activate(other)
        await until(lambda: switcher.mode is WindowMode.BALL)
        other.close()


async def test_a_reminder_waits_on_the_ball_until_it_is_read():
    now = datetime.now(UTC)
    duty = Duty(Once(now), Remind("*stretch* <now>"), Conditions(modes=(WindowMode.BALL,)))
    with closing(Database(paths.database_path())) as database:
        DutyStore(database, report=pytest.fail).save(duty, Progress(due=now))
    async with open_session() as session:
        duties, switcher, bubble = (
            session.companion.duties,
            session.modes.switcher,
            session.modes.herald.bubble,
        )
        ball = switcher.floating.ball
        assert duties.standing(duty.id).why.reason is Reason.WINDOW_MODE

        await switch(session, WindowMode.BALL)
        await until(bubble.isVisible)
        assert "*stretch* <now>" in bubble.texts[0]
        bubble.expiry.timeout.emit()
        assert bubble.isHidden() and ball.signs.mood is Mood.NEEDS_YOU
        click(ball)
        await settled(switcher, WindowMode.FULL)
        assert ball.signs.mood is Mood.IDLE
        switcher.summon()
        await switch(session, WindowMode.BALL)
        click(ball)
        assert switcher.mode is WindowMode.COMPACT  # the chat was opened for that message only

        click(ball.watch_button)
        switcher.menu.quiet_action.trigger()
        assert duties.watching.is_paused and ball.watch_button.accessibleName() == "Resume watching"
        assert session.preferences.settings.quiet.do_not_disturb and ball.signs.is_quiet


async def test_stop_and_reset_are_one_click_on_the_ball():
    async with open_session() as session:
        switcher, bubble = session.modes.switcher, session.modes.herald.bubble
        ball = switcher.floating.ball
        await switch(session, WindowMode.COMPACT)
        click(ball.stop_button)
        assert bubble.isVisible() and ball.signs.mood is Mood.IDLE  # there was nothing to stop

        enter(switcher.field, "put the red cube in the box")
        await until(lambda: ball.signs.mood is Mood.MOVING)
        click(ball)
        await settled(switcher, WindowMode.BALL)
        click(ball.stop_button)
        assert activity(session) is Activity.HALTED and ball.signs.mood is Mood.HALTED
        assert session.companion.activity.detail in bubble.texts
        click(ball.reset_button)
        await until(lambda: activity(session) is Activity.READY)
        assert ball.reset_button.isHidden()


async def test_keys_and_a_click_meant_for_another_program_answer_nothing(monkeypatch):
    monkeypatch.setattr("app.ui.dialogs.stray_input.SURPRISE_MS", 60_000)
    question = Confirmation(1, "main", ("Pick it up",), (), ("Why",), 30, Preview((), 0.1, (), frozenset()))
    async with open_session() as session:
        dialog, switcher, answers = session.window.confirmation_dialog, session.modes.switcher, []
        dialog.answered.connect(lambda *answer: answers.append(answer))
        await switch(session, WindowMode.BALL)
        await until(lambda: dialog.is_user_elsewhere)
        dialog.ask(question)
        assert dialog.isVisible() and dialog.testAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        assert not dialog.frameGeometry().intersects(switcher.floating.geometry())

        await activate(dialog)  # as some window managers do, whatever is asked of them
        for keys in ("yes\r", "\t ", "\t\r"):
            QTest.keyClicks(QApplication.focusWidget(), keys)
        click(dialog.approve_button)
        assert not answers and not session.companion.history() and not switcher.field.toPlainText()
        dialog.withdraw(1)

        monkeypatch.setattr("app.ui.dialogs.stray_input.SURPRISE_MS", 0)
        await until(lambda: dialog.is_user_elsewhere)
        dialog.ask(question)
        click(dialog.approve_button)
        assert answers == [(1, True)]
