"""Standing approvals for gateways: which of them may move a real arm without asking, and until when."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import datetime, timedelta

from app.core.bulletin import Bulletin
from app.core.clock import Clock
from app.core.origin import Origin
from app.storage.database import Database
from app.storage.records import Memo

LASTS = timedelta(days=1)


@dataclass(frozen=True)
class _Approvals:
    version: int = 1
    until: dict[Origin, datetime] = field(default_factory=dict)


class Trust:
    """Only a front end that speaks for the person at this machine may change it."""

    def __init__(self, database: Database, bulletin: Bulletin, clock: Clock) -> None:
        self._clock = clock
        self._memo = Memo(database, "gateways.approvals", _Approvals(), bulletin.complain)
        self._memo.refresh()

    def until(self, origin: Origin) -> datetime | None:
        """None unless it is approved now."""
        until = self._memo.value.until.get(origin)
        return until if until is not None and self._clock.now() < until else None

    def grant(self, origin: Origin) -> None:
        self._memo.value = _Approvals(until={**self._memo.value.until, origin: self._clock.now() + LASTS})

    def revoke(self, origin: Origin) -> None:
        others = {each: until for each, until in self._memo.value.until.items() if each is not origin}
        self._memo.value = _Approvals(until=others)
