"""The Policies page in the real window, and a policy on the control process."""

import pytest
from PySide6.QtCore import QPoint

from app.core.events import Progress
from tests.app.ui.helpers import arm_under_way, click, enter, open_session, outcome, replies, send, until
from tests.checkpoints import Checkpoint, panning_to

pytestmark = [pytest.mark.usefixtures("english_system"), pytest.mark.journey]


async def open_page(session):
    dialog, page = session.window.settings_dialog, session.policies.page
    dialog.show()
    next(tab for tab in dialog.tabs if "Policies" in tab.text()).setChecked(True)
    await until(page.isVisible)
    return page


def fill_in(form, name, checkpoint):
    for field, text in ((form.name, name), (form.python, checkpoint.python)):
        enter(field, str(text), submit=False)
    enter(form.checkpoint, str(checkpoint.folder), submit=False)
    assert not form.add_button.isEnabled()
    click(form.trust, QPoint(8, form.trust.height() // 2))
    click(form.add_button)


async def test_a_checkpoint_is_registered_run_stopped_and_removed(tmp_path):
    async with open_session() as session:
        page, window = await open_page(session), session.window
        stuck = Checkpoint(tmp_path / "stuck", tricks={"load": "stall"})
        fill_in(page.form, "<b>sweep", stuck)
        await until(lambda: stuck.is_running)
        click(page.cancel_button)
        await until(lambda: not stuck.is_running)

        checkpoint = Checkpoint(tmp_path / "good", panning_to(60), pace=0.3, fps=None)
        fill_in(page.form, "<b>sweep", checkpoint)
        await until(page.problem.isVisible)
        assert "frame rate" in page.problem.text() and not page.rows
        page.form.fps.setValue(30)
        click(page.form.add_button)
        await until(lambda: page.rows and page.rows["<b>sweep"].isVisible())
        click(page.rows["<b>sweep"].check_button)
        await until(lambda: "“<b>sweep” loads and fits" in page.outcome.text())
        window.settings_dialog.close()

        send(window, "run <b>sweep")
        dialog = window.confirmation_dialog  # there is a glass on the desk
        await until(lambda: dialog.isVisible() and dialog.approve_button.isEnabled())
        assert "not a rehearsal" in dialog.caption.text()
        send(window, "yes")
        await arm_under_way(session)
        click(window.header.stop_button)
        assert await outcome(session) is Progress.CANCELLED
        assert session.companion.desk.joints[0] < 0.9 and not checkpoint.is_running
        assert "I ran" not in replies(window)[-1]

        await open_page(session)
        await until(page.rows["<b>sweep"].isVisible)
        click(page.rows["<b>sweep"].remove_button)
        assert not page.rows and not session.companion.policies.register.all()
