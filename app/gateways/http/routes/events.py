"""The feed as server-sent events. A client that falls behind is dropped."""

from __future__ import annotations

import asyncio
import json
from contextlib import suppress

from fastapi import APIRouter, HTTPException, Response
from starlette.types import Receive, Scope, Send

from app.gateways.http.context import Context, Shared, on_companion_loop
from app.gateways.views import Json

MOST_STREAMS = 16
MOST_BEHIND = 1000  # events
_KEEP_ALIVE = 15  # s

router = APIRouter(tags=["events"])


class EventStream(Response):
    """A `Reader` of the feed. All but `offer` and `close` runs on the server's loop."""

    media_type = "text/event-stream"

    def __init__(self, context: Context, status_code: int = 200) -> None:
        self.status_code, self.background = status_code, None
        self.init_headers({"Cache-Control": "no-store"})
        self._context, self._loop = context, asyncio.get_running_loop()
        self._waiting: asyncio.Queue[Json | None] = asyncio.Queue(MOST_BEHIND)
        self._dropped = asyncio.Event()

    def offer(self, entry: Json | None) -> None:
        with suppress(RuntimeError):  # the server has ended
            self._loop.call_soon_threadsafe(self._queue, entry)

    def close(self) -> None:
        self.offer(None)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        ends = (self._write(send), _disconnection(receive), self._dropped.wait())
        tasks = [asyncio.create_task(end) for end in ends]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            self._context.loop.call_soon_threadsafe(self._context.feed.readers.discard, self)

    def _queue(self, entry: Json | None) -> None:
        try:
            self._waiting.put_nowait(entry)
        except asyncio.QueueFull:
            self._dropped.set()

    async def _write(self, send: Send) -> None:
        await send({"type": "http.response.start", "status": self.status_code, "headers": self.raw_headers})
        text: str | None = ": open\n\n"
        while text and not self._dropped.is_set():
            await send({"type": "http.response.body", "body": text.encode(), "more_body": True})
            text = await self._next()
        await send({"type": "http.response.body"})

    async def _next(self) -> str | None:
        try:
            async with asyncio.timeout(_KEEP_ALIVE):
                entry = await self._waiting.get()
        except TimeoutError:
            return ": alive\n\n"
        if entry is None:
            return None
        return f"id: {entry['id']}\nevent: {entry['type']}\ndata: {json.dumps(entry)}\n\n"


async def _disconnection(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


@router.get("/events", response_class=EventStream)
async def events(context: Shared) -> EventStream:
    """From now on: `command`, `reply`, `task`, `outcome`, `activity` and `notice`.

    The data of each is JSON with `id`, `at`, `type` and `data`. Nothing is replayed.
    """
    stream = EventStream(context)
    await _join(stream, context=context)
    return stream


@on_companion_loop
async def _join(stream: EventStream, context: Context) -> None:
    readers = context.feed.readers
    if sum(isinstance(reader, EventStream) for reader in readers) >= MOST_STREAMS:
        raise HTTPException(429, f"{MOST_STREAMS} streams are open. Close one.", {"Retry-After": "5"})
    readers.add(stream)
