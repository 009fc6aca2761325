"""One desk's keys in Redis, and all that is done to them. Every method raises RedisError or OSError."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Any

from redis.asyncio import Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import ResponseError

from app.core.clock import Clock
from app.gateways.redis.entries import Entry, Fields, Moment, Position, Result, read_entry, says_stop
from app.storage.sections.redis import RedisSettings

BATCH = 20  # entries read at a time; a Stop waits for one batch
_GLIMPSE = 100  # entries
LEASE = 6.0  # s for which a desk's name stays taken after a crash
_BLOCK = 2000  # ms
_TIMEOUT = 5.0  # s


@asynccontextmanager
async def _in_time() -> AsyncIterator[None]:
    """In place of the client's own limit, whose `wait_for` can swallow a cancellation on Python 3.11."""
    async with asyncio.timeout(_TIMEOUT):
        yield


class Streams:
    def __init__(self, settings: RedisSettings, password: str | None, consumer: str, clock: Clock) -> None:
        self._settings, self._clock = settings, clock
        self._group, self._consumer = settings.desk, consumer
        self._commands, self._results, self._owner = (
            f"deskhand:{settings.desk}:{key}" for key in ("commands", "results", "owner")
        )
        self._redis: Any = Redis.from_url(
            settings.url,
            password=password,
            protocol=2,
            encoding_errors="replace",
            socket_timeout=None,
            retry=Retry(NoBackoff(), 0),  # a silent retry would skip the entries of a reply that was lost
        )

    async def close(self) -> None:
        await self._redis.aclose()

    @_in_time()
    async def claim(self, token: str) -> str:
        """Take the desk's name or keep it. Returns the token of whoever has it."""
        lease = round(LEASE * 1000)
        claiming = self._redis.pipeline().set(self._owner, token, nx=True, px=lease).get(self._owner)
        owner: str = (await claiming.execute())[-1].decode(errors="replace")
        if owner == token:
            await self._redis.pexpire(self._owner, lease)
        return owner

    @_in_time()
    async def release(self, token: str) -> None:
        if await self._redis.get(self._owner) == token.encode():
            await self._redis.delete(self._owner)

    @_in_time()
    async def join(self, read_up_to: Position | None) -> Position:
        """Make the group unless it exists. Returns where a new one begins: nothing before that is run.

        After Redis has lost the group, it begins where reading left off, since front ends may be back first.
        """
        now = Position(int((await self._now()).at_redis * 1000))
        start = now if read_up_to is None else min(read_up_to, now)
        try:
            await self._redis.xgroup_create(
                self._commands, self._group, "$" if read_up_to is None else str(start), mkstream=True
            )
        except ResponseError as error:
            if not str(error).startswith("BUSYGROUP"):
                raise
        return start

    @_in_time()
    async def pending(self, start: Position) -> list[Entry]:
        """The next of those that were read and never acknowledged."""
        page = await self._redis.xpending_range(self._commands, self._group, str(start), "+", BATCH)
        ids, lookup = [each["message_id"] for each in page], self._redis.pipeline(transaction=False)
        for id_ in ids:
            lookup.xrange(self._commands, id_, id_)
        found = dict(row for rows in await lookup.execute() for row in rows)
        entries = await self._read([(id_, found.get(id_, {})) for id_ in ids])
        return [
            replace(entry, is_foreign=each["consumer"] != self._consumer.encode())
            for entry, each in zip(entries, page, strict=True)
        ]

    @_in_time()
    async def fresh(self) -> list[Entry]:
        """Waits a while for some."""
        streams = await self._redis.xreadgroup(
            self._group, self._consumer, {self._commands: ">"}, count=BATCH, block=_BLOCK
        )
        return await self._read(streams[0][1]) if streams else []

    @_in_time()
    async def last_stop(self, after: Position) -> Entry | None:
        """A look at the end of the stream, which consumes nothing."""
        rows = await self._redis.xrevrange(self._commands, "+", str(after.successor), _GLIMPSE)
        for id_, fields in rows:
            if says_stop(fields):
                (stop,) = await self._read([(id_, fields)])
                return replace(stop, is_glimpsed=True)
        return None

    @_in_time()
    async def answer(self, results: Sequence[Result]) -> None:
        """Not one transaction: Redis would go on to acknowledge an entry whose result it had refused."""
        writing = self._redis.pipeline(transaction=False)
        for result in results:
            writing.xadd(self._results, result.fields(), maxlen=self._settings.results_kept)
        await writing.execute()
        ids = [str(result.entry.position) for result in results]
        acknowledging = self._redis.pipeline().xack(self._commands, self._group, *ids)
        await acknowledging.xdel(self._commands, *ids).execute()

    async def _read(self, rows: Sequence[tuple[bytes, Fields]]) -> list[Entry]:
        now = await self._now()
        return [read_entry(Position.read(id_), fields, now, self._settings.lifetime) for id_, fields in rows]

    async def _now(self) -> Moment:
        here = self._clock.now()  # first, so that a slow answer shortens a command's life
        seconds, microseconds = await self._redis.time()
        return Moment(here, seconds + microseconds / 1e6)
