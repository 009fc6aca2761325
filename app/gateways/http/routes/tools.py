"""The tools that MCP also offers, each on a route of its own so that its arguments are described."""

from __future__ import annotations

from typing import Annotated, Any

from fastapi import APIRouter, Body, Query
from pydantic import BaseModel, ConfigDict

from app.core.origin import Origin
from app.gateways.http.context import Shared, closing_error, on_companion_loop
from app.gateways.http.errors import problems
from app.gateways.http.shapes import NAME
from app.gateways.tools.catalogue import TOOLS, Tool, call_tool, manifest
from app.gateways.views import Json
from robot.tasks.outcome import Status

router = APIRouter(tags=["tools"])


class Manifest(BaseModel):
    tools: list[dict[str, Any]]


class ToolResult(BaseModel):
    """A tool that goes by the arm's queue adds the fields of a receipt, and `look` those of /state."""

    model_config = ConfigDict(extra="allow")

    status: Status
    reply: str


_MANIFEST = Manifest(**manifest())


@router.get("/tools")
async def tools() -> Manifest:
    """Each with its schema and its side-effect hints, as MCP's `tools/list` has them."""
    return _MANIFEST


def _add_route(tool: Tool) -> None:
    @on_companion_loop
    async def call(
        context: Shared,
        arguments: Annotated[Any, Body()] = None,
        client: Annotated[str | None, Query(pattern=NAME)] = None,
        command_id: Annotated[str | None, Query(pattern=NAME, alias="id")] = None,
    ) -> Json:
        work = call_tool(
            context.companion,
            tool.name,
            {} if arguments is None else arguments,
            origin=Origin.HTTP,
            client=client or "",
            command_id=command_id,
        )
        if (result := await context.wait_for(work)) is None:
            raise closing_error()
        return result

    schema = tool.describe()["inputSchema"]
    if "required" not in schema:
        schema["type"] = ["object", "null"]
    body = {"required": "required" in schema, "content": {"application/json": {"schema": schema}}}
    router.add_api_route(
        f"/tools/{tool.name}",
        call,
        methods=["POST"],
        name=f"call_{tool.name}",
        summary=tool.title,
        description=tool.description,
        response_model=ToolResult,
        responses=problems(409),
        openapi_extra={"requestBody": body},
    )


for _tool in TOOLS:
    _add_route(_tool)
