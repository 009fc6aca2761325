"""A clock for days and months: it jumps from one sleeper to the next, and can sleep or be set."""

import asyncio
import heapq
import itertools
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

BERLIN = ZoneInfo("Europe/Berlin")


async def settle():
    """Let every task that can go on without time passing do so."""
    for _ in range(30):
        await asyncio.sleep(0)


class Calendar:
    def __init__(self, start=datetime(2027, 3, 1, 12, 0), zone=BERLIN):
        """`start` is local time. The default is a Monday."""
        self.local_zone = zone
        self._origin = start.replace(tzinfo=zone).astimezone(UTC)
        self._elapsed = 0.0
        self._sleepers, self._order = [], itertools.count()

    def now(self):
        return (self._origin + timedelta(seconds=self._elapsed)).astimezone(self.local_zone)

    def zone(self):
        return self.local_zone

    def monotonic(self):
        return self._elapsed

    async def sleep(self, seconds):
        woken = asyncio.Future()
        heapq.heappush(self._sleepers, (self._elapsed + seconds, next(self._order), woken))
        await woken

    def jump(self, **span):
        """The computer sleeps, or its clock is set: only the time of day changes."""
        self._origin += timedelta(**span)

    def advance(self, seconds):
        self._elapsed += seconds
        while self._sleepers and self._sleepers[0][0] <= self._elapsed + 1e-9:
            if not (woken := heapq.heappop(self._sleepers)[2]).done():
                woken.set_result(None)

    async def run(self, rest=settle, **span):
        """`rest` is awaited at each stop."""
        end = self._elapsed + timedelta(**span).total_seconds()
        await rest()
        while self._elapsed < end:
            self.advance(min(self._sleepers[0][0] if self._sleepers else end, end) - self._elapsed)
            await rest()

    async def run_until(self, local):
        await self.run(seconds=local.replace(tzinfo=self.local_zone).timestamp() - self.now().timestamp())
