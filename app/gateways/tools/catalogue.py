"""Every tool, and the one way to call one. Listing them loads no physics."""

from __future__ import annotations

from typing import TYPE_CHECKING

from app.gateways.tools.others import OTHER_TOOLS
from app.gateways.tools.skills import SKILL_TOOLS
from app.gateways.tools.tool import Json, Tool, ToolError

if TYPE_CHECKING:
    from app.core.companion import Companion
    from app.core.origin import Origin

__all__ = ["TOOLS", "Tool", "ToolError", "call_tool", "manifest", "tool_named"]

TOOLS: tuple[Tool, ...] = (*OTHER_TOOLS, *SKILL_TOOLS)


def tool_named(name: str) -> Tool:
    """Raises ToolError."""
    for tool in TOOLS:
        if tool.name == name:
            return tool
    known = ", ".join(tool.name for tool in TOOLS)
    raise ToolError("name", f"There is no tool {name[:80]!r}. Use one of: {known}.")


def manifest() -> Json:
    """As MCP's `tools/list` has it."""
    return {"tools": [tool.describe() for tool in TOOLS]}


async def call_tool(
    companion: Companion,
    name: str,
    arguments: Json,
    *,
    origin: Origin,
    client: str,
    command_id: str | None = None,
    share_camera: bool = False,
) -> Json:
    """Call it on the Companion's loop. Raises ToolError, or BusError if the bus does not take the command.

    The result always has a `status` and a `reply`. Cancelling the call cancels its command.
    `share_camera` is the setting `mcp.share_camera`.
    """
    from app.gateways.tools.calling import Caller

    checked = tool_named(name).read(arguments)
    return await Caller(companion, origin, client, command_id, share_camera).call(name, checked)
