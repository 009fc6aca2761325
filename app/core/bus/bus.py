"""Takes commands from every gateway: each once, in its client's order, and never late."""

from __future__ import annotations

import asyncio
import logging
import uuid
from collections import deque
from collections.abc import Coroutine
from typing import Protocol

from app.core.bulletin import Bulletin
from app.core.bus.envelope import Envelope, Receipt
from app.core.clock import Clock
from app.core.conversation import Command
from app.core.origin import Origin
from app.core.turn import Turn
from app.core.wording import Wording
from app.storage.database import StorageError
from app.storage.ledger import Ledger
from robot.language.controls import Control
from robot.language.parser import language_of
from robot.phrase import Phrase, PhraseError
from robot.tasks.outcome import Status

log = logging.getLogger(__name__)

MOST_WAITING = 2000  # commands
MOST_CLIENTS = 64  # with commands waiting at one time
_RECEIPTS_KEPT = 4000


class BusError(PhraseError):
    """The command was not taken."""


class FullError(BusError):
    """It may be sent again later."""


class ClashError(BusError):
    """Its id belongs to another command."""


class Listener(Protocol):
    """What the bus needs of the Companion."""

    def control_in(self, text: str, conversation: str) -> Control | None: ...

    async def receive(self, command: Command, conversation: str) -> Turn: ...

    def call_off(self, conversation: str, *, unless_moving: bool = False) -> bool: ...

    def stop(self, *, quietly: bool = False) -> bool: ...


