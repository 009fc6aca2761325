"""Starts and ends the HTTP API and its webhook."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING

from app.gateways.gateway import Report

if TYPE_CHECKING:
    from app.core.companion import Companion
    from app.gateways.host import Gateways
    from app.gateways.http.context import Context
    from app.gateways.web.server import WebServer
    from app.storage.sections.http import HttpSettings


class HttpGateway:
    def __init__(
        self, companion: Companion, settings: HttpSettings, report: Report, gateways: Gateways
    ) -> None:
        self.server: WebServer | None = None
        self._companion, self._settings, self._report, self._gateways = companion, settings, report, gateways
        self._context: Context | None = None

    async def start(self) -> None:
        # Importing FastAPI and describing the routes would stall the loop.
        self._context, self.server = await asyncio.to_thread(self._build, asyncio.get_running_loop())
        self._context.open()
        await self.server.start()

    async def close(self) -> None:
        if self._context is not None:
            self._context.close()
        if self.server is not None:
            await self.server.close()

    def _build(self, loop: asyncio.AbstractEventLoop) -> tuple[Context, WebServer]:
        from app.gateways.http.api import make_api
        from app.gateways.http.context import Context
        from app.gateways.web.server import WebServer

        settings = self._settings
        context = Context(self._companion, self._gateways, loop, settings.webhook)
        return context, WebServer(make_api(context, settings), settings.host, settings.port, self._report)
