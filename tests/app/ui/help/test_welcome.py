import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from app.core.events import Progress
from app.storage import paths
from app.ui.startup import is_first_run, read_startup
from tests.app.ui.helpers import activate, click, is_in_box, open_session, outcome, send, until

pytestmark = pytest.mark.usefixtures("english_system")


def press(*keys):
    for key in keys:
        QTest.keyClick(QApplication.focusWidget(), key)


def test_only_someone_with_no_earlier_data_is_new():
    assert is_first_run()
    paths.settings_path().touch()
    assert not is_first_run()
    paths.settings_path().unlink()
    read_startup(None).database.close()
    assert not is_first_run()


@pytest.mark.journey
async def test_the_welcome_leaves_the_keyboard_in_the_chat_and_each_step_leads_somewhere():
    async with open_session() as session:
        window, field = session.window, session.window.chat.composer.field
        session.help.welcome()
        card = session.help.first_steps.card
        assert card.isVisible()
        assert QApplication.focusWidget() is field
        assert window.minimumSizeHint().height() <= 700
        press(Qt.Key.Key_Tab, Qt.Key.Key_Escape)
        assert card.isHidden()
        assert QApplication.focusWidget() is field

        window.header.welcome_action.trigger()
        press(Qt.Key.Key_Return)
        assert card.isHidden()
        assert await outcome(session) is Progress.DONE
        assert is_in_box(session, "red_cube")

        window.header.welcome_action.trigger()
        press(Qt.Key.Key_Tab, Qt.Key.Key_Space)
        await until(window.settings_dialog.models.isVisible)
        window.settings_dialog.reject()
        await activate(window)
        click(card.steps["arm"])
        assert window.side.arm.page == "connection"

        window.header.welcome_action.trigger()
        click(card.steps["camera"])
        assert window.desk_panel.camera.isVisible()

        window.header.welcome_action.trigger()
        send(window, "what is on the desk?")
        assert card.isHidden()
