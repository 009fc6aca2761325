"""Finds out what a sentence means: from the grammar, the playbook or the manual, or else a model."""

from __future__ import annotations

import asyncio
from dataclasses import replace
from datetime import UTC, datetime

from app.core.clock import Clock
from app.core.consultation import Consultation, Model, answer_with
from app.core.conversation import Command, Conversation, Reading
from app.core.duties.requests import read_job
from app.core.policies.register import Register
from app.core.policies.sentences import about_policies
from app.core.routines import about_routines
from app.core.turn import Reader, Turn
from app.manual import look_up
from app.storage.playbook import Entry, Playbook
from robot.language.parser import LONGEST_MESSAGE, parse
from robot.language.request import Ask, Check, Claim, Request, Unread
from robot.phrase import Phrase
from robot.planning.playbook.routines import Verb, key_of, read_routine_order
from robot.tasks.outcome import Finding, Result
from robot.world.awareness import Awareness
from robot.world.desk import Desk
from scheduler.language.orders import Later
from scheduler.language.reading import read_order

_PARSED_AT_ONCE = 300  # characters; more could hold the event loop up for long enough to halt the arm


def load_grammars() -> None:
    """Or the first sentence could hold the loop up while a duty moves the arm. It blocks."""
    for sentence in ("tomorrow at nine put the red cube in the box", "明天九点把红色方块放进盒子"):
        read_order(sentence, datetime.now(UTC))
        parse(sentence)


class Interpreter:
    def __init__(self, playbook: Playbook, policies: Register, awareness: Awareness, clock: Clock) -> None:
        self.model: Model | None = None
        self.is_model_only = False  # for measuring a model: no grammar, playbook or manual
        self._playbook, self._awareness, self._clock = playbook, awareness, clock
        self._policies = policies

    async def read_offline(
        self, command: Command, conversation: Conversation, desk: Desk, later: Later | None = None
    ) -> Reading | Turn | Unread:
        """A Turn means that the sentence has already been answered. `later` is its trigger, if it has one."""
        deferred = later and self._read_deferred(command, later, conversation, desk)
        if isinstance(deferred, Reading):
            return deferred
        reading = await self._read_whole(command, conversation, desk, later)
        return deferred if deferred and isinstance(reading, Unread) else reading  # the time was understood

    def _read_deferred(
        self, command: Command, later: Later, conversation: Conversation, desk: Desk
    ) -> Reading | Unread | None:
        job = read_job(later.words, desk)
        if isinstance(job, Request):
            return Reading(command, job, later=later)
        order = read_routine_order(later.words)
        name = order.name if order and order.verb is Verb.RUN else later.words
        known = self._from_playbook(replace(command, text=name), conversation)
        return replace(known, command=command, later=later) if known else job

    async def _read_whole(
        self, command: Command, conversation: Conversation, desk: Desk, later: Later | None
    ) -> Reading | Turn | Unread:
        if self.is_model_only:
            return Unread(Phrase("reading.grammar_off"))
        began, text = self._clock.monotonic(), command.text
        names = [name for thing in desk.things for name in thing.names]
        if len(text) <= _PARSED_AT_ONCE:
            parsed: Request | Unread | None = parse(text, names)
        else:
            parsed = await conversation.think(asyncio.to_thread(parse, text, names))
        if parsed is None:
            return conversation.tell(text, Result.CANCELLED, "task.cancelled")
        if len(text) > LONGEST_MESSAGE and isinstance(parsed, Unread):
            return conversation.reply(text, [Finding(Result.REFUSED, parsed.reason)], desk)
        if routine := about_routines(command, conversation, self._playbook):
            return routine
        if policy := about_policies(command, conversation, self._policies, later):
            return policy
        match parsed:
            # "Where is the log file?" has the shape of a question about the desk.
            case Request(clauses=(Ask(things=things) | Check(Claim(things)),)) if things.nouns and (
                passage := look_up(text, conversation.language)
            ):
                return answer_with(text, passage.cited(conversation.language), conversation, Reader.GRAMMAR)
            case Request():
                return Reading(command, parsed, seconds=self._clock.monotonic() - began)
        return self._from_playbook(command, conversation) or parsed

    def _from_playbook(self, command: Command, conversation: Conversation) -> Reading | None:
        key = key_of(command.text)
        with conversation.bulletin.reporting_storage_errors():
            if request := self._playbook.find(Entry.ROUTINE, key):
                return Reading(command, request, Reader.PLAYBOOK)
            if request := self._playbook.find(Entry.READING, key):
                # The model may have leaned on what was said before, so its reading is trusted no more now.
                is_trusted = self.model is not None and not self.model.confirm_readings
                return Reading(command, request, Reader.PLAYBOOK, needs_confirming=not is_trusted)
        return None

    async def read_further(
        self,
        command: Command,
        unread: Unread,
        conversation: Conversation,
        desk: Desk,
        later: Later | None = None,
    ) -> Reading | Turn:
        """For a sentence that `read_offline` could not read."""
        passage = None if self.is_model_only else look_up(command.text, conversation.language)
        if self.model is not None:
            consultation = Consultation(
                self.model, command, conversation, desk, self._awareness.memory, self._clock
            )
            return await consultation.run(unread, passage, later)
        if passage is not None:
            return answer_with(
                command.text, passage.cited(conversation.language), conversation, Reader.GRAMMAR
            )
        return conversation.reply(command.text, [Finding(Result.UNREAD, unread.reason)], desk)
