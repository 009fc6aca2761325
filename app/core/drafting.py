"""A model's reply, shown while it is being written."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncGenerator, Coroutine
from contextlib import aclosing
from typing import TypeVar

from app.core.clock import Clock
from app.core.conversation import Conversation
from app.core.events import Draft
from app.core.wording import Wording
from robot.phrase import Phrase

T = TypeVar("T")

DRAFT_INTERVAL = 0.05  # s


class Drafting:
    def __init__(self, conversation: Conversation, clock: Clock) -> None:
        self.written = ""
        self._conversation, self._clock = conversation, clock

    async def during(self, work: Coroutine[object, object, T]) -> T | None:
        """As `Conversation.think`, with a draft in the chat meanwhile."""
        self._show("")
        try:
            return await self._conversation.think(work)
        finally:
            if self._conversation.thinking is None:  # or the draft is already the next sentence's
                self._show(None)

    async def write(self, reply: AsyncGenerator[str]) -> None:
        has_grown = asyncio.Event()
        showing = asyncio.create_task(self._keep_showing(has_grown))
        try:
            async with aclosing(reply) as pieces:
                async for piece in pieces:
                    self.written += piece
                    has_grown.set()
        finally:
            showing.cancel()

    def with_footnote(self, footnote: Phrase) -> str:
        """Whatever was written, with a line under it, as Markdown."""
        line = Wording(self._conversation.language, markdown=True).say(footnote)
        written = self.written.strip()
        if written.count("```") % 2:
            written += "\n```"  # or an open code block would swallow the line
        return f"{written}\n\n*{line}*" if written else line

    async def _keep_showing(self, has_grown: asyncio.Event) -> None:
        while await has_grown.wait():
            has_grown.clear()
            self._show(self.written)
            await self._clock.sleep(DRAFT_INTERVAL)

    def _show(self, text: str | None) -> None:
        self._conversation.bulletin.publish(Draft(self._conversation.name, text))
