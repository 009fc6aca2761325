"""Feeds the inbox's commands to the bus. It waits while that is full, but a control word does not."""

from __future__ import annotations

import asyncio
import contextlib
import heapq
import itertools
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field

from app.core.bus.bus import ClashError, FullError
from app.core.bus.envelope import Envelope, Receipt
from app.core.companion import Companion
from app.core.turn import Turn
from app.core.wording import Wording
from robot.language.controls import Control
from robot.language.parser import language_of
from robot.phrase import Phrase
from robot.tasks.outcome import Status

RETRY = 0.1  # s, while the bus is full
_SORTED_AT_ONCE = 20  # commands, in one turn of the loop
_LAST_WORDS = 2.0  # s, at closing, for the outcomes of what is running


@dataclass(order=True)
class _Pending:
    can_wait: bool
    place: int
    number: int = field(compare=False)  # of its line
    envelope: Envelope = field(compare=False)


class Backlog:
    """For each command it calls either `on_end` or `on_fault`, with the number of its line."""

    def __init__(
        self,
        companion: Companion,
        on_end: Callable[[int, Receipt], None],
        on_fault: Callable[[int, Phrase], None],
    ) -> None:
        self._companion, self._on_end, self._on_fault = companion, on_end, on_fault
        self._places = itertools.count()
        self._unsorted: list[_Pending] = []  # a stack: the newest line is the likeliest to be a Stop
        self._sorted: list[_Pending] = []  # a heap
        self._dropped_before = 0  # a place
        self._drops_seen = companion.bus.drops
        self._open: dict[asyncio.Task[None], Receipt] = {}
        self._has_news = asyncio.Event()
        self._feeding = asyncio.create_task(self._keep_feeding())

    def add(self, lines: list[tuple[int, Envelope]]) -> None:
        """Each is the number of a line, and its command."""
        self._notice_drop()
        self._unsorted += [_Pending(True, next(self._places), *line) for line in lines]
        self._sort_newest()  # now, as a busy loop would keep a Stop waiting for its next turn
        self._has_news.set()

    async def close(self) -> None:
        """Cancel whatever has not ended."""
        self._feeding.cancel()
        for pending in sorted(self._sorted + self._unsorted):
            self._drop(pending)
        for receipt in self._open.values():
            self._companion.bus.cancel(receipt)
        if self._open:
            await asyncio.wait(self._open, timeout=_LAST_WORDS)
        for task in self._open:
            task.cancel()

    async def _keep_feeding(self) -> None:
        while True:
            if self._step():
                await asyncio.sleep(0)
                continue
            self._has_news.clear()
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(RETRY if self._sorted else None):
                    await self._has_news.wait()

    def _step(self) -> bool:
        """Returns whether there was anything that could be done now."""
        self._notice_drop()
        if self._unsorted:
            self._sort_newest()
        elif self._sorted and self._sorted[0].place < self._dropped_before:
            self._drop(heapq.heappop(self._sorted))
        elif self._sorted and self._submit(self._sorted[0]):
            heapq.heappop(self._sorted)
        else:
            return False
        return True

    def _sort_newest(self) -> None:
        for _ in range(min(len(self._unsorted), _SORTED_AT_ONCE)):
            self._sort(self._unsorted.pop())

    def _sort(self, pending: _Pending) -> None:
        control = self._companion.control_in(pending.envelope.text, pending.envelope.conversation)
        if control in (Control.STOP, Control.CANCEL_ALL):
            self._dropped_before = max(self._dropped_before, pending.place)
        if control is Control.STOP:
            self._submit(pending)
        else:
            pending.can_wait = control is None
            heapq.heappush(self._sorted, pending)

    def _notice_drop(self) -> None:
        """A Stop or "cancel all" from elsewhere has emptied the bus, and holds for what waits here too."""
        if self._drops_seen != self._companion.bus.drops:
            self._drops_seen, self._dropped_before = self._companion.bus.drops, next(self._places)

    def _submit(self, pending: _Pending) -> bool:
        try:
            receipt = self._companion.bus.submit(pending.envelope)
        except FullError:
            return False
        except ClashError as error:
            self._on_fault(pending.number, error.reason)
            return True
        self._drops_seen = self._companion.bus.drops  # one of our own spares the lines after it
        task = asyncio.create_task(self._see_out(pending.number, receipt))
        self._open[task] = receipt
        task.add_done_callback(self._open.pop)
        return True

    async def _see_out(self, number: int, receipt: Receipt) -> None:
        await receipt.outcome()
        self._on_end(number, receipt)

    def _drop(self, pending: _Pending) -> None:
        envelope = pending.envelope
        reply = Wording(language_of(envelope.text, self._companion.language)).text("task.cancelled")
        receipt = Receipt(envelope.id or uuid.uuid4().hex, envelope)
        receipt.end(Turn(envelope.text, Status.CANCELLED, reply))
        self._on_end(pending.number, receipt)
