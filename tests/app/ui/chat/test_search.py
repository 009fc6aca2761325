from contextlib import closing
from datetime import UTC, datetime

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from app.core.events import Message, Role
from app.storage import paths
from app.storage.database import Database
from app.ui.chat.search import SearchDialog
from app.ui.chat.transcript import MOST_ENTRIES
from tests.app.ui.helpers import enter, open_session, replies, send, until


async def test_old_and_new_messages_are_found_and_none_is_lost_to_a_long_day(english_system):
    with closing(Database(paths.database_path())) as database:
        database.add_message(Message("main", Role.USER, "<b>买牛奶</b>", datetime.now(UTC)))
        database.add_message(Message("main", Role.ASSISTANT, r"**Saved** my\_pose", datetime.now(UTC)))
    async with open_session() as session:
        window, transcript = session.window, session.window.chat.transcript
        send(window, "where is the red cube?")
        await until(lambda: len(replies(window)) == 2)
        QTest.keyClick(
            window, Qt.Key.Key_F, Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
        )
        dialog = window.findChild(SearchDialog)
        enter(dialog.field, "奶", submit=False)
        await until(lambda: dialog.text.toPlainText() == "<b>买牛奶</b>")
        enter(dialog.field, "my_pose", submit=False)
        await until(lambda: dialog.text.toPlainText() == "Saved my_pose")
        enter(dialog.field, "red cu", submit=False)
        await until(lambda: [each.role for each in dialog.found] == [Role.ASSISTANT, Role.USER])
        enter(dialog.field, "zebra", submit=False)
        await until(lambda: dialog.summary.text() == "No message has these words.")

        for number in range(MOST_ENTRIES):
            message = Message("main", Role.USER, str(number), datetime.now(UTC))
            session.companion.database.add_message(message)
            window.show_event(message)
        assert len(transcript.messages) == MOST_ENTRIES
        while transcript.older_button.isVisible():
            transcript.older_button.click()
        assert transcript.messages == session.companion.history(limit=2 * MOST_ENTRIES)
