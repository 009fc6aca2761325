"""Stays connected to Redis: reads, writes results, and holds the desk's name. It has a loop of its own."""

from __future__ import annotations

import asyncio
import os
import socket
import time
import uuid
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from itertools import islice
from urllib.parse import urlsplit

from redis.exceptions import AuthenticationError, RedisError, ResponseError

from app.core.clock import Clock
from app.gateways.gateway import Health, Report, Standing
from app.gateways.redis.entries import Entry, Position, Result
from app.gateways.redis.password import load_password
from app.gateways.redis.streams import BATCH, LEASE, Streams
from app.storage.secrets import SecretsError
from app.storage.sections.redis import PASSWORD_VARIABLE, RedisSettings
from robot.phrase import Phrase

FIRST_PAUSE, LONGEST_PAUSE = 0.25, 10.0  # s between attempts
_WRITTEN_AT_ONCE = 100  # results
_LAST_WORDS = 2.0  # s for the results that are left when it closes

Deliver = Callable[[list[Entry]], Awaitable[None]]


class _NameLostError(Exception):
    """Another app took the desk's name while this one was asleep or cut off."""


class Link:
    def __init__(
        self, settings: RedisSettings, consumer: str, clock: Clock, deliver: Deliver, report: Report
    ) -> None:
        self._settings, self._consumer, self._clock = settings, consumer, clock
        self._deliver, self._report = deliver, report
        self._token = f"{socket.gethostname()} {uuid.uuid4().hex}"
        self._password = os.environ.get(PASSWORD_VARIABLE) or None
        self._may_ask_keyring = self._password is None
        self._read_up_to: Position | None = None
        self._unanswered: set[Position] = set()  # delivered, so not to be delivered again
        self._outbox: deque[Result] = deque()
        self._has_results, self._is_flushed = asyncio.Event(), asyncio.Event()
        self._is_flushed.set()
        self._pause = FIRST_PAUSE

    def post(self, results: list[Result]) -> None:
        """They are kept until Redis has them."""
        self._outbox.extend(results)
        self._has_results.set()
        self._is_flushed.clear()

    async def run(self) -> None:
        """Until it is cancelled, or finds that the desk's name is another's."""
        staying = asyncio.create_task(self._stay_connected())
        try:
            await asyncio.shield(staying)
        except asyncio.CancelledError:
            with suppress(TimeoutError):
                async with asyncio.timeout(_LAST_WORDS):
                    await self._is_flushed.wait()
            staying.cancel()
            await staying

    async def _stay_connected(self) -> None:
        if urlsplit(self._settings.url).username:
            self._ask_keyring()
        while True:
            try:
                return await self._connect()
            except (RedisError, OSError, _NameLostError) as error:
                if isinstance(error, AuthenticationError) and self._ask_keyring():
                    continue
                self._report(Standing(Health.DOWN, self._explain(error)))
            await asyncio.sleep(self._pause)
            self._pause = min(self._pause * 2, LONGEST_PAUSE)

    def _ask_keyring(self) -> bool:
        """Only once a password is wanted, as it may ask to be unlocked. Returns whether it had a new one."""
        before = self._password
        if self._may_ask_keyring:
            try:
                self._password = load_password(self._settings.url)
            except SecretsError:
                self._may_ask_keyring = False
        return self._password != before

    def _explain(self, error: Exception) -> Phrase:
        url = self._settings.url
        if isinstance(error, _NameLostError):
            return Phrase("redis.name_busy", desk=self._settings.desk)
        if isinstance(error, AuthenticationError):
            return Phrase("redis.password", url=url, variable=PASSWORD_VARIABLE)
        words = str(error) or type(error).__name__
        words = words.replace(self._password, "…") if self._password else words
        if isinstance(error, ResponseError):
            return Phrase("redis.refused", url=url, error=words[-300:].rstrip("."))
        return Phrase("redis.unreachable", url=url, error=words[:300].rstrip("."))

    async def _connect(self) -> None:
        streams = Streams(self._settings, self._password, self._consumer, self._clock)
        try:
            if await self._take_name(streams):
                await self._serve(streams)
        except asyncio.CancelledError:
            with suppress(RedisError, OSError):
                async with asyncio.timeout(_LAST_WORDS):
                    await streams.release(self._token)
            raise
        finally:
            await streams.close()

    async def _take_name(self, streams: Streams) -> bool:
        """Waits for a crashed owner's lease, but not for a live one's: its commands are for another arm."""
        began = time.monotonic()
        while (owner := await streams.claim(self._token)) != self._token:
            if time.monotonic() - began > LEASE * 1.25:
                taken = Phrase("redis.name_taken", desk=self._settings.desk, host=owner.split(" ")[0][:80])
                self._report(Standing(Health.DOWN, taken))
                return False
            self._report(Standing(Health.STARTING, Phrase("redis.name_busy", desk=self._settings.desk)))
            await asyncio.sleep(FIRST_PAUSE)
        return True

    async def _serve(self, streams: Streams) -> None:
        self._read_up_to = await streams.join(self._read_up_to)
        await self._flush(streams)
        self._report(
            Standing(Health.UP, Phrase("redis.up", desk=self._settings.desk, url=self._settings.url))
        )
        try:
            async with asyncio.TaskGroup() as group:
                for work in (self._read, self._write, self._keep_name):
                    group.create_task(work(streams))
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None

    async def _read(self, streams: Streams) -> None:
        delivered = frozenset(self._unanswered)  # a copy, or one that is answered meanwhile would look new
        start = Position(0)
        while entries := await streams.pending(start):
            start = entries[-1].position.successor
            await self._look_for_stop(streams, entries[-1].position)
            await self._hand_over([each for each in entries if each.position not in delivered])
        while True:
            entries = await streams.fresh()
            if len(entries) == BATCH:
                await self._look_for_stop(streams, entries[-1].position)
            await self._hand_over([each for each in entries if each.position not in self._unanswered])

    async def _look_for_stop(self, streams: Streams, after: Position) -> None:
        """Reading is behind, and a Stop at the end of the stream must not wait for it."""
        if stop := await streams.last_stop(after):
            await self._deliver([stop])

    async def _hand_over(self, entries: list[Entry]) -> None:
        if entries:
            self._read_up_to = entries[-1].position
            self._unanswered.update(each.position for each in entries)
            await self._deliver(entries)

    async def _write(self, streams: Streams) -> None:
        while await self._has_results.wait():
            self._has_results.clear()
            await self._flush(streams)

    async def _flush(self, streams: Streams) -> None:
        while results := list(islice(self._outbox, _WRITTEN_AT_ONCE)):
            await streams.answer(results)
            for _ in results:
                self._unanswered.discard(self._outbox.popleft().entry.position)
        self._is_flushed.set()

    async def _keep_name(self, streams: Streams) -> None:
        while True:
            await asyncio.sleep(LEASE / 4)
            if await streams.claim(self._token) != self._token:
                raise _NameLostError
            self._pause = FIRST_PAUSE  # only now has the connection shown that it lasts
