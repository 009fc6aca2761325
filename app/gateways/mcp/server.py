"""The catalogue as an MCP server, whatever carries its messages and whichever desk it is for."""

from __future__ import annotations

import json
from importlib.metadata import version
from typing import Any, Literal, Protocol

import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server

from app.core.wording import Wording
from app.gateways.tools.catalogue import ToolError, manifest
from app.gateways.tools.tool import Json
from robot.phrase import Language, Phrase
from robot.tasks.outcome import Status

Where = Literal["app", "private"]

_WORDING = Wording(Language.ENGLISH)
_LONGEST_NAME = 64  # characters of a client's


class Workplace(Protocol):
    """Where the calls are carried out."""

    where: Where

    async def call(self, name: str, arguments: Json, client: str) -> Json:
        """As `call_tool`, but raises only ToolError."""


def not_done(reason: Phrase) -> Json:
    return {"status": Status.FAILED, "reply": _WORDING.say(reason)}


def make_server(workplace: Workplace) -> Server[Any]:
    which_desk = Phrase(f"mcp.where.{workplace.where}")
    tools = types.ListToolsResult.model_validate(manifest())

    async def list_tools(
        context: ServerRequestContext[Any], params: types.PaginatedRequestParams | None
    ) -> types.ListToolsResult:
        return tools

    async def call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        try:
            result = await workplace.call(params.name, params.arguments or {}, _client_of(context))
        except ToolError as error:
            result = {"status": Status.NOT_UNDERSTOOD, "reply": str(error), "field": error.field}
        if params.name == "look" and result["status"] == Status.ANSWERED:
            result |= {"reply": f"{_WORDING.say(which_desk)} {result['reply']}", "desk": workplace.where}
        return _as_content(result)

    return Server(
        "deskhand",
        version=version("deskhand"),
        title="Deskhand",
        instructions=_WORDING.say(which_desk, Phrase("mcp.instructions")),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def _client_of(context: ServerRequestContext[Any]) -> str:
    """Its session or, since the newest protocol has none, its name."""
    session = context.request.headers.get("mcp-session-id") if context.request else None
    introduction = context.session.client_params
    name: str = session or (introduction.client_info.name if introduction else "")
    return name[:_LONGEST_NAME]


def _as_content(result: Json) -> types.CallToolResult:
    images = []
    if picture := result.get("picture"):
        images.append(types.ImageContent(data=picture["data"], mime_type=picture["mime_type"]))
        result = result | {"picture": {"source": picture["source"]}}
    text = json.dumps(result, ensure_ascii=False)  # many clients show a model only the text
    return types.CallToolResult(
        content=[types.TextContent(text=text), *images],
        structured_content=json.loads(text),
        is_error=not Status(result["status"]).is_fulfilled,
    )