class CommandBus:
    """It is `companion.bus`. Use it from the thread of the Companion's loop."""

    def __init__(self, companion: Listener, ledger: Ledger, bulletin: Bulletin, clock: Clock) -> None:
        self._companion, self._ledger, self._bulletin, self._clock = companion, ledger, bulletin, clock
        self.drops = 0  # how often the waiting commands were dropped, for a gateway that holds some back
        self._queues: dict[str, deque[Receipt]] = {}  # by conversation; the first is the one that runs
        self._receipts: dict[tuple[Origin, str], Receipt] = {}  # the oldest first
        self._tasks: set[asyncio.Task[None]] = set()
        self._turnstile = asyncio.Lock()
        self.is_closed = False

    @property
    def open_receipts(self) -> list[Receipt]:
        """Those that are queued or running."""
        return [receipt for queue in self._queues.values() for receipt in queue if receipt.turn is None]

    def submit(self, envelope: Envelope) -> Receipt:
        """A repeated id gets the first one's receipt. Control words skip the queue. Raises BusError."""
        control = (
            None if envelope.request else self._companion.control_in(envelope.text, envelope.conversation)
        )
        receipt = Receipt(envelope.id or uuid.uuid4().hex, envelope)
        if control is Control.STOP:  # before anything that could fail or be slow; twice does no harm
            key = "control.stop" if self._companion.stop(quietly=True) else "control.nothing_to_stop"
            receipt.has_started = True
            self._end(receipt, Status.DONE, Phrase(key))
        elif known := self._repeated(envelope):
            return known
        elif self.is_closed:
            raise FullError(Phrase("task.closing"))
        elif envelope.plan_only and control in (Control.RESUME, Control.RESET):
            self._end(receipt, Status.PLANNED, Phrase("gateway.only_planned"))  # either lets the arm move
        elif control is Control.CANCEL and self._cancel_unstarted(envelope.conversation):
            receipt.has_started = True
            self._end(receipt, Status.DONE, Phrase("control.cancel"))
        elif control is not None:
            if control is Control.CANCEL_ALL:
                self.drop_waiting()  # now, so that what is sent next is spared
            self._start(self._run(receipt))
        else:
            self._enqueue(receipt)
        self._keep(receipt)
        return receipt

    def find(self, origin: Origin, command_id: str) -> Receipt | None:
        """A recent command, or an older one that had its sender's id. Raises StorageError."""
        if (receipt := self._receipts.get((origin, command_id))) is not None:
            return receipt
        if (entry := self._ledger.find(origin, command_id)) is None:
            return None
        receipt = Receipt(command_id, Envelope(entry.text, origin, id=command_id))
        receipt.has_started = True
        receipt.end(entry.turn or self._turn(receipt, Status.FAILED, Phrase("gateway.cut_short")))
        return receipt

    def cancel(self, receipt: Receipt) -> bool:
        """Returns whether there was still anything to cancel."""
        if receipt.turn is None and not receipt.has_started:
            self._end(receipt, Status.CANCELLED, Phrase("task.cancelled"))
            return True
        return receipt.turn is None and self._companion.call_off(receipt.envelope.conversation)

    def drop_waiting(self) -> bool:
        """For Stop and "cancel all". Returns whether any command was waiting."""
        self.drops += 1
        waiting = [receipt for receipt in self.open_receipts if not receipt.has_started]
        for receipt in waiting:
            self._end(receipt, Status.CANCELLED, Phrase("task.cancelled"))
        return bool(waiting)

    def close(self) -> None:
        """Take no more. What is running ends with its task."""
        self.is_closed = True
        self.drop_waiting()

    def _cancel_unstarted(self, conversation: str) -> bool:
        """A "cancel" on the heels of a command has overtaken it, and must not hit another task instead."""
        first = next((each for each in self._queues.get(conversation, ()) if each.turn is None), None)
        return first is not None and not first.has_started and self.cancel(first)

    def _repeated(self, envelope: Envelope) -> Receipt | None:
        if not envelope.id:
            return None
        try:
            known = self.find(envelope.origin, envelope.id)
        except StorageError as error:
            raise FullError(Phrase("gateway.no_ledger", error=error)) from error
        if known is not None and known.envelope.text != envelope.text:
            raise ClashError(Phrase("gateway.id_taken", id=envelope.id))
        return known

    def _keep(self, receipt: Receipt) -> None:
        self._receipts.setdefault((receipt.envelope.origin, receipt.id), receipt)
        if len(self._receipts) > _RECEIPTS_KEPT:
            del self._receipts[next(key for key, each in self._receipts.items() if each.turn)]

    def _enqueue(self, receipt: Receipt) -> None:
        name = receipt.envelope.conversation
        is_new = name not in self._queues
        if sum(map(len, self._queues.values())) >= MOST_WAITING or (
            is_new and len(self._queues) >= MOST_CLIENTS
        ):
            raise FullError(Phrase("gateway.full"))
        self._queues.setdefault(name, deque()).append(receipt)
        if is_new:
            self._start(self._work_through(name))

    def _start(self, work: Coroutine[object, object, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _work_through(self, conversation: str) -> None:
        queue = self._queues[conversation]
        while queue:
            # One command a turn of the loop, however many clients there are, so that Stop gets its turn.
            async with self._turnstile:
                await asyncio.sleep(0)
            if queue[0].turn is None:
                await self._run(queue[0])
            queue.popleft()
        del self._queues[conversation]

    async def _run(self, receipt: Receipt) -> None:
        envelope, now = receipt.envelope, self._clock.now()
        if envelope.expires is not None and now >= envelope.expires:
            return self._end(receipt, Status.CANCELLED, Phrase("gateway.expired"))
        if envelope.id:
            try:
                self._ledger.begin(envelope.origin, envelope.id, envelope.text, now)
            except StorageError as error:
                return self._end(receipt, Status.FAILED, Phrase("gateway.no_ledger", error=error))
        receipt.has_started = True
        try:
            turn = await self._carry_out(receipt)
        except Exception:
            log.exception("A command from %s failed unexpectedly", envelope.origin)
            turn = self._turn(receipt, Status.FAILED, Phrase("task.crashed"))
        if envelope.id:
            with self._bulletin.reporting_storage_errors():
                self._ledger.end(envelope.origin, envelope.id, turn)
        return receipt.end(turn)

    async def _carry_out(self, receipt: Receipt) -> Turn:
        envelope = receipt.envelope
        command = Command(envelope.text, envelope.plan_only, origin=envelope.origin, request=envelope.request)
        if envelope.expires is None:
            return await self._companion.receive(command, envelope.conversation)
        expiry = asyncio.create_task(
            self._expire(envelope, (envelope.expires - self._clock.now()).total_seconds())
        )
        try:
            turn = await self._companion.receive(command, envelope.conversation)
        finally:
            expiry.cancel()
        has_expired = expiry.done() and expiry.result() and turn.status is Status.CANCELLED
        return self._turn(receipt, Status.CANCELLED, Phrase("gateway.expired")) if has_expired else turn

    async def _expire(self, envelope: Envelope, seconds: float) -> bool:
        """It may still be waiting for the arm, for a model or for an approval."""
        await self._clock.sleep(seconds)
        return self._companion.call_off(envelope.conversation, unless_moving=True)

    def _end(self, receipt: Receipt, status: Status, phrase: Phrase) -> None:
        receipt.end(self._turn(receipt, status, phrase))

    def _turn(self, receipt: Receipt, status: Status, phrase: Phrase) -> Turn:
        text = receipt.envelope.text
        return Turn(text, status, Wording(language_of(text, self._bulletin.language)).say(phrase))
