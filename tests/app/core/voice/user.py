"""Someone who talks to a real Companion, through a microphone that plays a recording."""

import asyncio

from app.core.voice.talk import Phase, Talk
from app.core.voice.voice import Voice
from app.core.wording import Wording
from robot.phrase import Language
from tests.app.core.harness import Harness
from tests.sounds import FakeMicrophone


class User(Harness):
    """The Voice's front end."""

    def __init__(self, settings, server=None):
        super().__init__()
        self.server, self.microphone = server, FakeMicrophone()
        self.draft, self.talk, self.told, self.sent, self.spoken = "", Talk(), [], [], []
        self.is_speaking = False
        self.voice = Voice(self.companion, settings, self, self.microphone, self._speak)

    def read_draft(self):
        return self.draft

    def write_draft(self, text):
        self.draft = text

    def send_draft(self):
        text, self.draft = self.draft, ""
        self.sent.append(self.begin(text, is_spoken=self.voice.note_sending(text)))
        return self.sent[-1]

    def show_talk(self, talk):
        self.talk = talk

    def show_problem(self, phrase):
        assert all(Wording(language).say(phrase) for language in Language)
        self.told.append(phrase.key.rpartition(".")[2])

    show_remark = show_problem

    async def _speak(self, text, language):
        self.spoken.append((text, language))
        self.is_speaking = True
        try:
            await asyncio.Event().wait()
        finally:
            self.is_speaking = False

    async def until(self, condition):
        while not condition():  # noqa: ASYNC110 - threads and a server are waited for
            await asyncio.sleep(0.001)

    async def hold(self, *replies):
        for reply in replies:
            self.server.replies.append(reply)
        self.voice.press()
        await self.until(lambda: self.talk.phase is not Phase.OPENING)
        self.voice.release()

    async def utter(self, *replies):
        await self.hold(*replies)
        await self.until(lambda: self.talk.phase is not Phase.TRANSCRIBING)

    async def wait(self, seconds):
        await asyncio.sleep(0)
        self.clock.advance(seconds)
        await asyncio.sleep(0.005)
