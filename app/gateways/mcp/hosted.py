"""Tool calls for a Companion in this process."""

from __future__ import annotations

import asyncio

from app.core.bus.bus import BusError
from app.core.companion import Companion
from app.core.origin import Origin
from app.gateways.mcp.server import Where, not_done
from app.gateways.tools.catalogue import call_tool
from app.gateways.tools.tool import Json


class Hosted:
    """Implements `Workplace`. `loop` is the Companion's, and calls may come from any other."""

    where: Where = "app"

    def __init__(
        self,
        companion: Companion,
        loop: asyncio.AbstractEventLoop,
        origin: Origin,
        *,
        share_camera: bool = False,
    ) -> None:
        self._companion, self._loop, self._origin, self._share_camera = companion, loop, origin, share_camera

    async def call(self, name: str, arguments: Json, client: str) -> Json:
        work = call_tool(
            self._companion,
            name,
            arguments,
            origin=self._origin,
            client=client,
            share_camera=self._share_camera,
        )
        try:
            return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, self._loop))
        except BusError as error:
            return not_done(error.reason)
