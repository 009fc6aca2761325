"""What one conversation remembers, and how its replies go out."""

from __future__ import annotations

import asyncio
from collections import deque
from collections.abc import Coroutine, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

from app.core.bulletin import Bulletin
from app.core.events import Role
from app.core.origin import Origin
from app.core.turn import Reader, Turn
from app.core.wording import Wording
from robot.language.naming import name_of
from robot.language.parser import language_of
from robot.language.request import Request
from robot.phrase import Language, Phrase
from robot.planning.grounding import Focus, Unclear
from robot.safety.policy import Unattended
from robot.tasks.outcome import Finding, Result, status_of
from robot.world.desk import Desk
from scheduler.language.orders import Later

T = TypeVar("T")

MAIN = "main"
MOST_QUESTIONS = 3  # about one request
MOST_CHOICES = 9  # to click
MOST_CONVERSATIONS = 500  # every client of a gateway has one; the oldest are forgotten
TURNS_REMEMBERED = 8  # for a language model


@dataclass(frozen=True)
class Errand:
    """Marks a command as a duty's."""

    duty_id: str
    preface: Phrase  # says whose work this is
    caution: Phrase | None = None  # a reason to ask first
    unattended: Unattended | None = None


@dataclass(frozen=True)
class Command:
    """Something said to Deskhand."""

    text: str
    plan_only: bool = False
    approve: bool = False  # the person at this machine has said yes in advance
    errand: Errand | None = None
    item_id: str | None = None  # of the checklist item to tick once it is verified
    picture: Path | bytes | None = None  # the text is then a question about it
    origin: Origin = Origin.PERSON
    request: Request | None = None  # it needs no reading, and the text is only its title


@dataclass(frozen=True)
class Reading:
    """A command that has been understood."""

    command: Command
    request: Request
    source: Reader = Reader.GRAMMAR
    seconds: float = 0.0  # that it took
    repairs: tuple[Phrase, ...] = ()  # made to a model's reply
    needs_confirming: bool = False
    later: Later | None = None  # it is to become a duty


@dataclass(frozen=True)
class OpenQuestion:
    """A request that waits to be told which thing was meant."""

    reading: Reading
    focus: Focus
    unclear: Unclear
    times_asked: int


@dataclass
class Conversation:
    name: str
    language: Language  # of the last thing that the user said
    bulletin: Bulletin
    focus: Focus = field(default_factory=Focus)
    is_unprompted: bool = False  # a duty speaks in it
    question: OpenQuestion | None = None
    listed: tuple[str, ...] = ()  # the ids of the checklist items that were last read out
    last_done: Request | None = None  # what "remember that" means
    thinking: asyncio.Task[object] | None = None
    _thinking_ended: asyncio.Event = field(default_factory=asyncio.Event)
    recent: deque[tuple[str, str]] = field(default_factory=lambda: deque(maxlen=TURNS_REMEMBERED))

    def drop_what_is_open(self) -> bool:
        """Forget the open question and end a model's reply. Returns whether there was either."""
        question, self.question = self.question, None
        return self.stop_thinking() or question is not None

    def remember(self, before: Focus, after: Focus) -> None:
        """Take on a task's focus. Only its own changes to the prohibitions count: others may be newer."""
        self.focus = replace(after, keep_off=self.focus.keep_off, bars=self.focus.bars)
        self.note_prohibitions(before, after)

    def note_prohibitions(self, before: Focus, after: Focus) -> None:
        keep_off = self.focus.keep_off - (before.keep_off - after.keep_off) | (
            after.keep_off - before.keep_off
        )
        bars = self.focus.bars - (before.bars - after.bars) | (after.bars - before.bars)
        self.focus = replace(self.focus, keep_off=keep_off, bars=bars)

    def forget_desk(self) -> None:
        """Pronouns and undo end with their desk. What the user has forbidden stands."""
        self.focus, self.question = Focus(keep_off=self.focus.keep_off, bars=self.focus.bars), None

    async def think(self, work: Coroutine[object, object, T]) -> T | None:
        """Do something slow. Stop, "cancel" or a new message call it off, and the result is then None."""
        call = self.thinking = asyncio.create_task(work)
        ended = self._thinking_ended = asyncio.Event()
        try:
            await asyncio.wait([call])
        finally:
            call.cancel()
            ended.set()
            is_still_wanted = self.thinking is call
            if is_still_wanted:
                self.thinking = None
        result = None if call.cancelled() else call.result()
        return result if is_still_wanted else None

    async def interrupt(self) -> None:
        """Let a reply that is being written end first, so that it stands before the next message."""
        if self.stop_thinking():
            await self._thinking_ended.wait()

    def stop_thinking(self) -> bool:
        call, self.thinking = self.thinking, None
        if call is not None:
            call.cancel()
        return call is not None

    def post(self, role: Role, text: str, choices: tuple[str, ...] = (), has_picture: bool = False) -> None:
        if role is not Role.SIGHT:
            self.recent.append((role.value, text))
        self.bulletin.post(
            self.name, role, text, choices, is_unprompted=self.is_unprompted, has_picture=has_picture
        )

    def hear(self, text: str, has_picture: bool = False) -> None:
        self.language = language_of(text, self.language)
        self.post(Role.USER, text, has_picture=has_picture)

    def offer_again(self, text: str, desk: Desk) -> None:
        """Offer the sentence of a task that a crash cut short."""
        self.language = language_of(text, self.bulletin.language)
        self.reply("", [Finding(Result.REMARK, Phrase("task.unfinished", text=text))], desk, choices=(text,))

    def reply(
        self, text: str, findings: Sequence[Finding], desk: Desk, choices: tuple[str, ...] = ()
    ) -> Turn:
        """Answer the message `text`."""
        phrases = [finding.phrase for finding in findings]
        self.post(Role.ASSISTANT, Wording(self.language, desk, markdown=True).say(*phrases), choices)
        return Turn(text, status_of(findings), Wording(self.language, desk).say(*phrases), choices=choices)

    def choices_for(self, question: Unclear, desk: Desk) -> tuple[str, ...]:
        if question.is_offer:
            return tuple(Wording(self.language).text(f"confirm.{word}") for word in ("yes", "no"))
        return tuple(name_of(thing, self.language, desk) for thing in question.choices[:MOST_CHOICES])

    def tell(self, text: str, result: Result, key: str, /, **values: object) -> Turn:
        """Answer with one sentence that names nothing on the desk."""
        return self.reply(text, [Finding(result, Phrase(key, **values))], Desk(()))


class Conversations(dict[str, Conversation]):
    """By name. Each begins when it is first asked for."""

    def __init__(self, bulletin: Bulletin) -> None:
        super().__init__()
        self.bulletin = bulletin

    def __missing__(self, name: str) -> Conversation:
        if len(self) >= MOST_CONVERSATIONS:
            del self[next(each for each in self if each != MAIN)]
        self[name] = Conversation(name, self.bulletin.language, self.bulletin)
        return self[name]

    @property
    def keep_off(self) -> set[str]:
        """The ids of the things that any of them has forbidden."""
        return {name for conversation in self.values() for name in conversation.focus.keep_off}

    def stop_thinking(self) -> bool:
        """Returns whether any was."""
        return sum(conversation.stop_thinking() for conversation in self.values()) > 0

    def forget_desk(self) -> None:
        for conversation in self.values():
            conversation.forget_desk()

    def remark(self, phrase: Phrase, desk: Desk) -> None:
        for conversation in self.values():
            conversation.reply("", [Finding(Result.REMARK, phrase)], desk)
