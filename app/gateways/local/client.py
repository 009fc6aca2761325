"""Calls the app that is running for this data folder. It imports nothing slow, for `deskhand stop`."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping

from app.gateways.local.address import Address, own_address
from app.gateways.local.protocol import Json, RefusedError, as_line, from_line
from robot.phrase import Phrase, PhraseError

__all__ = ["ChannelError", "Client", "NoAppError", "RefusedError"]

PATIENCE = 10.0  # s for an answer that needs no work


class ChannelError(PhraseError):
    """No answer came. A command that had been sent may have been carried out all the same."""


class NoAppError(ChannelError):
    """No app is running, so nothing was sent."""


class Client:
    """Each call has its own connection, and raises ChannelError or RefusedError.

    Cancelling a call of `send` or `call_tool` cancels its command.
    """

    def __init__(self, address: Address | None = None) -> None:
        self._address = address or own_address()

    async def is_running(self) -> bool:
        try:
            _, writer = await self._address.connect()
        except OSError:
            return False
        writer.close()
        return True

    async def send(self, command: Json, origin: str = "command_line", *, wait: bool = True) -> Json:
        """`command` has the fields of `Incoming`. Returns the view of its receipt."""
        request = {"op": "command", "command": command, "origin": origin, "wait": wait}
        return await self._call(request, None if wait else PATIENCE)

    async def control(self, control: str) -> Json:
        """One of stop, pause, resume, cancel and cancel_all. Returns the view of its receipt."""
        return await self._call({"op": "control", "control": control}, PATIENCE)

    async def status(self) -> Json:
        return await self._call({"op": "status"}, PATIENCE)

    async def refresh(self) -> None:
        """Have the app take in what this process has written to the database."""
        await self._call({"op": "refresh"}, patience=1.0)  # it would notice by itself before long

    async def call_tool(self, name: str, arguments: Mapping[str, object], origin: str, client: str) -> Json:
        """What `call_tool` of the catalogue returns. Its ToolError is a RefusedError with the code "tool"."""
        request = {"op": "tool", "name": name, "arguments": dict(arguments)}
        return await self._call({**request, "origin": origin, "client": client}, None)

    async def _call(self, request: Json, patience: float | None) -> Json:
        try:
            reply = await asyncio.wait_for(self._exchange(request), patience)
        except TimeoutError:
            raise ChannelError(Phrase("local.no_answer")) from None
        if error := reply.get("error"):
            raise RefusedError(error["code"], error["message"], error.get("field", ""))
        result: Json = reply["result"]
        return result

    async def _exchange(self, request: Json) -> Json:
        try:
            reader, writer = await self._address.connect()
        except (FileNotFoundError, ConnectionRefusedError):
            raise NoAppError(Phrase("local.no_app")) from None
        except OSError as error:
            raise ChannelError(Phrase("local.unreachable", cause=error.strerror or error)) from None
        try:
            writer.write(as_line({**request, "secret": self._address.secret}))
            return from_line(await reader.readline())
        except asyncio.CancelledError:
            writer.write(as_line({"op": "cancel"}))
            raise
        except (OSError, ValueError):
            raise ChannelError(Phrase("local.hung_up")) from None
        finally:
            writer.close()
