"""One sentence put to a language model: read as a request, or answered as talk. It can be cancelled."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import replace
from typing import Protocol

from app.core.clock import Clock
from app.core.conversation import Command, Conversation, Reading
from app.core.duties.requests import is_for_the_arm
from app.core.events import Draft, Role
from app.core.turn import Reader, Turn
from app.core.wording import Wording, as_plain_text
from app.manual import Passage
from app.providers.chatting import chat_messages
from robot.language.modelled import ChatModel, Message, ModelError, read_with_model
from robot.language.request import Request, Unread
from robot.phrase import Phrase
from robot.tasks.outcome import Finding, Result, Status
from robot.world.desk import Desk
from scheduler.language.orders import Later

DRAFT_INTERVAL = 0.05  # s


class Model(ChatModel, Protocol):
    @property
    def confirm_readings(self) -> bool: ...

    def stream(self, messages: Sequence[Message]) -> AsyncGenerator[str]: ...


def answer_with(
    text: str, markdown: str, conversation: Conversation, source: Reader, status: Status = Status.ANSWERED
) -> Turn:
    conversation.post(Role.ASSISTANT, markdown)
    return Turn(text, status, as_plain_text(markdown), source)


class Consultation:
    def __init__(
        self, model: Model, command: Command, conversation: Conversation, desk: Desk, clock: Clock
    ) -> None:
        self._model, self._command, self._conversation = model, command, conversation
        self._desk, self._clock = desk, clock
        self._recent = tuple(conversation.recent)[:-1]  # the last is this very sentence
        self._written = ""

    async def run(self, unread: Unread, passage: Passage | None, later: Later | None) -> Reading | Turn:
        """`unread` and `passage` are what could be said offline, should the model fail."""
        conversation = self._conversation
        self._show("")
        try:
            outcome = await conversation.think(self._talk(passage) if passage else self._read(later))
        except ModelError as error:
            return self._fall_back(error.reason, unread, passage)
        finally:
            if conversation.thinking is None:  # or the draft is already the next sentence's
                self._show(None)
        if outcome is None:
            return self._end(Phrase("task.cancelled"), Status.CANCELLED)
        match outcome:
            case Reading():
                return outcome
            case Unread():
                return self._reply(Reader.MODEL, Finding(Result.UNREAD, outcome.reason))
        return self._end(outcome, Status.ANSWERED)

    async def _read(self, later: Later | None) -> Reading | Unread | Phrase:
        """A model's request has no place for a time, so it is given the words without theirs."""
        began, language = self._clock.monotonic(), self._conversation.language
        words = later.words if later else self._command.text
        reading = await read_with_model(self._model, words, self._desk, language, self._recent)
        match reading.meaning:
            case Request() as request:
                seconds, is_doubted = self._clock.monotonic() - began, self._model.confirm_readings
                later = later if is_for_the_arm(request) else None
                return Reading(
                    self._command, request, Reader.MODEL, seconds, reading.repairs, is_doubted, later
                )
            case Unread() as unread:
                return unread
        return await self._talk(None)

    async def _talk(self, passage: Passage | None) -> Phrase:
        """Streams the reply, and returns the line to put under it."""
        language = self._conversation.language
        messages = chat_messages(self._command.text, language, self._recent, passage, self._desk)
        has_grown = asyncio.Event()
        showing = asyncio.create_task(self._keep_showing(has_grown))
        try:
            async with aclosing(self._model.stream(messages)) as pieces:
                async for piece in pieces:
                    self._written += piece
                    has_grown.set()
        finally:
            showing.cancel()
        if passage is None:
            return Phrase("reading.only_talk")  # whatever the model may claim to have done
        return Phrase("reading.from_manual", chapter=passage.chapter, title=passage.title)

    async def _keep_showing(self, has_grown: asyncio.Event) -> None:
        while await has_grown.wait():
            has_grown.clear()
            self._show(self._written)
            await self._clock.sleep(DRAFT_INTERVAL)

    def _show(self, text: str | None) -> None:
        self._conversation.bulletin.publish(Draft(self._conversation.name, text))

    def _end(self, footnote: Phrase, status: Status) -> Turn:
        """Keep whatever was written, with a line under it."""
        line = Wording(self._conversation.language, markdown=True).say(footnote)
        written = self._written.strip()
        if written.count("```") % 2:
            written += "\n```"  # or an open code block would swallow the line
        markdown = f"{written}\n\n*{line}*" if written else line
        return answer_with(self._command.text, markdown, self._conversation, Reader.MODEL, status)

    def _fall_back(self, trouble: Phrase, unread: Unread, passage: Passage | None) -> Turn:
        if self._model.is_strict or self._written:
            return self._end(trouble, Status.FAILED)
        if passage is None:
            missed = Phrase("reading.offline", reason=unread.reason)
            return self._reply(
                Reader.FALLBACK, Finding(Result.UNREAD, trouble), Finding(Result.UNREAD, missed)
            )
        language = self._conversation.language
        markdown = f"{Wording(language, markdown=True).say(trouble)}\n\n{passage.cited(language)}"
        return answer_with(self._command.text, markdown, self._conversation, Reader.FALLBACK)

    def _reply(self, source: Reader, *findings: Finding) -> Turn:
        return replace(self._conversation.reply(self._command.text, findings, self._desk), source=source)
