"""Starts and ends the HTTP API and its webhook. Importing this is slow: do it off the loop."""

from __future__ import annotations

import asyncio
import gc
from typing import TYPE_CHECKING

from app.core.companion import Companion
from app.gateways.gateway import Report
from app.gateways.http.api import behind_guard, make_api
from app.gateways.http.context import Context
from app.gateways.web.server import WebServer
from app.storage.sections.http import HttpSettings

if TYPE_CHECKING:
    from app.gateways.host import Gateways


class HttpGateway:
    def __init__(
        self, companion: Companion, settings: HttpSettings, report: Report, gateways: Gateways
    ) -> None:
        self.server: WebServer | None = None
        self._settings, self._report = settings, report
        self._context = Context(companion, gateways, asyncio.get_running_loop(), settings.webhook)

    async def start(self) -> None:
        settings, context = self._settings, self._context
        context.open()
        api = await asyncio.to_thread(make_api, context, context.gateways.openclaw)
        gc.freeze()  # a full collection over all that FastAPI has made would hold up a Stop
        self.server = WebServer(behind_guard(api, settings), settings.host, settings.port, self._report)
        await self.server.start()

    async def close(self) -> None:
        self._context.close()
        if self.server is not None:
            await self.server.close()
