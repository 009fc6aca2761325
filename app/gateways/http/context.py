"""What the routes share, and how they get from the server's thread to the Companion's loop."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from functools import wraps
from typing import TYPE_CHECKING, Annotated, Any, ParamSpec, TypeVar, cast

from fastapi import Depends, HTTPException, Request

from app.core.companion import Companion
from app.gateways.http.feed import Feed
from app.gateways.http.outside_talk import OutsideTalk
from app.gateways.http.webhook import Webhook
from app.gateways.http.window import Window

if TYPE_CHECKING:
    from app.gateways.host import Gateways

P = ParamSpec("P")
T = TypeVar("T")
Handler = Callable[P, Coroutine[Any, Any, T]]


class Context:
    def __init__(
        self,
        companion: Companion,
        gateways: Gateways,
        loop: asyncio.AbstractEventLoop,
        webhook_url: str,
    ) -> None:
        self.companion, self.gateways, self.loop = companion, gateways, loop
        self.steward = companion.steward
        self.feed = Feed(companion)
        self.webhook = Webhook(webhook_url) if webhook_url else None
        self.talk = OutsideTalk(self.steward, companion.clock)
        self.laying_out, self.evaluating = asyncio.Lock(), asyncio.Lock()
        self._closed = asyncio.Event()

    @property
    def window(self) -> Window | None:
        return self.gateways.window

    @property
    def is_closed(self) -> bool:
        return self._closed.is_set()

    def open(self) -> None:
        self.feed.open()
        if self.webhook is not None:
            self.feed.readers.add(self.webhook)
            self.webhook.start()

    def close(self) -> None:
        self._closed.set()
        self.talk.close()
        self.feed.close()

    async def call(self, function: Callable[[], T]) -> T:
        """From the server's loop. It runs a turn of the Companion's loop sooner than a coroutine would."""
        result: Future[T] = Future()
        result.set_running_or_notify_cancel()

        def run() -> None:
            try:
                result.set_result(function())
            except Exception as error:
                result.set_exception(error)

        self.loop.call_soon_threadsafe(run)
        return await asyncio.wrap_future(result)

    async def wait_for(self, work: Coroutine[Any, Any, T], seconds: float | None = None) -> T | None:
        """The work is cancelled, and the result None, once the time is up or the gateway closes."""
        task, closing = asyncio.create_task(work), asyncio.create_task(self._closed.wait())
        try:
            await asyncio.wait([task, closing], timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
            return task.result() if task.done() else None
        finally:
            task.cancel()
            closing.cancel()


def closing_error() -> HTTPException:
    return HTTPException(503, "The HTTP API is closing. Try again when it is back.")


async def _context(request: Request) -> Context:
    return cast(Context, request.app.state.context)


Shared = Annotated[Context, Depends(_context)]


def on_companion_loop(handler: Handler[P, T]) -> Handler[P, T]:
    """For a route with a parameter `context`. Its request is read, and its reply written, elsewhere."""

    @wraps(handler)
    async def hop(*arguments: P.args, **keywords: P.kwargs) -> T:
        context = cast(Context, keywords["context"])
        if context.is_closed:
            raise closing_error()
        work = handler(*arguments, **keywords)
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, context.loop))

    return hop
