"""Answers the command channel."""

from __future__ import annotations

import asyncio
import contextlib
import hmac
import logging
from collections.abc import Coroutine

from pydantic import ValidationError

from app.core.companion import Companion
from app.gateways.gateway import Health, Report, Standing
from app.gateways.host import Gateways
from app.gateways.local.address import Address, own_address
from app.gateways.local.operations import Operations
from app.gateways.local.protocol import LONGEST_REQUEST, VERSION, Json, RefusedError, as_line, from_line
from app.gateways.local.requests import REQUEST, Request
from app.gateways.message import fault_in
from app.storage.paths import log_path
from robot.phrase import Phrase

log = logging.getLogger(__name__)

PATIENCE = 10.0  # s for a caller to send its request, or to read its reply
_LAST_WORDS = 0.5  # s, at closing, for the replies that are under way


class LocalGateway:
    def __init__(
        self, companion: Companion, report: Report, gateways: Gateways, address: Address | None = None
    ) -> None:
        self._operations, self._report = Operations(companion, gateways), report
        self._address = address or own_address()
        self._server: asyncio.Server | None = None
        self._tasks: set[asyncio.Task[None]] = set()

    async def start(self) -> None:
        try:
            self._server = await self._address.listen(lambda *streams: self._start(self._answer(*streams)))
        except OSError as error:
            cause = error.strerror or error
            self._report(Standing(Health.DOWN, Phrase("local.down", path=self._address.path, cause=cause)))
        else:
            self._report(Standing(Health.UP))

    async def close(self) -> None:
        if self._server is None:
            return
        self._server.close()
        with contextlib.suppress(OSError):
            self._address.path.unlink()
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=_LAST_WORDS)
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _start(self, work: Coroutine[object, object, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _answer(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            with contextlib.suppress(OSError):  # the caller has gone, or kept us waiting
                writer.write(await self._reply(reader))
                writer.close()
                await asyncio.wait_for(writer.wait_closed(), PATIENCE)
        finally:
            writer.transport.abort()

    async def _reply(self, reader: asyncio.StreamReader) -> bytes:
        try:
            return await self._carry_out(await self._read_request(reader), reader)
        except RefusedError as refusal:
            return _as_error(refusal)

    async def _read_request(self, reader: asyncio.StreamReader) -> Request:
        try:
            async with asyncio.timeout(PATIENCE):
                message = from_line(await reader.readline())
        except ValueError:
            advice = f"Send one JSON object on a line of at most {LONGEST_REQUEST} bytes."
            raise RefusedError("invalid", advice) from None
        secret = str(message.get("secret", "")).encode(errors="replace")
        if not hmac.compare_digest(secret, self._address.secret.encode()):
            raise RefusedError("denied", "The secret is not that of the running Deskhand. Try again.")
        if message.get("version") != VERSION:
            raise RefusedError("version", "The running Deskhand is another version. Restart it.")
        try:
            return REQUEST.validate_python(message)
        except ValidationError as error:
            raise RefusedError("invalid", fault_in(error)) from None

    async def _carry_out(self, request: Request, reader: asyncio.StreamReader) -> bytes:
        """Its command is cancelled if the caller asks for that, and goes on if the caller only hangs up."""
        work = asyncio.create_task(self._operations.carry_out(request))
        listening = asyncio.create_task(_cancel_on_request(work, reader))
        try:
            await asyncio.wait([work])
            if work.cancelled():
                raise RefusedError("cancelled", "The command was cancelled, as asked.")
            return as_line({"result": work.result()})
        except RefusedError:
            raise
        except Exception as error:
            log.exception("The request %r failed unexpectedly", request.op)
            raise RefusedError("failed", f"That failed unexpectedly. See {log_path()}.") from error
        finally:
            listening.cancel()
            work.cancel()


async def _cancel_on_request(work: asyncio.Task[Json], reader: asyncio.StreamReader) -> None:
    with contextlib.suppress(OSError, ValueError):
        if from_line(await reader.readline()).get("op") == "cancel":
            work.cancel()


def _as_error(refusal: RefusedError) -> bytes:
    return as_line({"error": {"code": refusal.code, "message": refusal.message, "field": refusal.field}})
