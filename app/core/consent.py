"""Asks the person at this machine about something other than a motion of the arm."""

from __future__ import annotations

import asyncio
import itertools
from collections.abc import Callable, Sequence

from app.core.bulletin import Bulletin
from app.core.clock import Clock
from app.core.events import Confirmation, ConfirmationClosed, Preview
from app.core.job import CONFIRMATION_SECONDS
from app.core.origin import Origin
from app.core.wording import Wording
from robot.phrase import Phrase

CONVERSATION = "consent"  # no chat has this name, so a "yes" that is typed or spoken answers none of these
MOST_OPEN = 3  # a program must not bury the person in questions

_NOTHING_TO_PLAY = Preview((), 0.0, (), frozenset())
_ids = itertools.count(-1, -1)  # those of the arm's jobs count upwards


class Consent:
    """Only a front end that speaks for the person at this machine may answer."""

    def __init__(self, bulletin: Bulletin, clock: Clock) -> None:
        self.can_ask = False
        self.on_stop: Callable[[], bool] = lambda: False  # ends what was approved; True if there was any
        self._bulletin, self._clock = bulletin, clock
        self._open: dict[int, asyncio.Future[Phrase | None]] = {}

    async def ask(self, what: Sequence[Phrase], why: Phrase, origin: Origin) -> Phrase | None:
        """Returns None for a yes, or else why not."""
        if not self.can_ask:
            return Phrase("gateway.nobody_to_ask")
        if len(self._open) >= MOST_OPEN:
            return Phrase("consent.too_many")
        say = Wording(self._bulletin.language).say
        reasons = (Phrase("gateway.asked_by", origin=origin.phrase), why) if origin.is_remote else (why,)
        question = Confirmation(
            next(_ids),
            CONVERSATION,
            steps=tuple(map(say, what)),
            things=(),
            reasons=tuple(map(say, reasons)),
            seconds=CONFIRMATION_SECONDS,
            preview=_NOTHING_TO_PLAY,
        )
        decision = self._open[question.id] = asyncio.Future()
        timeout = asyncio.create_task(self._deny_after_silence(question.id))
        try:
            self._bulletin.publish(question)
            return await decision
        finally:
            timeout.cancel()
            del self._open[question.id]
            self._bulletin.publish(ConfirmationClosed(question.id))

    def answer(self, confirmation_id: int, approved: bool) -> None:
        self._decide(confirmation_id, None if approved else Phrase("consent.denied"))

    def stop(self) -> bool:
        """Answer every open question with no, and end what was approved. Returns whether there was any."""
        for confirmation_id in self._open:
            self._decide(confirmation_id, Phrase("consent.stopped"))
        return self.on_stop() or bool(self._open)

    def _decide(self, confirmation_id: int, why_not: Phrase | None) -> None:
        decision = self._open.get(confirmation_id)
        if decision is not None and not decision.done():
            decision.set_result(why_not)

    async def _deny_after_silence(self, confirmation_id: int) -> None:
        await self._clock.sleep(CONFIRMATION_SECONDS)
        self._decide(confirmation_id, Phrase("confirm.timed_out", seconds=CONFIRMATION_SECONDS))
