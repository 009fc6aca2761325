"""The Skills page in the real window."""

import psutil
import pytest
from PySide6.QtCore import QPoint

from scheduler.duty import State
from tests.app.ui.helpers import click, open_session, until
from tests.learned import promote

pytestmark = [pytest.mark.usefixtures("english_system"), pytest.mark.journey]


def workers():
    children = (child for child in psutil.Process().children() if child.status() != psutil.STATUS_ZOMBIE)
    return [child for child in children if "app.core.learning.worker" in child.cmdline()]


async def test_versions_are_chosen_and_a_lesson_is_begun_and_cancelled(deskhand_home):
    async with open_session() as session:
        promote(deskhand_home)
        dialog, page = session.window.settings_dialog, session.skills.page
        dialog.show()
        next(tab for tab in dialog.tabs if "Skills" in tab.text()).setChecked(True)
        await until(page.rows[1].mark.isVisible)
        click(page.roll_back_button)
        assert page.rows[0].mark.isVisible() and not page.roll_back_button.isEnabled()
        click(page.rows[1].use_button)
        assert session.companion.learning.picker().version == 1

        click(page.weekly, QPoint(8, page.weekly.height() // 2))
        assert session.companion.duties.standing("learning").duty.state is State.ENABLED

        click(page.learn_button)
        await until(lambda: any(worker.nice() != psutil.Process().nice() for worker in workers()))
        click(page.cancel_button)
        await until(page.learn_button.isVisible)
        assert page.outcome.text() == "Learning was cancelled."
        assert not workers() and set(page.rows) == {0, 1}
