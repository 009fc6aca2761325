"""One sentence put to a language model: read as a request, or answered as talk. It can be cancelled."""

from __future__ import annotations

from collections.abc import AsyncGenerator, Mapping, Sequence
from dataclasses import replace
from typing import Protocol

from app.core.clock import Clock
from app.core.conversation import Command, Conversation, Reading
from app.core.drafting import Drafting
from app.core.duties.requests import is_for_the_arm
from app.core.events import Role
from app.core.turn import Reader, Turn
from app.core.wording import Wording, as_plain_text
from app.manual import Passage
from app.providers.chatting import chat_messages
from robot.language.modelled import ChatModel, ModelError, read_with_model
from robot.language.request import Request, Unread
from robot.phrase import Phrase
from robot.tasks.outcome import Finding, Result, Status
from robot.world.desk import Desk
from robot.world.memory import Memory
from scheduler.language.orders import Later


class Model(ChatModel, Protocol):
    @property
    def confirm_readings(self) -> bool: ...

    @property
    def destination(self) -> str:
        """Where what it is told goes."""

    def stream(self, messages: Sequence[Mapping[str, object]]) -> AsyncGenerator[str]:
        """A message's content is text, or a list of parts that may be pictures."""


def answer_with(
    text: str, markdown: str, conversation: Conversation, source: Reader, status: Status = Status.ANSWERED
) -> Turn:
    conversation.post(Role.ASSISTANT, markdown)
    return Turn(text, status, as_plain_text(markdown), source)


class Consultation:
    def __init__(
        self,
        model: Model,
        command: Command,
        conversation: Conversation,
        desk: Desk,
        memory: Memory,
        clock: Clock,
    ) -> None:
        self._model, self._command, self._conversation = model, command, conversation
        self._desk, self._memory, self._clock = desk, memory, clock
        self._recent = tuple(conversation.recent)[:-1]  # the last is this very sentence
        self._drafting = Drafting(conversation, clock)

    async def run(self, unread: Unread, passage: Passage | None, later: Later | None) -> Reading | Turn:
        """`unread` and `passage` are what could be said offline, should the model fail."""
        try:
            outcome = await self._drafting.during(self._talk(passage) if passage else self._read(later))
        except ModelError as error:
            return self._fall_back(error.reason, unread, passage)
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
        reading = await read_with_model(self._model, words, self._desk, language, self._recent, self._memory)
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
        messages = chat_messages(
            self._command.text, language, self._recent, passage, self._desk, self._memory
        )
        await self._drafting.write(self._model.stream(messages))
        if passage is None:
            return Phrase("reading.only_talk")  # whatever the model may claim to have done
        return Phrase("reading.from_manual", chapter=passage.chapter, title=passage.title)

    def _end(self, footnote: Phrase, status: Status) -> Turn:
        markdown = self._drafting.with_footnote(footnote)
        return answer_with(self._command.text, markdown, self._conversation, Reader.MODEL, status)

    def _fall_back(self, trouble: Phrase, unread: Unread, passage: Passage | None) -> Turn:
        if self._model.is_strict or self._drafting.written:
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
