"""The real window with the real Companion, planner and control process."""

import asyncio

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from app.core.events import Activity, PreviewChanged, Progress
from app.storage import paths
from app.storage.settings_file import load_settings
from robot.phrase import Language
from tests.app.ui.helpers import (
    activate,
    activity,
    arm_under_way,
    cards,
    click,
    is_in_box,
    notices,
    open_session,
    outcome,
    replies,
    send,
    until,
)

pytestmark = [pytest.mark.journey, pytest.mark.usefixtures("english_system")]


async def test_typing_puts_the_cube_in_the_box_and_the_conversation_is_kept():
    async with open_session() as session:
        send(session.window, "put the red cube in the box")
        await arm_under_way(session)
        assert session.window.header.activity.text() == "Moving"
        assert await outcome(session) is Progress.DONE, replies(session.window)
        assert is_in_box(session, "red_cube")
        assert {step.step.progress for step in cards(session.window)[0].steps} == {Progress.DONE}
        await until(lambda: replies(session.window))
        said = [message.text for message in session.window.chat.transcript.messages]

        click(session.window.desk_panel.put_back_button)
        await until(lambda: not is_in_box(session, "red_cube"))

    async with open_session() as session:
        assert [message.text for message in session.window.chat.transcript.messages] == said
        QTest.keyClick(session.window.chat.composer.field, Qt.Key.Key_Up)
        assert session.window.chat.composer.field.toPlainText() == "put the red cube in the box"


async def test_chinese_works_while_the_settings_are_changed_in_mid_move():
    async with open_session() as session:
        window = session.window
        send(window, "把红色方块放进盒子")
        await arm_under_way(session)
        click(window.header.settings_button)
        await activate(window.settings_dialog)
        click(window.settings_dialog.general.language.buttons["zh"])
        click(window.settings_dialog.general.theme.buttons["dark"])

        assert await outcome(session) is Progress.DONE, replies(window)
        assert is_in_box(session, "red_cube")
        await until(lambda: replies(window) and session.appearance.is_dark)
        assert window.header.stop_button.text() == "停止"
        assert session.companion.language is Language.CHINESE
        assert "盒子" in replies(window)[-1]
        saved = load_settings(paths.settings_path()).window
        assert (saved.language, saved.theme) == ("zh", "dark")


async def test_this_means_the_thing_that_was_clicked():
    async with open_session() as session:
        window = session.window
        click(window.viewport, window.viewport.screen_point_of("blue_cube"))
        assert window.chat.composer.chip.isVisible()
        assert "blue cube" in window.chat.composer.selection.text()
        assert QApplication.focusWidget() is window.chat.composer.field
        send(window, "put this in the box")
        assert await outcome(session) is Progress.DONE, replies(window)
        assert is_in_box(session, "blue_cube")


async def test_the_glass_moves_after_approve_and_not_after_deny():
    async with open_session() as session:
        window, before = session.window, session.companion.desk
        dialog = window.confirmation_dialog
        send(window, "put the glass on the pad")
        await until(dialog.isVisible)
        assert "fragile" in dialog.reasons.text()
        assert "glass" in dialog.things.text().lower()
        await until(lambda: dialog.player.frames_drawn > 1)
        click(dialog.deny_button)
        assert await outcome(session) is Progress.CANCELLED
        assert not session.companion.desk.moved_since(before)
        assert not any(button.isVisible() for button in window.findChildren(QPushButton, "choice"))

        send(window, "put the glass on the pad")
        await until(dialog.isVisible)
        frames = dialog.player.frames_drawn
        await until(lambda: dialog.player.frames_drawn > frames)
        click(dialog.approve_button)
        assert await outcome(session) is Progress.DONE, replies(window)
        desk = session.companion.desk
        assert desk.base_of(desk["glass"]) == desk["pad"]


async def test_an_answer_in_the_chat_closes_the_dialog():
    async with open_session() as session:
        send(session.window, "put the glass on the pad")
        await until(session.window.confirmation_dialog.isVisible)
        await until(lambda: replies(session.window))
        click(session.window.chat.transcript.rows[-1].choices[-1])
        await until(session.window.confirmation_dialog.isHidden)
        assert await outcome(session) is Progress.CANCELLED


async def test_stop_halts_the_arm_until_reset():
    async with open_session() as session:
        window = session.window
        send(window, "put the red cube in the box")
        await arm_under_way(session)
        click(window.header.stop_button)
        await until(window.halt_banner.isVisible)
        assert await outcome(session) is Progress.CANCELLED
        await asyncio.sleep(0.4)
        braked = session.companion.desk.joints
        await asyncio.sleep(0.4)
        assert session.companion.desk.joints == pytest.approx(braked, abs=0.01)
        assert not is_in_box(session, "red_cube")

        click(window.halt_banner.button)
        await until(lambda: activity(session) is Activity.READY)
        assert window.halt_banner.isHidden()
        send(window, "put the red cube in the box")
        await until(lambda: len(cards(window)) == 2)
        assert await outcome(session) is Progress.DONE, replies(window)
        assert is_in_box(session, "red_cube")


@pytest.mark.parametrize("language", ["en", "zh"])
async def test_preview_only_rehearses_every_example_and_moves_nothing(language):
    async with open_session() as session:
        window, before = session.window, session.companion.desk
        session.preferences.change("window", language=language)
        events = []
        session.companion.subscribe(events.append)
        click(window.chat.composer.preview_only)
        *moves, question, _reminder = window.chat.transcript.welcome.examples
        for count, example in enumerate(moves, start=1):
            example.click()
            await until(lambda count=count: len(replies(window)) == count)
            assert len(cards(window)) == count, replies(window)
            assert await outcome(session) is Progress.PREVIEWED, replies(window)
            assert [event.preview for event in events if isinstance(event, PreviewChanged)][-1].moved
        question.click()
        await until(lambda: len(replies(window)) > len(moves))
        assert {"en": "bowl", "zh": "碗"}[language] in replies(window)[-1]
        assert not session.companion.desk.moved_since(before)
        assert session.companion.desk.joints == pytest.approx(before.joints, abs=0.01)


async def test_broken_files_are_reported_and_kept():
    paths.settings_path().write_text("[window\n")
    paths.database_path().write_text("not a database " * 100)
    async with open_session("no such desk") as session:
        settings, database, scene = notices(session.window)
        assert "settings.toml" in settings
        assert "without its history" in database
        assert "no such desk" in scene
        assert "red_cube" in session.companion.desk

        session.preferences.change("arm", speed=1.0)
        await until(lambda: "until you quit" in notices(session.window)[-1])
        send(session.window, "what is on the desk?")
        await until(lambda: replies(session.window))
        assert "what you excluded" in (await session.companion.say("what's on my screen?")).reply
    assert paths.settings_path().read_text() == "[window\n"
    assert paths.database_path().read_text() == "not a database " * 100


async def test_the_layout_is_remembered_and_the_history_is_deleted_only_when_confirmed():
    async with open_session() as session:
        send(session.window, "what is on the desk?")
        await until(lambda: replies(session.window))
        assert session.window.side.isHidden()
        click(session.window.header.fold_button)
        await until(lambda: session.window.minimumWidth() < 600)
        session.window.resize(600, 440)
        await asyncio.sleep(0.1)

    async with open_session() as session:
        window = session.window
        assert window.size().toTuple() == (600, 440)
        assert window.desk_panel.isHidden()
        window.header.clear_action.trigger()
        assert session.companion.history()
        window.notices.banners[0].actions_row.itemAt(0).widget().click()
        await until(lambda: session.companion.history() == [])
        assert window.chat.transcript.welcome.isVisible()
