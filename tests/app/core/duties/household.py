"""A Companion that runs its duties, on a calendar that starts on a Monday at 12:00."""

import asyncio

from app.core.events import Confirmation, Message
from app.storage.settings import Settings
from scheduler.duty import BuiltIn
from tests.app.core.harness import DESK, Harness
from tests.clock import Calendar, settle


class Household(Harness):
    def __init__(self, things=DESK, database=None, clock=None, **settings):
        super().__init__(things, database, clock=clock or Calendar())
        self.duties, self.checklist = self.companion.duties, self.companion.checklist
        self.configure(**settings)
        self.duties.start()

    def configure(self, **settings):
        self.companion.configure(Settings.model_validate(settings))

    @property
    def own(self):
        """The standings of the user's own duties."""
        return [each for each in self.duties.standings() if not isinstance(each.duty.action, BuiltIn)]

    @property
    def unprompted(self):
        return [message.text for message in self.all(Message) if message.is_unprompted]

    @property
    def asked(self):
        return [confirmation.reasons for confirmation in self.all(Confirmation)]

    def outcomes(self, duty_id=None):
        return [run.outcome for run in reversed(self.duties.history(duty_id or self.own[0].duty.id))]

    async def wait(self, **span):
        """Let time pass. Planning and models work on threads, so time stands still for them."""
        await self.clock.run(rest=self.rest, **span)

    async def rest(self):
        """Until no duty is at work, unless it waits for an answer."""
        await settle()
        while self._is_at_work():
            await asyncio.sleep(0.001)
            await settle()

    def _is_at_work(self):
        if self.companion.activity.activity == "waiting":
            return False
        return any(each.progress.running_since for each in self.duties.standings())
