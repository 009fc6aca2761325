"""Finds out what a sentence means: from the grammar, else the playbook, else a model, else the manual."""

from __future__ import annotations

from app.core.clock import Clock
from app.core.conversation import Command, Conversation, Reading
from app.core.routines import about_routines
from app.core.turn import Reader, Turn
from app.storage.playbook import Entry, Playbook
from robot.language.parser import parse
from robot.language.request import Request, Unread
from robot.planning.playbook.routines import key_of
from robot.tasks.outcome import Finding, Result
from robot.world.desk import Desk


class Interpreter:
    def __init__(self, playbook: Playbook, clock: Clock) -> None:
        self._playbook, self._clock = playbook, clock

    def read_offline(
        self, command: Command, conversation: Conversation, desk: Desk
    ) -> Reading | Turn | Unread:
        """A Turn means that the sentence has already been answered."""
        began = self._clock.monotonic()
        if routine := about_routines(command, conversation, self._playbook):
            return routine
        parsed = parse(command.text, [name for thing in desk.things for name in thing.names])
        if isinstance(parsed, Request):
            return Reading(command, parsed, seconds=self._clock.monotonic() - began)
        with conversation.bulletin.reporting_storage_errors():
            for entry in (Entry.ROUTINE, Entry.READING):
                if request := self._playbook.find(entry, key_of(command.text)):
                    return Reading(command, request, Reader.PLAYBOOK, needs_confirming=entry is Entry.READING)
        return parsed

    async def read_further(
        self, command: Command, unread: Unread, conversation: Conversation, desk: Desk
    ) -> Reading | Turn:
        return conversation.reply(command.text, [Finding(Result.UNREAD, unread.reason)], desk)
