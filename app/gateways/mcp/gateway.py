"""MCP over streamable HTTP, for programs on this computer that have the token."""

from __future__ import annotations

import asyncio
import json

from mcp.server.transport_security import TransportSecuritySettings
from starlette.types import Scope

from app.core.companion import Companion
from app.core.origin import Origin
from app.gateways.gateway import Report
from app.gateways.mcp.hosted import Hosted
from app.gateways.mcp.server import make_server
from app.gateways.web.guard import PER_MINUTE, guarded
from app.gateways.web.server import WebServer
from app.storage.sections.mcp import McpSettings

HOST, PATH = "127.0.0.1", "/mcp"
_MOST_SESSIONS = 1000
_LONGEST_STOP = 4096  # bytes; nothing longer is parsed before the rate limit has counted it


class McpGateway:
    """Implements `Gateway`."""

    def __init__(self, companion: Companion, settings: McpSettings, report: Report) -> None:
        loop = asyncio.get_running_loop()
        server = make_server(Hosted(companion, loop, Origin.MCP, share_camera=settings.share_camera))
        left_to_the_guard = TransportSecuritySettings(enable_dns_rebinding_protection=False)
        app = server.streamable_http_app(
            streamable_http_path=PATH, max_sessions=_MOST_SESSIONS, transport_security=left_to_the_guard
        )
        guard = guarded(app, is_stop=_is_stop, per_minute=PER_MINUTE)
        self._server = WebServer(guard, HOST, settings.port, report, path=PATH)

    @property
    def url(self) -> str:
        return self._server.url

    async def start(self) -> None:
        await self._server.start()

    async def close(self) -> None:
        await self._server.close()


def _is_stop(scope: Scope, body: bytes) -> bool:
    """The stop tool, or the cancelling of a call, which also brings the arm to rest."""
    try:
        message = json.loads(body) if len(body) <= _LONGEST_STOP else None
    except (ValueError, RecursionError):
        return False
    match message:
        case {"method": "tools/call", "params": {"name": "stop"}} | {"method": "notifications/cancelled"}:
            return True
    return False
