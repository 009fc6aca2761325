"""Tool calls passed on to the app that is running."""

from __future__ import annotations

import os

from app.core.origin import Origin
from app.gateways.local.client import ChannelError, Client, RefusedError
from app.gateways.mcp.server import Where, not_done
from app.gateways.tools.catalogue import ToolError, tool_named
from app.gateways.tools.tool import Json
from robot.phrase import Phrase
from robot.tasks.outcome import Status


class RunningApp:
    """Implements `Workplace`. If the app ends, calls fail until it is back: no other desk stands in."""

    where: Where = "app"

    def __init__(self, channel: Client, origin: Origin) -> None:
        self._channel, self._origin = channel, origin

    async def call(self, name: str, arguments: Json, client: str) -> Json:
        tool_named(name).read(arguments)  # so that what the channel cannot carry is also named by its field
        try:
            # Two windows of one client have the same name, but a server each.
            return await self._channel.call_tool(name, arguments, self._origin, f"stdio-{os.getpid()}")
        except ChannelError:
            return not_done(Phrase("mcp.app_gone"))
        except RefusedError as error:
            if error.code == "tool":
                raise ToolError(error.field, error.message) from None
            return {"status": Status.FAILED, "reply": error.message}
