"""Decides which task has the arm. There is one arm, so one task at a time."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from dataclasses import dataclass, field


@dataclass(eq=False)
class Ticket:
    """One task's place on the stack."""

    is_background: bool = False  # a duty's: it displaces nothing, and waits for all that the user asks
    has_started: bool = False
    is_paused: bool = False
    is_cancelled: bool = False
    # The user's later words outrank this task's. Both hold ids of things.
    forbidden: set[str] = field(default_factory=set)  # not to be touched at all
    overruled: set[str] = field(default_factory=set)  # put somewhere by a newer task

    @property
    def is_called_off(self) -> bool:
        return self.is_paused or self.is_cancelled


class TaskStack:
    """New tasks go in the order they came. Those they displaced resume afterwards, latest first."""

    def __init__(self) -> None:
        self.holder: Ticket | None = None
        self._waiting: list[Ticket] = []
        self._changed = asyncio.Event()

    def _next(self) -> Ticket | None:
        ready = [ticket for ticket in self._waiting if not ticket.is_called_off]
        ready = [ticket for ticket in ready if not ticket.is_background] or ready
        return next((ticket for ticket in ready if not ticket.has_started), ready[-1] if ready else None)

    @property
    def has_newcomer(self) -> bool:
        """Whether the holder should give way at its next safe point."""
        ticket = self._next()
        if ticket is None or ticket.is_background:
            return False
        return not ticket.has_started or (self.holder is not None and self.holder.is_background)

    @asynccontextmanager
    async def turn(self, ticket: Ticket) -> AsyncIterator[bool]:
        """Wait for the arm and hold it; gives whether there was a wait.

        A cancelled task is let through without the arm, so that it can end.
        """
        had_to_wait = False
        self._waiting.append(ticket)
        try:
            while not ticket.is_cancelled and not (self.holder is None and self._next() is ticket):
                had_to_wait = True
                self._changed.clear()
                await self._changed.wait()
        finally:
            self._waiting.remove(ticket)
        if not ticket.is_cancelled:
            self.holder, ticket.has_started = ticket, True
        try:
            yield had_to_wait
        finally:
            if self.holder is ticket:
                self.holder = None
            self._changed.set()

    def overrule(self, thing_ids: Collection[str]) -> None:
        """The holder has put these where it was asked to. The tasks that it displaced leave them there."""
        if self.holder is not None and self.holder.is_background:
            return
        for ticket in self._waiting:
            if ticket.has_started:
                ticket.overruled.update(thing_ids)

    def set_paused(self, ticket: Ticket, is_paused: bool) -> None:
        ticket.is_paused = is_paused
        self._changed.set()

    def cancel(self, ticket: Ticket) -> None:
        ticket.is_cancelled = True
        self._changed.set()
