"""Feeds the stream's entries to the bus, and sees that each gets a result. It runs on the Companion's loop.

A client has only a few commands on the bus at a time, and the rest are held here. So a flood takes no other
sender's place, and the reader never has to wait for room, which would keep it from a Stop.
"""

from __future__ import annotations

import asyncio
from collections import Counter, deque
from collections.abc import Callable

from app.core.bus.bus import ClashError, FullError
from app.core.bus.envelope import Receipt
from app.core.companion import Companion
from app.core.origin import Origin
from app.core.wording import Wording
from app.gateways.redis.entries import REJECTED, Entry, Position, Result
from app.storage.database import StorageError
from robot.phrase import Language, Phrase
from robot.tasks.outcome import Status

MOST_HELD = 10_000  # commands; any more are rejected
_MOST_CLIENTS = 32  # on the bus at one time
_MOST_EACH = 8  # commands of one client on the bus
_RETRY = 0.05  # s, while the bus is full
_CANCELLED = Phrase("task.cancelled")


class Intake:
    def __init__(self, companion: Companion, post: Callable[[list[Result]], None]) -> None:
        self._companion, self._bus, self._post = companion, companion.bus, post
        self._held: dict[str, deque[Entry]] = {}  # by client; none is empty
        self._held_count = 0
        self._open: dict[asyncio.Task[object], tuple[Entry, Receipt]] = {}  # by the task that waits for it
        self._on_the_bus: Counter[str] = Counter()  # by client
        self._drops_seen = self._bus.drops
        self._glimpsed: tuple[Position, Receipt] | None = None  # a Stop that was obeyed ahead of its turn
        self._cancelled_replies = {Wording(language).say(_CANCELLED) for language in Language}
        self._may_go_on = asyncio.Event()
        self._feeding = asyncio.create_task(self._feed())

    async def take(self, entries: list[Entry]) -> None:
        self._heed_the_bus()
        for entry in entries:
            envelope = entry.envelope
            if self._feeding.cancelling():
                return
            if entry.is_stop:
                self._stop(entry)
            elif entry.is_foreign:
                self._post([Result(entry, Status.FAILED, Phrase("gateway.cut_short"))])
            elif entry.problem:
                self._post([Result(entry, REJECTED, entry.problem)])
            elif self._is_repeated(entry):
                self._submit_or_hold(entry)
            elif self._glimpsed and entry.position < self._glimpsed[0]:
                self._post([Result(entry, Status.CANCELLED, _CANCELLED)])
            elif entry.may_steer and self._companion.control_in(envelope.text, envelope.conversation):
                self._submit_or_hold(entry)
                self._heed_the_bus()  # "cancel all" spares what follows it
                await asyncio.sleep(0)
            else:
                self._hold(entry)

    def close(self) -> None:
        """What has not ended stays unacknowledged, for the next start to recover."""
        self._feeding.cancel()
        for waiting in list(self._open):
            waiting.cancel()
            self._finish(waiting)

    def _is_repeated(self, entry: Entry) -> bool:
        try:
            return self._bus.find(Origin.REDIS, entry.envelope.id or "") is not None
        except StorageError:
            return False  # the bus looks again, and runs nothing that it cannot record

    def _stop(self, entry: Entry) -> None:
        if self._glimpsed and self._glimpsed[0] == entry.position:
            receipt = self._glimpsed[1]
        else:
            receipt = self._bus.submit(entry.envelope)
            self._call_off()
        if entry.is_glimpsed:
            self._glimpsed = entry.position, receipt
        else:
            self._follow(entry, receipt)
            if self._glimpsed and self._glimpsed[0] <= entry.position:
                self._glimpsed = None

    def _heed_the_bus(self) -> None:
        """A Stop or "cancel all" from anywhere empties the bus, and must not spare what is held here."""
        if self._drops_seen != self._bus.drops and not self._bus.is_closed:
            self._call_off()

    def _was_dropped(self, receipt: Receipt) -> bool:
        return not receipt.has_started and bool(
            receipt.turn and receipt.turn.reply in self._cancelled_replies
        )

    def _call_off(self) -> None:
        held, self._held, self._held_count = self._held, {}, 0
        self._drops_seen = self._bus.drops
        self._post([Result(entry, Status.CANCELLED, _CANCELLED) for lane in held.values() for entry in lane])

    def _submit_or_hold(self, entry: Entry) -> None:
        if not self._submit(entry):
            self._hold(entry)

    def _hold(self, entry: Entry) -> None:
        if self._held_count >= MOST_HELD:
            self._post([Result(entry, REJECTED, Phrase("gateway.full"))])
        else:
            self._held.setdefault(entry.envelope.client, deque()).append(entry)
            self._held_count += 1
            self._may_go_on.set()

    async def _feed(self) -> None:
        while True:
            self._heed_the_bus()
            if (client := self._next_client()) is None:
                self._may_go_on.clear()
                await self._may_go_on.wait()
            elif self._submit(self._held[client][0]):
                self._held[client].popleft()
                self._held_count -= 1
                if not self._held[client]:
                    del self._held[client]
                await asyncio.sleep(0)
            else:
                await asyncio.sleep(_RETRY)

    def _next_client(self) -> str | None:
        clients = self._held if len(self._on_the_bus) < _MOST_CLIENTS else self._on_the_bus
        return next(
            (each for each in clients if each in self._held and self._on_the_bus[each] < _MOST_EACH), None
        )

    def _submit(self, entry: Entry) -> bool:
        """Returns False if it must be tried again."""
        try:
            self._follow(entry, self._bus.submit(entry.envelope))
        except ClashError as error:
            self._post([Result(entry, REJECTED, error.reason)])
        except FullError:
            return False
        return True

    def _follow(self, entry: Entry, receipt: Receipt) -> None:
        waiting = asyncio.create_task(receipt.outcome())
        waiting.add_done_callback(self._finish)
        self._open[waiting] = entry, receipt
        self._on_the_bus[entry.envelope.client] += 1

    def _finish(self, waiting: asyncio.Task[object]) -> None:
        if waiting not in self._open:
            return
        entry, receipt = self._open.pop(waiting)
        self._on_the_bus -= Counter([entry.envelope.client])
        self._may_go_on.set()
        if (turn := receipt.turn) and not (self._bus.is_closed and self._was_dropped(receipt)):
            self._post([Result(entry, turn.status, turn.reply, turn)])
