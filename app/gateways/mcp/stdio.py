"""MCP on standard input and output."""

from __future__ import annotations

from mcp.server.stdio import stdio_server

from app.gateways.mcp.server import Workplace, make_server


async def serve_stdio(workplace: Workplace) -> None:
    """Until the input closes. Meanwhile, whatever else is printed goes to standard error."""
    server = make_server(workplace)
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())
