"""The real window and a real HTTP endpoint, with a microphone that plays a recording."""

import asyncio

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from app.core.events import Role
from app.extras.catalogue import VOICE, ExtraError
from app.extras.installation import Installation, Presence, Step
from app.storage import paths
from app.storage.settings_file import save_settings
from app.ui.extras.row import InstallRow
from app.ui.voice.controls import TALK_KEY
from robot.phrase import Phrase
from scheduler.conditions import WindowMode
from tests.app.ui.helpers import activate, choose, click, notices, open_session, replies, type_into, until
from tests.sounds import FakeMicrophone, vowel
from tests.speech_server import SpeechServer

pytestmark = pytest.mark.usefixtures("english_system")

LEFT = Qt.MouseButton.LeftButton


def talk_key(window, kind, is_repeat=False):
    """QTest would run a nested event loop, which asyncio does not survive."""
    event = QKeyEvent(kind, TALK_KEY, Qt.KeyboardModifier.NoModifier, "", is_repeat)
    QApplication.sendEvent(window.windowHandle(), event)


@pytest.mark.journey
async def test_talking_in_the_window_and_on_the_ball(monkeypatch):
    microphone, spoken = FakeMicrophone(vowel()[:-9000]), []  # it ends in mid-word

    async def speak(text, language):
        spoken.append(text)

    monkeypatch.setattr("app.ui.voice.wiring.open_microphone", microphone)
    monkeypatch.setattr("app.ui.voice.wiring.microphone_names", lambda: ["Headset"])
    monkeypatch.setattr("app.ui.voice.wiring.speak", speak)
    with SpeechServer() as server:
        server.replies.extend(
            ["What is on the desk?", "Where is the red cube", "Is the red cube in the box?"]
        )
        save_settings(paths.settings_path(), server.settings(enabled=False, recognizer="local"))
        async with open_session() as session:
            window, page, switcher = session.window, session.voice.page, session.modes.switcher
            composer = window.chat.composer

            click(composer.talk_button)
            await until(lambda: page.isVisible() and page.microphone.findData("Headset") > 0)
            page.enabled.click()
            click(composer.talk_button)
            assert "voice settings" in notices(window)[0]
            assert not microphone.opened.is_set()
            click(page.recognizer.buttons["server"])
            assert server.url.removesuffix("/v1") in page.destination.text()
            choose(page.microphone, "Headset")
            assert session.preferences.settings.voice.microphone == "Headset"
            window.settings_dialog.hide()
            await activate(window)

            talk_key(window, QEvent.Type.KeyPress)
            talk_key(window, QEvent.Type.KeyRelease, is_repeat=True)
            await until(lambda: composer.talk_status.bar.value() > 0)
            assert composer.talk_status.words.text() == "Listening…"
            talk_key(window, QEvent.Type.KeyRelease)
            await until(lambda: composer.field.toPlainText() and composer.talk_status.isHidden())
            assert not microphone.is_open
            QTest.keyClick(composer.field, Qt.Key.Key_Return)
            await until(lambda: spoken)
            assert spoken == replies(window)

            page.auto_send.click()
            switcher.set_mode(WindowMode.BALL)
            button, strip = switcher.floating.ball.talk_button, switcher.floating.strip

            async def talk():
                QTest.mousePress(button, LEFT)
                await until(lambda: strip.talk_status.words.text() == "Listening…")
                QTest.mouseRelease(button, LEFT, pos=QPoint(-200, 0))
                await until(lambda: strip.talk_status.words.text().startswith("Sending"))

            await talk()
            assert strip.field.isVisible()
            type_into(strip.field, "?")
            assert strip.talk_status.isHidden()
            QTest.keyClick(strip.field, Qt.Key.Key_Return)
            await until(lambda: len(replies(window)) == 2)

            monkeypatch.setattr("app.core.voice.voice.SEND_DELAY", 0.2)
            await talk()
            await until(lambda: len(spoken) == 2)
            assert spoken[1] == replies(window)[2]  # the edited question counted as typed
            asked = [each.text for each in window.chat.transcript.messages if each.role is Role.USER]
            assert asked[1:] == ["Where is the red cube?", "Is the red cube in the box?"]


class Parcel:
    def __init__(self):
        self.state, self.outcomes = Presence.ABSENT, asyncio.Queue()

    def presence(self):
        return self.state

    async def install(self, report):
        report(Step(Phrase("extras.step.packages"), 0.5))
        if problem := await self.outcomes.get():
            raise ExtraError(problem)
        self.state = Presence.INSTALLED

    async def remove(self):
        self.state = Presence.ABSENT


async def test_a_row_shows_progress_failure_and_the_next_thing_to_do(appearance, shown):
    parcel = Parcel()
    row = shown(InstallRow(appearance, Installation(parcel), VOICE.title, VOICE.purpose))
    click(row.install_button)
    await until(lambda: row.bar.value() == row.bar.maximum() / 2 > 0)
    click(row.cancel_button)
    await until(row.install_button.isVisible)

    click(row.install_button)
    parcel.outcomes.put_nowait(Phrase("extras.error.busy", part=VOICE.title))
    await until(row.problem.isVisible)

    click(row.install_button)
    parcel.outcomes.put_nowait(None)
    await until(row.remove_button.isVisible)
    assert (row.state.text(), row.problem.isVisible(), row.bar.isVisible()) == ("Installed", False, False)
    click(row.remove_button)
    await until(row.install_button.isVisible)
