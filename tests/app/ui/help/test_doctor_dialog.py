import zipfile

import pytest

from app.doctor.findings import Check
from app.storage import paths
from app.storage.settings_file import save_settings
from tests.app.ui.helpers import arm_under_way, click, open_session, replies, send, until
from tests.scripted_server import ScriptedServer, Silence

pytestmark = [pytest.mark.usefixtures("english_system"), pytest.mark.journey]


async def test_a_silent_model_holds_up_neither_the_window_nor_the_other_checks(tmp_path):
    with ScriptedServer(Silence(), '{"ok": true}') as server:
        save_settings(paths.settings_path(), server.settings())
        async with open_session() as session:
            send(session.window, "wave")
            await arm_under_way(session)
            session.window.header.doctor_action.trigger()
            dialog = session.help.doctor
            await until(lambda: "when the arm is still" in dialog.news.text())
            assert server.requests == []
            assert "one test question" in dialog.warning.text()
            await until(lambda: server.requests and set(Check) - set(dialog.report) == {Check.MODEL}, 90)
            assert dialog.rows[Check.MODEL].status.text() == "Checking…"
            assert "The database is sound." in [line.text() for line in dialog.rows[Check.STORAGE].lines]
            send(session.window, "what is on the desk?")
            await until(lambda: len(replies(session.window)) == 2)

            click(dialog.close_button)
            await until(server.client_left.is_set)
            session.window.header.doctor_action.trigger()
            click(dialog.bundle_button)
            dialog.chooser.setDirectory(str(tmp_path))
            dialog.chooser.accept()
            await until(lambda: dialog.news.text().startswith("Saved"), 90)
    (saved,) = tmp_path.glob("*.zip")
    with zipfile.ZipFile(saved) as bundle:
        assert b"Connected: scripted" in bundle.read("findings.json")
