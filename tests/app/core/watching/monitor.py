"""A household with a monitor to write on."""

import asyncio
import io

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from app.core.events import Message
from app.core.watching.viewpoints import BlindError, Snapshot
from scheduler.conditions import WindowMode
from scheduler.triggers import Eye
from tests.app.core.duties.household import Household
from tests.clock import settle

WATCHING = {"watch": True}


def drawn(*lines):
    image = Image.new("RGB", (480, 160), "white")
    for row, line in enumerate(lines):
        ImageDraw.Draw(image).text((12, 12 + 34 * row), line, "black", ImageFont.load_default(18))
    return image


def as_png(image):
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


class Office(Household):
    def __init__(self, *arguments, screen=WATCHING, **settings):
        super().__init__(*arguments, screen=screen, **settings)
        self.lines, self.looks, self.blindness = (), 0, None
        self.watch = self.companion.watch
        self.watch.screen.look = self._look
        self.duties.set_window_mode(WindowMode.BALL)

    async def _look(self):
        self.looks += 1
        if self.blindness:
            raise BlindError(self.blindness)
        return Snapshot(np.array(drawn(*self.lines)))

    @property
    def last(self):
        return self.all(Message)[-1].text

    async def show(self, *lines):
        """Until the watcher has looked at them, and any duty has run."""
        self.lines, metrics = lines, self.watch.lookouts[Eye.SCREEN].metrics
        checks = metrics.checks
        self.clock.advance(2)
        while metrics.checks == checks:  # noqa: ASYNC110 - it works on threads and in a process
            await asyncio.sleep(0.002)
        await settle()
        await self.rest()
