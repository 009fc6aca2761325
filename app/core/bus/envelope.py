"""A command on its way in, and the receipt that its sender holds."""

from __future__ import annotations

import asyncio
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from app.core.origin import Origin
from app.core.turn import Turn
from robot.language.request import Request


@dataclass(frozen=True)
class Envelope:
    text: str
    origin: Origin
    client: str = ""  # each has a conversation of its own, whose commands run in the order they came
    id: str | None = None  # the sender's own; an origin's second command with it is not run
    expires: datetime | None = None  # with a time zone; if the arm has not moved by then, it will not
    plan_only: bool = False
    request: Request | None = None  # for a tool call, whose `text` is only its title

    @property
    def conversation(self) -> str:
        return f"{self.origin}:{self.client}"


class Stage(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    ENDED = "ended"


class Receipt:
    def __init__(self, command_id: str, envelope: Envelope) -> None:
        self.id, self.envelope = command_id, envelope
        self.has_started = False  # if it ended without that, nothing was done and nothing is on record
        self.turn: Turn | None = None
        self._ended = asyncio.Event()

    @property
    def stage(self) -> Stage:
        return Stage.ENDED if self.turn else Stage.RUNNING if self.has_started else Stage.QUEUED

    async def outcome(self) -> Turn:
        """The last word, after any confirmation. The command goes on if the waiting is cancelled."""
        await self._ended.wait()
        assert self.turn is not None
        return self.turn

    def end(self, turn: Turn) -> None:
        self.turn = turn
        self._ended.set()
