"""The Models page and a streamed reply, against a scripted server on loopback."""

import logging
import threading

import pytest
from keyring.backends import fail
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QLineEdit

from app.storage import paths
from app.storage.secrets import load_key
from app.storage.settings import Profile
from app.storage.settings_file import load_settings, save_settings
from tests.app.providers.keyrings import use_keyring
from tests.app.ui.helpers import activate, choose, click, enter, open_session, replies, send, until
from tests.scripted_server import CHAT, Fault, Reply, ScriptedServer
from tests.speech_server import SpeechServer

pytestmark = pytest.mark.usefixtures("english_system")

KEY = "sk-only-for-this-test"
SMALL_TALK = "tell me a poem about autumn"


@pytest.fixture
def server():
    with ScriptedServer() as running:
        yield running


async def open_models(session):
    dialog = session.window.settings_dialog
    click(session.window.header.settings_button)
    await activate(dialog)
    dialog.turn_to(dialog.models)
    return dialog.models


async def test_a_speech_profile_is_tested_with_silence():
    with SpeechServer() as server:
        server.replies.extend(["", (404, "{}")])
        async with open_session() as session:
            profile = Profile(base_url=server.url, model="whisper-1")
            session.preferences.change("models", profiles={"ear": profile})
            page = await open_models(session)
            page.form.show_profile("ear")
            click(page.form.test_button)
            await until(lambda: "Connected: whisper-1" in page.form.result.text())

            enter(page.form.model, "parakeet")
            choose(page.uses["speech"], "ear")
            click(page.form.test_button)
            await until(lambda: "does not transcribe" in page.form.result.text())
    assert [each["path"] for each in server.requests] == ["/v1/audio/transcriptions"] * 2
    assert not any(server.requests[0]["file"][44:])  # after the WAV header


async def test_a_profile_is_set_up_tested_used_renamed_and_removed(server, ring, caplog):
    caplog.set_level(logging.DEBUG)
    server.queue(Fault(401), '{"ok": true}', CHAT, "Leaves fall.")
    async with open_session() as session:
        page = await open_models(session)
        form = page.form
        click(page.add_button)
        choose(form.preset, "custom")
        for field, text in ((form.address, server.url), (form.model, "scripted"), (form.timeout, "20")):
            enter(field, text, submit=False)
        enter(form.key, KEY, submit=False)
        assert KEY not in form.key.displayText()
        click(form.test_button)
        await until(lambda: "did not accept" in form.result.text())
        click(form.test_button)
        await until(lambda: "Connected" in form.result.text())
        assert server.requests[-1].headers["authorization"] == f"Bearer {KEY}"
        assert "is saved" in form.key_state.text()
        assert threading.main_thread() not in ring.readers
        assert not any(KEY in each.text() for kind in (QLabel, QLineEdit) for each in page.findChildren(kind))

        assert page.privacy.text().startswith("No message leaves")
        click(form.use_button)
        assert "on this machine" in page.privacy.text()
        choose(page.uses["speech"], "Model 1")
        page.strict.click()
        enter(form.name_field, "我的 <model>")
        await until(lambda: load_key("我的 <model>") == KEY and len(ring.entries) == 1)
        assert page.profile.currentText() == page.uses["chat"].currentText() == "我的 <model>"
        send(session.window, SMALL_TALK)
        await until(lambda: replies(session.window))
        assert "Leaves fall." in replies(session.window)[0]
        assert server.requests[-1].headers["authorization"] == f"Bearer {KEY}"

    models = load_settings(paths.settings_path()).models
    assert (models.chat, models.vision, models.speech, models.strict) == (
        "我的 <model>",
        "",
        "我的 <model>",
        True,
    )
    assert models.profiles[models.chat] == Profile(base_url=server.url, model="scripted", timeout=20.0)
    assert KEY not in paths.settings_path().read_text() + caplog.text

    async with open_session() as session:
        page = await open_models(session)
        click(page.remove_button)
        assert page.profiles.settings.profiles
        click(page.really_remove_button)
        await until(lambda: not ring.entries)
        assert page.privacy.text().startswith("No message leaves")
        send(session.window, SMALL_TALK)
        await until(lambda: len(replies(session.window)) == 2)
        assert len(server.requests) == 4


async def test_the_page_refuses_what_is_unsafe_and_says_what_else_is_in_force(server, monkeypatch):
    save_settings(paths.settings_path(), server.settings(confirm_readings=False))
    use_keyring(monkeypatch, fail.Keyring())
    monkeypatch.setenv("DESKHAND_MODEL", "another")
    async with open_session() as session:
        page = await open_models(session)
        form = page.form
        assert page.override.isVisible()
        assert "DESKHAND_MODEL" in page.override.text()
        await until(lambda: "no keyring" in form.key_state.text())
        enter(form.key, KEY)
        await until(lambda: "key was not saved" in form.result.text())

        assert not form.confirm.isChecked()
        enter(form.model, "larger")
        assert form.confirm.isChecked()
        enter(form.address, server.url.replace("//", "//me:secret@"))
        assert "address was not saved" in form.result.text()
        assert page.profiles.settings.profiles["test"].base_url == server.url
        choose(form.preset, "deepseek")
        assert "leaves this machine for https://api.deepseek.com" in page.privacy.text()

        click(page.add_button)
        enter(form.name_field, "test")
        assert "already a profile" in form.result.text()
        assert list(page.profiles.settings.profiles) == ["test", "Model 1"]


async def test_a_reply_streams_in_as_text_and_can_be_cancelled(server):
    save_settings(paths.settings_path(), server.settings())
    may_answer = threading.Event()
    server.queue(Reply(CHAT, gate=may_answer), Reply("**Gold** <i>leaves</i>", piece=99, stalls=True))
    async with open_session() as session:
        window, draft = session.window, session.window.chat.transcript.draft
        send(window, SMALL_TALK)
        await until(draft.isVisible)
        assert draft.state.text().startswith("Thinking")
        may_answer.set()
        await until(lambda: draft.text.toPlainText().startswith("Gold <i>"))
        click(draft.cancel_button)
        await until(lambda: replies(window) and server.client_left.is_set())
        assert draft.isHidden()

        server.queue(CHAT, Reply("", stalls=True))
        send(window, SMALL_TALK)
        await until(draft.isVisible)
        assert not draft.text.isVisible()
        QTest.keyClick(window, Qt.Key.Key_Escape)
        await until(draft.isHidden)
