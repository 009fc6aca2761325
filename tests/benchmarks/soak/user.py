"""Someone at the window, who asks for things and checks what came of them."""

import asyncio
from collections import Counter

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from app.core.events import Activity
from robot.tasks.outcome import Status
from scheduler.conditions import WindowMode
from tests.app.ui.helpers import activity, until

PATIENCE = 120  # s


class User:
    def __init__(self, session, meter):
        self.session, self.companion, self.switcher = session, session.companion, session.modes.switcher
        self.done = Counter()  # of each kind of thing
        self.surprises = []
        self._meter, self._turns = meter, asyncio.Queue()
        self._listen()

    def _listen(self):
        """The window shows a turn's reply, but not its status."""
        say = self.companion.say

        async def overheard(text, **options):
            self._turns.put_nowait(await say(text, **options))

        self.companion.say = overheard

    def begin(self, doing):
        self._meter.doing = doing
        self.done[doing] += 1

    async def do(self, doing, action, seconds=0.05):
        """Leaves time for the painting that follows."""
        self.begin(doing)
        action()
        await asyncio.sleep(seconds)

    def expect(self, is_so, surprise):
        if not is_so:
            self.surprises.append(surprise)
            print(f"Unexpected: {surprise}", flush=True)

    async def switch_to(self, mode):
        await self.do("switching modes", lambda: self.switcher.set_mode(mode))

    async def send(self, text):
        """The ball is opened to be written in, and shrinks again before the work begins."""
        is_ball = self.switcher.mode is WindowMode.BALL
        if is_ball:
            self.switcher.set_mode(WindowMode.COMPACT)
            await asyncio.sleep(0.01)
        self.switcher.field.setPlainText(text)
        QTest.keyClick(self.switcher.field, Qt.Key.Key_Return)
        if is_ball:
            await asyncio.sleep(0.01)
            self.switcher.set_mode(WindowMode.BALL)

    async def hear(self, status):
        turn = await asyncio.wait_for(self._turns.get(), PATIENCE)
        self.expect(turn.status is status, f"“{turn.text}” ended {turn.status}, not {status}: {turn.reply}")
        if turn.status is not status and activity(self.session) in (Activity.HALTED, Activity.LOST):
            await self.companion.reset()  # or one surprise would spoil the rest of the day
        return turn

    async def say(self, text, status=Status.DONE):
        await self.send(text)
        return await self.hear(status)

    async def say_and_approve(self, text):
        await self.say(text, Status.NEEDS_CONFIRMATION)
        await asyncio.sleep(0.3)  # the dialog plays the rehearsal
        await self.say("yes")

    async def wait_for(self, condition, what):
        try:
            await until(condition, PATIENCE)
        except AssertionError:
            raise TimeoutError(f"waited in vain for {what}") from None
