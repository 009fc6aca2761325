"""The person at this machine, who answers what the service asks."""

import asyncio

from app.core.events import Confirmation


class Person:
    """`says` is True, False, or None to say nothing."""

    def __init__(self, companion, says=True):
        self.says, self.asked = says, []
        self._companion = companion
        companion.offer_to_ask()
        companion.subscribe(self._hear)

    def _hear(self, event):
        if isinstance(event, Confirmation):
            self.asked.append(event)
            if self.says is not None:
                self._answering = asyncio.create_task(self._companion.confirm(event.id, self.says))


async def until(condition, pause=0.003):
    while not condition():  # noqa: ASYNC110 - it waits for other threads and processes
        await asyncio.sleep(pause)
